"""Worked examples, chosen by their likeness to the question. Their companies and people are invented."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from assistant.prompts import FOLDER
from assistant.text import words

_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z][\w&.-]*)(?: [A-Z][\w&.-]*)*")
_STEM = 5


@dataclass(frozen=True)
class Example:
    question: str
    kind: str
    given: list[str]
    plan: list[str]
    calls: list[dict[str, Any]]

    @cached_property
    def terms(self) -> frozenset[str]:
        return _terms(self.question)


@cache
def shipped_examples() -> tuple[Example, ...]:
    listed = tomllib.loads((FOLDER / "examples.toml").read_text(encoding="utf-8"))["example"]
    return tuple(Example(**{"kind": "lookup", "given": []} | example) for example in listed)


def _terms(question: str) -> frozenset[str]:
    """Stems and pairs of them. Which name or number a question holds says nothing about how to answer it."""
    stems = ["0" if word[0].isdigit() else word.removesuffix("s")[:_STEM] for word in words(_NAME.sub("X", question))]
    return frozenset([*stems, *map(" ".join, pairwise(stems))])


def nearest(examples: Sequence[Example], question: str, count: int) -> list[Example]:
    """The nearest comes last, where a small model heeds it most."""
    spread = Counter(term for example in examples for term in example.terms)
    weight = {term: math.log(1 + len(examples) / seen) * (0.5 if " " in term else 1) for term, seen in spread.items()}
    asked = _terms(question)

    def likeness(example: Example) -> float:
        shared = math.fsum(weight[term] ** 2 for term in example.terms & asked)
        return shared / math.sqrt(math.fsum(weight[term] ** 2 for term in example.terms) or 1)

    return sorted(examples, key=likeness)[-count:]
