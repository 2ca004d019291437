"""Putting the tools' Cypher into the names of a graph that has the same shape."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

PROPERTIES = {
    "Organization": ("id", "name", "summary", "motto", "revenue", "nbrEmployees", "isPublic", "isDissolved"),
    "Person": ("id", "name", "summary"),
    "Article": ("id", "title", "date", "summary", "sentiment", "siteName", "author", "url"),
    "Chunk": ("text", "position"),
    "IndustryCategory": ("name",),
    "City": ("name", "summary"),
    "Country": ("name",),
}
RELATIONSHIPS = (
    "HAS_SUBSIDIARY HAS_SUPPLIER HAS_COMPETITOR HAS_INVESTOR HAS_CEO HAS_BOARD_MEMBER HAS_PARENT HAS_CHILD "
    "HAS_CATEGORY IN_CITY IN_COUNTRY MENTIONS HAS_CHUNK".split()
)
INDEXES = {"entity": (("Organization", "Person"), "name"), "news_fulltext": (("Chunk",), "text")}

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/"""
_INERT = re.compile(_TEXT, re.DOTALL)
_RENAMED = re.compile(
    rf"(?<=queryNodes\()'(?P<index>\w+)'|{_TEXT}|(?<=[:|])(?P<kind>[A-Z]\w+)|\btype\((?P<link>\w+)\)"
    r"|(?<![\w.$])(?P<node>[A-Za-z_]\w*(?:\(\w+\))?)\.(?P<property>\w+)\b(?![.(])",
    re.DOTALL,
)
_LABELLED = re.compile(r"\((\w+):(\w+)")
# A backslash could spell a backtick, which would end the quoted name.
_Name = Annotated[str, Field(pattern=r"^[^`\\\x00-\x1f]{1,200}$")]


class Names(BaseModel):
    """Our name on the left, and the graph's own on the right."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    labels: dict[str, _Name] = {}
    relationships: dict[str, _Name] = {}
    properties: dict[str, dict[str, _Name]] = {}
    """By our label."""
    indexes: dict[str, _Name] = {}

    @model_validator(mode="after")
    def _refuse_unknown(self) -> Self:
        tables = [(self.labels, list(PROPERTIES)), (self.relationships, RELATIONSHIPS), (self.indexes, list(INDEXES))]
        tables += [(own, list(PROPERTIES.get(label, ()))) for label, own in self.properties.items()]
        for named, known in [(dict.fromkeys(self.properties, ""), list(PROPERTIES)), *tables]:
            for name in named.keys() - set(known):
                raise ValueError(f"'{name}' is not a name that the tools use: choose among {', '.join(known)}")
        if len(set(self.relationships.values())) < len(self.relationships):
            raise ValueError("two relationships have one name, and could not be told apart")
        return self

    def __hash__(self) -> int:
        return hash((*self.labels.values(), *self.relationships.values()))

    def of(self, name: str) -> str:
        """The graph's own name for a label, a relationship type or an index."""
        return self.labels.get(name) or self.relationships.get(name) or self.indexes.get(name) or name

    def property_of(self, label: str, name: str) -> str:
        return self.properties.get(label, {}).get(name, name)


def bare(query: str) -> str:
    """Without its strings and comments, and with no name quoted."""
    return _INERT.sub(lambda found: found[0][1:-1] if found[0].startswith("`") else " ", query)


@lru_cache(maxsize=2048)
def renamed(query: str, names: Names) -> str:
    """Rows keep our names for relationship types, which the statements and the checks know."""
    labels = defaultdict(set)
    for variable, label in _LABELLED.findall(query):
        labels[variable].add(label)

    def one(found: re.Match[str]) -> str:
        if found["index"]:
            return _literal(names.of(found["index"]))
        if found["kind"]:
            return f"`{names.of(found['kind'])}`"
        if found["link"] and names.relationships:
            ours = " ".join(f"WHEN {_literal(own)} THEN '{name}'" for name, own in names.relationships.items())
            return f"(CASE {found[0]} {ours} ELSE {found[0]} END)"
        return _property(found["node"], found["property"], labels[found["node"]], names) if found["node"] else found[0]

    return _RENAMED.sub(one, query)


def _property(node: str, name: str, labels: set[str], names: Names) -> str:
    own = {label: names.property_of(label, name) for label, ours in PROPERTIES.items() if name in ours}
    if len(labels) == 1 and (label := next(iter(labels))) in own:
        return f"{node}.`{own[label]}`"  # An index can serve this form only.
    if len(set(own.values())) <= 1:
        return f"{node}.`{next(iter(own.values()), name)}`"
    cases = (f"WHEN {node}:`{names.of(label)}` THEN {node}.`{key}`" for label, key in own.items() if key != name)
    return f"(CASE {' '.join(cases)} ELSE {node}.{name} END)"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "\\'") + "'"
