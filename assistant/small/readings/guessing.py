"""Senses for the words that the description does not have: slips of the hand, and words of like meaning."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from assistant.core.evidence import Call, Mention
from assistant.core.text import words
from assistant.schema.description import Description
from assistant.small.readings.senses import DENYING, Phrase
from assistant.small.readings.stems import key
from assistant.small.readings.vocabulary import Sense, Vocabulary, grammar
from assistant.tools import lexicon
from assistant.tools.catalog import finder
from assistant.tools.toolbox import Toolbox

_NEAREST = {"noun": 3, "property": 3, "verb": 2, "role": 1, "value": 1, "adjective": 1}
"""How many senses of each kind a word may get by its meaning."""
_MOST_NEAR = _LEAST_SHARED = 5
_LEAST_NEAR, _BESIDE_GIVEN_WORDS = 0.22, 0.7
"""Cosines. An owner who gave words for something has said what it is called."""
_ARTICLES = {"a", "an", "the", "'s", "of"}


def respelt(text: str, mentions: Sequence[Mention], known: Vocabulary) -> str:
    """With each word that English lacks put right, if it is one letter from a word that has a sense here."""
    names = {word for mention in mentions if mention.means for word in words(mention.text)}
    own = {
        word
        for senses in known.values()
        for phrase, sense in senses
        if "like" not in sense.ground
        for word in words(phrase)
    }
    own |= {word + "s" for word in own} | {word[:-1] + "ies" for word in own if word.endswith("y")}
    own |= {word for value in grammar().values() if isinstance(value, str) for word in words(value)}
    choices = sorted(word for word in own if len(word) > 2 and lexicon.is_ordinary(word))

    def mended(found: re.Match[str]) -> str:
        if (
            found[0] in names
            or found[0] in own
            or lexicon.is_known(DENYING.sub("", found[0]))
            or lexicon.is_known(found[0])
        ):
            return found[0]
        near = process.extractOne(found[0], choices, scorer=OSA.distance, score_cutoff=1 + (len(found[0]) > 8))
        return near[0] if near else found[0]

    for mention in (mention for mention in mentions if mention.kinds == ["unknown"]):  # As in "ASML HQ".
        *first, last = mention.text.split()
        is_a_word = last[:2].isupper() and (
            key(last.lower()) in known or (first and not first[-1].isupper() and last.isalpha())
        )
        plain = " ".join([*first, last.lower() if is_a_word else last])
        text = text.replace(mention.text, plain) if plain.split()[-1].islower() else text
    text = re.sub(r"\b(wh(?:o|at|ere))s\b", r"\1's", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(do|does|did|is|are|was|were|has|have|had|wo|ca)nt\b", r"\1n't", text, flags=re.IGNORECASE)
    text = re.sub(r"\bw/(o\b)?", lambda found: "without" if found[1] else "with", text)
    text = re.sub(r"\bnon-(?=[A-Z])", "non ", text)
    return re.sub(r"(?<![\w'\"‘“])[a-z]{4,}\b(?!')", mended, text)


async def with_guesses(
    toolbox: Toolbox, description: Description, known: Vocabulary, phrases: list[Phrase]
) -> list[Phrase]:
    found: list[Phrase] = []
    at = 0
    while at < len(phrases):
        end = at + 1
        while (
            _is_open(phrases[at]) and _is_open(phrases[end]) and not (phrases[end].gap or _is_a_verb(phrases[end - 1]))
        ):
            end += 1  # Unknown words side by side may be one name, as in "soft drinks".
        whole = replace(phrases[at], text=" ".join(phrase.text for phrase in phrases[at:end]))
        named = await _named(toolbox, description, whole, found[-1:], phrases[end]) if _is_open(whole) else []
        is_a_lead_in = any("." in one.gap for one in phrases[end:-1])
        senses = (*named, *whole.senses * (end == at + 1))
        found.append(replace(whole, senses=senses, is_firm=not is_a_lead_in) if named else phrases[at])
        at = end if named else at + 1
    found = [replace(one, senses=(*one.senses, *_akin(known, one.text))) if _is_open(one) else one for one in found]
    found = await _with_near_senses(toolbox, description, known, found)
    return [one for at, phrase in enumerate(found) for one in _with_its_members(description, phrase, found[at + 1 :])]


def _is_open(phrase: Phrase) -> bool:
    """Whether nothing settles what it means."""
    return not phrase.is_firm and all(s.ground != "exact" or s.kind == "together" for s in phrase.senses)


async def _named(
    toolbox: Toolbox, description: Description, phrase: Phrase, before: list[Phrase], after: Phrase
) -> list[Sense]:
    leading = [sense for one in before for sense in one.senses if sense.ground == "exact"]
    if any(sense.kind in ("contains", "starts_with", "ends_with") for sense in leading) or "word" in (
        *phrase.gap,
        *(one.text for one in before),
    ):
        return [Sense("text", value=phrase.text)]
    is_ranked = not phrase.gap and any(
        description.entities[sense.entity].names == "country"
        if sense.kind == "name"
        else sense.kind in ("most", "least", "top", "adjective")
        for sense in leading[:1]
    )
    is_coined = not (lexicon.is_ordinary(phrase.text) or phrase.is_plural)
    senses = await _as_a_name(toolbox, description, phrase, after) if is_coined else []
    senses = senses or await _as_a_category(toolbox, description, phrase, after, is_ranked)
    return senses or await _as_a_name(toolbox, description, phrase, after)


def with_plain_days(text: str, description: Description) -> str:
    """A day such as 06/08/2017 is read in the order that the graph writes its own, unless only one order fits."""
    stored = {found.stored for name in description.shown for found in description.properties(name).values()}

    def plain(found: re.Match[str]) -> str:
        first, second = int(found[1]), int(found[2])
        orders = {"day first": (second, first), "month first": (first, second)}
        fitting = {pair for order, pair in orders.items() if pair[0] <= 12 and (order in stored or max(pair) > 12)}
        return "{}-{:02}-{:02}".format(found[3], *fitting.pop()) if len(fitting) == 1 else found[0]

    return re.sub(r"\b(\d\d?)/(\d\d?)/(\d{4})\b", plain, text)


def _is_a_verb(phrase: Phrase) -> bool:
    return (
        lexicon.may_be_a_verb(phrase.text)
        and phrase.text.endswith(("ed", "ing"))
        and not _ARTICLES & {*phrase.gap[-1:]}
    )


async def _as_a_category(
    toolbox: Toolbox, description: Description, phrase: Phrase, after: Phrase, is_ranked: bool
) -> list[Sense]:
    """Only where a noun would stand: "lenders", "the biggest carmaker", "chip companies", "in insurance"."""
    is_before_a_noun = not after.gap and any(sense.kind in ("noun", "role") for sense in after.senses)
    if not (
        is_ranked
        or is_before_a_noun
        or phrase.is_plural
        or phrase.gap[-1:] in (("in",), ("which",))
        or phrase.text.endswith(("er", "or"))
    ):
        return []
    found = []
    for name in (name for name, entity in description.shown.items() if entity.names == "category" and entity.name):
        rows = f"{name}({phrase.text[:100]!r})"
        if (await toolbox.call(Call(tool=finder(description), args={"rows": rows}))).rows:
            found.append(Sense("name", name, value=rows, ground="like"))
    return found


async def _as_a_name(toolbox: Toolbox, description: Description, phrase: Phrase, after: Phrase) -> list[Sense]:
    """A name in lower case, where an owner would stand: "apple suppliers", "the revenue of gap"."""
    owns = after.gap[:1] == ("'s",) or (not after.gap and any(s.kind in ("role", "property") for s in after.senses))
    is_coined = not all(map(lexicon.is_ordinary, words(phrase.text)))
    if (
        not (owns or is_coined or phrase.gap[-1:] in (("of",), ("does",), ("for",), ("at",)))
        or not phrase.text.islower()
    ):
        return []
    entity = next((name for name, entity in description.shown.items() if entity.name and entity.names == "thing"), None)
    sense = Sense("name", entity or "", value=f"{entity}({phrase.text[:100]!r})", ground="like")
    result = entity and await toolbox.call(Call(tool=finder(description), args={"rows": sense.value}))
    is_known = (
        bool(result and result.rows) and any(one.articles != 0 for r in result.understood for one in r.used)
        if result
        else False
    )
    return [sense] if is_known or (entity and is_coined and owns) else []


def _with_its_members(description: Description, phrase: Phrase, later: list[Phrase]) -> list[Phrase]:
    """A category that stands as a noun means the things in it."""
    sense = next(
        (s for s in phrase.senses if s.kind == "name" and description.entities[s.entity].names == "category"), None
    )
    is_an_adjective = bool(later) and not later[0].gap and any(s.kind in ("noun", "role") for s in later[0].senses)
    if sense is None or sense.doubt or is_an_adjective or not (ways := list(description.ways[sense.entity].values())):
        return [phrase]
    senses = (Sense("noun", ways[0][0].end, ground="type"), Sense("fillers"))
    return [
        replace(phrase, text=phrase.text.removesuffix("s") + " "),
        Phrase("ones" if phrase.is_plural else "one", senses),
    ]


def _akin(known: Vocabulary, text: str) -> Iterator[Sense]:
    """By a word that is short for it or starts as it does: "ext" for "extension", "cancelled" for "cancellations"."""
    word = lexicon.lemma(text)
    for phrase, sense in (entry for senses in known.values() for entry in senses if entry[0][:3] == word[:3]):
        shared = Prefix.similarity(word, phrase)
        is_akin = shared >= _LEAST_SHARED or (shared > 2 and shared in (len(word), len(phrase)))
        if is_akin and " " not in word + phrase and sense.ground in ("exact", "head", "part"):
            yield replace(sense, ground="akin", doubt=shared < _LEAST_SHARED)


async def _with_near_senses(
    toolbox: Toolbox, description: Description, known: Vocabulary, phrases: list[Phrase]
) -> list[Phrase]:
    # Opposites are as near in meaning as any two words, so the ends of a scale are left out.
    choices = [
        (_plain(text), sense)
        for senses in known.values()
        for text, sense in senses
        if sense.ground == "exact" and (sense.kind != "adjective" or key(text) == key(sense.name))
    ]
    asked = {phrase.text: _plain(phrase.text) for phrase in phrases if _is_open(phrase)}
    rows = await toolbox.meanings.nearness(list(asked.values()), [text for text, _ in choices])
    senses = [sense for _, sense in choices]
    near = {
        text: sorted(zip(row, senses, strict=True), key=lambda one: -one[0])
        for text, row in zip(asked, rows, strict=True)
    }
    return [
        replace(one, senses=_measured(description, one, near[one.text])) if _is_open(one) else one for one in phrases
    ]


def _measured(description: Description, phrase: Phrase, near: list[tuple[float, Sense]]) -> tuple[Sense, ...]:
    """Its senses with their nearness, and then the nearest others."""
    nearness = {_meant(sense): cosine for cosine, sense in reversed(near)}
    found: list[Sense] = []
    for cosine, sense in (one for one in near if one[0] >= _LEAST_NEAR):
        alike = [_meant(one) for one in found if one.kind == sense.kind]
        is_new = len(alike) < _NEAREST[sense.kind] and _meant(sense) not in alike
        if is_new and (cosine >= _BESIDE_GIVEN_WORDS or not _has_given_words(description, sense)):
            found.append(replace(sense, ground="near", doubt=min(len(found), 3)))
    found = [one for at, one in enumerate(found) if at < _MOST_NEAR or one.kind == "noun"]
    return tuple(replace(one, nearness=nearness.get(_meant(one), 0)) for one in (*phrase.senses, *found))


def _meant(sense: Sense) -> object:
    """Whichever way round, and as whichever part of speech."""
    return (
        id(sense.way[0].link)
        if sense.way
        else (sense.entity, id(sense.link), sense.name, sense.kind == "value" and sense.value)
    )


def _plain(phrase: str) -> str:
    first, *rest = phrase.removeprefix("is ").removeprefix("has the ").split()
    return " ".join([lexicon.lemma(first), *rest])


def _has_given_words(description: Description, sense: Sense) -> bool:
    if sense.way:
        return any(link.verbs for link in description.links)
    return bool(description.entities[sense.entity].words or (sense.name and sense.described(description).words))
