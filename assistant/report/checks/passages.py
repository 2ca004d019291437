"""The running text of the evidence, read into sentences and indexed by root."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from assistant.report.checks.grammar import Sentence
from assistant.report.checks.grounds import Grounds, Thing
from assistant.report.checks.items import read
from assistant.report.checks.words import TOKEN, key, normal, root

_CLOSEST = 8
# A root in more texts than this says little about which one is meant, and following it would cost quadratic time.
_COMMON = 12
_NO_GROUNDS = Grounds()


@dataclass(eq=False)
class Line:
    """One sentence of a source."""

    sentence: Sentence
    roots: frozenset[str]
    around: frozenset[str]
    """With those of the sentence before, to which a pronoun may refer."""


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.roots = frozenset(root(normal(token)) for token in set(TOKEN.findall(text)))

    @cached_property
    def wording(self) -> str:
        return f" {' '.join(key(self.text))} "

    @cached_property
    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for items in read(self.text, _NO_GROUNDS):
            roots = frozenset(word for item in items for word in item.roots)
            lines.append(Line(Sentence(items), roots, roots | lines[-1].roots if lines else roots))
        return lines


# A report's sentences cite the same few articles again and again.
_cached_text = lru_cache(maxsize=256)(Text)


class Passages:
    def __init__(self, grounds: Grounds) -> None:
        self._of: dict[Thing, list[Text]] = defaultdict(list)
        self._owners: dict[str, dict[Thing, None]] = defaultdict(dict)
        for owner, written in grounds.texts:
            text = _cached_text(written) if len(written) < 20_000 else Text(written)
            self._of[owner].append(text)
            for word in text.roots:
                self._owners[word][owner] = None

    def owners(self, roots: set[str]) -> list[Thing]:
        """The things whose texts share the most of these roots."""
        shared: Counter[Thing] = Counter()
        for word in sorted(roots):
            holders = self._owners.get(word, {})
            shared.update(owner for owner, _ in zip(holders, range(_COMMON), strict=False))
        return [owner for owner, _ in shared.most_common(_COMMON)]

    def texts(self, owners: list[Thing]) -> list[Text]:
        return [text for owner in owners for text in self._of.get(owner, ())]


def closest(texts: list[Text], roots: set[str]) -> list[Line]:
    lines = [line for text in texts if text.roots & roots for line in text.lines if not roots.isdisjoint(line.roots)]
    return sorted(lines, key=lambda line: (-len(line.roots & roots), len(line.roots)))[:_CLOSEST]
