"""Words that speak of a whole set: largest, latest, all, and comparisons."""

from assistant.report.checks.case import UNIVERSALS, Case, said
from assistant.report.checks.dates import Moment
from assistant.report.checks.grammar import Group
from assistant.report.checks.grounds import Listing, Thing
from assistant.report.checks.measures import fields_at, is_only_known
from assistant.report.checks.terms import UNKNOWN, label
from assistant.report.checks.words import HEDGES, OPINION, ORDINALS, root, wordset

_HIGHEST = wordset("largest biggest highest greatest most top leading leads leader first latest newest best")
_LOWEST = wordset("smallest lowest fewest least oldest earliest last bottom worst")
_BY_DATE = wordset("latest newest oldest earliest recent recently before after earlier later newer older")
_MORE = wordset(
    """more larger bigger higher greater exceeds exceed ahead above outranks surpasses tops dwarfs outstrips after
    later newer"""
)
_LESS = wordset("less fewer smaller lower behind below trails trail lags before earlier older")
_RANKING = wordset("ranks ranked rank ranking comes place")
_TRENDS = {root("rise"): 1, root("fall"): -1}
_SIZES = {"revenue", "employees"}
_NOT_MEASURES = {"companies", "people"}


def check_scope(case: Case) -> None:
    for place in range(len(case.items)):
        if place not in case.settled and _claims_a_rank(case, place):
            _check_rank(case, place)
    for place in case.open_words(_MORE | _LESS):
        if unbeaten := [n for n in case.open_words({"no"}) if n < place and case.open_words({"than"})]:
            _check_rank(case, place, unbeaten[0])  # "No company has more revenue than A"
        elif case.sentence.word(place - 1) == "the" and case.sentence.word(place).endswith("er"):
            _check_rank(case, place)  # "the larger of the two"
        elif (everyone := _than_all(case, place)) is not None:
            _check_rank(case, place, everyone)
        else:
            _check_comparison(case, place)
    for place in case.open_words({"out"}):
        if case.sentence.word(place + 1) == "-":  # "out-earns"
            _check_comparison(case, place)
    for place in case.open_words({"from"}):
        _check_trend(case, place)
    for place in case.open_words({"same"}):
        _check_same(case, place)
    for place in case.open_words(UNIVERSALS - {"none"}):
        _check_all(case, place)
    for place in case.open_words(wordset("only sole solely exclusively")):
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
    judges = following in OPINION | HEDGES and following not in _BY_DATE and following != "player"  # "the biggest risk"
    judges |= (word, following) == ("top", "line")
    return (word in _HIGHEST | _LOWEST and not judges) or (word, following) == ("tops", "the")


def _measures(case: Case, place: int) -> set[str]:
    """What a ranking or a comparison is by: the field named next, else any in the sentence."""
    sentence = case.sentence
    if sentence.word(place) in _BY_DATE or sentence.word(place + 1) in _BY_DATE:
        return {"date"}
    if sentence.word(place + 1) in ("positive", "negative", "favourable", "favorable"):
        return {"sentiment"}
    named = [n for n in range(len(case.items)) if fields_at(case, n)]
    by = [n for n in named if sentence.word(n - 1) == "by" or sentence.word(n - 2) == "by"]
    counts = sentence.word(place) in ("most", "fewest", "more", "fewer")
    usable = [n for n in named if (counts and 0 < n - place < 3) or not (case.items[n].term or _is_set_noun(case, n))]
    nearest = min(by or usable, key=lambda n: abs(n - place) + 3 * (n < place), default=None)
    if nearest is None:
        return set()
    case.settled.add(nearest)
    case.doubts.pop(nearest, None)
    return fields_at(case, nearest)


def _is_set_noun(case: Case, place: int) -> bool:
    fields = fields_at(case, place)
    return "employees" not in fields and bool(fields & (_NOT_MEASURES | {"industries", "cities", "countries"}))


def _value(thing: Thing, field: str) -> float | None:
    value = thing.values.get(field)
    if isinstance(value, Moment):
        return sum((part or 0) * 100.0 ** (2 - n) for n, part in enumerate(value[:3]))
    return value if isinstance(value, float) else None


