"""What the fields did not account for must come from the cited text, or be an outlook that adds no fact."""

from itertools import pairwise

from assistant.report.checks import distortions
from assistant.report.checks.attribution import check_attribution
from assistant.report.checks.case import Case, said
from assistant.report.checks.coverage import check_coverage, has_content
from assistant.report.checks.dates import Moment
from assistant.report.checks.grounds import other_names
from assistant.report.checks.items import Item
from assistant.report.checks.modality import check_modality
from assistant.report.checks.outlooks import check_incidents
from assistant.report.checks.parties import parties
from assistant.report.checks.passages import Passages, Sources
from assistant.report.checks.terms import HEADQUARTERS, INVERSE, MEASURES, OFFICES, UNKNOWN, UNRECORDED
from assistant.report.checks.words import EVENTS, FRAMING, NEGATIONS, REPORTING, root

_DEMONYMS = ("an", "es", "ish", "in", "ic", "k", "ch")
_PERIODS = {
    word: words.split()[0]
    for words in (
        "hour hourly",
        "day daily",
        "week weekly",
        "month monthly",
        "quarter quarterly",
        "year yearly annually",
    )
    for word in words.split()
}
_ABOUT_ARTICLES = ("article", "site", "author")


def check_prose(case: Case, passages: Passages) -> None:
    sources = Sources(case, passages)
    for place in case.unsettled():
        if reason := _objection(case, place, sources):
            case.reject(place, reason)
    content = [place for place in case.unsettled() if has_content(case.items[place])]
    case.undecided |= bool(content) or any(item.things and item not in case.used for item in case.items)
    if case.grounds.typed and not case.findings:
        _check_unexplained_pair(case, sources)
        check_incidents(case, sources)
        check_attribution(case, passages)
    if content and not case.findings:
        check_coverage(case, content, sources)
    if case.findings or all(case.items[place].kind == "name" for place in content) or not sources.lines:
        return
    distortions.check_sense(case, sources.lines)
    distortions.check_actors(case, sources.lines)
    check_modality(case, sources.lines)
    for place in case.unsettled():
        item = case.items[place]
        if item.kind == "name" and item not in case.used and not item.is_a(*_ABOUT_ARTICLES) and not case.findings:
            distortions.check_name(case, place, sources)


def _check_unexplained_pair(case: Case, sources: Sources) -> None:
    """Two names in one clause are said to have to do with each other, whatever the verb."""
    sentence = case.sentence
    actors = [group for group in sentence.groups if group.things and group.kinds <= {"company", "person"}]
    for one, other in pairwise(actors):
        unused = case.used.isdisjoint(one.members + other.members) and one.things != other.things
        together = sentence.clauses[one.last] == sentence.clauses[other.first] and not sentence.is_hedged(other.first)
        if unused and together and not any(map(sources.has_root, one.members[0].roots + other.members[0].roots)):
            names = f"{said(one.members[0])} and {said(other.members[0])}"
            return case.reject(one.first, f"The cited rows do not say this of {names}.", other.last)
    return None


def _objection(case: Case, place: int, sources: Sources) -> str | None:
    """Why the text does not support what the fields did not."""
    item, doubt = case.items[place], case.doubts.get(place)
    if item.kind == "quote":
        return _to_quotation(case, item, sources)
    if item.kind == "name" and not item.things:
        return None if _has_name(case, item, sources) else f"{said(item)} is not in the cited rows."
    refuses = distortions.denies(case.sentence, place) and case.sentence.word(place + 1) == "to"  # "failed to"
    negates = item.word in NEGATIONS or (refuses and not sources.has_root(root(item.word)))
    if negates and case.grounds.typed and case.sentence.word(place + 1) not in ("only", "just"):
        supported = distortions.supports_negation(case, place, sources.lines)
        return None if supported else doubt or f"Nothing in the cited rows supports {said(item)} here."
    if item.word in UNKNOWN and case.grounds.typed and not doubt and not sources.has_root(root(item.word)):
        return None if case.sentence.is_hedged(place) else f"Nothing in the cited rows supports {said(item)} here."
    phrase = item.word if item.word in UNRECORDED else f"{item.word} {case.sentence.word(place + 1)}"
    if phrase in UNRECORDED and case.grounds.typed:
        return _to_unrecorded(case, place, phrase, sources)
    if doubt is None:
        return None
    if item.quantity or item.moments:
        return None if _is_in_a_name(case, place, sources) else _to_value(case, place, doubt, sources)
    if item.term:
        return _to_relation(case, place, doubt, sources)
    needed = min(len(sources.claimed), len(item.roots) + 2)
    found = any(set(item.roots) <= ln.roots and len(ln.around & sources.claimed) >= needed for ln in sources.lines)
    return None if found else doubt


