"""What the rows of a reading are of, how many there are, and what is shown beside them."""

from collections.abc import Iterator

from assistant.small.readings.demands import NUMERIC, Demands, Figure, is_same
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Use
from assistant.small.readings.weighing import ANYWHERE, Choice, Cue

SEVERAL = 5


def subjects(phrasing: Phrasing, demands: Demands) -> Iterator[Choice[Demands]]:
    """A thing, or a property whose values make groups."""
    sketch = demands.sketch
    spoken = [use for use in sketch.uses if use.word.stands_for]
    for number, thing in enumerate(sketch.things):
        own = sketch.naming(number) or [use for use in spoken if use.thing == number]
        if thing.state != "passed":
            state = "names" if sum(use.word.group == "name" for use in own) > 1 else thing.state
            is_first = spoken[0].thing == number
            yield demands._replace(subject=number), _of_subject(phrasing, demands, number, own, f"{state} {is_first}")
    seen: list[Use] = []
    for use in (use for use in spoken if use.word.kind == "property" or use.word.type == "flag"):
        is_ranked = demands.rank and is_same(demands.rank.figure.use, use) and use.word.type not in NUMERIC
        is_for_each = demands.has("per") or "by" in phrasing.gap(use.word.at) or use.word.type in ("text", "year")
        if is_for_each and (is_ranked or not demands.taken(use)) and not any(is_same(use, other) for other in seen):
            seen.append(use)
            figures = [*demands.figures, *([demands.rank.figure] if demands.rank else [])]
            towards = sketch.owner(figures[0].use, 0) if figures else 0
            ends = (use.link, sketch.things[use.link].parent) if use.thing == NONE else (use.thing,)
            number = min(ends, key=lambda end: len(sketch.path(towards, end)))
            own = [one for one in spoken if is_same(one, use)]
            cues = _of_subject(phrasing, demands, number, own, f"key {use is spoken[0]}")
            entity = phrasing.description.entities[use.word.sense.entity]
            if use.thing == NONE or (use.word.sense.name != entity.key and [use.word.sense.name] != entity.name):
                yield (
                    demands._replace(subject=number, key=use),
                    [*cues, (ANYWHERE, f"key {use.word.type} {use.word.trust}")],
                )


def _of_subject(phrasing: Phrasing, demands: Demands, number: int, own: list[Use], state: str) -> list[Cue]:
    sketch, entity = demands.sketch, phrasing.description.entities[demands.sketch.things[number].kind[0]]
    places, sort = [use.word.at for use in own], state.partition(" ")[0]

    def stand(figure: Figure) -> str:
        return f"{'own' if sketch.owner(figure.use, number) == number else 'far'} {figure.is_summed} {figure.is_count}"

    shape = [f"rank {stand(demands.rank.figure)}"] if demands.rank else []
    shape += [f"figure {stand(figure)}" for figure in demands.figures]
    pers = [use.word.at for use in sketch.uses if use.word.kind == "per"]
    each = "none" if not pers else min(min((at - per for at in places for per in pers if at > per), default=4), 4)
    nouns = [use for use in sketch.uses if use.word.group in ("noun", "role", "asking") and use.word.stands_for]
    earlier = len({use.thing for use in nouns if use.thing != number and use.word.at < min(places, default=99)})
    asked = [use for use in sketch.uses if use.word.type and not demands.taken(use)]
    facts = [f"{state} {phrasing.opening}", f"{sort} earlier {min(earlier, 2)} {bool(pers)}", f"{sort} each {each}"]
    facts += [f"{state} {one} {each if each == 'none' else each != 4}" for one in shape or ["plain"]]
    facts += [f"{sort} {entity.names} {phrasing.opening * phrasing.opening.startswith('who')}"]
    facts += [f"{sort} asked {use.thing == number} {use.word.at < min(places, default=0)}" for use in asked]
    facts += [f"{sort} limit {bool(demands.limit)} {bool(demands.rank)}", f"{state} {own[0].word.group if own else ''}"]
    facts += [f"{sort} {use.word.trust}" for use in own[:1]]
    around = [(at, f"subject {sort}") for at in places[:1]] + [(at, "subject again") for at in places[1:][-1:]]
    around += [(at, f"subject {one.rsplit(' ', 2)[0]}") for at in places[:1] for one in shape[:1]]
    return [*around, *((ANYWHERE, f"subject {fact}") for fact in facts)]


