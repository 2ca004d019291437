"""The description in force for a graph and a login, read again when the schema changes."""

import asyncio
import hashlib
import json
import math
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from pydantic import BaseModel, ValidationError

from assistant.core.evidence import Row
from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.schema import companies
from assistant.schema.description import Description

_TRUSTED_SECONDS = 30
_KEPT_SECONDS = 3600
"""A link may come to join other labels, or a property to hold other values, with no new name in the schema."""
_READER = 3
"""Raise it when `survey` changes, so that what it read before is not used."""


class _Kept(BaseModel):
    mark: str
    read_at: float
    description: Description


class Describer:
    def __init__(self, given: Description | None = None, file: Path | None = None) -> None:
        """With a description `given`, nothing is read. What is read is kept in `file` for the next process."""
        self.given, self._file = given, file
        self._kept: _Kept | None = None
        self._last: tuple[float, Description] | None = None
        self._lock = asyncio.Lock()

    async def of(self, graph: Graph, *, afresh: bool = False) -> Description:
        if self.given:
            return self.given
        asked = time.monotonic()
        async with self._lock:
            if self._last is None or self._last[0] < asked - _TRUSTED_SECONDS * (not afresh):
                self._last = (time.monotonic(), await self._read(graph))
            return self._last[1]

    async def _read(self, graph: Graph) -> Description:
        outline = await graph.one(cypher("survey.outline"))
        if companies.is_of_companies(outline["labels"], outline["types"]):
            return companies.shipped()
        mark, kept = _mark(outline), self._kept or await asyncio.to_thread(self._load)
        if kept is None or kept.mark != mark or time.time() - kept.read_at > _KEPT_SECONDS:
            from assistant.schema.survey import survey

            kept = _Kept(mark=mark, read_at=time.time(), description=await survey(graph, outline))
            await asyncio.to_thread(self._save, kept)
        self._kept = kept
        return kept.description

    def _load(self) -> _Kept | None:
        with suppress(OSError, ValidationError):
            return _Kept.model_validate_json(self._file.read_bytes()) if self._file else None
        return None

    def _save(self, kept: _Kept) -> None:
        """It holds a few of the graph's values, so only its owner may read it. A folder that is read-only has none."""
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                with NamedTemporaryFile("w", encoding="utf-8", dir=self._file.parent, delete=False) as draft:
                    draft.write(kept.model_dump_json(exclude_defaults=True))
                Path(draft.name).replace(self._file)


def _mark(outline: Row) -> str:
    """The sizes count only roughly, or a graph that is being written to would be read again for every question."""
    sizes = {name: int(math.log(outline[name] + 1, 1.1)) for name in ("nodes", "links")}
    return hashlib.sha256(json.dumps([_READER, outline | sizes]).encode()).hexdigest()