def _to_quotation(case: Case, item: Item, sources: Sources) -> str | None:
    part_of_value = not case.grounds.typed and set(item.roots) <= case.grounds.roots
    if part_of_value or sources.has_wording(item.words):
        return None
    return f"The cited text does not have the words {said(item)}. Quote exactly, or not at all."


def _has_name(case: Case, item: Item, sources: Sources) -> bool:
    grounds = case.grounds
    if any(map(sources.has_wording, other_names(item.words))):
        return True
    if not all(word in grounds.roots or sources.has_root(word) for word in item.roots if not _is_demonym(case, word)):
        return False
    if len(item.words) != 2 or not grounds.typed:
        return True
    # Each word of "Bill Ballmer" may be in the evidence while the name is not.
    names = [other.words for line in sources.lines for other in line.items if other.kind == "name"]
    names = [words for words in [*names, *grounds.names_with(item.words)] if 1 < len(words) < 5]
    first, last = item.words
    mixed = any(words[0] == first for words in names) and any(words[-1] == last for words in names)
    return not mixed or any(first in words and last in words for words in names)


def _is_demonym(case: Case, word: str) -> bool:
    """As "Croatian" is of "Croatia"."""
    stems = (word[:length] for length in range(max(4, len(word) - 4), len(word) + 1))
    return word.endswith(_DEMONYMS) and not case.grounds.place_stems.isdisjoint(stems)


def _to_unrecorded(case: Case, place: int, word: str, sources: Sources) -> str | None:
    sentence = case.sentence
    reason = UNRECORDED[word].format(word)
    if word in HEADQUARTERS:
        of_place = word != "based" or sentence.word(place + 1) == "in" or sentence.kind(place - 2) == "name"
        return reason if of_place and not any(map(sources.has_root, (root("headquarters"), root("based")))) else None
    of_fields = any(not case.items[n].moments and not case.items[n].is_a(*_ABOUT_ARTICLES) for n in case.confirmed)
    in_text = not of_fields or any(root(word.split()[-1]) in line.roots for line in sources.lines[:1])
    return None if in_text or sentence.is_hedged(place) else reason


def _is_in_a_name(case: Case, place: int, sources: Sources) -> bool:
    """As in "Acme 360 Pro" and "the Falcon 9"."""
    sentence = case.sentence
    if sentence.kind(place - 1) != "name" or not case.items[place].text.isdecimal():
        return False
    goes_on = sentence.kind(place + 1) == "name"
    counts = not goes_on and place + 1 < len(case.items) and case.items[place + 1].roots
    words = tuple(word for item in case.items[place - 1 : place + 1 + goes_on] for word in item.words)
    return not counts and sources.has_wording(words)


