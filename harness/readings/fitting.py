"""The weights under which the right readings are likeliest, and under which no reading is likely if none is right."""

from collections import Counter
from dataclasses import dataclass, field

import numpy
from scipy import optimize, sparse

from assistant.small.readings.weighing import Cue, Scales

_PULL = 0.7
"""Of each weight towards zero."""
_LEAST_GRAPHS = 2
"""A feature that fewer graphs have could only learn their own words."""
_LEAST_WEIGHT = 0.04
_MOST_READINGS = 50


@dataclass
class Pool:
    """The readings of one question that any round has found."""

    graph: str
    surroundings: list[list[str]]
    none: tuple[Cue, ...] | None
    """The cues for having no reading. A pool of readings that are only begun has no such choice."""
    readings: dict[tuple[Cue, ...], bool] = field(default_factory=dict)
    """By its cues, whether each is right."""

    def features(self) -> dict[Cue, list[str]]:
        scales = Scales(self.surroundings, {})
        return {
            cue: list(scales.features(cue))
            for cue in {cue for cues in (self.none or (), *self.readings) for cue in cues}
        }

    def trim(self, scales: Scales) -> None:
        best = sorted(self.readings, key=lambda cues: -scales.weigh(cues))
        right = [cues for cues in best if self.readings[cues]][:6]
        self.readings = {cues: self.readings[cues] for cues in (*right, *best[:_MOST_READINGS])}


def _matrix(rows: list[list[int]], width: int) -> sparse.csr_array:
    columns, ends = numpy.fromiter((at for row in rows for at in row), int), numpy.cumsum([0, *map(len, rows)])
    return sparse.csr_array((numpy.ones(len(columns)), columns, ends), shape=(len(rows), width))


def fit(pools: list[Pool], start: dict[str, float], pull: float = _PULL) -> dict[str, float]:
    features = [pool.features() for pool in pools]
    seen = {
        (name, pool.graph)
        for pool, own in zip(pools, features, strict=True)
        for names in own.values()
        for name in names
    }
    spread = Counter(feature for feature, _ in seen)
    names = sorted(name for name, graphs in spread.items() if graphs >= _LEAST_GRAPHS or " | " not in name)
    numbers = {name: at for at, name in enumerate(names)}
    of_cues, of_readings, is_right, sizes = [], [], [], []
    for pool, own in zip(pools, features, strict=True):
        places = {cue: at for at, cue in enumerate(own, len(of_cues))}
        of_cues += [[numbers[name] for name in of_cue if name in numbers] for of_cue in own.values()]
        choices = pool.readings | ({pool.none: not any(pool.readings.values())} if pool.none else {})
        of_readings += [[places[cue] for cue in cues] for cues in choices]
        is_right += choices.values()
        sizes.append(len(choices))
    cues, readings = _matrix(of_cues, len(names)), _matrix(of_readings, len(of_cues))
    firsts = numpy.cumsum([0, *sizes[:-1]])

    def shares(scores):
        most = numpy.maximum.reduceat(scores, firsts)
        odds = numpy.exp(scores - numpy.repeat(most, sizes))
        sums = numpy.add.reduceat(odds, firsts)
        return (most + numpy.log(sums)).sum(), odds / numpy.repeat(sums, sizes)

    def loss(weights):
        scores = readings @ (cues @ weights)
        (of_all, every), (of_right, right) = shares(scores), shares(numpy.where(is_right, scores, -numpy.inf))
        slope = cues.T @ (readings.T @ (every - right)) + pull * weights
        return of_all - of_right + pull / 2 * weights @ weights, slope

    first = numpy.array([start.get(name, 0.0) for name in names])
    found = optimize.minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    return {name: round(float(w), 2) for name, w in zip(names, found, strict=True) if abs(w) >= _LEAST_WEIGHT}
