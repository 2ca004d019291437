"""Which field a word or a number speaks of."""

from assistant.report.checks.case import Case
from assistant.report.checks.terms import FUNCTIONS, INVERSE, MEASURES, OFFICES, SIGNS
from assistant.report.checks.words import EVENTS, FUNCTION, RECORDING, root, wordset

_OTHER_MONEY = wordset(
    """income debt assets valuation valued cap capitalization capitalisation worth spending spent budget cash price
    funding paid cost costs expenses margin ebitda earnings dividends per quarterly monthly"""
)
GENERAL = {"companies", "people"}
PARTITIVE = wordset("of out")
_INSIDE = wordset("in of out its the their such other")
_Named = tuple[set[str], list[int]]


def fields_at(case: Case, place: int) -> set[str]:
    """The fields that the word here can name."""
    term = case.items[place].term
    if term and term.form != "verb":
        return {"owners", "parents"} if term.role == "parents" else {term.role}
    if case.items[place].is_a("industry"):  # "57 Software Companies"
        return MEASURES.get(case.items[place].words[-1], set()) & GENERAL
    return MEASURES.get(case.items[place].word, set())


def is_only_known(case: Case, place: int) -> bool:
    """Whether "the only one with a recorded revenue" holds of a complete list."""
    later = range(place + 1, len(case.items))
    fields = {name for n in later if case.sentence.word(n - 1) in RECORDING for name in fields_at(case, n)}
    subject = case.sentence.subject
    return any(
        subject and subject.things == {member for member in listing.members if member.values.get(name) is not None}
        for listing in case.grounds.listings
        for name in fields
        if listing.complete
    )


def fields_of_number(case: Case, place: int) -> _Named:
    """The fields that the words around a number name, and the places of those words."""
    quantity = case.items[place].quantity
    assert quantity
    money = quantity.unit == "$"
    return _named_after(case, place, money) or _named_before(case, place, money, large=quantity.value >= 1e5)


def _named_after(case: Case, place: int, money: bool) -> _Named | None:
    """As in "500 full-time employees". In "500 stores", it is no field at all."""
    sentence = case.sentence
    for ahead in range(place + 1, min(place + 6, len(case.items))):
        word, fields = sentence.word(ahead), fields_at(case, ahead)
        if fields and not (money and "revenue" not in fields):
            if ahead + 1 < len(case.items) and fields & GENERAL and fields_at(case, ahead + 1):
                continue
            return _narrowed(case, place, ahead, fields)
        if _is_other_matter(word) or (not money and case.is_foreign(ahead) and word.endswith("s")):
            return (set(), []) if ahead <= place + 2 else None
        paired = case.items[ahead + 1].quantity if ahead + 1 < len(case.items) else None
        joins = word in ("and", "to") and paired is not None and (paired.unit == "$") == money
        inside = word == "-" or (word in _INSIDE and ahead <= place + 3)
        if (word in FUNCTION or sentence.kind(ahead) == "mark") and not (joins or inside):
            break
        if sentence.kind(ahead) == "number" and not money and sentence.word(ahead - 1) not in _INSIDE | {"and"}:
            break
    return None


def _named_before(case: Case, place: int, money: bool, large: bool) -> _Named:
    """As in "a workforce of 500". Dollars with no such word are revenue, unless another word introduces them."""
    if case.sentence.word(place - 1) in ("(", "at") and case.sentence.word(place - 2) in SIGNS:
        return {"sentiment"}, []
    for back in range(place - 1, -1, -1):
        if _is_other_matter(case.sentence.word(back)):
            return set(), []
        fields = fields_at(case, back)
        fits = ("revenue" in fields) == money or (fields == {"revenue"} and large)
        if fields and fits and not (fields <= GENERAL and _has_cue_before(case, back)):
            return fields, [back]
    introduced = any(case.is_foreign(n) for n in range(max(place - 2, 0), place))
    return ({"revenue"} if money and not introduced else set()), []


def _is_other_matter(word: str) -> bool:
    return word not in MEASURES and word not in FUNCTIONS["sum"] and (word in _OTHER_MONEY or root(word) in EVENTS)


def _has_cue_before(case: Case, place: int) -> bool:
    return any(fields_at(case, back) - GENERAL for back in range(place))


def _narrowed(case: Case, place: int, noun: int, fields: set[str]) -> _Named:
    """In "A supplies 5 companies" the verb says which companies are counted."""
    if fields & GENERAL:
        for other in case.sentence.clause(place):
            term = case.items[other].term
            if term and (term.role in OFFICES or "companies" in fields) and abs(other - place) < 7:
                passive = case.sentence.word(other + 1) == "by"
                inverted = term.form == "verb" and (other < place) != passive
                return {INVERSE.get(term.role, term.role) if inverted else term.role}, [noun, other]
    return fields, [noun]
