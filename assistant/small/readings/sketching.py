"""All the ways to join a question's words into a sketch, one word after another."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from assistant.schema.description import Kind, Step
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.routes import Leg, Route, Routes, narrowest, sides
from assistant.small.readings.sketch import NONE, Sketch, Thing, Use
from assistant.small.readings.weighing import ANYWHERE, Choice, Cue
from assistant.small.readings.words import Word

_MOST_THINGS = 7
_STATES = ("passed", "open", "noun", "name")
_Reached = tuple[Sketch, int, str, list[Cue]]
"""A sketch with the thing that was sought in it, and how that stands to the things before."""


def _longest(word: Word) -> int:
    """Of a route to it. A guess far from all else would be a second guess."""
    return (
        3 if word.sense.ground in ("exact", "head", "like", "type", "akin") else 2 if word.stands_for != "link" else 1
    )


@dataclass
class Sketcher:
    phrasing: Phrasing
    routes: Routes
    _route_cues: dict[Route, list[Cue]] = field(default_factory=dict)

    def choices(self, words: list[Word], sketch: Sketch) -> Iterator[Choice[Sketch]]:
        """For the senses of one phrase."""
        before = next((use.word.group for use in reversed(sketch.uses) if use.word.stands_for), "none")
        for word in words:
            if not word.stands_for:
                yield Sketch(sketch.things, (*sketch.uses, Use(word)), sketch.last), word.cues
                continue
            group, joint = word.group, self.phrasing.joint(word.at)
            for new, use, how, cues in self._placed(word, sketch):
                if word.trust in ("near0", "near1") and (
                    "echo" in how or (word.stands_for == "thing" and how.startswith(("same noun", "same name")))
                ):
                    continue  # A weak guess that adds nothing is a word passed over.
                act, _, stand = how.rpartition(" ")
                facts = [
                    (word.at, f"{group} {act}"),
                    (ANYWHERE, f"{group} {how} {before}"),
                    (ANYWHERE, f"{group} {how} after {joint}"),
                    (ANYWHERE, f"{word.stands_for} {act.partition(' ')[0]} {stand} {word.trust}"),
                ]
                last = use.thing if use.thing != NONE else new.last
                yield Sketch(new.things, (*sketch.uses, use), last), [*word.cues, *cues, *facts]

    def _placed(self, word: Word, sketch: Sketch) -> Iterator[tuple[Sketch, Use, str, list[Cue]]]:
        if word.leg or word.sense.link:
            yield from self._on_a_link(word, sketch)
            return
        state = "open" if word.stands_for == "property" else "name" if word.group == "name" else "noun"
        for new, number, how, cues in self._reach(sketch, word.entities, word, _longest(word)):
            use = Use(word, number)
            yield self._as(new, number, state), use, how, cues + self._again(sketch, use)

    def _as(self, sketch: Sketch, number: int, state: str) -> Sketch:
        thing = sketch.things[number]
        is_more = _STATES.index(state) > _STATES.index(thing.state)
        return sketch.changed(number, Thing(thing.kind, state, *thing[2:])) if is_more else sketch

    def _again(self, sketch: Sketch, use: Use) -> list[Cue]:
        """If an earlier word stands for the same property."""
        word = use.word
        same = [one for one in sketch.uses if word.type and one.word.expression == word.expression]
        if not same:
            return []
        kinds = f"{same[-1].word.group} {word.group}"
        return [(ANYWHERE, f"again {kinds} {same[-1][1:] == use[1:]} {min(word.at - same[-1].word.at, 3)}")]

    def _stand(self, sketch: Sketch, number: int) -> str:
        thing = sketch.things[number]
        if number == sketch.last:
            return f"{thing.state} last"
        is_beside = thing.parent == sketch.last or sketch.things[sketch.last].parent == number
        return f"{thing.state} {'first' if not number else 'beside' if is_beside else 'far'}"

    def _narrowed(self, sketch: Sketch, number: int, kind: Kind) -> Sketch | None:
        thing = sketch.things[number]
        common = narrowest(self.phrasing.description, thing.kind, kind)
        return sketch if common == thing.kind else sketch.changed(number, Thing(common, *thing[1:])) if common else None

    def _reach(self, sketch: Sketch, kind: Kind, word: Word, longest: int) -> Iterator[_Reached]:
        """A thing of this kind: one that is there, or a new one at the end of a route from one that is."""
        if not sketch.things:
            yield Sketch((Thing(kind, "passed"),), sketch.uses), 0, "start none none", []
        same = {at: new for at in range(len(sketch.things)) if (new := self._narrowed(sketch, at, kind))}
        for number, new in same.items():
            yield new, number, f"same {self._stand(sketch, number)}", []
        twin = [(word.at, f"twin {word.group}")] * bool(same)
        for number, thing in enumerate(sketch.things):
            for route in self.routes.between(thing.kind, kind):
                if len(route) <= min(longest, _MOST_THINGS - len(sketch.things)):
                    new, end = self._along(sketch, number, route)
                    cues = [
                        *twin,
                        *self._of_route(route),
                        *self._of_side(route, word),
                        *self._of_repeating(sketch, number, route),
                    ]
                    yield self._narrowed(new, end, kind) or new, end, f"new {self._stand(sketch, number)}", cues

    def _along(self, sketch: Sketch, start: int, route: Route) -> tuple[Sketch, int]:
        things = (self._narrowed(sketch, start, route[0][0].start) or sketch).things
        for legs in route:
            things, start = (*things, Thing(legs[0].end, "passed", start, legs)), len(things)
        return Sketch(things, sketch.uses, sketch.last), start

    def _of_route(self, route: Route) -> list[Cue]:
        if route not in self._route_cues:
            entities, named = self.phrasing.description.entities, self.phrasing.named
            facts = [f"route {len(route)}"]
            for legs in route:
                sort = "any" if legs[1:] else "own" if legs[0].start == legs[0].end else self.routes.rivals(legs[0]) > 1
                facts.append(f"leg {sort} {any(leg.link in named for leg in legs)}")
            for (one, *_), (other, *_) in pairwise(route):
                start, middle, end = (entities[kind[0]].count for kind in (one.start, one.end, other.end))
                facts.append(f"passing {one.end[0] in named} {middle < start} {middle < end}")
                facts += [f"passing back {one.link == other.link}"] * (one.start == other.end)
            self._route_cues[route] = [(ANYWHERE, fact) for fact in facts]
        return self._route_cues[route]

    def _of_side(self, route: Route, word: Word) -> list[Cue]:
        """A flight "from" a place goes by its origin."""
        own = (side for legs in route if not legs[1:] for side in sides(legs[0].link))
        return [
            (ANYWHERE, f"leg {side} {side[1:] in self.phrasing.gap(word.at)} {self.phrasing.joint(word.at)}")
            for side in own
        ]

    def _of_repeating(self, sketch: Sketch, start: int, route: Route) -> list[Cue]:
        """If it goes where the sketch has been."""
        first, own = route[0][0], sketch.things[start]
        facts = ["going back"] * any(leg.back == first.name and leg.link == first.link for leg in own.legs)
        facts += ["going again" for one in sketch.things if one.parent == start and one.legs[0].name == first.name]
        facts += ["passing a twin" for legs in route[:-1] for one in sketch.things if one.kind == legs[0].end]
        return [(ANYWHERE, fact) for fact in facts]

    def _on_a_link(self, word: Word, sketch: Sketch) -> Iterator[tuple[Sketch, Use, str, list[Cue]]]:
        """A verb, a role or a link's property: on a link that is there, or on a new one."""
        leg = word.leg or Leg.of((Step(word.sense.link, True),))  # type: ignore[arg-type]
        for is_forward, own in ((True, leg), (False, leg.turned()))[: 1 if leg == leg.turned() else 2]:
            found = [*self._confirmed(word, sketch, own)]
            for new, start, how, cues in (
                self._reach(sketch, own.start, word, _longest(word) - 1) if len(sketch.things) < _MOST_THINGS else ()
            ):
                repeating = self._of_repeating(new, start, ((own,),))
                things = (*new.things, Thing(own.end, "passed", start, (own,), True, True))
                found.append((Sketch(things, new.uses, new.last), len(new.things), how, cues + repeating))
            for new, link, how, cues in found if sketch.things or is_forward else ():
                start, end = (new.things[link].parent, link)[:: 1 if is_forward else -1]
                is_role = word.kind == "role"
                new = self._as(self._as(new, start, "open"), end, "noun" if is_role else "open")
                use = Use(word, end if is_role else NONE, link)
                last = link if word.leg else sketch.last if sketch.things else start
                yield Sketch(new.things, new.uses, last), use, f"{is_forward}-{how}", cues + self._again(sketch, use)

    def _confirmed(self, word: Word, sketch: Sketch, leg: Leg) -> Iterator[_Reached]:
        """The links that are this one already, and those that it runs beside, as in "wrote and directed"."""
        for number, thing in enumerate(sketch.things[1:], 1):
            ends = self._narrowed(sketch, number, leg.end)
            if not (ends := ends and self._narrowed(ends, thing.parent, leg.start)):
                continue
            kind, stand = ends.things[number].kind, self._stand(sketch, number)
            if any(own[:2] == leg[:2] for own in thing.legs):
                legs = thing.legs if thing.is_said else (leg,)
                new = Thing(kind, thing.state, thing.parent, legs, thing.is_either, True)
                yield ends.changed(number, new), number, f"{'echo' if thing.is_said else 'said'} {stand}", []
            elif thing.is_said and word.leg and all(own.link != leg.link for own in thing.legs):
                is_either = "or" in self.phrasing.phrases[word.at].gap
                new = Thing(kind, thing.state, thing.parent, (*thing.legs, leg), is_either, True)
                yield ends.changed(number, new), number, f"beside {stand}", []
