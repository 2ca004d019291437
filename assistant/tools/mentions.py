"""Finding the graph's names and values in a question, so that a model need not guess what each of them is."""

import re
from itertools import pairwise

import inflection

from assistant.core.evidence import Meaning, Mention, Row
from assistant.core.text import fold, given_names, words
from assistant.graph.gateway import Graph
from assistant.query import search_text
from assistant.schema.companies import Companies
from assistant.schema.description import Description, spoken
from assistant.schema.touching import touched
from assistant.tools import categories, lexicon, slips
from assistant.tools.candidates import Candidates, plain_value, same_values
from assistant.tools.closeness import Closeness
from assistant.tools.question import AFTER_A_PLACE, DETERMINERS, LONGEST, MOST_TOKENS, QUOTED, Question

MONTHS = "january february march april may june july august september october november december".split()
# After one of these, a word such as "property" or "business" is the sentence's subject and no industry.
_VERBS = {"is", "was", "does", "did"}
_BEFORE_A_PLACE = {"in", "from", "near", "to", "outside"}
_AFTER_A_CATEGORY = {"company", "companies", "firm", "firms", "businesses", "industry", "sector", "market"}
_PERIOD = re.compile("|".join([*MONTHS, r"(fy|q[1-4]|h[12]) ?(fy)?\d{0,4}"]))
_COUNTRY_CODES = ("US", "USA", "UK", "UAE", "EU")
"""Any other, such as ID, is more often something else."""
PART = "part of a value"
_UNREAD = (["quote"], ["unknown"])


async def find(graph: Graph, description: Description, text: str) -> list[Mention]:
    """In the order of the text. The companies graph is known to hold names only where its indexes find them."""
    question, entities = Question(text), touched(description, text)
    await lexicon.read()
    await categories.read_countries()
    known = await Candidates.read(graph, description, entities, _lookups(question))
    quotes = {found.start(): found[1] or found[2] for found in QUOTED.finditer(text)}
    found = {at: Mention(text=quote, kinds=["quote"]) for at, quote in quotes.items()}
    taken: set[int] = set()
    if not isinstance(description, Companies):
        stretches = list(question.stretches())
        single = {said: one for *_, said in stretches if (one := _singular(said))}
        texts = [*quotes.values(), *single.values(), *(said for *_, said in stretches)]
        same = await same_values(graph, description, entities, texts)
        for first, last, said in stretches:
            means = same.get(plain_value(said)) or same.get(plain_value(single.get(said, said)))
            span, means = range(first, last + 1), means or _countries(said, known)
            if means and taken.isdisjoint(span) and _may_be_a_value(question, span):
                found[question.tokens[first].start()] = _mention(description, said, means)
                taken.update(span)
    for first, last in question.windows():
        if taken.isdisjoint(span := range(first, last + 1)) and (kinds := _kinds(question, first, last, known)):
            means = [Meaning(entity=entity) for entity in kinds if entity]
            found[question.tokens[first].start()] = _mention(description, question.stretch(first, last), means)
            taken.update(span)
    unread = {at: mention.text for at, mention in found.items() if mention.kinds in _UNREAD}
    if unread and isinstance(description, Companies):
        same = await same_values(graph, description, entities, unread.values())
    for at, said in unread.items():
        near = [Meaning(entity=party["entity"]) for party in known.like(said)[:1]]
        if means := same.get(plain_value(said)) or near:
            found[at] = _mention(description, said, means, ["quote"] * (at in quotes))
    unknown = {at: said for at, said in unread.items() if not found[at].means}
    if unknown and not isinstance(description, Companies):  # As "Kenya" is a part of "Mombasa, Kenya".
        holding = await same_values(graph, description, entities, unknown.values(), in_part=True)
        for at, said in unknown.items():
            if means := holding.get(plain_value(said)):
                found[at] = _mention(description, said, means, [PART, *["quote"] * (at in quotes)])
    mentions = list({mention.text: mention for _, mention in sorted(found.items())}.values())
    for place in mentions:
        if any(known.tells_apart(place.text, other.text) for other in mentions if other is not place):
            place.kinds.append("namesake_place")
    return mentions


