"""Ways to say something false with a source's own words: a moved value, a flipped sense, swapped actors."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from assistant.report.checks.case import Case, said
from assistant.report.checks.grammar import Group, Sentence
from assistant.report.checks.grounds import other_names
from assistant.report.checks.items import Item
from assistant.report.checks.parties import parties
from assistant.report.checks.passages import Line, Sources
from assistant.report.checks.terms import INVERSE, OFFICES, UNKNOWN
from assistant.report.checks.words import FRAMING, NEGATIONS, OPPOSITES, PREPOSITIONS, REPORTING, root, wordset

_DENYING = NEGATIONS | UNKNOWN | wordset("denied denies deny refused refuses unable rejected")
_DENYING_WITH_TO = wordset("declined declines failed fails yet")
_REACH = 5
_OTHER_SIDE = 0.6
# Words copied in order show where a sentence came from better than shared roots do.
_COPIED = 0.25
_LONGEST_RUN = 10
# How much better than the sentence's own item another must fit. One shared neighbour is worth 1.
_MARGIN = 0.75
_MARGIN_IN_SAME_LINE = 2.0
_Context = dict[tuple[str, bool], float]


class Spot(NamedTuple):
    """A place in a source, and how like its surroundings are to those of a place in the sentence."""

    likeness: float
    line: Line
    place: int

    @property
    def item(self) -> Item:
        return self.line.items[self.place]

    @property
    def word_before(self) -> str:
        return self.line.sentence.word(self.place - 1)


def _context(items: list[Item], place: int) -> _Context:
    """The roots on each side of a place, worth less the farther off they are."""
    weights: _Context = {}
    for after, side in ((False, items[:place][::-1]), (True, items[place + 1 :])):
        for distance, item in enumerate([item for item in side if item.roots][:_REACH], 1):
            for word in item.roots:
                weights.setdefault((word, after), 1 / distance**0.5 / len(item.roots))
    return weights


def _shared_run(one: list[Item], other: list[Item]) -> int:
    pairs = zip(one[:_LONGEST_RUN], other, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0].words == pair[1].words, pairs))


def best_spot(
    case: Case, place: int, lines: list[Line], wanted: Callable[[Item], bool], other_side: float = _OTHER_SIDE
) -> Spot | None:
    spots = [(line, n) for line in lines for n, item in enumerate(line.items) if wanted(item)]
    own = _context(case.items, place) if spots else {}

    def likeness(items: list[Item], at: int) -> float:
        other = _context(items, at)
        shared = sum(
            min(weight, max(other.get((word, side), 0), other.get((word, not side), 0) * other_side))
            for (word, side), weight in own.items()
        )
        before = _shared_run(case.items[:place][::-1], items[:at][::-1])
        after = _shared_run(case.items[place + 1 :], items[at + 1 :])
        return shared + _COPIED * (max(before - 1, 0) + max(after - 1, 0))

    scored = (Spot(likeness(line.items, n), line, n) for line, n in spots)
    return max(scored, key=lambda spot: spot.likeness, default=None)


def fits_better(rival: Spot, own: Spot | None, margin: float = _MARGIN) -> bool:
    return rival.likeness >= (own.likeness if own else 0) + margin


def denies(sentence: Sentence, place: int) -> bool:
    word = sentence.word(place)
    return word in _DENYING or (word in _DENYING_WITH_TO and sentence.word(place + 1) == "to")


def _is_denied(sentence: Sentence, place: int) -> bool:
    return sentence.negation(place) is not None or any(denies(sentence, n) for n in range(place - 3, place + 1))


def _spot_of_roots(case: Case, place: int, lines: list[Line], roots: set[str]) -> Spot | None:
    return best_spot(case, place, lines, lambda item: not roots.isdisjoint(item.roots))


def _spot_of_word(case: Case, place: int, lines: list[Line]) -> Spot | None:
    return _spot_of_roots(case, place, lines, set(case.items[place].roots))


def supports_negation(case: Case, place: int, lines: list[Line]) -> bool:
    """Whether a source denies what the negation here denies."""
    sentence = case.sentence
    governed = [n for n in sentence.clause(place) if n > place and case.items[n].roots][:3]
    if any(n in case.confirmed or case.items[n].is_a("article") for n in governed[:2]) and not sentence.is_hedged(
        place
    ):
        return False
    for other in governed:
        spot = _spot_of_word(case, other, lines)
        if spot and (spot.likeness >= 1 or not sentence.is_hedged(place)):
            return _is_denied(spot.line.sentence, spot.place)
    reworded = any(case.is_foreign(n) for n in governed)
    return sentence.is_hedged(place) or (reworded and any(i.word in _DENYING for ln in lines[:2] for i in ln.items))


def check_sense(case: Case, lines: list[Line]) -> None:
    """A word must not have lost its negation, or turned into its opposite."""
    sentence = case.sentence
    for place, item in enumerate(case.items):
        if item.kind == "mark" or not item.roots or item.word in _DENYING or place in case.confirmed:
            continue
        own = _spot_of_word(case, place, lines)
        if own and own.likeness >= 1 and not any(denies(sentence, n) for n in sentence.clause(place)):
            negation = own.line.sentence.negation(own.place, 4)
            if negation is not None and not any(other.roots for other in own.line.items[negation + 1 : own.place]):
                return case.reject(place, f"The cited text negates {said(item)}.")
        opposites = OPPOSITES.get(item.roots[0] if item.kind in ("word", "term") else "")
        if opposites and not _is_denied(sentence, place):
            rival = _spot_of_roots(case, place, lines, opposites)
            margin = _MARGIN_IN_SAME_LINE if sentence.is_hedged(place) else _MARGIN / 2
            if rival and fits_better(rival, own, margin) and not _is_denied(rival.line.sentence, rival.place):
                return case.reject(place, f"The cited text says {said(rival.item)} here, not {said(item)}.")
    return None


def check_name(case: Case, place: int, sources: Sources) -> None:
    """A name must not stand where the source has another."""

    def is_rival(other: Item) -> bool:
        return other.kind == "name" and sources.claimed.isdisjoint(other.roots) and other.words not in spellings

    item = case.items[place]
    spellings = other_names(item.words)
    own = _spot_of_word(case, place, sources.lines) or best_spot(
        case, place, sources.lines, lambda other: other.kind == "name" and other.words in spellings
    )
    # The agent of a passive stands on the other side of its verb.
    agents = {
        i for ln in sources.lines for n, by in enumerate(ln.items) if by.word == "by" for i in ln.items[n : n + 3]
    }
    rivals = [
        best_spot(case, place, sources.lines, is_rival, other_side=0),
        best_spot(case, place, sources.lines, lambda other: other in agents and is_rival(other), other_side=1),
    ]
    rival = max(filter(None, rivals), key=lambda spot: spot.likeness, default=None)
    if rival is None or rival.likeness < 1:
        return
    link = case.sentence.word(place - 1)
    if own and own.line is rival.line and link in PREPOSITIONS and link == own.word_before != rival.word_before:
        return  # "Sold it to B" shortens "sold it for A to B".
    # In "Acme CEO Jo Doe said", it is fair to write that Acme said.
    beside = {word for other in rival.line.items[max(rival.place - 3, 0) : rival.place + 3] for word in other.roots}
    same_line = not rival.line.roots.isdisjoint(item.roots)
    if fits_better(rival, own, _MARGIN_IN_SAME_LINE if beside & set(item.roots) else _MARGIN * (1 + same_line)):
        case.reject(place, f"The cited text says this of {said(rival.item)}, not of {said(item)}.")


def _share_name(one: Group | None, other: Group | None) -> bool:
    return bool(one and other and any(set(a.roots) & set(b.roots) for a in one.members for b in other.members))


_Pair = tuple[Group | None, Group | None]


def _agreement(claimed: _Pair, found: list[_Pair]) -> tuple[int, int]:
    """How many of the two parties a source has in their places, and how many in each other's."""
    straight = [_share_name(claimed[0], one) + _share_name(claimed[1], other) for one, other in found]
    crossed = [_share_name(claimed[0], other) + _share_name(claimed[1], one) for one, other in found]
    return max(straight, default=0), max(crossed, default=0)


