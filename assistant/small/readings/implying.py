"""What a word needs and no word names, such as the date that a bare year is about, or the people behind "who"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.schema.description import Description, Link, Property, spoken
from assistant.schema.touching import MOST_ENTITIES
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import Sense

_PLACES = frozenset("address city town country location region place office site".split())
_SEEKING = ("contain", "includ", "mention", "start", "begin", "end", "word")


def with_implied(description: Description, phrases: list[Phrase]) -> list[Phrase]:
    senses = (sense for phrase in phrases for sense in phrase.senses if sense.ground != "near")
    named = (name for sense in senses for name in (sense.entity, *(step.end for step in sense.way)) if name)
    about = _About(description, list(dict.fromkeys(named)))
    found = []
    for before, phrase in zip([phrases[-1], *phrases], phrases, strict=False):
        implied = (one for sense in phrase.senses if not sense.entity for one in about.implied(sense, phrase, before))
        found.append(replace(phrase, senses=(*phrase.senses, *(replace(one, ground="implied") for one in implied))))
    return found


def _is_a_place(name: str) -> bool:
    return spoken(name).rpartition(" ")[2] in _PLACES


@dataclass
class _About:
    description: Description
    named: list[str]
    """The entities that the question has some word for."""

    @cached_property
    def beside(self) -> list[str]:
        ends = (step.end for name in self.named for way in self.description.ways[name].values() for step in way)
        return list(dict.fromkeys(ends))[:MOST_ENTITIES]

    def implied(self, sense: Sense, phrase: Phrase, before: Phrase) -> Iterator[Sense]:
        entities, asked = self.description.shown, sense.value if sense.kind == "asking" else ""
        people = [name for name, entity in entities.items() if entity.names == "person" and not entity.within]
        if sense.kind in ("first", "last") or asked == "when" or (sense.kind == "amount" and sense.value.may_be_a_time):
            yield from (one for one, found in self._properties(sense, self.beside) if found.type in ("date", "year"))
        elif sense.kind == "amount" and sense.value.is_money:
            yield from (one for one, found in self._properties(sense) if found.type == "number")
        elif sense.kind == "top" or (sense.kind in ("most", "least") and phrase.text.endswith("est")):
            yield from self._sizes(sense)
        elif sense.kind == "text" and (not sense.doubt or before.text.startswith(_SEEKING)):
            for one, found in self._properties(sense):
                yield from [one] * (found.long or (not one.link and one.name in entities[one.entity].name))
        elif asked == "where":
            yield from self._places(sense)
        elif asked in ("who", "whom", "whose"):
            anything = [name for name in list(entities)[:1] if entities[name].words or not people]
            yield from (replace(sense, entity=name) for name in (*people, *anything))
        elif sense.kind == "linked":
            yield from (replace(sense, entity=name) for name in self.named)
        if sense.kind in ("common", "top") or phrase.text.startswith("head"):
            yield from (replace(sense, entity=name) for name in (people if sense.kind == "how_many" else self.beside))
        if sense.kind == "amount" and sense.value.is_bare and not phrase.gap:
            keyed = (one.entity for one in before.senses if one.kind == "noun" and entities[one.entity].key)
            yield from (Sense("name", name, value=f"{name}(id={phrase.text!r})") for name in keyed)

    def _properties(self, sense: Sense, more: list[str] | None = None) -> Iterator[tuple[Sense, Property]]:
        """Of the named entities and their links. Those of the others are doubtful."""
        owners: list[tuple[str, Link | None, bool]] = [
            (name, None, name in self.named) for name in dict.fromkeys([*self.named, *(more or ())])
        ]
        for one in self.description.links:
            ends = [end in self.named for end in (one.source, one.target)]
            owners += [(one.source, one, all(ends))] * (any(ends) and not one.hidden)
        for entity, link, is_named in owners:
            for name, found in (link.properties if link else self.description.properties(entity)).items():
                if not found.hidden:
                    yield replace(sense, entity=entity, link=link, name=name, doubt=not is_named), found

    def _sizes(self, sense: Sense) -> Iterator[Sense]:
        for entity in self.named:
            numbers = [name for name, found in self.description.properties(entity).items() if found.type == "number"]
            if size := self.description.entities[entity].size or "".join(numbers * (len(numbers) == 1)):
                yield replace(sense, entity=entity, name=size, doubt=not self.description.entities[entity].size)

    def _places(self, sense: Sense) -> Iterator[Sense]:
        yield from (one for one, _ in self._properties(sense) if _is_a_place(one.name))
        for name in self.beside:
            entity = self.description.entities[name]
            is_sure = entity.names == "place" or _is_a_place(name)
            if is_sure or any(map(_is_a_place, entity.properties)):
                yield replace(sense, entity=name, doubt=not is_sure or entity.names == "country")
