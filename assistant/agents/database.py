"""The Database agent picks calls. Code runs them and records the rows, so no row passes through a model."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache

from assistant.agents.briefing import digest
from assistant.agents.calls import MAX_CALLS, Calls, WrittenCall
from assistant.agents.dialogue import dialogue
from assistant.errors import QueryError, UsageError
from assistant.evidence import Call, Evidence, ToolResult
from assistant.models.chat import ChatModel, Meter, ask
from assistant.prompts import prompt
from assistant.prompts.examples import nearest, shipped_examples
from assistant.state import RunState
from assistant.tools.catalog import TOOLS
from assistant.tools.toolbox import Toolbox
from assistant.tools.vocabulary import COMPANY_COUNTS

_LOOKUP_EXAMPLES = 7
_REPORT_EXAMPLES = 3
_NAMED = ("company_name", "person_name", "search", "query", "relation", "hops", "to", "role", "article_id")


@cache
def _instructions() -> str:
    lines = []
    for name, tool in TOOLS.items():
        named = dict.fromkeys([*(n for n in _NAMED if n in tool.arguments.model_fields), *tool.basic])
        lines.append(f"{name}({', '.join(named)}): {tool.description}")
    return prompt("database", tools="\n".join(lines), counts=", ".join(COMPANY_COUNTS))


async def choose(model: ChatModel, meter: Meter, state: RunState, evidence: Evidence) -> list[Call]:
    instruction = state.ledgers[-1].instruction
    # After the first turn, even a report needs only single look-ups.
    kind = "lookup" if evidence else state.kind
    pool = [example for example in shipped_examples() if example.kind == kind]
    about = f"{state.question} {instruction}" if evidence else state.question
    shots = [
        (_request(e.question, "; ".join(e.plan)), {"calls": [WrittenCall.of(**call).model_dump() for call in e.calls]})
        for e in nearest(pool, about, _LOOKUP_EXAMPLES if kind == "lookup" else _REPORT_EXAMPLES)
    ]
    request = _request(state.question, instruction)
    if state.handles_used:
        request = (
            f"Calls so far:\n{digest(evidence)}\nYour first new call will be r{state.handles_used + 1}.\n{request}"
        )
    reply = await ask(model, dialogue(_instructions(), shots, request), Calls, meter)
    return [written.call() for written in reply.calls[:MAX_CALLS]]


def _request(question: str, instruction: str) -> str:
    return f"Question: {question}\nFetch: {instruction}"


def new_calls(calls: list[Call], evidence: Evidence, first_number: int) -> dict[str, Call]:
    """The calls by handle. One that was made before is served from the evidence, and leaves its handle unused."""
    known = {handle: Call(tool=r.tool, args=r.args) for handle, r in evidence.items()}
    stands_for: dict[str, str] = {}
    new: dict[str, Call] = {}
    for number, call in enumerate(calls, first_number):
        if (source := str(call.args.get("input"))) in stands_for:
            call = Call(tool=call.tool, args=call.args | {"input": stands_for[source]})
        if same := next((handle for handle, other in (known | new).items() if other == call), None):
            stands_for[f"r{number}"] = same
        else:
            new[f"r{number}"] = call
    return new


async def run(
    toolbox: Toolbox, pending: dict[str, Call], evidence: Evidence, record: Callable[[ToolResult], Awaitable[None]]
) -> None:
    """All at once, except that a call waits for its input."""
    running: dict[str, asyncio.Task[None]] = {}

    async def one(handle: str, call: Call, source: asyncio.Task[None] | None) -> None:
        if source:
            await source
        earlier = {other: result for other, result in evidence.items() if int(other[1:]) < int(handle[1:])}
        try:
            result = await toolbox.call(call, earlier)
        except (UsageError, QueryError) as error:
            result = ToolResult(tool=call.tool, args=call.args, error=str(error))
        await record(result.model_copy(update={"handle": handle}))

    for handle, call in pending.items():
        if handle not in evidence:
            running[handle] = asyncio.create_task(one(handle, call, running.get(str(call.args.get("input")))))
    # Let every call end before an outage is raised, so that what did finish is recorded.
    for outcome in await asyncio.gather(*running.values(), return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
