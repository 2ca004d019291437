"""Keeping text from users, models and the graph as text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

# Control characters drive terminals; the bidirectional overrides reorder what a reader sees.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_QUESTION = 2000
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_WORD = re.compile(r"[^\W_]+")


def printable(text: str) -> str:
    return CONTROLS.sub("\ufffd", text)


def one_line(text: str, limit: int | None = None) -> str:
    """Printable text on one line, ending in an ellipsis if it had to be cut."""
    line = printable(" ".join(text.split()))
    if limit is None or len(line) <= limit:
        return line
    return line[: limit - 1].rsplit(" ", 1)[0] + "…"


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], total: int = 0, word: str = "and") -> str:
    """ "A, B and C", or "A, B and 3 more" when there are `total` in all."""
    items = [*items, f"{total - len(items):,} more"] if total > len(items) else items
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


@cache
def given_names() -> frozenset[str]:
    """English first names and their short forms, in lower case."""
    from nicknames import NickNamer

    namer = NickNamer()
    return frozenset({*namer.nickname_lookup, *namer.canonical_lookup})
