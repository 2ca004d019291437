"""The Manager plans and judges progress. It never queries the graph or writes the report."""

from typing import Annotated, Any

from pydantic import BaseModel, StrictBool

from assistant.agents.briefing import digest, question, revisions
from assistant.agents.dialogue import dialogue
from assistant.agents.precedents import Precedents
from assistant.evidence import Evidence
from assistant.models.chat import ChatModel, ask
from assistant.models.schema import Limits, bounds, varies
from assistant.prompts import prompt
from assistant.report import gaps
from assistant.state import ProgressLedger, ReportKind, RunState, Speaker, TaskLedger
from assistant.text import one_line

_EXAMPLES = 4
_FREE_TEXT = {"search", "query", "words", "summary", "industry", "city", "country"}
_LONGEST = 300
_Line = Annotated[str, bounds(minLength=1, maxLength=90)]


class Plan(BaseModel):
    kind: ReportKind
    given: Annotated[list[str], varies("given")]
    guesses: Annotated[list[_Line], bounds(maxItems=1)]
    plan: Annotated[list[_Line], bounds(minItems=1, maxItems=3)]


class Progress(BaseModel):
    satisfied: StrictBool
    looping: StrictBool
    progress: StrictBool
    next: Annotated[Speaker, varies("next")]
    instruction: Annotated[str, bounds(maxLength=140)]


async def plan(model: ChatModel, state: RunState, evidence: Evidence, precedents: Precedents) -> TaskLedger:
    """Facts and plan in one call. The plan is also the first instruction."""
    request = question(state)
    shots = [
        (e.question, {"kind": e.kind, "given": e.subjects(), "guesses": [], "plan": e.plan})
        for e in (shot.example for shot in await precedents.nearest(request, state.mentions, _EXAMPLES))
    ]
    if state.outcome:
        request += f"\n\nThis plan stalled, so write another: {steps(state.task)}\nCalls so far:\n{digest(evidence)}"
    elif state.tasks:
        request += f"\n\nThe last plan was: {steps(state.task)}"
    if wishes := revisions(state):
        request += f"\nThe user asks for these changes: {wishes}"
    reply = await ask(model, dialogue(prompt("manager_plan"), shots, request), Plan, _limits(state))
    lists = {
        name: [one_line(item, _LONGEST) for item in getattr(reply, name)[:8]] for name in ("given", "guesses", "plan")
    }
    return TaskLedger(kind=reply.kind, **lists)


def _limits(state: RunState) -> Limits:
    names = [mention.text for mention in state.mentions if {"company", "person", "unknown"} & set(mention.kinds)]
    return {"given": {"items": {"type": "string", "enum": names}, "maxItems": len(names)} if names else {"maxItems": 0}}


def steps(task: TaskLedger) -> str:
    return "; ".join(task.plan)


async def judge(model: ChatModel, state: RunState, evidence: Evidence) -> ProgressLedger:
    troubles = state.outcome.troubles if state.outcome else []
    request = _situation(question(state), digest(evidence), " ".join(troubles))
    limits = {} if _may_do_better(state, evidence) else {"next": {"enum": ["analyst"]}}
    reply = await ask(model, dialogue(prompt("manager_judge"), _JUDGED, request), Progress, limits)
    return ProgressLedger(**reply.model_dump() | {"instruction": one_line(reply.instruction, _LONGEST)}, by="model")


def _may_do_better(state: RunState, evidence: Evidence) -> bool:
    """A small model sends the Database agent back for ever, so it may do that only if there is something to vary."""
    if state.stalls and state.outcome and not state.outcome.progress:
        return False
    return (
        not (evidence or state.declined)
        or bool(gaps.uncovered(state, evidence))
        or any(
            result.error or _FREE_TEXT & set(result.args) or any(r.others and not r.used for r in result.understood)
            for result in evidence.values()
            if not result.rows
        )
    )


def _situation(asked: str, calls: str, troubles: str) -> str:
    return f"Question: {asked}\nCalls:\n{calls}\nLast turn: {troubles}"


def _ledger(speaker: Speaker, instruction: str, *, satisfied: bool = False) -> dict[str, Any]:
    return Progress(
        satisfied=satisfied, looping=False, progress=True, next=speaker, instruction=instruction
    ).model_dump()


_JUDGED = [
    (
        _situation(
            "Who supplies Ostrel?",
            "r1 analyze_relationships(company_name=Ostrel): 0 of 0 rows; no such company_name in the graph",
            "r1 is empty.",
        ),
        _ledger("analyst", "The graph lacks Ostrel.", satisfied=True),
    ),
    (
        _situation(
            "Report on Velmora",
            "r1 query_company(company_name=Velmora): 1 of 1 rows",
            "The rows do not cover the news needed.",
        ),
        _ledger("database", "News of Velmora"),
    ),
    (
        _situation(
            "List firms in Oslo",
            "r1 search_companies(country=Oslo): 0 of 0 rows; no such country in the graph",
            "r1 is empty.",
        ),
        _ledger("database", "Companies in the city Oslo"),
    ),
    (
        _situation(
            "Who runs Brindle?",
            "r1 people_at_company(company_name=Brindle): 0 of 0 rows; no such company_name in the graph; "
            "similar: Brindle Foods",
            "r1 is empty.",
        ),
        _ledger("database", "CEO of Brindle Foods"),
    ),
    (
        _situation(
            "Report on Tarnwick",
            "r1 query_company(company_name=Tarnwick): 1 of 1 rows\nr2 search_news(company_name=Tarnwick): 0 of 0 rows",
            "r2 is empty.",
        ),
        _ledger("analyst", "Write from the rows."),
    ),
]
