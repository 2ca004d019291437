"""Comparing the files of relationships and mentions with the graph. Nothing is written here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.loading.files import MENTIONS, NODE_FORMATS, RELATIONSHIPS, File, Format, Values
from assistant.loading.nodes import LOAD, SAMPLE, NodeChanges, stored_nodes
from assistant.loading.outcome import Counts
from assistant.loading.table import quoted, row_error, spelling


class Kind(NamedTuple):
    source: str
    type: str
    target: str


Ends = tuple[str, str]
_KINDS = {
    RELATIONSHIPS.name: [
        Kind("Organization", "HAS_SUBSIDIARY", "Organization"),
        Kind("Organization", "HAS_SUPPLIER", "Organization"),
        Kind("Organization", "HAS_COMPETITOR", "Organization"),
        Kind("Organization", "HAS_INVESTOR", "Organization"),
        Kind("Organization", "HAS_INVESTOR", "Person"),
        Kind("Organization", "HAS_CEO", "Person"),
        Kind("Organization", "HAS_BOARD_MEMBER", "Person"),
        Kind("Person", "HAS_PARENT", "Person"),
        Kind("Person", "HAS_CHILD", "Person"),
    ],
    MENTIONS.name: [Kind("Article", "MENTIONS", "Organization")],
}
_FILES = {form.label: f"{form.name}.csv" for form in NODE_FORMATS}


@dataclass
class LinkChanges:
    form: Format
    total: int = 0
    writes: dict[Kind, list[Ends]] = field(default_factory=dict)
    dropped: dict[Kind, list[Ends]] = field(default_factory=dict)

    @property
    def counts(self) -> Counts:
        new = sum(map(len, self.writes.values()))
        return Counts(new, 0, self.total - new)


async def compare_links(
    graph: Graph, form: Format, file: File | None, nodes: Mapping[str, NodeChanges], origin: str, *, replace: bool
) -> LinkChanges:
    """Without a file, the only change is that links go with the nodes that are dropped."""
    changes = LinkChanges(form)
    gone = {label: nodes[label].dropped if label in nodes else {} for label in _FILES}
    wanted = await _resolve(graph, form, file, nodes, origin) if file else {}
    for kind in _KINDS[form.name]:
        links = wanted.get(kind, set())
        if not links and not replace:
            continue
        sources = list({source for source, _ in links})
        rows = (await graph.one(cypher("load.stored_links", **kind._asdict()), {"sources": sources}))["rows"]
        stored = {
            (source, target): made_by for source, target, made_by in rows if made_by != SAMPLE or origin == SAMPLE
        }
        changes.total += len(links)
        changes.writes[kind] = sorted(links - stored.keys())
        if replace:
            ours = [ends for ends, made_by in stored.items() if made_by == LOAD and ends not in links]
            changes.dropped[kind] = sorted(
                ends for ends in ours if file or ends[0] in gone[kind.source] or ends[1] in gone[kind.target]
            )
    return changes


async def _resolve(
    graph: Graph, form: Format, file: File, nodes: Mapping[str, NodeChanges], origin: str
) -> dict[Kind, set[Ends]]:
    source, target = form.required[0], form.required[-1]
    named = {row[column] for row in file.rows.values() for column in (source, target)}
    kinds = _KINDS[form.name]
    ids = _Ids()
    for label in sorted({label for kind in kinds for label in (kind.source, kind.target)}):
        await ids.find(graph, label, named, nodes.get(label), origin)
    types = {spelling(kind.type): [other for other in kinds if other.type == kind.type] for kind in kinds}
    links: dict[Kind, set[Ends]] = {}
    for number, row in file.rows.items():
        options = types.get(spelling(row["type"])) if "type" in row else kinds
        try:
            if not options:
                known = ", ".join(dict.fromkeys(kind.type for kind in kinds))
                raise ValueError(f"type {quoted(row['type'])} is unknown: use one of {known}")
            kind = Kind(
                ids.label(row, source, [options[0].source]),
                options[0].type,
                ids.label(row, target, [option.target for option in options]),
            )
        except ValueError as error:
            raise row_error(file.name, number, str(error)) from None
        links.setdefault(kind, set()).add((row[source], row[target]))
    return links


class _Ids:
    """Which IDs the graph will have after the load."""

    def __init__(self) -> None:
        self._staying: dict[str, set[str]] = {}
        self._leaving: dict[tuple[str, str], str] = {}

    async def find(self, graph: Graph, label: str, named: set[str], changes: NodeChanges | None, origin: str) -> None:
        staying = self._staying[label] = set(changes.ids) if changes else set()
        for key, node in (await stored_nodes(graph, label, named - staying)).items():
            if node["origin"] == SAMPLE and origin != SAMPLE:
                self._leaving[label, key] = "belongs to the sample, which this load removes"
            elif changes and key in changes.dropped:
                self._leaving[label, key] = "would be dropped by --replace"
            else:
                staying.add(key)

    def label(self, row: Values, column: str, labels: list[str]) -> str:
        key = row[column]
        found = [label for label in labels if key in self._staying[label]]
        if len(found) == 1:
            return found[0]
        cell, files = f"{column} {quoted(key)}", " or ".join(_FILES[label] for label in labels)
        if found:
            raise ValueError(f"{cell} is the id of both an organization and a person: give them different ids")
        for label in labels:
            if reason := self._leaving.get((label, key)):
                raise ValueError(f"{cell} {reason}: add it to {files}, or delete the row")
        for label, staying in self._staying.items():
            if key in staying:
                raise ValueError(f"{cell} is in {_FILES[label]}, but must be in {files}: check the row's direction")
        raise ValueError(f"{cell} is neither in {files} nor in the graph: add it, or delete the row")
