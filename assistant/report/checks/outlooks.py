"""An outlook may foresee anything, but may take for granted only what the rows have."""

from assistant.report.checks.case import Case, said
from assistant.report.checks.parties import parties
from assistant.report.checks.passages import Sources
from assistant.report.checks.terms import HEADQUARTERS, OFFICES, UNRECORDED
from assistant.report.checks.words import FUNCTION, HEDGES, root, wordset

_INCIDENTS = frozenset(
    map(
        root,
        """lawsuit fine resignation investigation bankruptcy death fraud ousted recall scandal arrested convicted hacked
        breach layoffs acquisition""".split(),
    )
)
_DEFINITE = wordset("the its their 's this these that recent ongoing")
_FORESEEN = HEDGES | wordset("future further any planned")
_SOLE = wordset("only sole")


def free_consequence(case: Case) -> None:
    """Leaves the words of "This could ..." to the reviewer. Its values, and what it presupposes, are still checked."""
    for place in case.sentence.consequence:
        item = case.items[place]
        case.undecided = True
        if item.kind == "name":
            case.used.update([item] if item.things else [])
        elif item.kind in ("word", "term") and not _is_presupposed(case, place):
            item.kind, item.words, item.term = "word", item.words[:1], None
            case.settled.add(place)


def _is_presupposed(case: Case, place: int) -> bool:
    """As in "its supplier B", "its only supplier", "the former CEO" and "its headquarters"."""
    sentence, item = case.sentence, case.items[place]
    if item.term:
        states = item.term.form != "verb" or item.words[0].endswith(("s", "ed"))
        anchor, holder = parties(sentence, place)
        return bool(states and holder and (anchor or item.term.role in OFFICES))
    of_office = sentence.kind(place + 1) == "term" and (item.word in _SOLE or sentence.kind(place + 2) == "name")
    return item.word in HEADQUARTERS[:4] or (of_office and item.word in {*UNRECORDED, *_SOLE})


def check_incidents(case: Case, sources: Sources) -> None:
    """ "This could bring a lawsuit" foresees one, while "this could prolong its lawsuit" says that there is one."""
    sentence = case.sentence
    for place, item in enumerate(case.items):
        word = root(item.word)
        if word not in _INCIDENTS or not sentence.is_hedged(place) or sources.has_root(word):
            continue
        before = sentence.word(place - 1)
        described = before not in FUNCTION | _FORESEEN and before.isalpha()
        definite = before in _DEFINITE or (described and sentence.word(place - 2) in _DEFINITE)
        # In "the acquisition of new customers", nothing is said to have happened.
        if definite and sentence.word(place + 1) != "of" and word not in case.grounds.roots:
            case.reject(place, f"The cited rows say nothing of {said(item)}.")
