"""How a question becomes a report: the Magentic loop, one step at a time.

    plan -> judge -> choose -> query  -> judge ...
                  -> write  -> review -> judge ...
                  -> plan, after too many stalls

Each `judge` opens a round with a progress ledger. Code writes the ledger when the last turn did what the plan
expected, and the Manager's model writes it after an error, an empty result, a gap or a rejection.
"""

from collections.abc import Awaitable, Callable

from assistant import outcomes
from assistant.agents import analyst, database, manager, reviewer
from assistant.errors import AssistantError
from assistant.events import Emit, Event
from assistant.evidence import Evidence, ToolResult
from assistant.models.chat import BadReply
from assistant.report import gaps
from assistant.report.compose import call_line
from assistant.services import Services, Tally
from assistant.state import Outcome, ProgressLedger, RunState, Speaker, Step
from assistant.text import counted

_TURNS: dict[Speaker, tuple[Step, str]] = {
    "database": ("choose", "the Database agent chooses calls"),
    "analyst": ("write", "the Analyst reads the rows"),
}


async def advance(state: RunState, services: Services, emit: Emit) -> RunState:
    """Do one step, which is at most one model operation or one batch of queries, and return the new state."""
    state = state.model_copy(deep=True)
    try:
        await _STEPS[state.step](state, services, emit)
    except AssistantError as error:
        state.status, state.stopped_by = "failed", str(error)
    return state


def _finish(state: RunState, evidence: Evidence, stopped_by: str | None = None) -> None:
    state.stopped_by = stopped_by
    state.status = gaps.status(state, evidence)


async def _plan(state: RunState, services: Services, emit: Emit) -> None:
    try:
        task = await manager.plan(services.models.manager, Tally(state, "manager"), state, services.evidence)
    except BadReply as problem:
        return _finish(state, services.evidence, f"The Manager's reply {problem}.")
    if state.tasks:  # A reset keeps the evidence, and the kind of report that it was gathered for.
        task.kind = state.kind
    state.tasks.append(task)
    state.stalls, state.outcome, state.step = 0, None, "judge"
    state.from_sample = await services.toolbox.holds_sample()
    planned = "a look-up" if task.kind == "lookup" else f"a{'n' * (task.kind == 'industry')} {task.kind} report"
    return emit(
        Event(kind="plan", message=f"The Manager {'replanned' if len(state.tasks) > 1 else 'planned'} {planned}")
    )


async def _judge(state: RunState, services: Services, emit: Emit) -> None:
    settings, evidence = services.settings, services.evidence
    ledger = _expected_ledger(state)
    if len(state.ledgers) >= settings.max_rounds and not (ledger and ledger.satisfied):
        return _finish(state, evidence, f"The run reached its limit of {counted(settings.max_rounds, 'round')}.")
    if ledger is None:
        try:
            ledger = await manager.judge(services.models.manager, Tally(state, "manager"), state, evidence)
        except BadReply:
            ledger = ProgressLedger(satisfied=True, progress=False)  # Go on with what there is.
    state.ledgers.append(ledger)

    speaker = _next_speaker(state, services, ledger)
    if speaker is None:
        return _finish(state, evidence)
    stalled = ledger.looping or not ledger.progress or (state.outcome is not None and not state.outcome.progress)
    state.stalls = state.stalls + 1 if stalled else max(state.stalls - 1, 0)
    if state.stalls < settings.max_stalls:
        state.step, doing = _TURNS[speaker]
    elif len(state.tasks) <= settings.max_resets:
        state.step, doing = "plan", "the team has stalled, so the Manager plans again"
    else:
        return _finish(
            state, evidence, f"The team stalled again after {counted(settings.max_resets, 'reset')}, the limit."
        )
    return emit(Event(kind="round", message=f"Round {len(state.ledgers)}: {doing}", data={"stalled": stalled}))


def _expected_ledger(state: RunState) -> ProgressLedger | None:
    if state.outcome is None:
        return ProgressLedger(next="database", instruction=manager.steps(state.task))
    if state.outcome.troubles:
        return None
    return ProgressLedger(next="analyst", satisfied=state.outcome.of == "analyst")


