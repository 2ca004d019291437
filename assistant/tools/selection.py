"""A set of things in the graph, as Cypher, and the three ways to read one: rows, aggregates and members."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from assistant.core.errors import UsageError
from assistant.core.evidence import Row
from assistant.core.layout import Layout
from assistant.core.text import counted
from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.query import ranges
from assistant.schema.description import Kind
from assistant.tools.vocabulary import MAX_LIMIT

PERIODS = ("month", "year")
MAX_ROWS = 100
MAX_ASKED_ROWS = 250
"""Of a list for which a `limit` asks."""
DEFAULT_ROWS = 20
_CHARACTERS = 2000


@dataclass(frozen=True)
class Shortcut:
    """For rows in the usual order: a match that may stop once it has the first `$shown`, and the whole set's size."""

    match: str
    total: str


@dataclass(frozen=True)
class Selection:
    match: str
    """Binds the variables, with one record for each thing in the set."""
    variables: tuple[str, ...]
    row: str
    order: str
    """The order when none is asked for. It ends in tie-breakers, so that every order is stable."""
    parameters: dict[str, Any]
    lead: str = "0"
    """A cheap value that only falls along `order`, and then may be null. It spares most of a large set the sorting."""
    ranks: bool = False
    """Whether `lead` is a figure, so that a `limit` alone asks for the top few by it."""
    members: Mapping[Kind, str] = field(default_factory=dict)
    """For each kind that can be handed to a later call, a record's list of nodes. The first is the set's own kind."""
    measure: Callable[[str], str] | None = None
    group: Callable[[str], str] | None = None
    rows_a_thing: str = "1"
    finish: Callable[[list[Row]], list[Row]] = list
    cap: int = DEFAULT_ROWS
    limit: int | None = None
    """Set where the set that was asked for is by nature the first few, as with the nearest articles."""
    total: int | None = None
    """Set where `match` already holds only the best of a larger set."""
    shortcut: Shortcut | None = None
    shaping: "Shaping | None" = None
    """Set where the call's arguments are not those of a `Shaping`."""
    layout: Layout | None = None


@dataclass(frozen=True)
class Shaping:
    order_by: str | None = None
    ascending: bool | None = None
    limit: int | None = None
    aggregate: str | None = None
    group_by: str | None = None
    group_size: str | None = None

    def __post_init__(self) -> None:
        if self.group_size and not self.group_by:
            raise UsageError("group_size needs group_by.")

    @property
    def direction(self) -> str:
        ascending = self.order_by == "name" if self.ascending is None else self.ascending
        return "ASC" if ascending else "DESC"


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    total: int
    unknown: int = 0
    tied: int = 0


def _compare(value: str, comparisons: list[ranges.Comparison], parameters: dict[str, Any]) -> str:
    """The operators come from the parser's fixed list, and the numbers become parameters."""
    tests = []
    for operator, number in comparisons:
        name = f"bound{len(parameters)}"
        parameters[name] = number
        tests.append(f"{value} {operator} ${name}")
    return " AND ".join(tests)


async def read(graph: Graph, selection: Selection, shaping: Shaping) -> Page:
    if shaping.group_by:
        return await _grouped(graph, selection, shaping)
    if shaping.aggregate:
        return await _whole(graph, selection, shaping)
    most = MAX_ASKED_ROWS if shaping.limit else MAX_ROWS
    found = await _page(graph, selection, shaping, min(shaping.limit or selection.limit or selection.cap, most))
    rows: list[Row] = []
    tied = 0
    for at, thing in enumerate(_capped(found["rows"])):
        if len(rows) < most:  # A person has a row for each role.
            rows += selection.finish([thing])
            tied = found["tied"][at] if at < len(found["tied"] or ()) else 0  # Those without a value come last.
    total = selection.total if rows and selection.total else found["total"]
    return Page(rows[:most], total, found["unknown"] if _key(selection, shaping) else 0, tied)


async def tie_notes(graph: Graph, selection: Selection, shaping: Shaping) -> list[str]:
    """For a top few that is summed up or handed on, and so has no rows of its own to show a tie at its cut."""
    if not (shaping.limit and _is_ranked(selection, shaping)):
        return []
    tied = (await _page(graph, replace(selection, row="0"), shaping, shaping.limit))["tied"][shaping.limit - 1 :]
    if not any(tied):
        return []
    return [f"The top {shaping.limit:,} ends in a tie: it leaves out {counted(tied[0], 'other')} with the same value."]


def _is_ranked(selection: Selection, shaping: Shaping) -> bool:
    return bool(shaping.order_by or (shaping.limit and selection.ranks))


