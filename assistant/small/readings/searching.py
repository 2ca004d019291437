"""The likeliest ways to read some phrases. Each step makes one choice, and only the best few go on to the next."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from heapq import nlargest
from typing import Any

from assistant.small.readings import conditions, heading, rankings
from assistant.small.readings.demands import Demands, Unfit
from assistant.small.readings.expressing import Expresser
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.routes import Routes
from assistant.small.readings.sketch import Sketch, Use
from assistant.small.readings.sketching import Sketcher
from assistant.small.readings.weighing import ANYWHERE, Choice, Cue, Scales, Weighed, learned
from assistant.small.readings.word_order import in_order
from assistant.small.readings.words import Word, words_of

_MOST_SENSES = 12
_OfAWord = Callable[[Phrasing, Use, Demands], Iterator[Choice[Demands]]]
_RANKING = ("most", "least", "top", "sorted", "first", "last", "common")
_STEPS: list[tuple[Callable[[Word], bool], _OfAWord]] = [
    (lambda word: word.kind == "per", rankings.of_per),
    (lambda word: word.kind in ("sum", "avg", "how_many"), rankings.of_total),
    (lambda word: word.group == "value" or bool(word.test), conditions.of_value),
    (lambda word: word.kind == "text", conditions.of_text),
    (lambda word: word.kind == "amount", conditions.of_amount),
    (lambda word: word.kind in ("more", "less") or word.degree == "more", rankings.of_comparison),
    (lambda word: word.text == "same", rankings.of_likeness),
    (lambda word: word.kind in _RANKING or (word.group == "adjective" and word.degree != "more"), rankings.of_rank),
    (lambda word: word.group == "adjective", conditions.of_adjective),
    (lambda word: word.kind == "property", conditions.of_property),
    (lambda word: word.kind in ("starts_with", "ends_with", "than"), conditions.of_needing),
    (lambda word: word.kind in ("not", "except"), conditions.of_denial),
]
"""Which words each step is for, in the order in which they are taken."""
_UNUSABLE = ("unresolved", "pronoun", "report", "beyond", "together")


@dataclass
class Search:
    phrasing: Phrasing
    others: Sequence[str] = ()
    """The names that "other" rules out."""
    weights: Mapping[str, float] = field(default_factory=learned)
    kept: int = 32

    @cached_property
    def scales(self) -> Scales:
        return Scales(self.phrasing.surroundings, self.weights)

    @cached_property
    def of_none(self) -> list[Cue]:
        """The cues for having no reading at all, which any reading must outweigh."""
        return [(ANYWHERE, "none"), *[(ANYWHERE, "none for each phrase")] * len(self.phrasing.phrases)]

    @cached_property
    def routes(self) -> Routes:
        return Routes(self.phrasing.description, self.phrasing.named, self.phrasing.entities)

    @cached_property
    def words(self) -> list[list[Word]]:
        return [words_of(self.phrasing, at) for at in range(len(self.phrasing.phrases))]

    def senses(self, at: int) -> list[Word]:
        usable = (word for word in self.words[at] if word.kind not in _UNUSABLE)
        usable = (word for word in usable if word.stands_for or word.sense.value not in ("where", "when"))
        return nlargest(_MOST_SENSES, usable, key=lambda word: (not word.stands_for, self.scales.weigh(word.cues)))

    def readings(self) -> Iterator[Weighed[tuple[Demands, dict[str, Any]]]]:
        """The likeliest first, each with the arguments of its call."""
        for score, demands, cues in self._demands():
            with suppress(Unfit):
                yield Weighed(score, (demands, Expresser(self.phrasing, demands, self.others).arguments()), cues)

    def _sketches(self) -> list[Weighed[Sketch]]:
        phrasing, step = self.phrasing, self.scales.step
        sketcher, found = Sketcher(phrasing, self.routes), [Weighed(0, Sketch())]
        for at in range(len(phrasing.phrases)):
            found = step(found, partial(sketcher.choices, self.senses(at)), self.kept)
        return step(found, partial(in_order, phrasing), self.kept)

    def _demands(self) -> list[Weighed[Demands]]:
        found = [Weighed(score, Demands(sketch), cues) for score, sketch, cues in self._sketches()]
        for is_for, choices in _STEPS:
            found = self._for_each_word(found, is_for, choices)
        for whole in (heading.subjects, heading.ranked):
            found = self.scales.step(found, partial(whole, self.phrasing), 2 * self.kept)
        found = self._for_each_word(found, lambda word: bool(word.stands_for), heading.shown)
        return self.scales.step(found, partial(heading.of_names, self.phrasing), 2 * self.kept)

    def _for_each_word(
        self, found: list[Weighed[Demands]], is_for: Callable[[Word], bool], choices: _OfAWord
    ) -> list[Weighed[Demands]]:
        def at_place(at: int, demands: Demands) -> Iterator[Choice[Demands]]:
            use = demands.sketch.uses[at]
            return choices(self.phrasing, use, demands) if is_for(use.word) else iter([(demands, [])])

        for at, words in enumerate(self.words):
            if any(map(is_for, words)):
                found = self.scales.step(found, partial(at_place, at), 2 * self.kept)
        return found