def _to_value(case: Case, place: int, doubt: str, sources: Sources) -> str | None:
    item = case.items[place]

    def is_same(other: Item) -> bool:
        if item.quantity and other.quantity and item.quantity.restates(other.quantity):
            return True
        return any(_restates(case, moment, source) for source in other.moments for moment in item.moments)

    def is_rival(other: Item) -> bool:
        if item.moments or other.moments or not (item.quantity and other.quantity):
            return bool(item.moments and other.moments) and not is_same(other)
        return item.quantity.unit == other.quantity.unit and not is_same(other)

    # The value must be told of the same matter, not merely occur in the text.
    words = [other for other in case.items if other.kind in ("word", "term") and other.word not in FRAMING | REPORTING]
    matter = {word for other in words for word in other.roots}
    lines = [
        line for line in sources.lines + sources.closest(item.roots) if line.around & matter or not case.grounds.typed
    ]
    own = distortions.best_spot(case, place, lines, is_same)
    if own is None:
        return doubt
    # "Cut 500 staff" does not say that a company has 500.
    events = {word for other in own.line.items[max(own.place - 2, 0) : own.place] for word in other.roots} & EVENTS
    events -= {word for other in case.items for word in other.roots if other.kind == "name"}
    if events and all(other.word in MEASURES for other in words if other.roots):
        return doubt
    period, theirs = _period(case.items, place), _period(own.line.items, own.place)
    if period and theirs and period != theirs:
        return f"The cited text gives {said(item)} for a {theirs}, not for a {period}."
    if item.moments and (event := _other_event(case, place, own, sources)):
        return f"The cited text gives {said(item)} as the date of {said(event)}, not of this."
    rival = distortions.best_spot(case, place, lines, is_rival)
    if rival and distortions.fits_better(rival, own):
        return f"The cited text has {said(rival.item)} for this, and {said(item)} for something else."
    return None


def _period(items: list[Item], place: int) -> str | None:
    """The month of "$5 per seat a month"."""
    for before, item in pairwise(items[place : place + 6]):
        if item.kind not in ("word", "mark") or item.word in (",", "and"):
            break
        if item.word in _PERIODS and (
            before.word in ("a", "an", "per", "each", "every", "/") or item.word[-2:] == "ly"
        ):
            return _PERIODS[item.word]
    return None


def _verb_before(items: list[Item], place: int) -> Item | None:
    return next((item for item in reversed(items[:place]) if item.roots and item.word.endswith("ed")), None)


def _other_event(case: Case, place: int, own: distortions.Spot, sources: Sources) -> Item | None:
    """The verb that a source dates, if the sentence dates one that the source tells elsewhere."""
    dated = _verb_before(case.items, place) or _verb_before(case.items, len(case.items))
    theirs = _verb_before(own.line.items, own.place)
    if not (dated and theirs) or dated.word in REPORTING or any(item.roots == theirs.roots for item in case.items):
        return None
    return theirs if sources.has_root(dated.roots[0]) and dated.roots[0] not in own.line.roots else None


def _restates(case: Case, moment: Moment, source: Moment) -> bool:
    """An article of 2005 that says "March 3" means 3 March 2005."""
    if source.year is None and Moment(moment.year) in case.grounds.dates:
        moment = moment._replace(year=None)
    return moment in source.coarser()


def _to_relation(case: Case, place: int, doubt: str, sources: Sources) -> str | None:
    item = case.items[place]
    assert item.term
    stated = distortions.relation_in(case, place, sources.lines)
    if stated is False:
        return f"The cited text has {said(item)} the other way round."
    sides = parties(case.sentence, place)
    members = [member for group in sides if group for member in group.members]
    if not all(any(map(sources.has_root, m.roots)) or m.things & set(sources.owners) for m in members):
        return doubt
    if item.term.role in OFFICES and sides.holder is None and all(map(sources.has_root, item.roots)):
        return None  # It gives the office to nobody.
    roles = (item.term.role, INVERSE.get(item.term.role))
    for line in sources.lines:
        worded = set(item.roots) <= line.roots or any(other.term and other.term.role in roles for other in line.items)
        absent = [m for m in members if line.around.isdisjoint(m.roots) and m.things.isdisjoint(sources.owners)]
        # Text often calls one party "the company", but an office needs both names.
        if worded and len(absent) <= (item.term.role in INVERSE and bool(stated or not all(m.things for m in members))):
            return None
    return doubt
