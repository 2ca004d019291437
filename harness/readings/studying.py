"""What one lesson teaches under some weights: its readings to tell apart, and where the search lost the right one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from assistant.small.readings.implying import with_implied
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.searching import Search
from assistant.small.readings.weighing import Scales
from harness.readings.fitting import Pool
from harness.readings.guiding import Towards, form
from harness.readings.lessons import Lesson

_STUDIED, _RIVALS, _LOSSES = 40, 16, 2


@dataclass
class _Watched(Scales):
    steps: list = field(default_factory=list)

    def step(self, found, choices, kept):
        self.steps.append(super().step(found, choices, kept))
        return self.steps[-1]


@dataclass
class Notes:
    """They grow from round to round."""

    whole: Pool | None = None
    right: list[tuple] = field(default_factory=list)
    """The cues of each right reading, step by step."""
    losses: list[Pool] = field(default_factory=list)
    is_learned: bool = False


def study(lesson: Lesson, notes: Notes, weights: Mapping[str, float]) -> Notes:
    phrasing = Phrasing(lesson.description, with_implied(lesson.description, lesson.phrases))
    search, right = Search(phrasing, weights=weights), set(map(form, lesson.right))
    search.scales = scales = _Watched(phrasing.surroundings, weights)
    pool = notes.whole or Pool(lesson.graph, phrasing.surroundings, tuple(search.of_none))
    found = list(islice(search.readings(), _STUDIED))
    best = found[0] if found and found[0].score > scales.weigh(search.of_none) else None
    is_learned = form(best.value[1]) in right if best else not right
    if right and not notes.right and not any(form(one.value[1]) in right for one in found):
        found += islice(Towards(phrasing, weights=weights, right=lesson.right).readings(), 2 * _STUDIED)
    pool.readings |= {_joined(one.cues): form(one.value[1]) in right for one in found}
    pool.trim(scales)
    steps = {_joined(cues): cues for cues in (*notes.right, *(one.cues for one in found))}
    kept = sorted((own for own, is_right in pool.readings.items() if is_right), key=lambda own: -scales.weigh(own))
    right_steps = [steps[own] for own in kept[:4] if own in steps]
    losses = [*notes.losses, *_worst_loss(pool, scales, right_steps, len(lesson.phrases) + 1)][-_LOSSES:]
    return Notes(pool, right_steps, losses, is_learned)


def _joined(steps) -> tuple:
    return tuple(chain.from_iterable(steps))


def _worst_loss(pool: Pool, scales: _Watched, right: list[tuple], steps: int) -> list[Pool]:
    """The step of sketching at which the right readings were furthest behind. Weights must do well there too."""
    worst, most = [], 0.01
    for at, rivals in enumerate(scales.steps[:steps] if right else (), 1):
        begun = {_joined(cues[:at]): True for cues in right}
        if rivals and (behind := rivals[0].score - max(map(scales.weigh, begun))) >= most:
            others = {_joined(one.cues): False for one in rivals[:_RIVALS]}
            worst, most = [Pool(pool.graph, pool.surroundings, None, others | begun)], behind
    return worst