def _mention(description: Description, text: str, means: list[Meaning], more: list[str] | None = None) -> Mention:
    nouns = (description.noun(one.entity) if not one.property else spoken(one.property) for one in means)
    return Mention(text=text, kinds=[*dict.fromkeys(nouns), *(more or [])] or ["unknown"], means=means)


def _singular(text: str) -> str:
    """As for "the Moores" and "data engineers"."""
    return inflection.singularize(text) if re.search(r"[a-z]{2}s$", text) else ""


def _may_be_a_value(question: Question, span: range) -> bool:
    """A graph may well hold the value "in", "all" or "3"."""
    text = question.stretch(span[0], span[-1])
    is_a_code = len(text) > 4 and text[-1].isdigit() and " " not in text
    return is_a_code or any(question.is_rare(at) or (at and question.is_proper(at)) for at in span)


def _countries(text: str, known: Candidates) -> list[Meaning]:
    """The properties that hold countries, for a nationality or another name of one."""
    description = known.description
    if text.count(" ") > 2 or not text[-1].isalpha() or text.lower().startswith("the "):
        return []
    is_country = categories.region(text) or len(categories.country_aliases(text)) > len(categories.place_aliases(text))
    if not is_country or (len(text) <= 3 and text not in _COUNTRY_CODES) or known.spelt_so(text):
        return []
    own = ((entity, name) for entity in description.shown for name in description.properties(entity))
    return [Meaning(entity=entity, property=name) for entity, name in own if "country" in spoken(name).split()]


def _lookups(question: Question) -> dict[str, list[str]]:
    runs: list[list[str]] = []
    inside = False
    for at in range(len(question.tokens)):
        wanted = question.is_proper(at) or question.is_rare(at)
        if wanted and not (inside and question.is_proper(at) == question.is_proper(at - 1)):
            runs.append([])
        if inside := wanted:
            runs[-1].append(question.word(at))
            runs[-1] += [question.stretch(at, at + 1)] if question.word(at + 1) == "'s" else []  # As in "Lowe's".
    runs += [one + other for one, other in pairwise(runs)]  # For "Bank of America".
    short = {question.stretch(first, last) for first, last in question.windows() if last - first < 3}
    spelt = {
        form for text in short for alias in (text, *categories.place_aliases(text)) for form in (alias, alias.title())
    }
    return {
        "searches": [" ".join(map(search_text.fuzzy, run[:LONGEST])) for run in runs[:24]],
        "pieces": search_text.halves(
            [word for run in runs[:24] for piece in run for word in words(piece) if len(word) > 2]
        ),
        "places": sorted(spelt),
        "stems": sorted({word[:4] for word in words(question.text)[:MOST_TOKENS] if word not in search_text.COMMON}),
    }


def _kinds(question: Question, first: int, last: int, known: Candidates) -> list[str]:
    """The entities that a stretch of the question can name, the likeliest first. "" is for an unknown name."""
    text, span = question.stretch(first, last), range(first, last + 1)
    possessive = question.word(last) == "'s"
    proper = question.is_proper(first) and (question.is_proper(last) or possessive)
    whole = proper and not possessive and not question.joins(first) and not question.joins(last + 1)
    if (question.word(last) in _AFTER_A_CATEGORY and not proper) or _PERIOD.fullmatch(fold(text)):
        return []
    categorical = _categories(question, first, last, known)
    # Any word can open a sentence, and many a word is a surname or is near some company's name.
    loosely = whole and not categorical and not (first == last and question.opens_sentence(first) and len(text) < 7)
    if proper:
        parties = known.spelt_so(text) or (known.like(text) if loosely else [])
    else:
        parties = _in_lower_case(question, span, known, bool(categorical))
    named = [entity for entity in known.description.entities if any(party["entity"] == entity for party in parties)]
    placed = question.word(first - 1) in _BEFORE_A_PLACE or question.word(last + 1) in AFTER_A_PLACE
    if not proper or placed or question.word(last + 1) in _AFTER_A_CATEGORY:
        kinds = [*categorical, *named]
    else:
        kinds = [*named, *categorical]
    is_one_name = _is_one_name if whole else _is_one_name_in_lower_case
    return kinds or ([""] if is_one_name(question, span, known) else [])