def _rank(listing: Listing, thing: Thing, fields: set[str], lowest: bool) -> int | None:
    if listing.order and listing.order in fields and listing.ascending == lowest:
        return None if thing.values.get(listing.order, 0) is None else listing.ranks[thing]
    for field in sorted(fields) if listing.complete and len(listing.members) > 1 else ():
        values, own = [_value(member, field) for member in listing.members], _value(thing, field)
        if own is not None and None not in values:
            return 1 + sum(value < own if lowest else value > own for value in values if value is not None)
    return None


def _check_rank(case: Case, place: int, negation: int | None = None) -> None:
    sentence, word = case.sentence, case.sentence.word(place)
    ranked = {thing for listing in case.grounds.listings for thing in listing.members}
    reason = f"No cited result ranks the whole set that way, so {said(case.items[place])} cannot be said."
    fields = _measures(case, place)
    lowest = (word in _LOWEST | _LESS) != (sentence.word(place + 1) == "negative")

    def fits(group: Group) -> bool:
        in_phrase = sentence.word(group.last + 1) == "'s" and group.last < place and fields != _SIZES & fields
        return bool(group.things & ranked) and not in_phrase

    group = sentence.before(place, fits) or sentence.after(place, fits)
    least, greatest = _places_claimed(case, place, len(group.members) if group else 1)
    for listing in case.grounds.listings:
        by = fields or _SIZES | {listing.order or ""} - {"date", "name"}
        things = [member.things & listing.ranks.keys() for member in group.members] if group else []
        unnamed = {member for member in listing.members if member.kind in ("article", "period")}
        things = things or [unnamed.intersection(*(possible for possible, _ in case.implied.values()))]
        ranks = [min(filter(None, (_rank(listing, t, by, lowest) for t in one)), default=None) for one in things]
        if None in ranks:
            continue
        if not all(rank and least <= rank <= greatest for rank in ranks):
            reason = f"In the cited ranking the place is {', '.join(map(str, ranks))}."
        elif objection := _outside(case, listing, group):
            reason = objection
        else:
            case.confirm(place, negation)
            case.settled.update(n for n in range(place - 2, place + 2) if sentence.word(n) in {*ORDINALS, *_BY_DATE})
            case.used.update(group.members if group else ())
            case.undecided |= not fields or greatest > 100
            return
    if (sentence.is_hedged(place) and word in ("most", "leading", "best", "worst", "least")) or word == "leads":
        return
    case.doubt(place, reason)


def _outside(case: Case, listing: Listing, group: Group | None) -> str | None:
    named = {thing for item in case.items for thing in item.things}
    refers = any(item.term or item.word in ("its", "these", "them", "their") for item in case.items)
    if listing.anchors and not listing.anchors & named and not refers and "articles" not in listing.nouns:
        return "The ranking is only among the companies linked to the one that was searched: say so."
    if case.open_words({"world", "worldwide", "globally", "global"}):
        return "The ranking is only of what the graph records: say so."
    if listing.nearest:
        return "The cited rows are the nearest to a query, not a ranking."
    if listing.anchors and group and listing.anchors >= set(listing.members) and len(group.members) < 2:
        return (
            None
            if case.open_words({"two", "three", "these", "them"}) or listing.total > 1
            else "One row is no ranking."
        )
    return case.outside_scope(listing)


def _places_claimed(case: Case, place: int, named: int) -> tuple[int, float]:
    sentence = case.sentence
    before = sentence.skip(place - 1, wordset("-"), -1)
    if rank := ORDINALS.get(sentence.word(before)) or ORDINALS.get(sentence.word(place)):
        return rank, rank + named - 1
    for other in (place - 1, place + 1):
        quantity = case.items[other].quantity if 0 <= other < len(case.items) else None
        if quantity and not quantity.unit and 1 <= quantity.value <= 100 and other not in case.confirmed:
            case.settled.add(other)
            return int(quantity.value) if sentence.word(place) in ("number", "no", "#") else 1, quantity.value
    lead = sentence.skip(place - 1, wordset("the its 's"), -1)
    among = sentence.word(lead) == "among" or (sentence.word(lead) == "of" and sentence.kind(lead - 1) == "number")
    return 1, 1000 if among or case.open_words({"include", "includes"}) else named


