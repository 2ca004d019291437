"""What a word or phrase can stand for: in a description, and in any question."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from assistant.core.text import words
from assistant.schema.description import Description, Link, Property, Way, spoken
from assistant.schema.naming import FAMILY_NAME, GIVEN_NAME
from assistant.small.readings import thesaurus
from assistant.small.readings.stems import SMALL_WORDS, Key, key
from assistant.tools import lexicon

_LONGEST_VALUE = 4
GROUNDS = ("exact", "head", "like", "type", "part", "like head", "akin", "like part", "near", "implied")
"""Why a word may have a sense, the surest first. It is the name (`exact`), its last word (`head`), another of its words
(`part`), in the thesaurus with one of those (`like`), a word for its `type`, spelt much like it (`akin`), or `near` in
meaning. Or else the question needs it, and it is `implied`."""


@dataclass(frozen=True)
class Sense:
    kind: str
    """`noun`, `role`, `verb`, `property`, `adjective`, `name`, `value`, `amount`, or a key of `grammar.toml`."""
    entity: str = ""
    way: Way = ()
    """For a role, to its holder. For a verb, from its subject to its object."""
    link: Link | None = None
    """Whose property it is, if not the entity's."""
    name: str = ""
    """Of a property."""
    value: Any = None
    ground: str = "exact"
    doubt: float = 0
    """How much speaks against it, among senses of the same kind and ground."""
    nearness: float = 0
    """Of the word's meaning to its name, where it is not that name."""

    def described(self, description: Description) -> Property:
        return (self.link.properties if self.link else description.properties(self.entity))[self.name]

    @property
    def identity(self) -> tuple[Any, ...]:
        """The start of a way is no part of it, since "who invests" asks for companies and people alike."""
        ends = ((step.name, step.back.name, step.end) for step in self.way[:1])
        return (self.kind, "" if self.way else self.entity, id(self.link), self.name, str(self.value), *ends)


Vocabulary = dict[Key, list[tuple[str, Sense]]]
_Entries = Iterator[tuple[str, Sense]]


@cache
def grammar() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("grammar.toml").read_text(encoding="utf-8"))


def phrases(listed: str) -> list[Key]:
    return [tuple(phrase.split()) for phrase in listed.split("|")]


@lru_cache(maxsize=32)
def vocabulary(description: Description, entities: tuple[str, ...]) -> Vocabulary:
    """Each sense with the phrase that it goes by."""
    found: dict[Key, dict[tuple[Any, ...], tuple[str, Sense]]] = {}
    entries = (entry for entity in entities for entry in _of_entity(description, entity))
    for phrase, sense in sorted(entries, key=lambda entry: GROUNDS.index(entry[1].ground)):
        own = found.setdefault(key(phrase), {})
        said, first = own.get(sense.identity, (phrase, sense))
        own[sense.identity] = (said, replace(first, way=(*first.way, *(s for s in sense.way if s not in first.way))))
    return {stems: _without_the_far_fetched(list(senses.values())) for stems, senses in found.items() if stems}


def _without_the_far_fetched(senses: list[tuple[str, Sense]]) -> list[tuple[str, Sense]]:
    """A word for an entity is not also short for a property, as "supplier" would be for `supplierID`."""
    is_taken = any(sense.kind == "noun" and sense.ground in GROUNDS[:3] for _, sense in senses)
    return [(phrase, sense) for phrase, sense in senses if not (is_taken and sense.ground.endswith("part"))]


def _called(name: str, given: Iterable[str], sense: Sense) -> _Entries:
    """By its name, and by the words that its owner gave it or else by those of the thesaurus."""
    parts = [word for word in words(name) if word not in (*SMALL_WORDS, "and", "or", "per") and len(word) > 1]
    own = [(name, "exact"), *((word, "head" if word == parts[-1] else "part") for word in parts if parts[1:])]
    others = [(word, "exact") for word in given if word]
    for phrase, ground in () if others else own[:1] if sense.kind == "value" else own:
        others += [(like, f"like {ground}".removesuffix(" exact")) for like in thesaurus.likes(phrase)]
    return ((phrase, replace(sense, ground=ground)) for phrase, ground in (*own, *others) if len(phrase) > 1)


