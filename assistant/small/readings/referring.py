"""What "it", "he", "those" and "that company" stand for, and what a question leaves unsaid after another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.core.evidence import Evidence, Mention, ToolResult
from assistant.schema.description import Description
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import Sense

LIKEWISE = re.compile(
    r"\W*(?:(?:and|ok|okay|now)\W+)?(?:(?:what|how) about|same (?:thing |question )?for|and|now do|now)\s+"
    r"(?:for |in |at )?(.+?)[\s?.!]*",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:(its|his|her|their)|it|he|she|him|they|them|(?:this|that) \w+)\b", re.IGNORECASE)
_OWNING = ("its", "his", "her", "their")
_BY_KEY = {"article_id": "Article", "person_id": "Person", "company_id": "Organization"}
_UNRESOLVED = (Sense("unresolved"),)
"""No reading has a use for it, and no guess replaces it."""
_NAMED = ("thing", "person")


@dataclass(frozen=True)
class Referent:
    sense: Sense
    is_answer: bool = False
    """Otherwise it is what was asked about."""
    is_several: bool = False
    name: str = ""
    """Where its expression has only an ID."""


def of_the_last_run(description: Description, results: Evidence, asked_for_one: bool) -> tuple[list[Referent], str]:
    """The likeliest first, and the handle of the rows that `input` stands for."""
    nouns = {description.noun(name): name for name in description.shown}
    subjects = [
        Referent(Sense("name", own, value=f"{own}({reading.asked!r})"))
        for result in results.values()
        for reading in result.understood
        if reading.is_name and (own := nouns.get(reading.argument.partition("_")[0]))
    ]
    last = next((r for r in reversed(list(results.values())) if r.rows and "query" not in r.args and _entity(r)), None)
    if last is None or _entity(last) not in description.shown:
        return subjects, ""
    entity = _entity(last)
    if len({_again(last, at) for at in range(len(last.rows))}) > 1:
        return [*subjects, Referent(Sense("name", entity, name="set", value="input"), True, True)], last.handle
    row = last.rows[0]
    name = str(row.get("name") or row.get("person_name") or row.get("organization") or row.get("title") or "")
    answer = Referent(Sense("name", entity, value=_again(last, 0)), True, name=name)
    return [answer, *subjects] if asked_for_one else [*subjects, answer], last.handle


def _again(result: ToolResult, at: int) -> str:
    if result.layout:
        return "".join(result.layout.again[at : at + 1])
    row = result.rows[at]
    return next((f"{entity}(id={row[key]!r})" for key, entity in _BY_KEY.items() if row.get(key)), "")


def _entity(result: ToolResult) -> str:
    return "" if result.origin else _again(result, 0).partition("(")[0]


def with_another_name(earlier: str, named: Sequence[Mention], other: Mention) -> str | None:
    """The earlier question again, for "what about Ostrel?"."""
    kinds = {meaning.entity for meaning in other.means}
    alike = [
        m for m in named if m.text in earlier and (not kinds or not m.means or kinds & {one.entity for one in m.means})
    ]
    if alike:
        return earlier.replace(alike[0].text, other.text, 1)
    if pronoun := _PRONOUN.search(earlier):
        return earlier[: pronoun.start()] + other.text + "'s" * bool(pronoun[1]) + earlier[pronoun.end() :]
    return f"{earlier.rstrip('?. ')} in {other.text}?" if other.means else None


def with_namesakes(description: Description, phrases: list[Phrase], named: Sequence[Mention]) -> list[Phrase]:
    """A place that tells things of one name apart is a part of that name, as in "the Ostrel in Oslo"."""
    places = [p for p in phrases if any(m.text == p.text and "namesake_place" in m.kinds for m in named)]
    names = [p for p in phrases if p not in places and p.senses and p.senses[0].kind == "name"]
    if len(places) != 1 or len(names) != 1 or phrases.index(places[0]) != phrases.index(names[0]) + 1:
        return phrases
    place, (name, *_) = places[0].senses[0], names[0].senses
    own = description.entities[name.entity].name
    way = next((key for key, way in description.ways[name.entity].items() if way[0].end == place.entity), None)
    if not way or len(own) != 1:
        return phrases
    value = f"{name.entity}[contains({own[0]}, {names[0].text!r}) and any({way}[this in {place.value}])]"
    one = replace(names[0], senses=(replace(name, value=value),))
    return [one if phrase is names[0] else phrase for phrase in phrases if phrase is not places[0]]


def resolved(description: Description, phrases: list[Phrase], referents: Sequence[Referent]) -> list[Phrase]:
    found: list[Phrase] = []
    gap: tuple[str, ...] = ()
    has_names = any(sense.kind == "name" for phrase in phrases for sense in phrase.senses)
    for phrase in phrases:
        phrase, gap = replace(phrase, gap=gap + phrase.gap), ()
        whom = next((sense.value for sense in phrase.senses if sense.kind == "pronoun"), None)
        is_pointed = phrase.text.endswith(" one") or [one.text for one in found] == ["what", "else"]
        likeliest = sorted(referents, key=lambda one: is_pointed and not one.is_answer)
        meant = _meant(description, whom, likeliest) if whom else None
        is_own = any(_is_a_thing(description, sense) for before in found for sense in before.senses[:1])
        is_own |= not referents and any(sense.entity for before in found for sense in before.senses)
        is_theirs = phrase.text in ("they", "their", "ones") and found[1:] and not {"do", "did", "does"} & {*phrase.gap}
        if whom and (meant is None or (is_own and not is_pointed and (has_names or is_theirs))):
            gap = (*phrase.gap, phrase.text) if is_own or phrase.text in ("those", "these", "ones") else ()
            found += [] if gap else [replace(phrase, senses=_UNRESOLVED, is_firm=True)]
        elif meant:
            found.append(replace(phrase, senses=(meant.sense,), is_firm=True))
            gap = ("'s",) * (phrase.text in _OWNING)
        else:
            is_repeated = any(before.text.removesuffix("s") == phrase.text for before in found)
            found.append(phrase if has_names or is_repeated else _as_mentioned(phrase, referents))
    kinds = {sense.kind for phrase in found for sense in phrase.senses}
    is_bare = not kinds & {"name", "value"} and all(s.kind != "noun" for p in found for s in p.senses[:1])
    if kinds & {"most", "least", "top"} or any(p.text.endswith("est") for p in found if p.senses):
        referents = [one for one in referents if one.is_several]  # As in "which is the biggest?"
    if referents and is_bare and kinds & {"role", "property", "verb", "adjective", "asking"}:
        senses = tuple(replace(one.sense, doubt=min(rank, 1)) for rank, one in enumerate(referents))
        owning = (at for at, after in enumerate(found[1:]) if after.gap[:1] == ("'s",))
        owner = next((at for at in owning if any(sense.kind == "role" for sense in found[at].senses)), None)
        if owner is None:
            found.insert(-1, Phrase("it", senses, (*found[-1].gap, "of"), True))
        else:  # "The parent's CEO" is that of its parent.
            found[owner : owner + 1] = [
                Phrase("it", senses, found[owner].gap, True),
                replace(found[owner], gap=("'s",)),
            ]
    return found


def _is_a_thing(description: Description, sense: Sense) -> bool:
    return sense.kind in ("noun", "role") or (
        sense.kind == "name" and description.entities[sense.entity].names in _NAMED
    )


def _meant(description: Description, whom: str, referents: Sequence[Referent]) -> Referent | None:
    def is_person(one: Referent) -> bool:
        return description.entities[one.sense.entity].names == "person"

    # A place or a category is seldom "it", and one company that was asked about is seldom "they".
    referents = sorted(referents, key=lambda one: description.entities[one.sense.entity].names not in _NAMED)
    if whom == "several":
        things = [one for one in referents if description.entities[one.sense.entity].names == "thing"]
        sets = [one for one in referents if one.is_several]
        return next(iter([*sets, *sorted(things, key=lambda one: not one.is_answer), *referents]), None)
    fitting = [one for one in referents if is_person(one) == (whom == "person")]
    return min(fitting, key=lambda one: (one.is_several, whom == "person" and not one.is_answer), default=None)


def _as_mentioned(phrase: Phrase, referents: Sequence[Referent]) -> Phrase:
    """ "That company" is the one in the answer, and "the company" the likeliest."""
    entities = {sense.entity for sense in phrase.senses if sense.kind == "noun"}
    if phrase.gap[-1:] in (("that",), ("this",)) and not entities:
        referents = [one for one in referents if one.is_answer]
        entities |= {step.end for sense in phrase.senses if sense.kind == "role" for step in sense.way}
    fitting = [one for one in referents if one.sense.entity in entities and not one.is_several]
    if entities and not fitting and not phrase.is_plural and phrase.gap[-1:] in (("that",), ("this",)):
        return replace(phrase, senses=_UNRESOLVED, is_firm=True)
    if phrase.is_plural or not fitting or phrase.gap[-1:] not in (("that",), ("this",), ("the",)):
        return phrase
    meant = fitting[0] if phrase.gap[-1] == "the" else max(fitting, key=lambda one: one.is_answer)
    return replace(phrase, senses=(meant.sense,), gap=phrase.gap[:-1], is_firm=True)