def relation_in(case: Case, place: int, lines: list[Line]) -> bool | None:
    """Whether a source states the relation here, or states it the other way round. None if it does neither."""
    term = case.items[place].term
    assert term
    found: list[_Pair] = []
    for line in lines:
        for other, item in enumerate(line.items):
            if item.term and item.term.role == term.role:
                found.append(parties(line.sentence, other))
            if item.term and item.term.role == INVERSE.get(term.role):
                anchor, holder = parties(line.sentence, other)
                found.append((holder, anchor))
    claimed = parties(case.sentence, place)
    straight, crossed = _agreement(claimed, found)
    # A text does not say which names are people, so the two sides of an office cannot be told apart there.
    if crossed > straight and all(claimed) and term.role not in OFFICES:
        return False
    return True if straight else None


def _sides(sentence: Sentence, place: int) -> _Pair:
    """Who does the verb here, and to whom."""
    subject = sentence.before(place, lambda group: group.acts)
    target = sentence.after(place, lambda group: group.acts and group.first - place <= 6)
    passive = any(sentence.word(n) == "by" for n in range(place + 1, target.first if target else place + 2))
    if not passive and sentence.word(place - 1) in ("was", "were", "been") and sentence.word(place).endswith("ed"):
        return None, subject
    return (target, subject) if passive else (subject, target)


def check_actors(case: Case, lines: list[Line]) -> None:
    for place, item in enumerate(case.items):
        if not item.word or not item.roots or item.word in FRAMING or item.word in REPORTING:
            continue
        doer, target = _sides(case.sentence, place)
        if doer and target and (item.word.endswith(("ed", "s", "ing")) or root(item.word) in OPPOSITES):
            spots = [(line, n) for line in lines for n, other in enumerate(line.items) if other.roots == item.roots]
            straight, crossed = _agreement((doer, target), [_sides(line.sentence, n) for line, n in spots])
            if crossed > straight:
                names = f"{said(doer.members[0])} and {said(target.members[0])}"
                return case.reject(place, f"The cited text has {names} the other way round.")
    return None
