"""Terms as Cypher. Names come from the description, and every value is a parameter."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from assistant.graph.cypher import cypher, quoted
from assistant.query import ranges, search_text, stored
from assistant.query import terms as t
from assistant.query.starts import anchored
from assistant.schema.description import Description, Way

_TEXT_TESTS = {"contains": "CONTAINS", "starts_with": "STARTS WITH", "ends_with": "ENDS WITH", "equals": "="}
_EACH_MEMBER = "UNWIND members AS"
_OPERATORS = {"==": "=", "!=": "<>"}


@dataclass(frozen=True)
class Place:
    """The variables of a node, of the link by which it was reached, and of what came before."""

    node: str
    link: str = ""
    before: "Place | None" = None

    @property
    def variables(self) -> list[str]:
        return [self.node, *[self.link] * bool(self.link), *(self.before.variables if self.before else [])]


@dataclass(frozen=True)
class Clause:
    text: str
    binds: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    repeats: bool = False
    """Whether it can give one node several times."""


@dataclass(frozen=True)
class Stream:
    clauses: tuple[Clause, ...]
    place: Place

    def where(self, test: str) -> "Stream":
        *others, last = self.clauses
        return Stream((*others, replace(last, where=(*last.where, test))), self.place)

    def text(self, *used: str, distinct: bool = True) -> str:
        """With one record for each node, or for each path as far as the texts that are `used` look at it."""
        said, bound = [], list[str]()
        texts = [" ".join([clause.text, *clause.where]) for clause in self.clauses]
        for at, clause in enumerate(self.clauses):
            joiner = " WHERE " if clause.text.startswith("MATCH") else "\nWITH * WHERE "
            said.append(clause.text + (joiner + " AND ".join(clause.where) if clause.where else ""))
            bound += clause.binds
            if clause.repeats and (distinct or at + 1 < len(self.clauses)):
                kept = ", ".join(mentioned(bound, *texts[at + 1 :], self.place.node, *used))
                # WITH DISTINCT would keep the whole list with each record, and Neo4j would count its memory each time.
                is_of_a_list = self.clauses[0].text.startswith(_EACH_MEMBER)
                said = (
                    ["CALL (*) {", *said, f"RETURN DISTINCT {kept} }}"]
                    if is_of_a_list
                    else [*said, f"WITH DISTINCT {kept}"]
                )
        return "\n".join(said)


def mentioned(variables: list[str], *texts: str) -> list[str]:
    found = set(re.findall(r"(?<![$\w])\w+", re.sub("`[^`]*`", "", " ".join(texts))))
    return [name for name in dict.fromkeys(variables) if name in found]


@dataclass(frozen=True)
class Writer:
    description: Description
    parameters: dict[str, Any] = field(default_factory=dict)
    known: Mapping[t.Term, Any] = field(default_factory=dict)
    """What the graph was asked beforehand: the nodes of names, the spellings of texts, and figures of whole sets."""
    doubted: bool = False
    """Whether arrows that nobody vouches for count both ways."""
    places: Mapping[t.Bound, Place] = field(default_factory=dict)
    prefix: str = "v"
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def at(self, bound: t.Bound, place: Place) -> "Writer":
        return replace(self, places={**self.places, bound: place})

    def variable(self) -> str:
        return f"{self.prefix}{next(self._numbers)}"

    def parameter(self, value: Any) -> str:
        self.parameters[name := f"p{len(self.parameters)}"] = value
        return "$" + name

    def place(self, here: t.Here) -> Place:
        place = self.places[here.bound]
        for _ in range(here.back):
            assert place.before
            place = place.before
        return place

    def nodes(self, nodes: t.Nodes, node: str = "") -> Stream:
        """`node` is the variable for them, if it must be a certain one."""
        match nodes := anchored(nodes):
            case t.Here():
                return Stream((), self.place(nodes))
            case t.Filter():
                stream = self.nodes(nodes.of, node)
                if not stream.clauses:
                    stream = Stream((Clause(f"UNWIND [0] AS {self.variable()}"),), stream.place)
                return stream.where(self.at(nodes.bound, stream.place).test(nodes.test))
            case t.Hop():
                return self._hop(self.nodes(nodes.of), nodes.way, node or self.variable())
            case t.Members():
                return self._members(self.places[nodes.bound])
        node = node or self.variable()
        if isinstance(nodes, t.Union):
            return Stream((self._union([self.nodes(part) for part in nodes.parts], node),), Place(node))
        if isinstance(nodes, t.Every):
            clause = Clause(f"MATCH ({node}:{stored.labels(self.description, nodes.kind)})", (node,))
        else:
            clause = Clause(f"MATCH ({node})", (node,), (self.among(node, nodes),))
        return Stream((clause,), Place(node))

    def _members(self, place: Place) -> Stream:
        """A group's rows are in `members`, each as a map of the variables that were kept."""
        item = self.variable()
        names = {old: self.variable() for old in place.variables}

        def renamed(old: Place) -> Place:
            return Place(names[old.node], names.get(old.link, ""), old.before and renamed(old.before))

        unpacked = ", ".join(f"{item}.{old} AS {new}" for old, new in names.items())
        clause = Clause(f"{_EACH_MEMBER} {item}\nWITH {unpacked}", tuple(names.values()), repeats=True)
        return Stream((clause,), renamed(place))

    def _hop(self, before: Stream, way: Way, node: str) -> Stream:
        first, *others = routes = stored.routes(self.description, way)
        if others or first[1:]:
            streams = []
            for route in routes:
                stream = Stream((), before.place)
                for step in route:
                    stream = self._hop(stream, step, self.variable())
                streams.append(stream)
            union = replace(self._union(streams, node, before.place), repeats=True)
            return Stream((*before.clauses, union), Place(node, "", before.place))
        link = self.variable()
        text, test = stored.pattern(self.description, way, before.place.node, link, node, self.doubted)
        clause = Clause(f"MATCH {text}", (link, node), (test,) * bool(test), repeats=True)
        return Stream((*before.clauses, clause), Place(node, link, before.place))

    def _union(self, streams: list[Stream], node: str, start: Place | None = None) -> Clause:
        body = "\nUNION\n".join(f"{s.text(distinct=False)} RETURN {s.place.node} AS {node}" for s in streams)
        outside = [name for place in (*self.places.values(), *filter(None, [start])) for name in place.variables]
        own = {name for stream in streams for clause in stream.clauses for name in clause.binds}
        imported = [name for name in mentioned([*outside, "members"], re.sub(r"\.\w+", "", body)) if name not in own]
        return Clause(f"CALL ({', '.join(imported)}) {{\n{body}\n}}", (node,))

    def among(self, node: str, nodes: t.Nodes) -> str:
        """That a node is one of a set, without listing the set."""
        match nodes:
            case t.Every():
                return f"{node}:{stored.labels(self.description, nodes.kind)}"
            case t.Named() | t.Given():
                keys = nodes.keys if isinstance(nodes, t.Given) else self.known[nodes]
                return f"elementId({node}) IN {self.parameter(keys)}"
            case t.Here():
                return f"{node} = {self.place(nodes).node}"
            case t.Union():
                return "(" + " OR ".join(self.among(node, part) for part in nodes.parts) + ")"
            case t.Filter() if not t.needs_path(nodes.test):
                test = self.at(nodes.bound, Place(node)).test(nodes.test)
                return f"({self.among(node, nodes.of)} AND coalesce({test}, false))"
            case t.Hop():
                back = self._hop(Stream((), Place(node)), tuple(step.back for step in nodes.way), self.variable())
                found = _exists(back.where(self.among(back.place.node, nodes.of)))
                return f"({self.among(node, t.Every(nodes.kind))} AND {found})"
        stream = self.nodes(nodes)
        return _exists(stream.where(f"{stream.place.node} = {node}"))

    def value(self, value: t.Value, *, bare: bool = False) -> str:
        """A `bare` number may be NaN, which fails every comparison, and can be found in an index."""
        if value in self.known:
            return self.parameter(self.known[value])
        match value:
            case t.Constant():
                return self.parameter(value.value)
            case t.Read(formula=t.Value() as formula):
                return self.value(formula)
            case t.Read():
                read = self._read(value)
                is_native = value.type == "number" and value.described.stored == "native" and not value.described.many
                return cypher("values.number", value=read) if is_native and not bare else read
            case t.Applied():
                return _applied(value.function, *map(self.value, value.to))
            case t.Total():
                return self._total(value)
        assert isinstance(value, t.Each)
        return self.listed(value)

    def _read(self, read: t.Read) -> str:
        place = self.place(read.here)
        of, values = place.link if read.on_link else place.node, {}
        for owner, found in read.owners:
            item = f"{of}.{quoted(found.key or read.name)}"
            one = stored.converted(found, "item" if found.many else item)
            if found.blanks and found.type == "text":
                one = f"CASE WHEN NOT {one} IN {self.parameter(found.blanks)} THEN {one} END"
            # Adding a list makes one of a lone value, and leaves null as it is.
            values[owner] = f"[item IN [] + {item} | {one}]" if found.many else one
        if read.on_link:
            return values[read.owners[0][0]]
        return stored.by_entity(self.description, read.here.kind, of, values)

    def listed(self, each: t.Each | t.Total, ending: str = "", distinct: bool = False) -> str:
        """The known values."""
        assert each.value
        stream, item = self.nodes(each.of), self.variable()
        value = self.at(each.bound, stream.place).value(each.value)
        taken = f"UNWIND {value} AS {item} WITH {item}" if t.is_list(each.value) else f"WITH {value} AS {item}"
        returned = f"RETURN {'DISTINCT ' * distinct}{item} {ending.format(item)}"
        return f"COLLECT {{ {stream.text(value)}\n{taken} WHERE {item} IS NOT NULL {returned} }}"

    def _total(self, total: t.Total) -> str:
        if total.function in ("min", "max"):
            order = "ORDER BY {} " + ("DESC" if total.function == "max" else "ASC")
            return f"last({self.listed(total, f'{order} LIMIT {total.place}')})"
        if total.function in ("sum", "avg"):
            return cypher(f"values.{total.function}", values=self.listed(total))
        if total.value:
            return f"size({self.listed(total, distinct=True)})"
        hop = total.of
        if isinstance(hop, t.Hop) and isinstance(hop.of, t.Here) and not any(step.link.via for step in hop.way):
            text, test = stored.pattern(self.description, hop.way, self.place(hop.of).node, "", "", self.doubted)
            if not test and (total.function == "count_links" or (self.description.exact and re.search("<-|->", text))):
                return f"COUNT {{ {text} }}"  # The server keeps this number with each node.
        stream = self.nodes(total.of)
        link = stream.place.link if total.function == "count_links" else ""
        return f"COUNT {{ {stream.text(link)} RETURN {stream.place.node} AS {self.variable()} }}"

    def test(self, test: t.Test) -> str:
        match test:
            case t.Joined():
                return "(" + f" {test.operator.upper()} ".join(map(self.test, test.tests)) + ")"
            case t.Not():
                return f"NOT ({self.test(test.test)})"
            case t.Exists():
                return _exists(self.nodes(test.nodes))
            case t.Among():
                return self.among(self.place(test.here).node, test.nodes)
            case t.Known():
                value = self.value(test.value)
                return f"coalesce(size({value}), 0) > 0" if t.is_list(test.value) else f"({value}) IS NOT NULL"
            case t.Compared():
                operator, right = _OPERATORS.get(test.operator, test.operator), self.value(test.right)
                return self._of(test.left, lambda left: f"{left} {operator} {right}", bare=operator != "<>")
            case t.Spelt():
                return self._of(test.value, lambda text: f"{text} IN {self.parameter(self.known[test])}")
            case t.During():
                period = self.known[test] if test in self.known else ranges.period(test.period)
                return self._of(test.value, lambda date: self.during(date, period))
        assert isinstance(test, t.Holds)
        return self._of(test.value, lambda text: self.holds(test.function, text, test.text))

    def _of(self, value: t.Value, test: Callable[[str], str], bare: bool = True) -> str:
        if not t.is_list(value):
            return test(self.value(value, bare=bare))
        item = self.variable()
        return f"any({item} IN {self.value(value)} WHERE {test(item)})"

    def during(self, date: str, period: ranges.Period) -> str:
        bounds = [f"{self.parameter(period.start)} <= " if period.start else "", f"({date})"]
        return "".join([*bounds, f" < {self.parameter(period.end)}" if period.end else ""])

    def holds(self, function: str, text: str, wanted: str) -> str:
        if function in _TEXT_TESTS:
            return f"toLower({text}) {_TEXT_TESTS[function]} {self.parameter(wanted.lower())}"
        tests = self.parameter(search_text.word_tests(wanted))
        return cypher("values.holds_all", tests=tests, holds=cypher("values.holds", text=f"toLower({text})"))


def _exists(stream: Stream) -> str:
    return f"EXISTS {{ {stream.text(distinct=False)} RETURN 1 }}" if stream.clauses else "true"


def _applied(function: str, first: str, second: str = "") -> str:
    utc = cypher("values.utc", value=first)
    match function:
        case "/":
            return f"(toFloat({first}) / nullIf(toFloat({second}), 0.0))"
        case "%":
            return f"(toFloat({first}) % nullIf(toFloat({second}), 0.0))"
        case "+" | "-" | "*":
            return f"(toFloat({first}) {function} {second})"
        case "year":
            return f"({utc}).year"
        case "month":
            return f"left(toString({utc}), 7)"
        case "day":
            return f"datetime.truncate('day', {utc})"
        case "days":
            return f"duration.inDays({first}, {second}).days"
    return f"{'size' if function == 'length' else function}({first})"