def _check_comparison(case: Case, place: int) -> None:
    sentence = case.sentence

    def fits(group: Group) -> bool:
        return any(thing.values for thing in group.things)

    one, other = sentence.before(place, fits), sentence.after(place, fits)
    word = sentence.word(place)
    fronted = [g for g in sentence.groups if g.last < place and sentence.word(g.first - 2) in ("compared", "relative")]
    if fronted:  # "Compared with B, A has more"
        other = fronted[0]
    elif other and (word in ("more", "less") or (word.endswith("er") and word != "after")):
        other = other if any(sentence.word(n) == "than" for n in range(place, other.first)) else None
    elif word in ("more", "fewer", "less") and place + 1 < len(case.items) and fields_at(case, place + 1) & _SIZES:
        pair = list(filter(fits, sentence.groups))  # "A trails B but has more staff"
        if len(pair) == 2 and other is None and not case.open_words({"than", "which"}):
            one, other = pair
    if not one or not other or other.first - place > 9 or (word in _BY_DATE and other.kinds != {"article"}):
        return
    fields = _measures(case, place) or _SIZES
    more = (word not in _LESS) != (sentence.word(place + 1) == "negative")
    pairs = [(_value(a, f), _value(b, f)) for a in one.things for b in other.things for f in sorted(fields)]
    outcomes = {a != b and (a > b) == more for a, b in pairs if a is not None and b is not None}
    if outcomes == {True} and sentence.negation(place) is None:
        case.confirm(place)
        case.used.update(one.members + other.members)
    elif outcomes == {True, False} and fields is _SIZES:
        case.reject(place, "Revenue and employees disagree on this: say which is meant.")
    else:
        names = f"{said(one.members[0])} and {said(other.members[0])}"
        case.doubt(place, f"The cited {' or '.join(map(label, sorted(fields)))} of {names} do not compare that way.")


def _check_trend(case: Case, place: int) -> None:
    """As in "rose from 4 in 2022 to 17 in 2023", where the figures and their periods have been confirmed."""
    direction = _TRENDS.get(root(case.sentence.word(place - 1)))
    stated = [case.items[n] for n in sorted(case.confirmed) if n > place]
    periods = [str(item.moments[0]) for item in stated if item.moments]
    values = [item.quantity.value for item in stated if item.quantity and not item.moments]
    if direction and len(periods) == len(values) == 2:
        if periods[0] < periods[1] and (values[1] - values[0]) * direction > 0:
            case.confirm(place - 1)
        else:
            case.reject(place - 1, "The cited figures do not change that way.")


def _check_same(case: Case, place: int) -> None:
    fields = fields_at(case, place + 1) if place + 1 < len(case.items) else set()
    for field in fields & _SIZES:
        if len({thing.values[field] for item in case.items for thing in item.things if field in thing.values}) > 1:
            case.doubt(place, f"The cited figures for {label(field)} differ.")


def _check_all(case: Case, place: int) -> None:
    sentence = case.sentence
    following = sentence.skip(place + 1, wordset("of the its their"))
    counted = sentence.kind(following) == "number" and following in case.settled
    of_named = any(len(group.members) > 1 and group.last < place for group in sentence.groups)
    listings = case.grounds.listings
    whole = any(listing.complete and listing.total > 1 and not listing.nearest for listing in listings)
    summed = any(member.kind == "set" for listing in listings for member in listing.members)
    gaps = any(figure.field == "unknown" and figure.value for figure in case.grounds.figures) if summed else False
    if gaps and not any(item.word in UNKNOWN | {"known", "recorded", "available"} for item in case.items):
        case.doubt(place, f"Some of the set lack that figure, so {said(case.items[place])} cannot be said.")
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
        case.doubt(place, f"The cited rows are not the whole set, so {said(case.items[place])} cannot be said.")


def _ranks(case: Case) -> bool:
    return any(case.sentence.word(place) in _HIGHEST | _LOWEST for place in case.confirmed)


def _check_only(case: Case, place: int) -> None:
    sentence = case.sentence
    whole = any(
        listing.complete and listing.total == 1 and (listing.scope or listing.filters or "articles" in listing.nouns)
        for listing in case.grounds.listings
    )
    if sentence.word(place - 1) == "not" or (place + 1 in case.confirmed and sentence.kind(place + 1) == "number"):
        case.settled.update((place - 1, place))
    elif whole or is_only_known(case, place) or case.open_words({"through", "indirectly", "via"}):
        case.settled.add(place)
        case.undecided = True
    else:
        case.doubt(
            place, (f"The cited rows do not show that there is no other, so {said(case.items[place])} cannot be said.")
        )
