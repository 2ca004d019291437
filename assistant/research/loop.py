"""How a question becomes an answer: the Magentic loop, one step at a time.

    plan -> judge -> choose -> query  -> judge ...
                  -> write  -> review -> judge ...
                  -> plan, after too many stalls

Each `judge` opens a round with a progress ledger. Code writes it when there is nothing to decide, and the Manager's
model when a step is open or something is amiss. A step only acts: `routing.next_move` says what follows it.
A run can wait for sign-off after `plan` and before `query`. In a team with specialists, `choose` may be any of them.
Where a model takes requests side by side, calls are chosen during `plan` or `judge`, and stand if the Manager agrees.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

from assistant.core import tracing
from assistant.core.errors import GraphError, ModelError, QueryError
from assistant.core.events import Emit, Event
from assistant.core.evidence import number_of
from assistant.core.ledgers import Agent, Outcome, ProgressLedger
from assistant.core.state import RunState, Step, Timing
from assistant.core.text import counted, one_line
from assistant.models.chat import BadReply
from assistant.report.describe import call_line
from assistant.research import batches, budget, choosing, drafting, gaps, outcomes, planning, routing, signoff
from assistant.research.agents import briefing, manager, reviewer
from assistant.research.agents.calls import Calls
from assistant.research.services import Services
from assistant.teams.spec import ANALYST
from assistant.tools import mentions


async def advance(state: RunState, services: Services, emit: Emit) -> RunState:
    """Do one step, which is one batch of queries, or model operations that need not wait for each other."""
    state = RunState.model_validate_json(state.model_dump_json())  # A deep copy, but several times as quick.
    step, started = state.step, time.monotonic()
    agent, act = _STEPS[step]
    try:
        async with asyncio.timeout(_seconds_left(state, services)):
            with tracing.span("invoke_agent", agent, {"gen_ai.agent.name": agent}):
                await services.read_description(afresh=step == "plan")
                await act(state, services, emit)
        if state.status == "running":
            _move_on(state, services, emit)
    except budget.OverBudget as limit:
        state.out_of_budget, state.stopped_by = True, str(limit)
        state.status = gaps.status(state, services.evidence)
    except TimeoutError:
        state.out_of_budget = gaps.has_rows(list(services.evidence.values()))
        state.status = "partial" if state.out_of_budget else "failed"
        state.stopped_by = (
            f"The run reached its limit of {services.settings.max_seconds:g} seconds (ASSISTANT_MAX_SECONDS)."
        )
    except (GraphError, QueryError, ModelError) as outage:
        state.status, state.stopped_by, state.in_outage = "failed", services.cause(state, outage), True
    state.timings.append(Timing(step=step, seconds=round(time.monotonic() - started, 4)))
    return state


def _seconds_left(state: RunState, services: Services) -> float:
    left = services.settings.max_seconds - sum(timing.seconds for timing in state.timings[state.timed_from :])
    if left <= 0:
        raise TimeoutError
    return left


def _move_on(state: RunState, services: Services, emit: Emit) -> None:
    has_calls = bool(state.pending)
    done, move = state.step, routing.next_move(state, services)
    if isinstance(move, routing.End):
        state.stopped_by = move.reason
        state.status = "failed" if move.failed else gaps.status(state, services.evidence)
        return
    state.step = move
    if done in ("plan", "judge") and has_calls:
        _announce_round(state, _choosers(state.callers.values()), emit)
    elif done == "judge":
        _announce_round(state, _doing(state, services), emit)
    elif done in ("write", "review") and move != "review" and drafting.has_read(state, services.evidence):
        _announce_validation(state, emit)
    why_wait = signoff.reason_for_calls if move == "query" else signoff.reason_for_plan
    if (done == "plan" or move == "query") and (reason := why_wait(state, services.settings)):
        signoff.wait(state, reason, services.user)


def _failed(state: RunState, agent: Agent, problem: BadReply) -> None:
    state.failures.append(outcomes.of_failure(agent, problem))
    state.outcome = state.outcome if agent == "manager" else state.failures[-1]


def _recovered(state: RunState, agent: Agent) -> None:
    state.failures = [failure for failure in state.failures if failure.of != agent]


async def _plan(state: RunState, services: Services, emit: Emit) -> None:
    state.from_sample = await services.toolbox.holds_sample()  # This also finds an outage before money is spent.
    if services.roster.team.graph.standard_tools:
        with suppress(QueryError):  # They are only hints. A tool that needs the missing index will name it.
            state.mentions = await mentions.find(services.toolbox.graph, services.description, briefing.wanted(state))
    turn = services.turn("manager", state)
    first = manager.first_step(turn) if _may_begin(state, services) else None
    planner = partial(manager.plan, turn, begun=True) if first else partial(services.profile.plan, turn)
    try:
        plan, early = await choosing.beside(planner, state, services, {first.agent: {1: first}} if first else {})
    except BadReply as problem:
        _failed(state, "manager", problem)
        return
    task = planning.ledger(plan, state, services.roster)
    state.sections = drafting.planned(services.roster) if task.kind == "report" else []
    state.draft = state.draft if state.outcome else None  # A revision may ask for something else.
    state.tasks.append(task)
    state.stalls, state.outcome, state.failures = 0, None, []
    what = "look-up" if task.kind == "lookup" else task.kind
    message = f"The Manager {'replanned' if len(state.tasks) > 1 else 'planned'} a {what}"
    emit(Event(kind="plan", message=message, data={"steps": task.plan, "unverified": True}))
    if early and plan.direct:
        state.ledgers.append(ProgressLedger(next=task.steps[0].agent))
        _take(state, services, emit, early)


def _may_begin(state: RunState, services: Services) -> bool:
    """Among specialists, it takes the plan to know who begins. And a person who signs it off must see all its steps."""
    is_alone = len(services.roster.members) == 1 and not services.roster.team.manager.route
    return services.side_by_side and is_alone and not (state.tasks or signoff.may_hold_plan(state, services.settings))


async def _judge(state: RunState, services: Services, emit: Emit) -> None:
    if ledger := routing.routine_ledger(state, services.evidence):
        state.ledgers.append(ledger)
        return
    as_planned = services.side_by_side and not (state.outcome and state.outcome.troubles)
    judge = partial(services.profile.judge, services.turn("manager", state))
    try:
        said, early = await choosing.beside(judge, state, services, choosing.offers(state) if as_planned else {})
    except BadReply as problem:
        _failed(state, "manager", problem)
        state.ledgers.append(ProgressLedger(satisfied=True, progress=False))  # Go on with what there is.
        return
    _recovered(state, "manager")
    state.ledgers.append(ledger := ProgressLedger(**said.model_dump(exclude={"dropped"}), by="model"))
    ledger.instruction = one_line(ledger.instruction, planning.LONGEST)
    for number, step in state.task.open_steps.items():
        step.status = "dropped" if number in said.dropped and not step.by_team else "open"
    if (
        said.next in early
        and said.progress
        and not (said.satisfied or said.looping or said.dropped or said.instruction)
    ):
        _take(state, services, emit, early)


async def _choose(state: RunState, services: Services, emit: Emit) -> None:
    ledger, offers = state.ledgers[-1], choosing.offers(state)

    async def one(agent: Agent) -> Calls | None:
        repeats = any(step.task == ledger.instruction for step in offers[agent].values())
        instruction = ledger.instruction if agent == ledger.next and not repeats else ""
        try:
            reply = await choosing.ask(state, services, agent, offers[agent], instruction)
        except BadReply as problem:
            _failed(state, agent, problem)
            return None
        _recovered(state, agent)
        return reply

    replies = zip(offers, await batches.together(map(one, offers)), strict=True)
    if len(chosen := {agent: reply for agent, reply in replies if reply}) == len(offers):
        _take(state, services, emit, chosen)


def _take(state: RunState, services: Services, emit: Emit, replies: dict[Agent, Calls]) -> None:
    choosing.take(state, services, replies)
    if not state.pending:
        trouble = "The tools cannot express this." if state.declined else "The same calls were made again."
        state.outcome = Outcome(of=state.ledgers[-1].next, troubles=[trouble], progress=False)
        emit(Event(kind="call", message="No new call"))


async def _query(state: RunState, services: Services, emit: Emit) -> None:
    evidence = services.evidence
    if reason := await signoff.reason_for_effects(state, services):
        signoff.wait(state, reason, services.user)
        return
    await batches.run(partial(services.fetch, state), state.pending, evidence)
    for result in (evidence[handle] for handle in state.pending):
        emit(Event(kind="call", message=f"{result.tool}: {call_line(result, evidence, state.user_words)}"))
    planning.apply_rules(state, evidence, services.roster.team)
    if state.show and not state.last_resort:
        state.draft = drafting.as_they_are(state, evidence)  # Code can state these, so no Analyst is needed.
    state.handles_used = max([state.handles_used, *map(number_of, evidence)])
    state.outcome, state.pending = outcomes.of_calls(state, evidence), {}


async def _write(state: RunState, services: Services, emit: Emit) -> None:
    turn_of = partial(services.turn, state=state)
    try:
        if drafting.has_read(state, services.evidence):
            needs = await drafting.mend(turn_of)
        else:
            needs = await drafting.write(turn_of, services.profile, _spare_tokens(state, services))
    except BadReply as problem:
        _failed(state, ANALYST, problem)
        return
    _recovered(state, ANALYST)
    state.outcome = Outcome(of=ANALYST, request=needs)
    _note_troubles(state, services)


def _spare_tokens(state: RunState, services: Services) -> int:
    """What may go on writing sections side by side: not all that is left, since review and repair are to come."""
    return budget.tokens_left(services.settings, state) * 3 // 5 if services.side_by_side else 0


async def _review(state: RunState, services: Services, emit: Emit) -> None:
    assert state.draft and state.outcome
    try:
        reviewed = await reviewer.review(services.turn("reviewer", state), state.draft)
    except BadReply as problem:
        state.outcome.failure = outcomes.of_failure("reviewer", problem).failure
    else:
        for sentence, veto in zip(state.draft.standing("to_review"), reviewed.problems, strict=True):
            sentence.standing, sentence.findings = ("rejected", [f"The reviewer: {veto}"]) if veto else ("reviewed", [])
        state.draft.overlooked = reviewed.unanswered
    _note_troubles(state, services)


def _note_troubles(state: RunState, services: Services) -> None:
    assert state.outcome
    asks = [f"The Analyst asks for more: {state.outcome.request}"] * bool(state.outcome.request)
    is_new = drafting.has_read(state, services.evidence)
    state.outcome.troubles = asks + outcomes.to_mend(state, services.settings.max_repairs) * is_new


def _announce_validation(state: RunState, emit: Emit) -> None:
    assert state.draft
    passed, rejected = len(state.draft.standing("checked", "reviewed")), len(state.draft.standing("rejected"))
    state.sentences_rejected += rejected
    said = f"{counted(passed, 'sentence')} passed, {rejected} rejected" if passed or rejected else "all stated by code"
    emit(Event(kind="validation", message=f"Validation: {said}", data={"passed": passed, "rejected": rejected}))


def _announce_round(state: RunState, doing: str, emit: Emit) -> None:
    emit(Event(kind="round", message=f"Round {len(state.ledgers)}: {doing}"))


def _choosers(agents: Iterable[Agent]) -> str:
    titles = list(dict.fromkeys(map(outcomes.title, agents)))
    return f"the {' and the '.join(titles)} choose{'s' * (len(titles) == 1)} calls"


def _doing(state: RunState, services: Services) -> str:
    if state.step == "choose":
        return _choosers(choosing.offers(state))
    if state.step == "write":
        return (
            "the Analyst mends its draft"
            if drafting.has_read(state, services.evidence)
            else "the Analyst reads the rows"
        )
    return "the articles are searched" if state.step == "query" else "the team has stalled, so the Manager plans again"


_STEPS: dict[Step, tuple[Agent, Callable[[RunState, Services, Emit], Awaitable[None]]]] = {
    "plan": ("manager", _plan),
    "judge": ("manager", _judge),
    "choose": ("database", _choose),
    "query": ("database", _query),
    "write": ("analyst", _write),
    "review": ("reviewer", _review),
}
