"""Learns the weights by which the small profile reads a question, and writes them into the package.

    uv run scripts/train_readings.py [--rounds N]

Run it after any change to the cues, the grammar or the thesaurus in `assistant/small/readings`. It starts from the
weights that are there. A round takes about a minute on two cores.
"""

import argparse
import asyncio
import gc
import json
import multiprocessing
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from assistant.models.embedders import BuiltinEmbedder
from assistant.small.readings.options import MOST_PHRASES
from assistant.small.readings.weighing import WEIGHTS, learned
from assistant.tools.meanings import Meanings
from harness.readings import lessons
from harness.readings.fitting import fit
from harness.readings.studying import Notes, study

_round = {}
"""The workers inherit it when they are forked."""


def _study(number: int) -> Notes:
    return study(_round["lessons"][number], _round["notes"][number], _round["weights"])


def train(rounds: int) -> None:
    every = asyncio.run(lessons.read(Meanings([BuiltinEmbedder(print)])))
    every = [lesson for lesson in every if len(lesson.phrases) <= MOST_PHRASES]
    notes, weights = [Notes() for _ in every], dict(learned())
    gc.disable()  # The search makes millions of small objects, and none of them in a cycle.
    for number in range(1, rounds + 1):
        _round.update(lessons=every, notes=notes, weights=weights)
        with multiprocessing.get_context("fork").Pool() as workers:
            notes = workers.map(_study, range(len(every)), 10)
        usable = [own for lesson, own in zip(every, notes, strict=True) if own.right or not lesson.right]
        weights = fit([pool for own in usable for pool in (own.whole, *own.losses)], weights)
        print(f"Round {number} began with {sum(own.is_learned for own in notes)} of {len(every)} lessons right.")
    WEIGHTS.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    train(parser.parse_args().rounds)
