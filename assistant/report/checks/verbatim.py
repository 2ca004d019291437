"""A sentence that repeats an article's title, or one of its sentences, whole."""

from assistant.report.checks.passages import Passages, spelling
from assistant.report.checks.words import PRONOUNS, key, root, wordset

_REFERRING = PRONOUNS | wordset("this these that those such i we")


def is_verbatim(sentence: str, before: str, passages: Passages) -> bool:
    """One that opens with a pronoun means the same only after the sentence that the article has before it."""
    words, spelt = key(sentence), spelling(sentence)
    for owner in passages.owners(set(map(root, words))):
        if owner.kind != "article":
            continue
        if spelt == spelling(owner.name):
            return True
        for text in passages.of[owner]:
            if words and text.has_wording(words) and spelt in text.sentences:
                return words[0] not in _REFERRING or text.sentences[spelt] == spelling(before)
    return False
