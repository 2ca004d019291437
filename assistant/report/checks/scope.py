"""Words that speak of a whole set: largest, latest, all and only."""

from assistant.report.checks.case import UNIVERSALS, Case, said
from assistant.report.checks.comparisons import LESS, MORE
from assistant.report.checks.findings import DOUBT, FALSE, UNBACKED, Objection, Weight
from assistant.report.checks.from_support import is_of, measure_roots
from assistant.report.checks.grammar import Group
from assistant.report.checks.grounds import Listing, Thing
from assistant.report.checks.measures import BY_DATE, SIZES, fields_at, is_only_known, measured, ratios, value_of
from assistant.report.checks.terms import UNKNOWN
from assistant.report.checks.words import HEDGES, OPINION, ORDINALS, key, root, wordset
from assistant.report.support import Rank
from assistant.tools.selection import MAX_ASKED_ROWS

_HIGHEST = wordset("largest biggest highest greatest most top leading leads leader first latest newest best")
_LOWEST = wordset("smallest lowest fewest least oldest earliest last bottom worst")
_RANKING = wordset("ranks ranked rank ranking comes place")
_ADD_SUPPORT = "Add the rank to the support, as in `highest(r1, column)` or `rank(r1.2, r1, column)`."


def check_scope(case: Case) -> None:
    for place in range(len(case.items)):
        if place not in case.settled and place not in case.disputes and _claims_a_rank(case, place):
            _check_rank(case, place)
    for place in case.open_words(MORE | LESS):
        if place in case.disputes:
            continue
        if unbeaten := [n for n in case.open_words({"no"}) if n < place and case.open_words({"than"})]:
            _check_rank(case, place, unbeaten[0])  # "No company has more revenue than A"
        elif case.sentence.word(place - 1) == "the" and case.sentence.word(place).endswith("er"):
            _check_rank(case, place)  # "the larger of the two"
        elif (everyone := _than_all(case, place)) is not None:
            _check_rank(case, place, everyone)
    for place in case.open_words(UNIVERSALS) if case.grounds.typed else ():
        _check_all(case, place)
    for place in case.open_words(wordset("only sole solely exclusively")) if case.grounds.typed else ():
        _check_only(case, place)


def _than_all(case: Case, place: int) -> int | None:
    """The "any" of "more than any other", which claims the first place."""
    words = case.open_words({"any", "all", "every", "anyone"})
    return next((n for n in words if n > place and case.sentence.word(n - 1) == "than"), None)


def _claims_a_rank(case: Case, place: int) -> bool:
    sentence = case.sentence
    word, following = sentence.word(place), sentence.word(place + 1)
    if word in ORDINALS or word == "last":
        return any(item.word in _RANKING for item in case.items) and following not in _HIGHEST | _LOWEST | {"-"}
    if word == "record":
        return following in ("high", "low")
    if word in ("main", "primary", "principal", "closest", "nearest", "fiercest"):
        return sentence.kind(place + 1) == "term"
    if word in ("number", "no", "#"):
        return sentence.kind(place + 1) == "number" and place + 1 not in case.settled
    judges = following in OPINION | HEDGES and following not in BY_DATE and following != "player"  # "the biggest risk"
    judges |= (word, following) == ("top", "line")
    return (word in _HIGHEST | _LOWEST and not judges) or (word, following) == ("tops", "the")


def _rank(listing: Listing, thing: Thing, fields: set[str], lowest: bool) -> int | None:
    """Those that tie share a place."""
    if listing.order and listing.order in fields and listing.ascending == lowest:
        own = thing.values.get(listing.order, 0)
        tied = [m for m in listing.members if m is thing or m.values.get(listing.order) == own]
        return None if own is None else min(listing.ranks[member] for member in tied)
    for field in sorted(fields) if listing.complete and len(listing.members) > 1 else ():
        if (value := value_of(thing, field)) is not None:
            values = [other for member in listing.members if (other := value_of(member, field)) is not None]
            return 1 + sum(other < value if lowest else other > value for other in values)
    return None


