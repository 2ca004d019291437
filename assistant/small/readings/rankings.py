"""The words that total, compare or rank things."""

from collections.abc import Iterator

from assistant.small.readings.conditions import tested
from assistant.small.readings.demands import NUMERIC, Demands, Figure, Rank, is_same, targets
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Use
from assistant.small.readings.vocabulary import Sense
from assistant.small.readings.weighing import ANYWHERE, Choice
from assistant.small.readings.words import Word

_LOW = ("least", "less", "first")


def of_total(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    kind = use.word.kind
    for target, cues in targets(phrasing, demands, use, kind):
        old, word = demands.figure(target), target.word
        if old.is_count:
            totals = ["avg" if "avg" in (kind, old.total) else "count"] * (word.group != "name")
        elif word.type in NUMERIC:
            totals = (
                [old.total or "sum", *[""] * (not old.total)] if kind == "how_many" else [kind] * (old.total != "avg")
            )
        else:
            totals = ["count"] * (kind == "how_many" and word.kind == "property")
        for total in totals:
            figures = (*demands.without(old).figures, old._replace(total=total))
            yield demands._replace(figures=figures), [*cues, (ANYWHERE, f"{kind} as {total} {word.type}")]


def of_per(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """As in "revenue per employee". Any other is for a group, which the subject accounts for."""
    uses, at = demands.sketch.uses, use.word.at
    one, other = uses[at - 1], uses[at + 1]
    if one.word.type == other.word.type == "number" and one[1:] == other[1:] and not is_same(one, other):
        old = demands.figure(one)
        yield demands._replace(figures=(*demands.without(old).figures, old._replace(per=other))), [(at, "ratio")]
    else:
        yield demands, []


def _is_high(by: Use, target: Use) -> bool:
    """ "The most expensive" and "the cheapest" are at opposite ends."""
    adjective = next((one.word for one in (by, target) if one.word.group == "adjective"), None)
    is_long_ago = target.word.type in ("date", "year") and by.word.text in ("longest", "shortest")
    return ((by.word.kind not in _LOW) == (bool(adjective.sense.value) if adjective else True)) != is_long_ago


def of_rank(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    word, rank = use.word, demands.rank
    what = "most" if word.kind in ("most", "least") else word.group
    if word.kind == "adjective" and not word.degree:
        yield demands, []
    if rank:  # A second word for it may say which end is meant, as in "the top five with the lowest price".
        same = [cues for target, cues in targets(phrasing, demands, use, what) if is_same(target, rank.figure.use)]
        is_vague = demands.sketch.uses[rank.at].word.kind in ("top", "sorted", "common")
        if same and (
            is_vague or word.kind in ("top", "sorted", "common") or _is_high(use, rank.figure.use) == rank.is_high
        ):
            new = rank._replace(is_high=_is_high(use, rank.figure.use), at=word.at) if is_vague else rank
            yield demands._replace(rank=new), [*same[0], (ANYWHERE, f"rank again {what}")]
        return
    for target, cues in targets(phrasing, demands, use, what):
        figure = demands.figure(target)
        if word.kind in ("first", "last"):
            fits = target.word.type in ("date", "year")
        elif target.word.type in NUMERIC or figure.total:
            fits = target.word.kind != "amount"
        else:  # Of a text, the things that have it are counted, as in "the commonest colour".
            is_common = demands.has("common") and target.word.kind == "property"
            fits = is_common or (figure.is_count and target.word.group != "name")
        if fits and (word.kind != "adjective" or word.degree or target.word.type != "number"):
            yield demands.without(figure)._replace(rank=Rank(word.at, figure, _is_high(use, target))), cues
            if figure.total in ("sum", "avg") and not figure.is_count and demands.limit:  # The total of the top few.
                rank = Rank(word.at, Figure(target), _is_high(use, target))
                yield demands._replace(rank=rank), [*cues, (word.at, "rank within a total")]


def of_comparison(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """With another thing, as in "bigger than Ostrel", or among the names of one."""
    sketch, at = demands.sketch, use.word.at
    than = next((one.word.at for one in sketch.uses[at:] if one.word.kind == "than"), at)
    other = next((one for one in sketch.uses[than + 1 :] if one.word.stands_for), None)
    other = other if than > at or not use.word.text.endswith(("er", "more", "less")) else None
    for target, cues in targets(phrasing, demands, use, "more"):
        figure = demands.figure(target)
        if not (target.word.type in NUMERIC or (figure.is_count and target.word.group != "name")):
            continue
        figures = (*demands.without(figure).figures, figure._replace(total="count") if figure.is_count else figure)
        if any(sum(one.word.group == "name" for one in sketch.naming(n)) > 1 for n in range(len(sketch.things))):
            yield demands._replace(figures=figures), [*cues, (at, "more among names")]
        if other and not figure.is_summed and (bound := _bound(demands, target, other)):
            form = f"{{0}} {'>' if _is_high(use, target) else '<'} {bound.replace('{', '{{').replace('}', '}}')}"
            new = tested(demands, use, figure, form)
            is_a_thing = other.word.group in ("noun", "role")
            yield new if is_a_thing else _set_aside(new, other), [*cues, (at, f"more than {other.word.group}")]


def _bound(demands: Demands, target: Use, other: Use) -> str:
    """The same property of a name or of a linked thing, or another property."""
    word, own = other.word, target.word.expression
    if NONE in (target.thing, other.thing):
        return ""
    path = "".join(f"{edge.legs[0].name}." for edge in demands.sketch.path(target.thing, other.thing))
    if word.group == "name":
        return "" if path else f"max({word.sense.value}.{own})"
    if word.kind == "property" and word.type in NUMERIC and not is_same(other, target):
        return f"max({path}{word.expression})" if path else word.expression
    return (
        f"max({path}{own})" if path and word.group in ("noun", "role") and word.entities == target.word.entities else ""
    )


def of_likeness(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """As in "of the same colour as Ostrel"."""
    yield demands, []
    later = [one for one in demands.sketch.uses[use.word.at :] if one.word.stands_for]
    other = next((one for one in later if one.word.group == "name"), None)
    if other and later[0].word.kind == "property" and later[0].thing == other.thing:
        value = f"{other.word.sense.value}.{later[0].word.expression}".replace("{", "{{").replace("}", "}}")
        new = tested(demands, use, Figure(later[0]), f"{{0}} == {value}")
        yield new._replace(left_out=new.left_out | {other.word.at}), [(ANYWHERE, "same as a name")]


def _set_aside(demands: Demands, name: Use) -> Demands:
    """A word that only gives a bound says nothing more."""
    idle = Use(Word(name.word.at, name.word.text, Sense("than"), ""))
    uses = tuple(idle if one is name else one for one in demands.sketch.uses)
    return demands._replace(sketch=demands.sketch._replace(uses=uses))
