"""What the order of the words says for a whole sketch or against it."""

from collections.abc import Iterator
from itertools import pairwise

from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Sketch, Use
from assistant.small.readings.vocabulary import GROUNDS
from assistant.small.readings.weighing import ANYWHERE, Choice, Cue


def in_order(phrasing: Phrasing, sketch: Sketch) -> Iterator[Choice[Sketch]]:
    if not sketch.things:
        return
    cues: list[Cue] = []
    for use in sketch.uses:
        if use.word.leg:
            cues += _of_link(sketch, use)
        elif use.word.stands_for == "property" and use.thing != NONE:
            own, group = _nearest(sketch, use.thing, use, False), use.word.group
            side = _side(sketch, use, own)
            cues += [
                (use.word.at, f"{group} of {side}"),
                (ANYWHERE, f"{group} of {side} {sketch.things[use.thing].state}"),
            ]
            cues += [(own.word.at, f"having {group} {side}")] if own else []
    for number, thing in enumerate(sketch.things):
        names = [use for use in sketch.naming(number) if use.word.group == "name"]
        cues += [cue for one, other in pairwise(sketch.naming(number)) for cue in _of_the_same(sketch, one, other)]
        said = [use for use in sketch.uses if use.link == number and use.word.leg]
        cues += [cue for one, other in pairwise(said) for cue in _of_the_same(sketch, one, other)]
        if not any(use.thing == number for use in sketch.uses):
            cues.append((ANYWHERE, f"unspoken {thing.state} {min(len(sketch.around(number)), 2)}"))
        words = [use.word for use in sketch.uses if number in (use.thing, use.link)]
        if words and len(sketch.around(number)) == 1:  # It is there for these words alone.
            cues.append((ANYWHERE, f"end {min(words, key=lambda word: GROUNDS.index(word.sense.ground)).trust}"))
        if number and not thing.is_said:
            leg = thing.legs[0]
            sort = "any" if thing.legs[1:] else "own" if leg.start == leg.end else "one"
            cues.append((ANYWHERE, f"unsaid {sort} {leg.link in phrasing.named}"))
        legs = [edge.legs[0] for edge in sketch.around(number)]
        if len(legs) == 2 and legs[0].link == legs[1].link:  # Two things share it, or it is the middle of a chain.
            is_shared = any(phrasing.usual(at) == "both" for at in range(len(sketch.uses)))
            cues.append((ANYWHERE, f"between {legs[0].name == legs[1].name} {is_shared}"))
        if names and len(sketch.around(number)) > 1:
            cues.append((ANYWHERE, f"through a name {phrasing.description.entities[thing.kind[0]].names}"))
    yield sketch, cues


def _of_the_same(sketch: Sketch, one: Use, other: Use) -> list[Cue]:
    """Of two words for one thing or one link."""
    between = [use.word for use in sketch.uses[one.word.at + 1 : other.word.at] if use.word.stands_for]
    apart = "verb" if any(word.kind == "verb" for word in between) else min(len(between), 2)
    both = f"same {one.word.group} {other.word.group} {apart}"
    return [(other.word.at, both), (ANYWHERE, f"{both} {one.word.text == other.word.text}")]


def _nearest(sketch: Sketch, number: int, to: Use, by_property: bool = True) -> Use | None:
    own = sketch.naming(number) or [use for use in sketch.uses if by_property and use.thing == number]
    return min((use for use in own if use is not to), key=lambda use: abs(use.word.at - to.word.at), default=None)


def _side(sketch: Sketch, use: Use, other: Use | None) -> str:
    """Where the other word stands, and how many other things are named between them."""
    if other is None:
        return "none"
    first, last = sorted((use.word.at, other.word.at))
    between = {one.thing for one in sketch.uses[first + 1 : last] if one.word.group in ("noun", "name", "role")}
    return f"{'before' if other.word.at == first else 'after'}{min(len(between - {other.thing}), 2)}"


def _of_link(sketch: Sketch, use: Use) -> list[Cue]:
    """A verb has a subject and an object, and a role has an owner and perhaps another word for its holder."""
    leg, thing, kind = use.word.leg, sketch.things[use.link], use.word.kind
    assert leg
    is_forward = any(own[:2] == leg[:2] for own in thing.legs)
    start, end = (_nearest(sketch, number, use) for number in (thing.parent, use.link)[:: 1 if is_forward else -1])
    sides = f"{kind} {_side(sketch, use, start)} {_side(sketch, use, end)}"
    if leg == leg.turned():
        return [(ANYWHERE, f"mutual {kind} {sorted(sides.split()[1:])}")]
    is_alike = bool({*leg.start} & {*leg.end})
    cues = [(use.word.at, sides), (ANYWHERE, f"{sides} {is_alike}")]
    cues += [(use.word.at, f"alike {''.join(c for c in sides if not c.isdigit())}")] * is_alike
    for part, own in (("start", start), ("end", end)):
        cues += [(own.word.at, f"{kind} {part} {_side(sketch, use, own)[:-1]}")] if own else []
        cues += [(ANYWHERE, f"{kind} {part} {own.word.group} {_side(sketch, use, own)}")] if own else []
    return cues
