"""What the tools returned. Code records it and no model retypes it.

A handle names a part of the evidence: `r2` a result, `r2.3` its third row, `r2.3.revenue` one field of that row.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

Row = dict[str, Any]


class Candidate(BaseModel):
    """A node of the graph that a name could mean."""

    name: str
    id: str | None = None
    articles: int | None = None


class Reading(BaseModel):
    """How one argument was understood. With nothing `used`, the graph has no match for it."""

    argument: str
    asked: str
    used: list[Candidate]
    others: list[Candidate] = []


class ToolResult(BaseModel):
    handle: str = ""
    tool: str
    args: dict[str, Any]
    rows: list[Row] = []
    total: int = 0
    """How many rows match in the whole graph, whatever the limit or the cap."""
    truncated: bool = False
    unknown: int = 0
    """How many of the matches lack the value that they were ranked or grouped by."""
    understood: list[Reading] = []
    notes: list[str] = []
    """What the reader must know about the search, in the tool's words."""
    error: str | None = None


@dataclass(frozen=True)
class Citation:
    """Some rows of one result, by their positions from 0."""

    result: ToolResult
    positions: tuple[int, ...]

    @property
    def rows(self) -> list[Row]:
        return [self.result.rows[position] for position in self.positions]
