"""What a step may use: the outside world, and the run's evidence."""

from dataclasses import dataclass, field

from assistant.evidence import ToolResult
from assistant.models.providers import Models
from assistant.settings import Settings
from assistant.state import Agent, RunState, Usage
from assistant.tools.toolbox import Toolbox


@dataclass
class Services:
    """Made anew for each run, so that nothing of one run can reach another."""

    settings: Settings
    models: Models
    toolbox: Toolbox
    evidence: dict[str, ToolResult] = field(default_factory=dict)

    async def record(self, result: ToolResult) -> None:
        """Evidence only grows. It is kept in the order of the calls, whichever finishes first."""
        ordered = sorted([*self.evidence.values(), result], key=lambda other: int(other.handle[1:]))
        self.evidence.clear()
        self.evidence.update((other.handle, other) for other in ordered)


@dataclass(frozen=True)
class Tally:
    """Counts an agent's model calls in the state, also those that gave nothing usable."""

    state: RunState
    agent: Agent

    def spent(self, usage: Usage) -> None:
        self.state.usage[self.agent] = self.state.usage.get(self.agent, Usage()) + usage
