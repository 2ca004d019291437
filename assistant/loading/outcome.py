"""What a load tells its caller, before, during and after."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Drop:
    """One line of the preview of a replacing load."""

    noun: str
    names: list[str]


@dataclass(frozen=True)
class Counts:
    new: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class Loaded:
    files: dict[str, Counts]
    dropped: list[Drop]
    embedder: str | None
    """The model that embedded chunks, if any needed it."""
    embedded: int
    sample_removed: bool


Consent = Callable[[list[Drop]], bool]
"""Shown what would be dropped, before anything is written."""

Progress = Callable[[str, int, int], None]
"""Takes a stage's name, how much of it is done, and its total."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The listener for callers that want none."""


def batches(items: Sequence[T], size: int, stage: str = "", progress: Progress = no_progress) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(stage, start, len(items))
        yield items[start : start + size]
    if items:
        progress(stage, len(items), len(items))