def _check_rank(case: Case, place: int, negation: int | None = None) -> None:
    sentence, word = case.sentence, case.sentence.word(place)
    listings = case.grounds.listings + _side_by_side(case)
    ranked = {thing for listing in listings for thing in listing.members}
    fields, words = measured(case, place)
    lowest = (word in _LOWEST | LESS) != (sentence.word(place + 1) == "negative")

    def fits(group: Group) -> bool:
        in_phrase = sentence.word(group.last + 1) == "'s" and group.last < place and not (fields and fields <= SIZES)
        is_undated = fields == {"date"} and not any("date" in thing.values for thing in group.things)
        return bool(group.things & ranked) and not in_phrase and not is_undated

    group = sentence.before(place, fits) or sentence.after(place, fits)
    least, greatest = _places_claimed(case, place, len(group.members) if group else 0)
    sure = _sureness(case, place, group, words)
    reason = f"No cited result ranks the whole set that way, so {said(case.items[place])} cannot be said."
    objection = Objection(reason, min(sure, UNBACKED))
    worked = _worked_ranks(case, fields or set())
    if places := _worked_places(case, group, worked, lowest):
        if all(least <= rank <= greatest for rank in places) != (sentence.negation(place, 4) not in (None, negation)):
            return _confirm_rank(case, place, group, [negation], exact=False)
        objection = Objection(f"In the support's ranking the place is {', '.join(map(str, places))}.", sure)
    elif (
        words
        and not group
        and {rank.from_lowest for rank in worked} == {not lowest}
        and sentence.word(place - 1) == "the"
    ):
        return case.dispute(place, "The support ranks from the other end.")
    elif any(item.ranks for item in case.grounds.worked):
        objection = Objection("The support's ranking does not plainly give this.", case.if_plain(min(sure, UNBACKED)))
    for listing in listings if fields is not None and not places else ():
        by = fields or SIZES | {listing.order or ""} - {"date", "name"}
        things = [member.things & listing.ranks.keys() for member in group.members] if group else []
        unnamed = {member for member in listing.members if member.kind in ("article", "period")}
        titled = {member for member in unnamed if _names(case) & set(key(member.name))}
        is_pinned = titled or (fields == {"date"} and "article" in case.implied)
        unnamed, sure = titled or unnamed, case.if_plain() if is_pinned and words and not group else sure
        things = things or [
            unnamed.intersection(*(case.implied[kind][0] for kind in ("article", "period") if kind in case.implied))
        ]
        ranks = [min(filter(None, (_rank(listing, t, by, lowest) for t in one)), default=None) for one in things]
        if None in ranks:
            continue
        if all(rank and least <= rank <= greatest for rank in ranks) == (
            sentence.negation(place, 4) not in (None, negation)
        ):
            objection = Objection(f"In the cited ranking the place is {', '.join(map(str, ranks))}.", sure)
        elif outside := _outside(case, listing, group):
            objection = Objection(outside.reason, min(outside.weight, sure))
        else:
            confirmed = [negation, sentence.negation(place, 4), *words]
            return _confirm_rank(case, place, group, confirmed, exact=bool(fields) and greatest <= 100)
    if sure > DOUBT or (group and word.endswith("est")):
        case.dispute(place, *objection)
        case.advice[place] = _ADD_SUPPORT if objection.weight == UNBACKED else ""
    return None


def _names(case: Case) -> set[str]:
    """An article may be called by a name in its title."""
    return {item.words[0] for item in case.items if item.kind == "name" and item.words}


