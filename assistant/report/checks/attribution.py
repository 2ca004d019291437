"""Among several cited articles, each event belongs to the one that tells it."""

from collections.abc import Iterable

from assistant.report.checks.case import Case, said
from assistant.report.checks.dates import Moment
from assistant.report.checks.grounds import Thing
from assistant.report.checks.passages import Passages
from assistant.report.checks.terms import MEASURES
from assistant.report.checks.words import FRAMING, PREPOSITIONS, REPORTING

_NO_EVENT = FRAMING | REPORTING | MEASURES.keys()


def check_attribution(case: Case, passages: Passages) -> None:
    if len(case.grounds.by_kind["article"]) > 1:
        _check_pinned(case, passages)
        for place in case.open_words({"before", "after"}):
            _check_order(case, place, passages)


def _tellers(case: Case, places: Iterable[int], passages: Passages) -> set[Thing]:
    """The articles that have the most of the words at these places."""
    items = [case.items[n] for n in places if n not in case.confirmed]
    roots = {word for item in items if not item.things for word in item.roots}
    shared = {
        owner: sum(any(word in text.roots for text in passages.of[owner]) for word in roots)
        for owner in passages.owners(roots)
        if owner.kind == "article"
    }
    most = max(shared.values(), default=0)
    return {owner for owner, count in shared.items() if count == most} if len(roots) > 1 else set()


def _check_pinned(case: Case, passages: Passages) -> None:
    """An ID, a date or a sentiment pins its clause to an article."""
    named = {thing for item in case.items for thing in item.things if thing.kind == "article"}
    pinned = named or case.implied.get("article", (set(), set()))[0]
    pins = [n for n in sorted(case.confirmed) if case.items[n].kind in ("id", "date", "number")]
    for place in pins if pinned else ():
        item, clause = case.items[place], case.sentence.clause(place)
        if item.kind == "id" and not item.is_a("article"):
            continue
        if clause.start == 0 and clause.stop < len(case.items) and case.sentence.word(0) in PREPOSITIONS:
            clause = range(case.sentence.clause(clause.stop).stop)  # "On 3 May, ..." dates what follows.
        tellers = _tellers(case, (n for n in clause if case.sentence.word(n) not in _NO_EVENT), passages)
        if tellers and not tellers & pinned:
            teller = min(tellers, key=lambda thing: thing.name)
            return case.reject(place, f"This is told in {said(teller)}, and {said(item)} is of another article.")
    return None


def _check_order(case: Case, place: int, passages: Passages) -> None:
    end = case.sentence.clause(place).stop if place == 0 else len(case.items)
    main = range(end, len(case.items)) if place == 0 else range(place)
    sides = [_tellers(case, places, passages) for places in (main, range(place + 1, end))]
    if not all(len(side) == 1 for side in sides):
        return
    one, other = (next(iter(side)).values.get("date") for side in sides)
    differ = isinstance(one, Moment) and isinstance(other, Moment) and one[:3] != other[:3]
    if differ and (str(one) < str(other)) != (case.sentence.word(place) == "before"):
        case.reject(place, f"The cited articles have these in the other order: {one} and {other}.")
