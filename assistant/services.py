"""What a step may use: the outside world, and the run's evidence."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from assistant import tracing
from assistant.agents.precedents import Precedents
from assistant.budget import Metered
from assistant.evidence import Call, Evidence, ToolResult, number_of
from assistant.models.builtin import BuiltinModel
from assistant.models.providers import Models
from assistant.prompts.examples import promoted
from assistant.settings import Settings
from assistant.state import Agent, RunState
from assistant.tools.toolbox import Toolbox


@dataclass
class Services:
    """Made anew for each run, so that nothing of one run can reach another."""

    settings: Settings
    models: Models
    toolbox: Toolbox
    evidence: dict[str, ToolResult]
    inherited: Evidence
    """The results of the run that this one follows. One becomes evidence only when a call asks for it."""
    save: Callable[[ToolResult], Awaitable[None]]
    user: str | None = None

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.models.specialist, BuiltinModel)

    @property
    def precedents(self) -> Precedents:
        own = self.models.examples
        return Precedents(promoted(self.settings) if own is None else own, by_meaning=self.is_built_in)

    def model(self, agent: Agent, state: RunState) -> Metered:
        model = self.models.manager if agent in ("manager", "reviewer") else self.models.specialist
        return Metered(model, agent, state, self.settings)

    async def fetch(self, handle: str, call: Call, earlier: Evidence) -> ToolResult:
        if handle in self.inherited:
            return self.inherited[handle]
        with tracing.span(
            "execute_tool", call.tool, {"gen_ai.tool.name": call.tool, "gen_ai.tool.call.id": handle}
        ) as note:
            result = await self.toolbox.call(call, earlier)
            if note and self.settings.trace_content:
                note(
                    {
                        "gen_ai.tool.call.arguments": json.dumps(call.args),
                        "gen_ai.tool.call.result": json.dumps(result.rows),
                    }
                )
        return result

    async def record(self, result: ToolResult) -> None:
        """Evidence only grows. It is kept in the order of the calls, whichever finishes first."""
        await self.save(result)
        ordered = sorted([*self.evidence.values(), result], key=lambda other: number_of(other.handle))
        self.evidence.clear()
        self.evidence.update((other.handle, other) for other in ordered)
