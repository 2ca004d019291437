"""What the graph has that is like some part of a question."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from assistant.core.evidence import Meaning, Row
from assistant.graph.cypher import cypher, quoted
from assistant.graph.gateway import Graph
from assistant.query import stored
from assistant.schema.description import Description, Property
from assistant.tools import categories, names
from assistant.tools.closeness import Closeness, closeness, core

_TESTS = {"place": "name IN $places", "country": "true", "category": "mentions.with_stems"}
_AT_ONCE = 12


@lru_cache(maxsize=256)
def _query(description: Description, entities: tuple[str, ...]) -> tuple[str, list[str]]:
    """With the full-text indexes that it takes as a parameter."""
    described = {name: description.entities[name] for name in entities if description.entities[name].name}
    named = [
        name for name, entity in described.items() if entity.names not in _TESTS and not _is_document(description, name)
    ]
    indexes = list(dict.fromkeys(filter(None, (described[name].name_index for name in named))))
    sources = [
        (
            tuple(name for name in named if described[name].name_index == index),
            cypher("mentions.indexed", index=f"$indexes[{at}]"),
        )
        for at, index in enumerate(indexes)
    ]
    sources += [
        ((n,), cypher("mentions.holding", **names.slots(description, n))) for n in named if not described[n].name_index
    ]
    parties = [_party(description, kind, found) for kind, found in sources]
    others = [
        cypher(
            "mentions.names", **names.slots(description, name), entity=name, test=cypher(test) if "." in test else test
        )
        for name, entity in described.items()
        if (test := _TESTS.get(entity.names))
    ]
    return f"RETURN {' + '.join(parties) or '[]'} AS parties, {' + '.join(others) or '[]'} AS names", indexes


def _is_document(description: Description, entity: str) -> bool:
    """Its title is a sentence, which a question quotes and never just holds."""
    return any(text.entity == entity and text.link for text in description.texts)


def _party(description: Description, kind: tuple[str, ...], found: str) -> str:
    def each(values: Iterable[str]) -> str:
        cases = (
            f"WHEN n:{stored.labels(description, (e,))} THEN {value}" for e, value in zip(kind, values, strict=True)
        )
        return f"CASE {' '.join(cases)} END"

    own = [names.slots(description, entity) for entity in kind]
    return cypher(
        "mentions.party",
        found=found,
        name=each(slots["name"] for slots in own),
        entity=each(f"'{entity}'" for entity in kind),
        well_known=each(f"{slots['has_figures']} OR {slots['articles']} > 0" for slots in own),
        places=each(categories.places_of(description, entity, "n") for entity in kind),
    )


@dataclass
class Candidates:
    description: Description
    parties: list[Row]
    """Things and people."""
    names: list[list[str]]
    """Categories and places, each after its entity."""

    @classmethod
    async def read(cls, graph: Graph, description: Description, entities: list[str], asked: Row) -> "Candidates":
        query, indexes = _query(description, tuple(entities))
        found = await graph.one(query, asked | {"indexes": indexes})
        return cls(description, found["parties"], found["names"])

    @cached_property
    def by_style(self) -> dict[str, dict[str, list[str]]]:
        found: dict[str, dict[str, list[str]]] = {style: {} for style in _TESTS}
        for entity, name in self.names:
            found[self.description.entities[entity].names].setdefault(entity, []).append(name)
        return found

    @cached_property
    def places(self) -> dict[str, set[str]]:
        found = self.by_style["place"].items()
        return {entity: {alias for name in own for alias in categories.place_aliases(name)} for entity, own in found}

    @cached_property
    def countries(self) -> dict[str, set[str]]:
        return {entity: set(map(categories.plain_place, own)) for entity, own in self.by_style["country"].items()}

    @cached_property
    def categories(self) -> dict[str, list[list[str]]]:
        return {entity: list(map(categories.industry_words, own)) for entity, own in self.by_style["category"].items()}

    @cached_property
    def _by_core(self) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {}
        for party in self.parties:
            found.setdefault("".join(core(party["name"])), []).append(party)
        return found

    def spelt_so(self, text: str) -> list[Row]:
        return self._by_core.get("".join(core(text)), [])

    def like(self, text: str, loosest: Closeness = Closeness.MISSPELT) -> list[Row]:
        styles = (self.description.entities[party["entity"]].names for party in self.parties)
        close = (
            (closeness(style, text, p["name"], p["well_known"]), p)
            for style, p in zip(styles, self.parties, strict=True)
        )
        return [party for how, party in close if how is not None and how <= loosest]

    def tells_apart(self, place: str, name: str) -> bool:
        namesakes, spellings = self.like(name), categories.place_aliases(place)
        places = (name for party in namesakes for name in party["places"])
        return len(namesakes) > 1 and any(categories.plain_place(name) in spellings for name in places)


def plain_value(text: str) -> str:
    return text.lower().replace("_", " ")


async def same_values(
    graph: Graph, description: Description, entities: list[str], stretches: Iterable[str], *, in_part: bool = False
) -> dict[str, list[Meaning]]:
    """By its `plain_value`, each name or value that is one of the stretches, or with `in_part` has its words."""
    meanings: list[Meaning] = []
    scans: list[str] = []
    query = "mentions.parts" if in_part else "mentions.values"

    def scan(match: str, values: list[tuple[Meaning, str]]) -> None:
        pairs = ", ".join(f"[{at}, {value}]" for at, (_, value) in enumerate(values, len(meanings)))
        meanings.extend(meaning for meaning, _ in values)
        scans.extend([cypher(query, match=match, values=f"[{pairs}]")] * bool(values))

    def texts(properties: dict[str, Property], of: str, **owner: Any) -> list[tuple[Meaning, str]]:
        kept = {name: one for name, one in properties.items() if one.type == "text" and not (one.hidden or one.formula)}
        return [(Meaning(property=name, **owner), f"{of}.{quoted(one.key or name)}") for name, one in kept.items()]

    for name in entities:
        entity = description.entities[name]
        own = {key: found for key, found in entity.properties.items() if [key] != entity.name}
        named = [(Meaning(entity=name), stored.name(description, (name,), "n"))] * bool(entity.name and not in_part)
        scan(f"MATCH (n:{stored.labels(description, (name,))})", named + texts(own, "n", entity=name))
    for link in description.links:
        if link.source in entities and not link.hidden and link.type:
            match = f"MATCH ()-[link:{quoted(link.stored_type or link.type)}]->()"
            scan(match, texts(link.properties, "link", entity=link.source, link=link.name))
    found: dict[str, list[Meaning]] = {}
    wanted = {"stretches": sorted(set(map(plain_value, stretches)))}
    for start in range(0, len(scans), _AT_ONCE):
        for at, text in (await graph.one(f"RETURN {' + '.join(scans[start : start + _AT_ONCE])} AS found", wanted))[
            "found"
        ]:
            found.setdefault(plain_value(text), []).append(meanings[at].model_copy(update={"value": text}))
    return found
