"""What is known of a word apart from the graph: whether English has it, and how much it looks like a word."""

import asyncio
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from assistant.core.text import NUMBER_WORDS, given_names

if TYPE_CHECKING:
    from numpy import float32, int64
    from numpy.typing import NDArray

_SYMBOLS = 27
"""The letters, and one symbol for all else, which is the edge of a word."""
_SMOOTHING = 5
# The words of grammar, those with which people ask, and those for what a graph of companies records.
PLAIN = frozenset(
    """a about above according across after again against all along also among an and another any anybody anyone
    anything apparently are around as at be because before behind below beside between both but by can could did do
    down during each either else ever every everything few for from had has have he hello her here hers hi him his how
    however i if in including inside into is it its just kindly least less many may me might more most much must my
    near neither no nobody none nor not nothing now of off ok okay on once only or other our out over own per please
    roughly s same shall she should since so some somebody someone something still such t than thanks that the their
    them then there these they this those though through to together too under until up upon us versus very vs was we
    were what whatever when where whether which while who whom whose why will with within without would yes yet you your

    add analyse analyze assess assume break brief calculate check compare compute confirm consider contrast count
    describe determine display enumerate evaluate explain fetch find get give help identify investigate know let list
    look name need order outline pick prepare provide pull put rank read research retrieve return review say screen
    search see show sort state sum summarise summarize tally tell think use want write

    acquire article author average base big board boss business buy ceo chair chief city company competitor country
    customer director employ employee executive figure firm first headcount headquarter high industry invest investor
    large last late lead leader link locate low market member mention month negative new news number old overview owner
    parent people person position positive private profile public recent report revenue risk rival run sale sector sell
    sentiment site small staff story subsidiary summary supplier supply top total turnover work workforce year
    """.split()
)


async def read() -> None:
    """Before the other functions, which would otherwise read their lists on the event loop."""
    if not _next_letters.cache_info().currsize:
        await asyncio.to_thread(lambda: (given_names(), _next_letters()))


def is_plain(word: str) -> bool:
    """A word that questions hold whatever they are about, so that alone it names nothing."""
    return word.isdigit() or word in NUMBER_WORDS or not PLAIN.isdisjoint((word, lemma(word), word.removesuffix("s")))


def is_ordinary(word: str) -> bool:
    """A word that English writes in lower case, in any of its forms."""
    return word in _dictionary()


def is_known(word: str) -> bool:
    """An ordinary word, or a proper noun such as Ireland."""
    return is_ordinary(word) or word.title() in _dictionary()


def lemma(word: str) -> str:
    return _dictionary().get(word, word)


def may_be_a_verb(word: str) -> bool:
    plain = lemma(word)
    return any(is_ordinary(stem + "ing") for stem in (plain, plain.removesuffix("e"), plain + plain[-1:]))


def surprise(word: str) -> float:
    """In bits, how unlikely English is to spell a new word so."""
    return float(_next_letters()[_triples(word)].sum())


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


def _triples(text: str) -> "NDArray[int64]":
    """A number for each symbol together with the two before it."""
    import numpy

    codes = numpy.frombuffer(f"  {text} ".lower().encode("ascii", "replace"), numpy.uint8).astype(numpy.int64) - 96
    codes[(codes < 0) | (codes >= _SYMBOLS)] = 0
    return (codes[:-2] * _SYMBOLS + codes[1:-1]) * _SYMBOLS + codes[2:]


@cache
def _next_letters() -> "NDArray[float32]":
    """The surprise of each symbol after each pair of symbols, in the dictionary's words."""
    import numpy

    counts = numpy.bincount(_triples("  ".join(set(_dictionary().values()))), minlength=_SYMBOLS**3)
    seen = counts.reshape(-1, _SYMBOLS) + _SMOOTHING / _SYMBOLS
    bits: NDArray[float32] = -numpy.log2(seen / seen.sum(axis=1, keepdims=True)).ravel().astype(numpy.float32)
    return bits
