"""Text as literal search terms, for Lucene and for Cypher's regular expressions."""

import re
from itertools import islice

from assistant.errors import UsageError
from assistant.text import words

# Lucene refuses more than 1,024 clauses in one query.
_PIECES_A_QUERY = 200
_MOST_TERMS = 16
_WORD = re.compile(r"[^\W_]+")
COMMON = frozenset(
    {
        "a",
        "about",
        "an",
        "and",
        "are",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "is",
        "its",
        "of",
        "on",
        "or",
        "the",
        "to",
    }
)


def pieces(text: str) -> list[str]:
    """The distinct parts between spaces that hold a letter or digit."""
    found = list(dict.fromkeys(piece for piece in text.lower().split() if _WORD.search(piece)))
    if not found:
        raise UsageError("There is nothing to search for: give at least one letter or digit.")
    return found


def phrase(piece: str) -> str:
    """In quotes, Lucene has no syntax but the quote and the backslash, and the index's own analyser splits the text."""
    return '"' + re.sub(r'["\\]', " ", piece[:255]) + '"'


def fuzzy(piece: str) -> str:
    """The piece, or words that a slip of the hand or an accent would give."""
    near = [f"{word}~{2 if len(word) > 7 else 1}" for word in words(piece)[:4] if 3 < len(word) < 40]
    return "(" + " ".join([phrase(piece), *near]) + ")"


def all_of(terms: list[str]) -> str:
    return " ".join("+" + term for term in terms)


def any_of(found: list[str]) -> list[str]:
    """As many queries as it takes."""
    terms = [phrase(piece) for piece in found if piece not in COMMON] or list(map(phrase, found))
    return [" ".join(terms[start : start + _PIECES_A_QUERY]) for start in range(0, len(terms), _PIECES_A_QUERY)]


def word_tests(text: str, *, topic: bool = False) -> list[dict[str, str]]:
    """For the fragment `shared.holds`: each word, and a pattern for it as a whole word or its plural."""
    found = dict.fromkeys(_WORD.findall(" ".join(pieces(text))))
    kept = islice((word for word in found if word not in COMMON), _MOST_TERMS) if topic else found
    return [
        {"word": word, "pattern": rf"(?s).*(?<![\p{{L}}\p{{N}}]){word}(e?s)?(?![\p{{L}}\p{{N}}]).*"} for word in kept
    ]
