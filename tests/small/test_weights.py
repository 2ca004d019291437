"""The shipped weights, and the script that learns them."""

import random

import pytest

from assistant.models.embedders import BuiltinEmbedder
from assistant.small.readings.weighing import learned
from assistant.tools.meanings import Meanings
from harness.readings import lessons
from harness.readings.fitting import fit
from harness.readings.studying import Notes, study


@pytest.fixture(scope="module")
async def some():
    return random.Random(0).sample(await lessons.read(Meanings([BuiltinEmbedder()]), graphs=("bank", "companies")), 100)


def test_the_weights_still_fit_the_cues(some):
    """If this fails after a change to `assistant/small/readings`, run `scripts/train_readings.py`."""
    assert sum(study(lesson, Notes(), learned()).is_learned for lesson in some) >= 92


def test_lessons_are_learned_from_no_weights_at_all(some):
    some, weights = some[:30], {}
    notes = [study(lesson, Notes(), weights) for lesson in some]
    before = sum(own.is_learned for own in notes)
    for _ in range(4):
        usable = [own for lesson, own in zip(some, notes, strict=True) if own.right or not lesson.right]
        weights = fit([pool for own in usable for pool in (own.whole, *own.losses)], weights)
        notes = [study(lesson, own, weights) for lesson, own in zip(some, notes, strict=True)]
    assert before < 15 < 22 < sum(own.is_learned for own in notes)
