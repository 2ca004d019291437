"""What a question demands of the things in its sketch, and the cues for the word that an operator bears on."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Sketch, Use
from assistant.small.readings.weighing import ANYWHERE, Cue

NUMERIC = ("number", "year", "date")


class Unfit(Exception):
    """No call holds all of these demands."""


class Figure(NamedTuple):
    use: Use
    """A property, or else the things or links to count."""
    total: str = ""
    """`count`, `sum`, `avg`, `min` or `max`."""
    per: Use | None = None
    """A property to divide by."""

    @property
    def is_count(self) -> bool:
        return self.use.word.stands_for != "property"

    @property
    def is_summed(self) -> bool:
        return self.is_count or (bool(self.total) and self.total != "length")


class Test(NamedTuple):
    at: int
    figure: Figure
    form: str
    """With `{0}` for the figure."""
    is_denied: bool = False


class Rank(NamedTuple):
    at: int
    figure: Figure
    is_high: bool
    thing: int = NONE
    """What is ranked."""


class Demands(NamedTuple):
    sketch: Sketch
    figures: tuple[Figure, ...] = ()
    """Those that no test or rank has taken are asked for."""
    tests: tuple[Test, ...] = ()
    rank: Rank | None = None
    limit: int = 0
    """With a rank, 0 is for all of them and 1 for the first with its ties."""
    denied: frozenset[int] = frozenset()
    """The links that must not be there."""
    left_out: frozenset[int] = frozenset()
    """The places of the names that are ruled out, and of a link as in "its directors other than the CEO"."""
    subject: int = NONE
    """The thing that the rows are of."""
    key: Use | None = None
    """The subject's property, if the rows are groups."""
    shown: tuple[Use, ...] = ()
    each: frozenset[int] = frozenset()
    """The things with several names, of each of which the rest must hold."""
    is_whether: bool = False

    def figure(self, use: Use) -> Figure:
        return next((one for one in self.figures if is_same(one.use, use)), Figure(use))

    def without(self, figure: Figure) -> "Demands":
        return self._replace(figures=tuple(one for one in self.figures if one != figure))

    def taken(self, use: Use) -> str:
        """By what a property or a count is taken, if it is."""
        figures = [("test", test.figure) for test in self.tests] + [("figure", figure) for figure in self.figures]
        figures += [("rank", self.rank.figure)] if self.rank else []
        return next((by for by, one in figures if is_same(one.use, use) or (one.per and is_same(one.per, use))), "")

    def has(self, *kinds: str) -> bool:
        return any(use.word.kind in kinds for use in self.sketch.uses)


def is_same(one: Use, other: Use) -> bool:
    if one.word.type or other.word.type:
        return one[1:] == other[1:] and one.word.expression == other.word.expression
    return one.thing == other.thing and (one.thing != NONE or one.link == other.link)


def targets(phrasing: Phrasing, demands: Demands, by: Use, what: str) -> Iterator[tuple[Use, list[Cue]]]:
    """Each property, thing and link that an operator could bear on, by the nearest of its words."""
    uses, at, seen = demands.sketch.uses, by.word.at, list[Use]()
    for use in sorted(uses, key=lambda use: abs(use.word.at - at - 0.4)) if not by.word.stands_for else [by]:
        word = use.word
        if not word.stands_for or any(is_same(use, other) for other in seen):
            continue
        seen.append(use)
        first, last = sorted((at, word.at))
        between = min(sum(bool(one.word.stands_for) for one in uses[first + 1 : last]), 3)
        side = "own" if use is by else "after" if word.at > at else "before"
        target = word.type or word.group
        facts = [
            f"{side} {between} {target}",
            f"{side} {between} {phrasing.joint(last)}",
            f"{word.group} {word.trust}",
            f"{target} {demands.taken(use)} {demands.figure(use).total}",
            f"{target} {use.thing == 0} {demands.sketch.things[use.thing].state * (use.thing != NONE)}",
            f"{by.word.text * (by.word.kind not in ('amount', 'text'))} {target}",
        ]
        around = [(at, f"{what} {side}"), (word.at, f"{what} on {side}")]
        yield use, [*around, *((ANYWHERE, f"{what} {fact}") for fact in facts)]
