"""Comparing a file of nodes with the graph. Nothing is written here."""

from dataclasses import dataclass, field
from datetime import datetime

from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.loading.chunks import digest
from assistant.loading.files import File, Format, Values
from assistant.loading.outcome import Counts, batches
from assistant.loading.table import quoted, row_error

# The `origin` of what the loader created. What other programs created has none.
LOAD, SAMPLE = "load", "sample"
_IDS_A_QUERY = 20_000


@dataclass
class NodeChanges:
    form: Format
    ids: set[str] = field(default_factory=set)
    writes: list[Values] = field(default_factory=list)
    """Each node as it should be. An article has `text` only if it needs new chunks."""
    new: int = 0
    cleared: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    """Names by ID."""
    held: int = 0
    """How many would be dropped if other data did not link to them."""

    @property
    def counts(self) -> Counts:
        return Counts(self.new, len(self.writes) - self.new, len(self.ids) - len(self.writes))


async def stored_nodes(graph: Graph, label: str, ids: set[str]) -> dict[str, Values]:
    query = cypher("load.stored", label=label, values=cypher(f"load.{label}_values"))
    found: dict[str, Values] = {}
    for batch in batches(sorted(ids), _IDS_A_QUERY):
        found |= {node["id"]: node for node in (await graph.one(query, {"ids": batch}))["rows"]}
    return found


async def compare_nodes(graph: Graph, form: Format, file: File, origin: str, *, replace: bool) -> NodeChanges:
    changes = NodeChanges(form, {row["id"] for row in file.rows.values()})
    stored = await stored_nodes(graph, form.label, changes.ids)
    for number, row in file.rows.items():
        node = stored.get(row["id"])
        # A row with the ID of a sample node takes its place, and inherits nothing from it.
        if node is None or (node["origin"] == SAMPLE and origin != SAMPLE):
            if not row.get(form.title):
                cause = f"{quoted(row['id'])} is new and has no {form.title}: give it one, or delete the row"
                raise row_error(file.name, number, cause)
            changes.new += 1
            changes.writes.append(dict.fromkeys(form.columns) | row)
        else:
            _merge(changes, row, node, clear=replace and node["origin"] == LOAD)
    if replace:
        for node in (await graph.one(cypher("load.absent", label=form.label), {"ids": list(changes.ids)}))["rows"]:
            if node["held"]:
                changes.held += 1
            else:
                changes.dropped[node["id"]] = node["name"] or node["id"]
    return changes


def _merge(changes: NodeChanges, row: Values, node: Values, *, clear: bool) -> None:
    different = {}
    for column, value in row.items():
        before = node["textDigest" if column == "text" else column]
        if column == "industries":
            before = sorted(before) or None
        if value is not None and _as_stored(column, value) != before:
            different[column] = value
        elif value is None and before is not None and clear and column != changes.form.title:
            different[column] = None
            changes.cleared.append(f"{column} of {node[changes.form.title]}")
    if different:
        # An organisation's places and industries are written as a whole.
        linked = {column: node[column] for column in ("id", "city", "country", "industries") if column in node}
        changes.writes.append(linked | different)


def _as_stored(column: str, value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return digest(str(value)) if column == "text" else value
