"""The things that a question speaks of and the links between them, as a tree."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.schema.description import Kind
from assistant.small.readings.routes import Leg
from assistant.small.readings.words import Word

NONE = -1


class Thing(NamedTuple):
    kind: Kind
    state: str
    """`name` or `noun` once such a word names it, `open` if a verb or a property needs it, or else `passed`."""
    parent: int = NONE
    legs: tuple[Leg, ...] = ()
    """From its parent."""
    is_either: bool = True
    is_said: bool = False
    """Whether a word stands for the link from its parent."""


class Use(NamedTuple):
    """What a word is in a sketch."""

    word: Word
    thing: int = NONE
    link: int = NONE
    """A link has the number of the thing that it leads to from that thing's parent."""


class Edge(NamedTuple):
    link: int
    start: int
    end: int
    legs: tuple[Leg, ...]


class Sketch(NamedTuple):
    things: tuple[Thing, ...] = ()
    uses: tuple[Use, ...] = ()
    """One for each phrase so far."""
    last: int = NONE
    """The thing that was last spoken of."""

    def changed(self, number: int, thing: Thing) -> "Sketch":
        return Sketch((*self.things[:number], thing, *self.things[number + 1 :]), self.uses, self.last)

    def around(self, number: int) -> list[Edge]:
        own = self.things[number]
        found = [Edge(at, number, at, one.legs) for at, one in enumerate(self.things) if one.parent == number]
        return found + [Edge(number, number, own.parent, tuple(leg.turned() for leg in own.legs))] * bool(number)

    def beyond(self, edge: Edge) -> Iterator[Edge]:
        """It and all that follow it."""
        yield edge
        for onward in self.around(edge.end):
            yield from self.beyond(onward) if onward.link != edge.link else ()

    def path(self, start: int, end: int) -> list[Edge]:
        """Empty if they are the same. A parent comes before its children, so the later of the two is no ancestor."""
        if start == end:
            return []
        number = max(start, end)
        own = self.things[number]
        if number == end:
            return [*self.path(start, own.parent), Edge(number, own.parent, number, own.legs)]
        return [Edge(number, number, own.parent, tuple(leg.turned() for leg in own.legs)), *self.path(own.parent, end)]

    def owner(self, use: Use, seen_from: int) -> int:
        """Its thing, or else the far end of its link."""
        if use.thing != NONE:
            return use.thing
        return max((use.link, self.things[use.link].parent), key=lambda end: len(self.path(seen_from, end)))

    def naming(self, number: int) -> list[Use]:
        return [use for use in self.uses if use.thing == number and use.word.stands_for != "property"]
