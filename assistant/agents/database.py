"""The Database agent picks calls. Code runs them and records the rows, so no row passes through a model."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from assistant.agents.briefing import digest, wanted
from assistant.agents.calls import NO_TOOL, Calls, WrittenCall
from assistant.agents.choices import limits
from assistant.agents.dialogue import dialogue
from assistant.agents.precedents import Precedents, with_names
from assistant.errors import QueryError, UsageError
from assistant.evidence import Call, Evidence, ToolResult, number_of
from assistant.models.chat import ChatModel, ask
from assistant.prompts import prompt
from assistant.prompts.examples import Example
from assistant.state import RunState
from assistant.tools.catalog import TOOLS
from assistant.tools.vocabulary import COMPANY_COUNTS

_LOOKUP_EXAMPLES = 5
_REPORT_EXAMPLES = 2
_NAMED = ("company_name", "person_name", "search", "query", "relation", "hops", "to", "role", "article_id")


@cache
def _instructions() -> str:
    lines = []
    for name, tool in TOOLS.items():
        named = dict.fromkeys([*(n for n in _NAMED if n in tool.arguments.model_fields), *tool.basic])
        lines.append(f"{name}({', '.join(named)}): {tool.description}")
    return prompt("database", tools="\n".join(lines), counts=", ".join(COMPANY_COUNTS))


async def choose(
    model: ChatModel, state: RunState, evidence: Evidence, inherited: Evidence, precedents: Precedents
) -> tuple[list[Call], list[str]]:
    """The calls, and what of their results is the whole answer, if the agent can tell."""
    instruction = state.ledgers[-1].instruction
    # After the first turn, even a report needs only single look-ups.
    kind = "lookup" if evidence else state.kind
    asked = wanted(state)
    count = _LOOKUP_EXAMPLES if kind == "lookup" else _REPORT_EXAMPLES
    shots = [
        (_request(with_names(s.example.question, s.mentions), "; ".join(s.example.plan)), written(s.example))
        for s in await precedents.nearest(f"{asked} {instruction}" if evidence else asked, state.mentions, count, kind)
    ]
    request = _request(with_names(asked, state.mentions), instruction)
    if state.handles_used:
        before = digest({**inherited, **evidence})
        request = f"Calls so far:\n{before}\nYour first new call will be r{state.handles_used + 1}.\n{request}"
    held = limits(asked, state.mentions, _known(state, evidence), lookup=kind == "lookup")
    reply = await ask(model, dialogue(_instructions(), shots, request), Calls, held)
    return reply.wanted(), list(reply.show)


def written(example: Example) -> dict[str, Any]:
    calls = example.calls or [{"tool": NO_TOOL}]
    return {"calls": [WrittenCall.of(**call).model_dump() for call in calls], "show": example.show}


def _known(state: RunState, evidence: Evidence) -> list[str]:
    """Beside the question, where a name may come from: the Manager's later instructions, and the graph's candidates."""
    similar = [c.name for result in evidence.values() for reading in result.understood for c in reading.others]
    return [*similar, state.ledgers[-1].instruction] if evidence else []


def _request(asked: str, instruction: str) -> str:
    return f"Question: {asked}\nFetch: {instruction}"


def new_calls(calls: list[Call], evidence: Evidence, state: RunState) -> dict[str, Call]:
    """The calls to run, by handle. One that was made before is served from its result, and leaves its handle unused."""
    inherited = state.earlier.calls if state.earlier else {}
    # A call that timed out may be tried again; one with bad arguments would only fail again.
    made = {handle: result.call for handle, result in evidence.items() if not result.timed_out}
    stands_for: dict[str, str] = {}
    new: dict[str, Call] = {}

    def take_over(handle: str) -> None:
        if handle in inherited and handle not in evidence:
            take_over(str(inherited[handle].args.get("input")))
            new[handle] = inherited[handle]

    for number, call in enumerate(calls, state.handles_used + 1):
        if (source := str(call.args.get("input"))) in stands_for:
            call = Call(tool=call.tool, args=call.args | {"input": stands_for[source]})
        take_over(source)
        if same := next((handle for handle, other in (inherited | made | new).items() if other == call), None):
            stands_for[f"r{number}"] = same
            take_over(same)
        else:
            new[f"r{number}"] = call
    return new


async def run(
    fetch: Callable[[str, Call, Evidence], Awaitable[ToolResult]],
    pending: dict[str, Call],
    evidence: Evidence,
    record: Callable[[ToolResult], Awaitable[None]],
) -> None:
    """All at once, except that a call waits for its input."""
    running: dict[str, asyncio.Task[None]] = {}

    async def one(handle: str, call: Call, source: asyncio.Task[None] | None) -> None:
        if source:
            await source
        earlier = {other: result for other, result in evidence.items() if number_of(other) < number_of(handle)}
        try:
            result = await fetch(handle, call, earlier)
        except (UsageError, QueryError) as error:
            result = ToolResult(tool=call.tool, args=call.args, error=str(error))
        await record(result.model_copy(update={"handle": handle}))

    for handle, call in pending.items():
        if handle not in evidence:  # After a crash, some of the batch may be recorded already.
            running[handle] = asyncio.create_task(one(handle, call, running.get(str(call.args.get("input")))))
    # Let every call end before an outage is raised, so that what did finish is recorded.
    for outcome in await asyncio.gather(*running.values(), return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
