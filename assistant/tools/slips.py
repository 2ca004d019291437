"""Whether a name is a slip of the hand for another, or a name of its own that happens to be near.

Both are common: among 16,000 real companies, one in 35 is a single letter from another.
"""

import re

from rapidfuzz.distance import OSA, Prefix

from assistant.core.legal_forms import LEGAL_FORMS
from assistant.core.text import fold, given_names
from assistant.tools import lexicon

_NUMERAL = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
_LONGEST_INITIALS = 4
_KEYS = {
    letter: complex(column + row / 3, row)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
# Evidence for a slip, in bits. The weights were fitted on the odd seeds of `scripts/measure_names.py`.
_NEEDED = 28
_FAMILIAR_SHAPE = 0.3
_SWAPPED, _DROPPED, _NEAR_KEY, _FIRST_LETTER, _A_REAL_WORD = 14, 9, 6, -3, -8
WELL_KNOWN = 11
"""People ask far more often about a name of which the graph knows much."""


def the_one_change(asked: list[str], name: list[str]) -> tuple[str, str] | None:
    """The word as typed and as meant, if two lists of words differ by one letter."""
    if len(asked) != len(name) or OSA.distance(" ".join(asked), " ".join(name), score_cutoff=1) != 1:
        return None
    changed = [pair for pair in zip(asked, name, strict=True) if pair[0] != pair[1]]
    return changed[0] if len(changed) == 1 else None


def is_initials(word: str, written: str) -> bool:
    """Whether the text has this short word in capitals, and not merely because all of it is."""
    capitals = map(fold, re.findall(r"\b[A-Z]+\b", written.replace(".", "")))
    if written.isupper():
        return len(word) < _LONGEST_INITIALS and word in capitals and not lexicon.is_known(word)
    return len(word) <= _LONGEST_INITIALS and word in capitals


def is_slip(typed: str, meant: str, support: float = WELL_KNOWN) -> bool:
    """For two words that are one letter apart. `support` is the evidence from outside the word."""
    if _NUMERAL.fullmatch(typed) or _NUMERAL.fullmatch(meant) or re.findall(r"\d", typed) != re.findall(r"\d", meant):
        return False
    real = is_word(typed)
    if len(meant) < 3 or (len(meant) == 3 and not (lexicon.is_ordinary(meant) or meant in LEGAL_FORMS)):
        return typed == meant[::-1] and lexicon.is_plain(meant) and not lexicon.is_plain(typed)
    if meant in LEGAL_FORMS:
        return typed not in LEGAL_FORMS and (not real or len(typed) < len(meant))
    swapped, dropped = sorted(typed) == sorted(meant), len(typed) < len(meant)
    # Ireland is never Iceland, nor Cole Core. A real word that only lacks a letter is weighed like any other.
    if real and not (swapped or dropped):
        return False
    evidence = lexicon.surprise(typed) - _FAMILIAR_SHAPE * lexicon.surprise(meant) + support
    evidence += _SWAPPED * swapped + _DROPPED * dropped + _A_REAL_WORD * real + _FIRST_LETTER * (typed[0] != meant[0])
    return evidence + _NEAR_KEY * (not swapped and _hits_near_key(typed, meant)) >= _NEEDED


def is_misspelling(asked: str, name: str) -> bool:
    """For a place, an industry or one word of a name, in lower case and without punctuation."""
    change = the_one_change(asked.split(), name.split())
    return change is not None and is_slip(*change, WELL_KNOWN * len(name.split()))


def is_word(word: str) -> bool:
    return lexicon.is_known(word) or word in given_names()


def _hits_near_key(typed: str, meant: str) -> bool:
    """Whether the odd letter is on or beside the key of the one that it replaces or stands next to."""
    at = Prefix.similarity(typed, meant)
    longer = max(typed, meant, key=len)
    beside = meant[at] if len(typed) == len(meant) else longer[at - 1 : at] + longer[at + 1 : at + 2]
    if len(typed) < len(meant):
        return longer[at] in beside
    return any(abs(_KEYS[typed[at]] - _KEYS[key]) < 1.3 for key in beside if {key, typed[at]} <= _KEYS.keys())
