"""Worked examples, chosen by their likeness to the question.

The companies and people of the shipped ones are invented. An operator can promote stored runs to be more.
"""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from assistant.errors import UsageError
from assistant.prompts import FOLDER
from assistant.settings import Settings
from assistant.state import ReportKind
from assistant.text import words

_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z][\w&.-]*)(?: [A-Z][\w&.-]*)*")
_STEM = 5
_PROMOTED = "examples.json"


@dataclass(frozen=True)
class Example:
    question: str
    kind: ReportKind
    given: list[str]
    plan: list[str]
    calls: list[dict[str, Any]]
    """In each, `tool` names the tool and the other keys are its arguments."""
    run_id: str | None = None
    """The run that it was promoted from."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return _terms(self.question)


class _Promoted(BaseModel):
    version: Literal[1] = 1
    examples: tuple[Example, ...]


@cache
def shipped_examples() -> tuple[Example, ...]:
    listed = tomllib.loads((FOLDER / "examples.toml").read_text(encoding="utf-8"))["example"]
    return tuple(Example(**{"kind": "lookup", "given": []} | example) for example in listed)


def promoted(settings: Settings) -> tuple[Example, ...]:
    path = settings.home / _PROMOTED
    return _read(path, path.stat().st_mtime_ns) if path.exists() else ()


@lru_cache(maxsize=4)
def _read(path: Path, _changed: int) -> tuple[Example, ...]:
    try:
        return _Promoted.model_validate_json(path.read_bytes()).examples
    except ValidationError as error:
        raise UsageError(f"{path} is not a file of examples ({error.errors()[0]['msg']}): mend or remove it.") from None


def save_promoted(settings: Settings, examples: Sequence[Example]) -> None:
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = settings.home / f"{_PROMOTED}.new"
    draft.write_text(_Promoted(examples=tuple(examples)).model_dump_json(indent=2), encoding="utf-8")
    draft.replace(settings.home / _PROMOTED)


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