def _in_lower_case(question: Question, span: range, known: Candidates, is_category: bool) -> list[Row]:
    """The companies and people that words without capitals mean. Many an ordinary word is some company's name."""
    first, last = span[0], span[-1]
    text = question.stretch(first, last)
    if not any(map(question.is_rare, span)) or (question.has_names and (first == last or is_category)):
        return []
    parties = known.spelt_so(text)
    coined = any(map(question.is_coined, span))
    if not (parties or question.has_names or is_category):
        if coined or (first < last and question.is_rare(first) and question.word(first) in given_names()):
            parties = known.like(text)
        else:
            parties = [party for party in known.like(text, Closeness.FULLER) if party["well_known"]]
    if coined or sum(map(question.is_rare, span)) > 1 or question.stands_as_name(first, last):
        return parties
    described = question.word(first - 1) in DETERMINERS or question.word(first - 2) in ("a", "an", "the")
    described &= question.word(first - 1) not in search_text.COMMON - DETERMINERS  # As in "the CEO of apple".
    return [party for party in parties if party["well_known"] and not described]


def _is_strange(word: str) -> bool:
    """Neither ordinary English nor a slip for a usual word, so a name with or without its capital."""
    if len(word) < 4 or not word.isalpha() or lexicon.is_ordinary(word) or lexicon.is_plain(word):
        return False
    return not any(slips.the_one_change([word.removesuffix("s")], [plain]) for plain in lexicon.PLAIN)


def _is_one_name_in_lower_case(question: Question, span: range, known: Candidates) -> bool:
    """A strange word, alone or as in "zorblat software"."""
    first, last = span[0], span[-1]
    if question.has_names or len(span) > 2 or not _is_strange(question.word(first)):
        return False
    if first == last:
        return True
    if not question.is_rare(last) or any(known.like(question.word(at)) for at in span if question.is_coined(at)):
        return False
    goes_on = (
        _is_strange(question.word(last)) or set(_categories(question, last, last, known)) & known.categories.keys()
    )
    return bool(goes_on) and not _categories(question, first, first, known)


def _is_one_name(question: Question, span: range, known: Candidates) -> bool:
    """Not "Seattle Software", a place and an industry, nor a word with a capital only for opening the sentence."""
    first, last = span[0], span[-1]
    if not all(map(question.joins, span[1:])) or all(_categories(question, at, at, known) for at in span):
        return False
    if first == last and question.opens_sentence(first):
        return _is_strange(question.word(first))
    if question.opens_sentence(first) and known.spelt_so(question.stretch(first + 1, last)):
        return False
    return any(map(question.is_rare, span))


def _categories(question: Question, first: int, last: int, known: Candidates) -> list[str]:
    text = question.stretch(first, last)
    unusual = question.is_proper(first) or any(map(question.is_rare, range(first, last + 1)))
    labelled = question.word(last + 1) in _AFTER_A_CATEGORY and not question.opens_sentence(first)
    wanted = set(categories.industry_words(text))
    # Part of an industry's name will do only where the words around it say that an industry is meant.
    partly = unusual and (question.word(last + 1) in _AFTER_A_CATEGORY or question.word(first - 1) == "in")
    is_code = len(text) <= 3 and (text.isupper() or (question.word(first - 1) == "the" and text in ("us", "uk", "usa")))
    placed = question.word(first - 1) in _BEFORE_A_PLACE or question.word(last + 1) in AFTER_A_PLACE
    may_be_city = (
        question.is_proper(first) or question.is_coined(first) or (unusual and (placed or labelled or first < last))
    )
    may_be_country = is_code or (unusual and len(text) > 3)
    may_be_category = bool(wanted) and question.word(first) not in _AFTER_A_CATEGORY
    may_be_category &= labelled or first < last or (unusual and (partly or question.word(first + 1) not in _VERBS))
    spellings = categories.country_aliases(text) if may_be_country else set()
    return [
        *(e for e, own in known.countries.items() if own & spellings or (may_be_country and categories.region(text))),
        *(e for e, own in known.places.items() if may_be_city and categories.plain_place(text) in own),
        *(
            entity
            for entity, own in known.categories.items()
            if may_be_category and any(wanted <= set(name) if partly else wanted == set(name) for name in own)
        ),
    ]
