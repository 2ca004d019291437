"""The ways from one entity to another, for the things that a question puts side by side without saying how."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from assistant.schema.description import Description, Kind, Way, spoken
from assistant.small.readings.vocabulary import grammar

_LONGEST, _MOST = 3, 5
_SETS = ("category", "place", "country")


class Leg(NamedTuple):
    """A link in one direction."""

    name: str
    back: str
    start: Kind
    end: Kind
    link: str

    @classmethod
    def of(cls, way: Way) -> "Leg":
        starts, ends = (tuple(dict.fromkeys(own)) for own in ([s.back.end for s in way], [s.end for s in way]))
        return cls(way[0].name, way[0].back.name, starts, ends, way[0].link.type or way[0].link.name)

    def turned(self) -> "Leg":
        return Leg(self.back, self.name, self.end, self.start, self.link)


Route = tuple[tuple[Leg, ...], ...]
"""At each step, the links of which any will do."""


def narrowest(description: Description, one: Kind, other: Kind) -> Kind:
    """The entities that both kinds allow. An actor is a person, so of those two it is Actor."""
    if one == other:
        return one
    within = {name: description.entities[name].within for name in (*one, *other)}
    own = [name for name in one if name in other or within[name] in other]
    return tuple(dict.fromkeys(own + [name for name in other if within[name] in one]))


@lru_cache(maxsize=1000)
def sides(link: str) -> list[str]:
    """Whether its name says that it leads to where something comes from, or to where it goes."""
    return [side for side in ("_from", "_to") if {*grammar()[side].split("|")} & {*spoken(link).split()}]


@lru_cache(maxsize=1000)
def _legs(description: Description, start: str) -> dict[str, list[Leg]]:
    """By their ends."""
    found: dict[str, list[Leg]] = {}
    for step in (step for way in description.ways[start].values() for step in way):
        found.setdefault(step.end, []).append(Leg.of((step,)))
    return found


@dataclass
class Routes:
    description: Description
    named: Collection[str]
    """The links and entities that the question has a word for."""
    among: Collection[str]
    """The entities that a route may pass."""
    _found: dict[tuple[Kind, Kind], list[Route]] = field(default_factory=dict)

    def between(self, start: Kind, end: Kind) -> list[Route]:
        """The shortest, and those a step longer, with the ones that the question names most of first."""
        if (start, end) not in self._found:
            every = [route for entity in start for route in self._from((entity,), end)]
            shortest = min((len(route) for route in every if route[0][0].start != route[0][0].end), default=1)
            near = [route for route in every if len(route) <= shortest + 1]
            best = sorted(near, key=self._strangeness)[:_MOST]
            # In "the towns of Ostrel's suppliers", the name comes before the link that leads to it.
            onward = [route for route in self._from(end[:1], end) if not route[1:] and route[0][0].end == end[:1]]
            is_other = not self.description.overlap(start, end)
            self._found[start, end] = best + [(*best[0], *route) for route in onward if best and is_other]
        return self._found[start, end]

    def rivals(self, leg: Leg) -> int:
        """How many links join its two ends."""
        return sum(len(_legs(self.description, leg.start[0]).get(end, ())) for end in leg.end)

    def _strangeness(self, route: Route) -> float:
        return sum(
            1 - 0.6 * (legs[0].link in self.named and not legs[1:]) - 0.2 * (legs[0].end[0] in self.named)
            for legs in route
        )

    def _from(self, passed: Kind, end: Kind) -> Iterator[Route]:
        for entity, legs in _legs(self.description, passed[-1]).items():
            if entity not in self.among and entity not in end:
                continue
            steps: list[tuple[Leg, ...]]
            if entity == passed[-1]:  # Only a word can say how two things of one kind are linked.
                steps = [(leg,) for leg in legs if leg.link in self.named and not passed[1:]]
            elif legs[1:] and not passed[1:] and self.description.overlap((entity,), end):
                steps = [*((leg,) for leg in legs if leg.link in self.named or sides(leg.link)), tuple(legs)]
            else:
                steps = [(leg,) for leg in legs]
            if self.description.overlap((entity,), end):
                yield from ((step,) for step in steps if len(passed) < _LONGEST or entity != passed[0])
            elif entity not in passed and len(passed) < _LONGEST and self._may_be_passed(entity):
                onward = list(self._from((*passed, entity), end))
                yield from ((step, *route) for step in steps for route in onward)

    def _may_be_passed(self, entity: str) -> bool:
        """Two things are not joined by a category or a document that they both happen to have."""
        is_a_document = any(text.entity == entity and text.link for text in self.description.texts)
        return not is_a_document and (
            self.description.entities[entity].names not in _SETS or not self.description.exact
        )
