"""What the tools returned. Code records it and no model retypes it.

A handle names a part of the evidence: `r2` a result, `r2.3` its third row, `r2.3.revenue` one field of that row.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from assistant.core.layout import Layout

Row = dict[str, Any]
_HANDLE = re.compile(r"(r[0-9]{1,4})(?:\.([0-9]{1,4})(?:\.([A-Za-z]\w*))?)?")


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
    exact: bool = True
    """False if what is `used` is a guess: a longer or shorter name, or the one for which `asked` seems a slip."""
    is_name: bool = Field(False, exclude_if=lambda value: not value)
    """Whether it is the name of one thing, and no category, place or value."""


class Meaning(BaseModel):
    """The name of a node of an entity, or a value of its property or of a link's."""

    entity: str = ""
    link: str = ""
    property: str = ""
    value: str = ""
    """As the graph spells it, where that is known."""


class Mention(BaseModel):
    """A stretch of the question that names something, and what it can be in the graph, the likeliest first."""

    text: str
    kinds: list[str]
    """Nouns such as `company`, or else `quote`, `unknown`, `part of a value` or `namesake_place`."""
    means: list[Meaning] = []


class Call(BaseModel):
    """A tool's name and its arguments, not yet checked."""

    model_config = ConfigDict(extra="forbid")

    tool: str
    args: dict[str, Any] = {}

    @property
    def source(self) -> str:
        """The handle of the earlier result that it starts from, or from one of whose rows. Empty if there is none."""
        given = self.args.get("input")
        return given.partition(".")[0] if isinstance(given, str) else ""


class Origin(BaseModel):
    """What is known of a tool that is none of the ten."""

    outside: bool
    """Whether its rows come from outside the graph."""
    ids: list[str] = []


def _unless_none() -> Any:
    return Field(None, exclude_if=lambda value: value is None)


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
    tied: int = 0
    """How many of the matches that are not shown have the same ranked value as the last row shown."""
    understood: list[Reading] = []
    notes: list[str] = []
    """What the reader must know about the search, in the tool's words."""
    error: str | None = None
    timed_out: bool = False
    """Whether the `error` is a time-out, after which the same call may succeed."""
    origin: Origin | None = _unless_none()
    layout: Layout | None = _unless_none()
    """For rows whose columns the call chose."""
    by: str | None = _unless_none()
    """The specialist who made the call."""
    serves: str | None = _unless_none()
    """The handle of the function's result that this was fetched for."""

    @property
    def is_outside(self) -> bool:
        return bool(self.origin and self.origin.outside)

    @property
    def is_usable(self) -> bool:
        """Whether an answer may show it.

        One that is empty because a name means nothing says nothing of the set, and what a function fetched for its
        own use is only a source.
        """
        unmatched = not self.rows and any(not reading.used for reading in self.understood)
        return not (self.error or self.serves or unmatched)

    def belongs_to(self, tools_and_agents: Sequence[str]) -> bool:
        return self.tool in tools_and_agents or (self.by or "database") in tools_and_agents

    @property
    def call(self) -> Call:
        return Call(tool=self.tool, args=self.args)


@dataclass(frozen=True)
class Citation:
    """Some rows of one result, by their positions from 0."""

    result: ToolResult
    positions: tuple[int, ...]

    @property
    def rows(self) -> list[Row]:
        return [self.result.rows[position] for position in self.positions]

    @property
    def handles(self) -> list[str]:
        return [f"{self.result.handle}.{position + 1}" for position in self.positions] or [self.result.handle]

    @property
    def handled_rows(self) -> list[tuple[Row, str]]:
        """Each row with its handle. An empty citation has a handle, its result's, but no row."""
        return list(zip(self.rows, self.handles, strict=False))


Evidence = Mapping[str, ToolResult]
"""A run's results by handle, in the order of the calls."""


def number_of(handle: str) -> int:
    return int(handle.removeprefix("r"))


def whole(result: ToolResult) -> Citation:
    return Citation(result, tuple(range(len(result.rows))))


def resolve(evidence: Evidence, handle: str) -> tuple[Citation, str | None] | None:
    """The rows that a handle names, and its field if it has one."""
    match = _HANDLE.fullmatch(handle)
    result = evidence.get(match[1]) if match else None
    if match is None or result is None or result.error:
        return None
    if match[2] is None:
        return whole(result), None
    position = int(match[2]) - 1
    return (Citation(result, (position,)), match[3]) if 0 <= position < len(result.rows) else None


def citations(evidence: Evidence, handles: Iterable[str]) -> list[Citation]:
    """One for each result, with every row that the handles name in it."""
    positions: dict[str, set[int]] = {}
    for citation, _ in filter(None, (resolve(evidence, handle) for handle in handles)):
        positions.setdefault(citation.result.handle, set()).update(citation.positions)
    return [Citation(evidence[handle], tuple(sorted(found))) for handle, found in positions.items()]


def page_of(row: Row) -> str:
    """Where a passage of a loaded document is, as a reader would look it up. Empty for any other row."""
    return f"{row['article_id']}, page {row['page']}" if row.get("page") and row.get("article_id") else ""


def passage(row: Row) -> str:
    """What a row holds of a document's text."""
    return str(row.get("text") or row.get("content") or "")


def stand_ins(evidence: Evidence, result: ToolResult) -> list[Reading]:
    """Where a call took a candidate that an earlier name had only come near: that name, read as the candidate."""
    missed = [reading for other in evidence.values() for reading in other.understood if not reading.used]
    taken = [candidate for reading in result.understood for candidate in reading.used if candidate.id]
    return [
        Reading(argument=reading.argument, asked=reading.asked, used=[candidate], exact=False)
        for candidate in taken
        for reading in missed
        if any(other.id == candidate.id for other in reading.others)
    ]