def _side_by_side(case: Case) -> list[Listing]:
    """Things from several results, or from other rows, can be ranked if the sentence speaks just of them."""
    grounds, sentence = case.grounds, case.sentence
    members = [thing for thing in grounds.by_kind["record"] if thing.values]
    if any(item.word in ("two", "three", "these", "them", "both") for item in case.items) or any(
        sentence.word(group.first - 1) in ("of", "among", "between") and len(group.members) > 1
        for group in sentence.groups
    ):
        members += [thing for thing in grounds.by_kind["company"] if thing.values]
    size = len(members)
    return [Listing(set(), set(), members, dict.fromkeys(members, 0), size, size, complete=True)] if size > 1 else []


def _sureness(case: Case, place: int, group: Group | None, words: list[int]) -> Weight:
    """Whether the word ranks a thing of the rows by a figure or among its like, and is no figure of speech."""
    sentence, word = case.sentence, case.sentence.word(place)
    ahead = range(place + 1, min(place + 5, len(case.items)))
    nouns = [n for n in ahead if fields_at(case, n) or case.items[n].is_a("industry", "place")]
    ranks_rows = bool(nouns) and not any(case.is_foreign(n) for n in range(place + 1, nouns[0]))
    by_figure = any(sentence.word(n - 1) == "by" or sentence.word(n - 2) == "by" for n in words)
    idiom = word in ("first", "last", "leading", "best", "worst", "main", "primary", "principal", "closest") or (
        word == "most" and sentence.word(place - 1) != "the"
    )
    if group is None or (sentence.is_hedged(place) and sentence.kind(place + 1) != "term"):
        return DOUBT
    if idiom and not by_figure:
        singular = sentence.kind(place + 1) == "term" and not case.items[place + 1].text.endswith("s")
        return case.if_plain() if singular else DOUBT
    return FALSE if ranks_rows or by_figure or (words and case.is_plain) else DOUBT


def _worked_ranks(case: Case, fields: set[str]) -> list[Rank]:
    """The support's rankings by one of these measures, or by any if none is named."""
    named = [{root(word) for word in field.replace("_", " ").split() if word != "per"} for field in fields]
    ranks = (rank for item in case.grounds.worked for rank in item.ranks)
    return [rank for rank in ranks if not named or measure_roots(rank.figure) - {"averag", "total"} in named]


def _worked_places(case: Case, group: Group | None, ranks: list[Rank], lowest: bool) -> list[int]:
    """The place of each named thing, counted from that end."""
    places = []
    for member in group.members if group else ():
        own = [
            rank.place
            if rank.from_lowest == lowest
            else 1 + sum(other.place > rank.place for other in set(ranks) if other.among == rank.among)
            for rank in ranks
            if is_of(case.grounds, rank.figure, member.things)
        ]
        if not own:
            return []
        places.append(min(own))
    return places


def _confirm_rank(case: Case, place: int, group: Group | None, also: list[int | None], exact: bool) -> None:
    case.confirm(place, *also)
    case.settled.update(n for n in range(place - 2, place + 2) if case.sentence.word(n) in {*ORDINALS, *BY_DATE})
    case.used.update(group.members if group else ())
    case.undecided |= not exact


def _outside(case: Case, listing: Listing, group: Group | None) -> Objection | None:
    named = {thing for item in case.items for thing in item.things}
    refers = any(item.term or item.word in ("its", "these", "them", "their") for item in case.items)
    if listing.anchors and not listing.anchors & named and not refers and "articles" not in listing.nouns:
        return Objection(
            "The ranking is only among those linked to the one that was searched: say so.", case.if_plain()
        )
    if case.open_words({"world", "worldwide", "globally", "global"}):
        return Objection("The ranking is only of what the graph records: say so.", UNBACKED)
    if listing.nearest:
        return Objection("The cited rows are the nearest to a query, not a ranking.", DOUBT)
    if listing.anchors and group and listing.anchors >= set(listing.members) and listing.total == 1:
        return Objection("One row is no ranking.", UNBACKED)
    return case.outside_scope(listing)


