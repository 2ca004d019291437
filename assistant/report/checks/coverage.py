"""A clause that sounds like a fact needs most of its words to be in the evidence."""

from assistant.report.checks.case import Case, said
from assistant.report.checks.items import Item
from assistant.report.checks.passages import Sources
from assistant.report.checks.terms import MEASURES
from assistant.report.checks.words import (
    EVENTS,
    FRAMING,
    FUNCTION,
    HEDGES,
    NEGATIONS,
    OPINION,
    REPORTING,
    root,
    wordset,
)

_FRAME = FUNCTION | FRAMING | MEASURES.keys()
_NO_FACT = _FRAME | OPINION | REPORTING | HEDGES | NEGATIONS
_CLASSES = wordset("company firm industry sector business maker giant manufacturer")
# Each has an everyday sense that is no event.
_LOOSE_EVENTS = wordset("gain gains gained gaining raise raises raised raising combined")
_PLAINLY = {root("appointed"): ("named", "elected")}
_PRAISE = wordset(
    """renowned famous famed prominent acclaimed celebrated notable noted popular beloved iconic legendary influential
    prestigious respected esteemed talented skilled accomplished distinguished important significant significance
    unique remarkable impressive outstanding exceptional captivating compelling thrilling exciting vibrant stunning
    beautiful valuable classic successful contribution contributions"""
)


def has_content(item: Item) -> bool:
    return not item.things if item.kind == "name" else item.word not in _FRAME


def check_coverage(case: Case, content: list[int], sources: Sources) -> None:
    sentence = case.sentence
    stated = [n for n in content if case.items[n].kind == "word" and not sentence.is_hedged(n)]
    absent = [n for n in stated if not _is_known(case, n, sources)]
    for place in absent:
        if _is_a_claim_alone(case, place):
            return case.reject(place, f"The cited rows say nothing of {said(case.items[place])}.")
    present = [n for n in stated if n not in absent and sentence.word(n) not in _NO_FACT]
    absent = [n for n in absent if sentence.word(n) not in _NO_FACT]
    for clause in dict.fromkeys(tuple(sentence.clause(n)) for n in absent):
        missing = [n for n in absent if n in clause]
        if len(missing) > (_allowed if case.grounds.typed else _allowed_in_json)(case, clause, present):
            words = ", ".join(said(case.items[n]) for n in missing[:6])
            return case.reject(
                missing[0], f"The cited rows do not say this ({words}). Keep to their words.", missing[-1]
            )
    return None


def _is_known(case: Case, place: int, sources: Sources) -> bool:
    word, roots = case.sentence.word, case.grounds.roots
    compounds = (word(place - 1) + word(place), word(place) + word(place + 1))  # A key may be `startdate`.
    if any(sources.has_wording((plain,)) for plain in _PLAINLY.get(root(word(place)), ())):
        return True
    return any(root(compound) in roots for compound in compounds) or all(
        one in roots or sources.has_root(one) for one in case.items[place].roots
    )


def _is_a_claim_alone(case: Case, place: int) -> bool:
    word = case.sentence.word(place)
    if not case.grounds.typed:  # No reviewer follows there, so praise that the data does not give is a finding.
        return word in _PRAISE
    classifies = case.sentence.word(place + 1) in _CLASSES and not word.endswith(("ed", "ing", "est", "er", "s"))
    return word not in _NO_FACT and ((root(word) in EVENTS and word not in _LOOSE_EVENTS) or classifies)


def _allowed(case: Case, clause: tuple[int, ...], present: list[int]) -> int:
    """How many words from outside the evidence a clause may have: there are many ways to word a checked fact."""
    facts = [n for n in case.confirmed if not case.items[n].moments and case.items[n].kind != "id"]
    facts = [n for n in facts if not case.items[n].is_a("site", "author")]
    if facts:
        wording = 3 if set(facts) & set(clause) else 2
    else:
        judges = any(case.sentence.word(n) in OPINION for n in clause)
        wording = judges or len(present) > 1 or any(item.is_a("article") for item in case.items)
    hedged = any(case.sentence.word(n) in HEDGES for n in clause)
    return wording + 2 * hedged + sum(n in present or n in case.doubts or case.items[n].kind == "quote" for n in clause)


def _allowed_in_json(case: Case, clause: tuple[int, ...], present: list[int]) -> int:
    """Keys are terse, so it takes more words to say what a value is."""
    values = sum(n in case.confirmed or n in case.doubts or bool(case.items[n].things) for n in clause)
    return 3 + values + sum(n in present for n in clause)