def _next_speaker(state: RunState, services: Services, ledger: ProgressLedger) -> Speaker | None:
    """The Manager's choice, held to the rules: no answer without a query, and no rows left unread."""
    evidence = services.evidence
    if not (evidence or state.declined) or (ledger.next == "database" and not ledger.satisfied):
        return "database"
    if not gaps.has_rows(evidence) or gaps.lacks_subject(state, evidence):
        return None
    unread = not analyst.is_repair(state, evidence)
    may_try_again = state.repairs <= services.settings.max_repairs
    return "analyst" if may_try_again and (unread or outcomes.rejected(state)) else None


async def _choose(state: RunState, services: Services, emit: Emit) -> None:
    try:
        calls = await database.choose(services.models.specialist, Tally(state, "database"), state, services.evidence)
    except BadReply as problem:
        state.outcome, state.step = outcomes.of_failure("database", f"The Database agent's reply {problem}."), "judge"
        return
    state.pending = database.new_calls(calls, services.evidence, state.handles_used + 1)
    state.handles_used += len(calls)
    state.declined = not calls
    if state.pending:
        state.step = "query"
    else:
        trouble = "The same calls were made again." if calls else "The tools cannot express this."
        state.outcome, state.step = Outcome(of="database", troubles=[trouble], progress=False), "judge"
        emit(Event(kind="call", message="No new call"))


async def _query(state: RunState, services: Services, emit: Emit) -> None:
    async def record(result: ToolResult) -> None:
        await services.record(result)
        emit(Event(kind="call", message=f"{result.tool}: {call_line(result, services.evidence, state.question)}"))

    await database.run(services.toolbox, state.pending, services.evidence, record)
    state.outcome, state.pending, state.step = outcomes.of_calls(state, services.evidence), {}, "judge"


async def _write(state: RunState, services: Services, emit: Emit) -> None:
    try:
        state.draft = await analyst.write(services.models.specialist, Tally(state, "analyst"), state, services.evidence)
    except BadReply as problem:
        state.repairs += 1
        state.outcome, state.step = outcomes.of_failure("analyst", f"The Analyst's reply {problem}."), "judge"
        return
    if services.settings.review and state.draft.standing("to_review"):
        state.step = "review"
    else:
        _close_draft(state, services, emit)


async def _review(state: RunState, services: Services, emit: Emit) -> None:
    assert state.draft
    sentences, failure = state.draft.standing("to_review"), None
    model, tally = services.models.manager, Tally(state, "reviewer")
    try:
        verdicts = await reviewer.review(model, tally, sentences, services.evidence, state.question)
    except BadReply as problem:
        failure = f"The reviewer's reply {problem}."
    else:
        for sentence, supported in zip(sentences, verdicts, strict=True):
            sentence.standing = "reviewed" if supported else "rejected"
            sentence.findings = [] if supported else ["The reviewer found that its rows do not say this."]
    _close_draft(state, services, emit, failure)


def _close_draft(state: RunState, services: Services, emit: Emit, failure: str | None = None) -> None:
    assert state.draft
    for sentence in state.draft.standing("to_review"):  # The review failed or is switched off.
        sentence.standing = "withheld"
    rejected = outcomes.rejected(state)
    state.repairs += bool(rejected)
    may_repair = state.repairs <= services.settings.max_repairs
    state.outcome, state.step = outcomes.of_draft(state, services.evidence, may_repair, failure), "judge"
    passed = len(state.draft.standing("checked", "reviewed"))
    said = (
        f"{counted(passed, 'sentence')} passed, {rejected} rejected" if state.draft.sentences else "all stated by code"
    )
    emit(Event(kind="validation", message=f"Validation: {said}", data={"passed": passed, "rejected": rejected}))


_STEPS: dict[Step, Callable[[RunState, Services, Emit], Awaitable[None]]] = {
    "plan": _plan,
    "judge": _judge,
    "choose": _choose,
    "query": _query,
    "write": _write,
    "review": _review,
}