def ranked(phrasing: Phrasing, demands: Demands) -> Iterator[Choice[Demands]]:
    """Whether a rank orders the rows or picks some other thing, and what makes one figure of many."""
    rank, sketch, subject = demands.rank, demands.sketch, demands.subject
    if rank is None:
        yield from _with_a_count(phrasing, demands)
        return
    figure, cue = rank.figure, sketch.uses[rank.at].word
    path = sketch.path(subject, sketch.owner(figure.use, subject))
    for thing in (subject, *(edge.end for edge in path if sketch.things[edge.end].state in ("noun", "name"))):
        is_own = thing == sketch.owner(figure.use, subject) and not (demands.key and thing == subject)
        if figure.is_summed or is_own or figure.use.word.type not in NUMERIC:
            totals = [figure.total] * (not (figure.is_count and is_own))
        else:
            totals = ["max" if rank.is_high else "min", *["sum"] * (figure.use.word.type == "number")]
            totals += [""] * (
                figure.use.thing == NONE and len(sketch.path(thing, sketch.owner(figure.use, thing))) == 1
            )
        named = (
            [use.word for use in sketch.naming(thing)] if thing != subject or not demands.key else [demands.key.word]
        )
        word = min(named, key=lambda one: abs(one.at - rank.at), default=None)
        form = "none" if word is None else "s" * phrasing.phrases[word.at].is_plural + "who" * (word.kind == "asking")
        side = "none" if word is None else f"{word.at > rank.at} {min(abs(word.at - rank.at), 3)}"
        for total in totals:
            how = f"{thing == subject} {'own' if is_own else 'given' if figure.is_summed else total}"
            facts = [f"ranked {how} {cue.text}", f"ranked {how} {side}", f"ranked {how} {figure.use.word.type}"]
            new = rank._replace(thing=thing, figure=figure._replace(total=total))
            for limit in [demands.limit] if demands.limit else [1, SEVERAL, 0][: 2 + (thing == subject)]:
                cut = f"cut {'given' if demands.limit else limit}"
                more = [f"{cut} {form}", f"{cut} {cue.kind}", f"{cut} {demands.has('per')} {total}"]
                cues = [(rank.at, f"ranked {how}"), *((ANYWHERE, fact) for fact in (*facts, *more))]
                yield demands._replace(rank=new, limit=limit), cues


def _with_a_count(phrasing: Phrasing, demands: Demands) -> Iterator[Choice[Demands]]:
    """In "staff per office" and "pay per office", no word says to count or to add up."""
    yield demands, []
    if demands.figures or not (demands.key or demands.has("per")):
        return
    for use in demands.sketch.uses:
        is_other = use.thing != demands.subject or (demands.key and not is_same(use, demands.key))
        if is_other and (use.word.group in ("noun", "role") or use.word.type == "number") and not demands.taken(use):
            total = "sum" if use.word.type else "count"
            yield demands._replace(figures=(Figure(use, total),)), [(use.word.at, f"unasked {total}")]


def shown(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """Whether a word asks for a column. A thing that is none is a condition."""
    sketch, word = demands.sketch, use.word
    is_settled = demands.taken(use) or any(is_same(use, one) for one in (*demands.shown, *filter(None, [demands.key])))
    if word.stands_for == "property":
        is_asked = not is_settled and (word.kind in ("property", "asking") or word.type == "flag")
        where = f"column {use.thing == demands.subject} {bool(demands.key)}"
        if is_asked:
            yield demands._replace(shown=(*demands.shown, use)), [(word.at, where), (ANYWHERE, f"{where} {word.trust}")]
        elif is_settled:
            yield demands, []
    elif use.thing in (NONE, demands.subject) or is_settled or sketch.things[use.thing].state == "name":
        yield demands, []
    else:
        is_bare = len(sketch.around(use.thing)) == 1 and sum(one.thing == use.thing for one in sketch.uses) == 1
        yield demands, [(word.at, f"unshown {is_bare}"), (ANYWHERE, f"unshown {is_bare} {word.group} {word.trust}")]
        cues = [(word.at, "shown"), (ANYWHERE, f"shown {is_bare} {word.group} {sketch.things[demands.subject].state}")]
        yield demands._replace(shown=(*demands.shown, use)), cues


def of_names(phrasing: Phrasing, demands: Demands) -> Iterator[Choice[Demands]]:
    """Whether the rest holds of each of several names, and whether a condition on a name is the question itself."""
    sketch = demands.sketch
    for number in range(len(sketch.things)):
        names = [use for use in sketch.naming(number) if use.word.group == "name"]
        if names[1:] and number != demands.subject:
            facts = f"{demands.has('both')} {phrasing.joint(names[-1].word.at)}"
            yield demands, [(ANYWHERE, f"names either {facts}")]
            yield demands._replace(each=frozenset({number})), [(ANYWHERE, f"names each {facts}")]
            return
    yield demands, []
    if sketch.things[demands.subject].state == "name" and not (demands.rank or demands.figures or demands.shown):
        yield demands._replace(is_whether=True), [(ANYWHERE, "whether"), (ANYWHERE, f"whether {phrasing.opening}")]