def _places_claimed(case: Case, place: int, named: int) -> tuple[int, float]:
    sentence = case.sentence
    before = sentence.skip(place - 1, wordset("-"), -1)
    if rank := ORDINALS.get(sentence.word(before)) or ORDINALS.get(sentence.word(place)):
        return rank, rank + max(named, 1) - 1
    is_after_its_noun = [sentence.word(place - 2), sentence.word(place - 1)] == ["with", "the"]
    for other in (place - 1, place + 1, *[place - 4] * is_after_its_noun):  # As in "the 50 firms with the most".
        quantity = case.items[other].quantity if 0 <= other < len(case.items) else None
        if quantity and not quantity.unit and 1 <= quantity.value <= MAX_ASKED_ROWS and other not in case.confirmed:
            if named:
                case.settle(other)
            return int(quantity.value) if sentence.word(place) in ("number", "no", "#") else 1, quantity.value
    lead = sentence.skip(place - 1, wordset("the its 's"), -1)
    among = sentence.word(lead) == "among" or (sentence.word(lead) == "of" and sentence.kind(lead - 1) == "number")
    return 1, 1000 if among or case.open_words({"include", "includes"}) else max(named, 1)


def _check_all(case: Case, place: int) -> None:
    sentence = case.sentence
    if place in ratios(case):
        return
    following = sentence.skip(place + 1, wordset("of the its their"))
    counted = sentence.kind(following) == "number" and following in case.settled
    of_named = any(len(group.members) > 1 and group.last < place for group in sentence.groups)
    listings = case.grounds.listings
    whole = any(listing.complete and listing.total > 1 and not listing.nearest for listing in listings)
    summed = any(member.kind == "set" for listing in listings for member in listing.members)
    gaps = any(figure.field == "unknown" and figure.value for figure in case.grounds.figures) if summed else False
    if gaps and not any(item.word in UNKNOWN | {"known", "recorded", "available"} for item in case.items):
        reason = f"Some of the set lack that figure, so {said(case.items[place])} cannot be said."
        case.dispute(place, reason, case.if_plain())
    elif (
        sentence.word(place - 1) == "in" or of_named or summed or (case.confirmed & set(range(place)) and _ranks(case))
    ):
        case.settled.add(place)
    elif whole or (counted and not any(map(sentence.is_verb, range(following, len(case.items))))):
        case.settled.add(place)
        case.undecided = True
    elif _ranks(case):
        case.settled.add(place)
    else:
        reason = f"The cited rows are not the whole set, so {said(case.items[place])} cannot be said."
        _dispute_set_word(case, place, reason)


def _ranks(case: Case) -> bool:
    return any(case.sentence.word(place) in _HIGHEST | _LOWEST for place in case.confirmed)


def _check_only(case: Case, place: int) -> None:
    sentence = case.sentence
    whole = any(
        listing.complete and listing.total == 1 and (listing.scope or listing.filters or "articles" in listing.nouns)
        for listing in case.grounds.listings
    )
    if sentence.word(place - 1) in ("not", "-") or (
        place + 1 in case.confirmed and sentence.kind(place + 1) == "number"
    ):
        case.settled.update((place - 1, place))
    elif whole or is_only_known(case, place) or case.open_words({"through", "indirectly", "via"}):
        case.settled.add(place)
        case.undecided = True
    else:
        reason = f"The cited rows do not show that there is no other, so {said(case.items[place])} cannot be said."
        _dispute_set_word(case, place, reason)


def _dispute_set_word(case: Case, place: int, reason: str) -> None:
    """It matters where the word is about the rows' own kind of thing, and no support speaks for it."""
    ahead = range(place + 1, min(place + 5, len(case.items)))
    of_link = any(case.items[n].term and n in case.confirmed for n in ahead)
    if not of_link and any(fields_at(case, n) or case.sentence.word(n) == "coverage" for n in ahead):
        case.dispute(place, reason, DOUBT if case.grounds.worked else case.if_plain(UNBACKED))
