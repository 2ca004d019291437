"""How likely a choice is. Each has cues, and each cue has a weight that `scripts/train_readings.py` learned."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
WEIGHTS = Path(__file__).with_name("weights.json")
ANYWHERE = -1
_FAR_BEHIND = 9

Cue = tuple[int, str]
"""A fact about a choice, after the place of the phrase whose surroundings bear on it, or after `ANYWHERE`."""
Choice = tuple[T, list[Cue]]


class Weighed(NamedTuple, Generic[T]):
    score: float
    value: T
    cues: tuple[list[Cue], ...] = ()
    """Of each step."""


@cache
def learned() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


@dataclass
class Scales:
    """For one question."""

    surroundings: Sequence[Sequence[str]]
    """Of each phrase."""
    weights: Mapping[str, float]
    _weighed: dict[Cue, float] = field(default_factory=dict)

    def features(self, cue: Cue) -> Iterator[str]:
        at, fact = cue
        yield fact
        yield from (f"{fact} | {around}" for around in (self.surroundings[at] if at != ANYWHERE else ()))

    def weigh(self, cues: Iterable[Cue]) -> float:
        total = 0.0
        for cue in cues:
            if (weight := self._weighed.get(cue)) is None:
                weight = self._weighed[cue] = sum(self.weights.get(feature, 0) for feature in self.features(cue))
            total += weight
        return total

    def step(self, found: list[Weighed[T]], choices: Callable[[T], Iterable[Choice[T]]], kept: int) -> list[Weighed[T]]:
        """The likeliest that follow from some choices so far."""
        grown = ((old.score + self.weigh(cues), new, cues, old) for old in found for new, cues in choices(old.value))
        best = nlargest(kept, grown, key=lambda one: one[0])
        return [
            Weighed(score, new, (*old.cues, cues)) for score, new, cues, old in best if score > best[0][0] - _FAR_BEHIND
        ]