def _of_entity(description: Description, entity: str) -> _Entries:
    described, noun = description.entities[entity], description.noun(entity)
    yield from _called(noun, described.words, Sense("noun", entity))
    yield from ((phrase, Sense("noun", entity)) for phrase in (description.plural(entity), noun.replace(" ", "")))
    if described.names == "person":
        yield from ((word, Sense("noun", entity, ground="type")) for word in grammar()["somebody"].split("|"))
    for name, found in description.properties(entity).items():
        yield from _of_property(name, found, entity, None)
        yield from () if name in (*described.name, described.key) else _of_values(name, found, entity, None)
    if described.names == "person" and len(described.name) == 2:
        for name, called in zip(described.name, (GIVEN_NAME, FAMILY_NAME), strict=True):
            yield from ((phrase, Sense("property", entity, name=name)) for phrase in called if phrase != "name")
    for way in description.ways[entity].values():
        if way[0].back.end == entity:  # Otherwise it has the link only as a kind of a wider entity.
            yield from _of_way(description, entity, way)


def _verb(phrase: str, entity: str, way: Way, ground: str = "exact") -> tuple[str, Sense]:
    particle = phrase.rpartition(" ")[2]
    if particle == "by":  # The question's own "by" says whether it is passive.
        entity, way, particle = way[0].end, tuple(step.back for step in way), ""
    return phrase, Sense("verb", entity, way, value=particle * (particle in SMALL_WORDS), ground=ground)


def _of_way(description: Description, entity: str, way: Way) -> _Entries:
    step, link = way[0], way[0].link
    given, role = link.words if step.forward else link.inverse_words, Sense("role", entity, way)
    is_worded = bool(link.words or link.verbs)
    if step.noun:
        called = _called(step.noun, given or [step.noun] * is_worded, role)
        yield from (entry for entry in called if key(entry[0]) != key(description.noun(step.end)))
    yield from ((phrase, role) for phrase in given)
    roles = {word for noun in (link.noun, link.inverse_noun, *link.words) for word in words(noun)}
    is_a_role = link.verb.startswith(("is ", "has ")) and not roles.isdisjoint(words(link.verb))
    for phrase in (*[link.verb] * (not is_a_role), *link.verbs) if step.starts_at_subject else link.inverse_verbs:
        yield _verb(phrase, entity, way)
    if not is_worded:
        yield from _of_like_links(entity, way, is_a_role)
    for name, found in link.properties.items() if step.forward else ():
        yield from () if found.hidden else _of_property(name, found, entity, link)
        yield from () if found.hidden else _of_values(name, found, entity, link)


def _of_like_links(entity: str, way: Way, is_a_role: bool) -> _Entries:
    step, verb, back = way[0], way[0].link.verb, tuple(step.back for step in way)
    for relation in thesaurus.relations(verb, step.noun) if step.starts_at_subject else ():
        for start, own, verbs, nouns in ((entity, way, "verbs", "object"), (step.end, back, "reverse", "subject")):
            yield from (_verb(phrase, start, own, "like") for phrase in relation[verbs])
            yield from ((phrase, Sense("role", start, own, ground="like")) for phrase in relation[nouns])
    if step.starts_at_subject and not is_a_role:
        _, sense = _verb(verb, entity, way)
        yield from (entry for entry in _called(verb, (), replace(sense, value="")) if entry[1].ground != "exact")


def _of_values(name: str, found: Property, entity: str, link: Link | None) -> _Entries:
    for value in found.values if not found.long else ():
        if any(map(str.isalpha, value)) and len(words(value)) <= _LONGEST_VALUE:
            yield from _called(spoken(value), (), Sense("value", entity, link=link, name=name, value=value))


def _of_property(name: str, found: Property, entity: str, link: Link | None) -> _Entries:
    is_flag, own = found.type == "flag", spoken(name)
    sense = Sense("adjective" if is_flag else "property", entity, link=link, name=name, value=is_flag or None)
    yield from _called(own, (found.noun.removeprefix("number of "), *found.words), sense)
    if found.type in ("year", "date"):
        yield "date", replace(sense, ground="type")
        for part in ("year", "month")[: 1 + (found.type == "date")]:
            yield part, replace(sense, ground="type", value=part if found.type == "date" else None)
    ends = [(word, end is found.high, "exact") for end in (found.high, found.low) for word in end]
    if not ends and found.type in ("number", "year", "date"):
        names = [own, *words(own), *thesaurus.likes(own), *["date"] * (found.type != "number")]
        ends = [(word, is_high, "type") for word, is_high in thesaurus.adjectives(names)]
    for word, is_high, ground in ends:
        yield from ((form, replace(sense, kind="adjective", value=is_high, ground=ground)) for form in _degrees(word))


def _degrees(adjective: str) -> list[str]:
    stems = (adjective, adjective.removesuffix("e"), adjective + adjective[-1], adjective.removesuffix("y") + "i")
    return [adjective, *(stem + end for stem in stems if lexicon.is_ordinary(stem + "est") for end in ("er", "est"))]
