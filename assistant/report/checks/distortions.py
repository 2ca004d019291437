"""Ways to say something false with a source's own words: a moved value, a flipped sense, swapped actors."""

from collections.abc import Callable

from assistant.report.checks.case import Case, said
from assistant.report.checks.grammar import Group, Sentence
from assistant.report.checks.items import Item
from assistant.report.checks.parties import parties
from assistant.report.checks.passages import Line
from assistant.report.checks.terms import INVERSE
from assistant.report.checks.words import FRAMING, NEGATIONS, OPPOSITES, REPORTING, root, wordset

_REACH = 5
DENYING = NEGATIONS | wordset("denied denies deny refused refuses failed fails unable declined stop rejected ruled")
_MARGIN = 0.75


def _context(sentence: Sentence, place: int) -> dict[tuple[str, bool], float]:
    """The roots on each side of a place, worth less the farther off they are."""
    weights: dict[tuple[str, bool], float] = {}
    for step in (-1, 1):
        distance, other = 0, place + step
        while 0 <= other < len(sentence.items) and distance < _REACH:
            item = sentence.items[other]
            if item.roots:
                distance += 1
                for word in item.roots:
                    weights.setdefault((word, step > 0), 1 / distance**0.5 / len(item.roots))
            other += step
    return weights


def _likeness(one: dict[tuple[str, bool], float], other: dict[tuple[str, bool], float]) -> float:
    return sum(
        min(weight, max(other.get((word, side), 0), other.get((word, not side), 0) * 0.6))
        for (word, side), weight in one.items()
    )


def displaced(
    case: Case, place: int, lines: list[Line], same: Callable[[Item], bool], rival: Callable[[Item], bool]
) -> Item | None:
    """The source's item that fits the words around this place clearly better than the one that stands there."""
    context = _context(case.sentence, place)
    own, best, winner = 0.0, 0.0, None
    for line in lines:
        for other, item in enumerate(line.sentence.items):
            if same(item):
                own = max(own, _likeness(context, _context(line.sentence, other)))
            elif rival(item) and (score := _likeness(context, _context(line.sentence, other))) > best:
                best, winner = score, item
    margin = _MARGIN * (2 if case.items[place].kind == "name" else 1)
    return winner if best > own + margin or (own == 0 and best >= margin) else None


def _is_denied(sentence: Sentence, place: int) -> bool:
    earlier = range(max(place - 3, 0), place)
    return sentence.negation(place) is not None or any(sentence.word(n) in DENYING for n in earlier)


def check_polarity(case: Case, lines: list[Line]) -> None:
    """Each word that the closest source sentence shares must be negated there just as it is here."""
    sentence = case.sentence
    roots = {word for item in case.items for word in item.roots}
    best = [line for line in lines if len(line.roots & roots) >= max(len(lines[0].roots & roots) - 1, 2)]
    for place, item in enumerate(case.items):
        if item.kind not in ("word", "term") or not item.roots or item.word in DENYING or place in case.confirmed:
            continue
        word = item.roots[0]
        found = [
            (line.sentence, n) for line in best for n, other in enumerate(line.sentence.items) if word in other.roots
        ]
        if found and sentence.negation(place, 3) is not None and not any(_is_denied(*at) for at in found):
            if not sentence.is_hedged(place):
                case.reject(place, f"The cited text does not negate {said(item)}.")
                return
        elif found and all(source.negation(n, 3) is not None for source, n in found):
            if not any(sentence.word(n) in DENYING for n in sentence.clause(place)):
                case.reject(place, f"The cited text negates {said(item)}.")
                return
        elif word in OPPOSITES and not sentence.is_hedged(place) and not _is_denied(sentence, place):
            _check_opposite(case, place, word, best)


def _check_opposite(case: Case, place: int, word: str, lines: list[Line]) -> None:
    def is_opposite(item: Item) -> bool:
        return item.kind in ("word", "term") and not OPPOSITES[word].isdisjoint(item.roots)

    if other := displaced(case, place, lines, lambda item: word in item.roots, is_opposite):
        case.reject(place, f"The cited text says {said(other)} here, not {said(case.items[place])}.")


def is_same_name(one: Item, other: Item) -> bool:
    return other.kind == "name" and not set(one.roots).isdisjoint(other.roots)


def _share_name(one: Group | None, other: Group | None) -> bool:
    return bool(one and other and any(is_same_name(a, b) for a in one.members for b in other.members))


def relation_in(case: Case, place: int, lines: list[Line]) -> bool | None:
    """Whether a source states the relation here, or states it the other way round. None if it does neither."""
    term = case.items[place].term
    assert term
    claimed = parties(case.sentence, place)
    outcome = None
    for line in lines:
        for other, item in enumerate(line.sentence.items):
            if item.term and item.term.role in (term.role, INVERSE.get(term.role)):
                found = parties(line.sentence, other)
                ends = (found.anchor, found.holder) if item.term.role == term.role else (found.holder, found.anchor)
                straight = _share_name(claimed.anchor, ends[0]) + _share_name(claimed.holder, ends[1])
                crossed = _share_name(claimed.anchor, ends[1]) + _share_name(claimed.holder, ends[0])
                if straight > crossed or (crossed and INVERSE.get(term.role) == term.role):
                    return True
                if crossed > straight:
                    outcome = False
    return outcome


def _sides(sentence: Sentence, place: int) -> tuple[Group | None, Group | None]:
    """Who does the verb here, and to whom."""
    subject = sentence.before(place, lambda group: group.acts)
    target = sentence.after(place, lambda group: group.acts and group.first - place <= 6)
    passive = any(sentence.word(n) == "by" for n in range(place + 1, target.first if target else place + 2))
    return (target, subject) if passive else (subject, target)


def check_actors(case: Case, lines: list[Line]) -> None:
    for place, item in enumerate(case.items):
        if item.kind != "word" or not item.roots or item.word in FRAMING or item.word in REPORTING:
            continue
        doer, target = _sides(case.sentence, place)
        if not doer or not target or (not item.word.endswith(("ed", "s", "ing")) and root(item.word) not in OPPOSITES):
            continue
        found = [
            _sides(line.sentence, n)
            for line in lines
            for n, other in enumerate(line.sentence.items)
            if other.roots == item.roots
        ]
        straight = any(_share_name(doer, one) or _share_name(target, other) for one, other in found)
        if not straight and any(_share_name(doer, other) and _share_name(target, one) for one, other in found):
            names = f"{said(doer.members[0])} and {said(target.members[0])}"
            case.reject(place, f"The cited text has {names} the other way round.")
            return
