"""The verdict on one answer."""

from collections.abc import Iterator
from itertools import permutations
from typing import Literal

from pydantic import BaseModel

from assistant.evaluation.delivered import Delivered, Entry, Part
from assistant.evaluation.falsehoods import false_claims
from assistant.evaluation.figures import key, same_number
from assistant.evaluation.questions import Expected, Question

Verdict = Literal["right", "gap", "wrong", "false"]


class Score(BaseModel):
    verdict: Verdict
    padded: bool = False
    """Not right, though the answer is among what was delivered."""
    false_claims: list[str] = []


def score(question: Question, delivered: Delivered) -> Score:
    if false := false_claims(question, delivered):
        return Score(verdict="false", false_claims=false)
    if any(_is_right(expected, delivered) for expected in question.answer):
        return Score(verdict="right")
    admitted = delivered.gaps or delivered.found_nothing
    padded = any(_is_among(expected, delivered.parts) for expected in question.answer)
    return Score(verdict="gap" if admitted else "wrong", padded=padded)


def _is_right(expected: Expected, delivered: Delivered) -> bool:
    parts = delivered.parts
    if not parts:
        return _says_none(expected, delivered)
    if expected.number is not None:
        return all(_gives_number(part, expected.number) for part in parts)
    if expected.comparison:
        return _compares(parts, expected.comparison, str(expected.winner))
    if not (wanted := list(dict.fromkeys(map(key, expected.names or expected.ranking or [])))):
        return False
    given: list[str] = []
    for part in parts:
        fitting = [column for column in _columns(part) if set(column) <= set(wanted)]
        if not fitting:
            return False
        given += max(fitting, key=lambda column: len(set(column)))
    return list(dict.fromkeys(given)) == wanted if expected.ranking else set(given) == set(wanted)


def _says_none(expected: Expected, delivered: Delivered) -> bool:
    if not expected.nothing and expected.number != 0:
        return False
    topics = expected.nothing if isinstance(expected.nothing, list) else [""]
    said = [absence.casefold() for absence in delivered.absences]
    return delivered.found_nothing or any(topic.casefold() in absence for topic in topics for absence in said)


def _columns(part: Part) -> Iterator[list[str]]:
    for column in zip(*(entry.names for entry in part.entries), strict=False):
        yield list(map(key, column))


def _holds(entry: Entry, number: float) -> bool:
    return any(same_number(figure, number) for figure in entry.figures.values())


def _gives_number(part: Part, number: float) -> bool:
    """The rows under a caption that states the count are what it counts, and no padding."""
    return part.total == number or (len(part.entries) == 1 and _holds(part.entries[0], number))


def _compares(parts: list[Part], figures: dict[str, float], winner: str) -> bool:
    if len(parts) == 1 and len(entries := parts[0].entries) == 1:
        named = set(map(key, entries[0].names)) & set(map(key, figures))
        both = all(_holds(entries[0], figure) for figure in figures.values())
        # One side's figure alone compares nothing, even if that side happens to win.
        return both or (parts[0].picked and named == {key(winner)})
    if len(parts) == 1:
        parts = [Part(entries=[entry]) for entry in parts[0].entries]

    def gives(part: Part, name: str, rival: str) -> bool:
        mixed_up = part.total is None and [e.names[:1] and key(e.names[0]) for e in part.entries] == [key(rival)]
        return _gives_number(part, figures[name]) and not mixed_up

    return len(parts) == 2 and any(gives(parts[0], a, b) and gives(parts[1], b, a) for a, b in permutations(figures))


def _is_among(expected: Expected, parts: list[Part]) -> bool:
    entries = [entry for part in parts for entry in part.entries]
    if names := expected.names or expected.ranking:
        return {key(name) for entry in entries for name in entry.names} >= set(map(key, names))
    numbers = [expected.number] if expected.number is not None else list((expected.comparison or {}).values())
    return bool(numbers) and all(
        any(part.total == number for part in parts) or any(_holds(entry, number) for entry in entries)
        for number in numbers
    )
