"""The form in which a word or phrase is looked up."""

from functools import lru_cache

import Stemmer

from assistant.core.text import words
from assistant.schema.description import spoken
from assistant.tools import lexicon

Key = tuple[str, ...]
SMALL_WORDS = frozenset("a an the of in on at to for from with by as into is are has have was against".split())


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A producer is not the verb, nor an employee an employer."""
    lemma = "number" if word in ("no", "nr", "num") else lexicon.lemma(word).lower()
    return lemma if lemma.endswith(("er", "or", "ee")) else str(Stemmer.Stemmer("english").stemWord(lemma))


@lru_cache(maxsize=20_000)
def key(phrase: str) -> Key:
    return tuple(stem(word) for word in words(spoken(phrase)) if word not in SMALL_WORDS)