async def _page(graph: Graph, selection: Selection, shaping: Shaping, shown: int) -> Row:
    variables = selection.variables
    key = _key(selection, shaping)
    direction = shaping.direction if key else "DESC"
    way = selection.shortcut if selection.shortcut and not key else Shortcut(selection.match, "total")
    query = cypher(
        "shared.page",
        match=way.match,
        total=way.total,
        variables=", ".join(variables),
        unpack=", ".join(f"item[{place}] AS {name}" for place, name in enumerate(variables, 1)),
        lead=key or selection.lead,
        direction=direction,
        reaches=">=" if direction == "DESC" else "<=",
        weight=selection.rows_a_thing,
        ranked=_ranked(selection, shaping, "$shown", only_known=bool(shaping.limit or selection.limit)),
        row=selection.row,
        tied=cypher("shared.tied") if _is_ranked(selection, shaping) else "[]",
    )
    return await graph.one(query, selection.parameters | {"shown": shown})


async def members(graph: Graph, selection: Selection, shaping: Shaping, kind: Kind) -> list[str]:
    """The set that was asked for, whatever was shown of it."""
    query = cypher("shared.members", match=_asked_for(selection, shaping), members=selection.members[kind])
    keys: list[str] = (await graph.one(query, _with_limit(selection, shaping)))["keys"]
    return keys


def _summing(selection: Selection, shaping: Shaping) -> tuple[dict[str, str], dict[str, Any]]:
    """The slots and the parameters that every aggregate has."""
    assert selection.measure, "only tools with measures take an aggregate"
    function, _, figure = (shaping.aggregate or "count").partition(" ")
    slots = {
        "value": selection.measure(figure) if figure else "1",
        "summary": cypher("shared.summary", function=function),
        "row": cypher("shared.summary_row"),
    }
    return slots, _with_limit(selection, shaping) | {"aggregate": function, "field": figure or None}


async def _whole(graph: Graph, selection: Selection, shaping: Shaping) -> Page:
    slots, parameters = _summing(selection, shaping)
    query = cypher("shared.whole", match=_asked_for(selection, shaping), **slots)
    return Page([(await graph.one(query, parameters))["row"]], 1)


async def _grouped(graph: Graph, selection: Selection, shaping: Shaping) -> Page:
    assert selection.group and shaping.group_by
    slots, parameters = _summing(selection, shaping)
    in_time = shaping.group_by in PERIODS
    by_label = shaping.order_by in ("name", "date") or (in_time and not (shaping.order_by or shaping.limit))
    query = cypher(
        "shared.grouped",
        match=selection.match,
        groups=selection.group(shaping.group_by),
        sized=_compare("count", ranges.comparisons(shaping.group_size or ">0"), parameters),
        order=f"label {shaping.direction}" if by_label else f"value IS NULL, value {shaping.direction}",
        **slots,
    )
    shown = (shaping.limit or MAX_LIMIT) if in_time else min(shaping.limit or DEFAULT_ROWS, MAX_ROWS)
    found = await graph.one(query, parameters | {"shown": shown})
    rows = [_capped(group | figures) for group, figures in found["rows"]]
    # A limit that leaves some periods out, as for "the busiest month", asks for a ranking. All else is a series.
    if in_time and (by_label or (not shaping.order_by and len(rows) == found["total"])):
        rows.sort(key=itemgetter(shaping.group_by))
    return Page(rows, found["total"], found["unknown"], 0 if by_label else found["tied"])


def _key(selection: Selection, shaping: Shaping) -> str | None:
    return selection.measure(shaping.order_by) if shaping.order_by and selection.measure else None


def _ranked(selection: Selection, shaping: Shaping, limit: str, *, only_known: bool) -> str:
    """A "top five" leaves out what has no value to rank by. A whole list has it last."""
    if not shaping.order_by:
        return cypher("shared.first", order=selection.order, limit=limit)
    known = "key IS NOT NULL" if only_known else "true"
    return cypher("shared.ranked", known=known, direction=shaping.direction, order=selection.order, limit=limit)


def _asked_for(selection: Selection, shaping: Shaping) -> str:
    if not (shaping.limit or selection.limit):
        return selection.match
    ranked = _ranked(selection, shaping, "$limit", only_known=True)
    return cypher("shared.top", match=selection.match, key=_key(selection, shaping) or "0", ranked=ranked)


def _with_limit(selection: Selection, shaping: Shaping) -> dict[str, Any]:
    return selection.parameters | {"limit": shaping.limit or selection.limit}


def _capped(value: Any) -> Any:
    if isinstance(value, str):
        return value if len(value) <= _CHARACTERS else value[:_CHARACTERS] + "…"
    if isinstance(value, list):
        return [_capped(item) for item in value]
    if isinstance(value, dict):
        return {key: item if key == "passages" else _capped(item) for key, item in value.items()}
    return value
