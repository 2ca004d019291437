"""Other words for what a graph calls by one name."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from assistant.small.readings.stems import Key, key

Relation = dict[str, list[str]]
_TURNED = {"verbs": "reverse", "reverse": "verbs", "subject": "object", "object": "subject"}


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("thesaurus.toml").read_text(encoding="utf-8"))


@cache
def _groups() -> dict[Key, list[str]]:
    found: dict[Key, list[str]] = {}
    for group in (listed.split("|") for listed in _file()["same"]):
        for phrase in group:
            found.setdefault(key(phrase), []).extend(group)
    return found


def likes(phrase: str) -> list[str]:
    return _groups().get(own, []) if (own := key(phrase)) else []


def _verb_key(phrase: str) -> tuple[Key, bool]:
    return key(phrase), phrase.endswith(" by")


@cache
def _relations() -> list[tuple[set[tuple[Key, bool]], set[Key], Relation]]:
    """Each from both of its ends, with the keys of its verbs and of the words for its object, as "lead" is one."""
    listed: list[Relation] = [
        {part: one[part].split("|") if part in one else [] for part in _TURNED} for one in _file()["links"]
    ]
    listed += [{_TURNED[part]: phrases for part, phrases in one.items()} for one in listed]
    active = ([verb for verb in one["reverse"] if " " not in verb] for one in listed)
    nouns = ({*map(key, (*one["object"], *verbs))} for one, verbs in zip(listed, active, strict=True))
    return [({*map(_verb_key, one["verbs"])}, own, one) for one, own in zip(listed, nouns, strict=True)]


def relations(verb: str, noun: str) -> Iterator[Relation]:
    """Those that have this verb, or whose object goes by this noun."""
    own = {key(noun), key(noun)[-1:]} - {()}
    return (one for verbs, nouns, one in _relations() if _verb_key(verb) in verbs or own & nouns)


@cache
def _scales() -> list[tuple[set[Key], list[str], list[str]]]:
    ends = ((one["words"], one.get("high", ""), one.get("low", "")) for one in _file()["scales"])
    return [({*map(key, words.split("|"))}, high.split("|"), low.split("|")) for words, high, low in ends]


def adjectives(names: list[str]) -> Iterator[tuple[str, bool]]:
    """Those of the scales that have any of these words, each with whether it is for the high end."""
    own = set(map(key, names))
    for words, high, low in _scales():
        if own & words:
            yield from ((word, end is high) for end in (high, low) for word in end if word)
