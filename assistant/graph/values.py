"""The one converter from Neo4j's values to valid JSON."""

import math
from datetime import datetime, time
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time


def plain(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (str, int, bool):
        return value
    if kind is float:
        return value if math.isfinite(value) else None
    if kind is dict:
        return {key: plain(item) for key, item in value.items()}
    if kind is list:
        return [plain(item) for item in value]
    if isinstance(value, DateTime | Time):
        return _iso(value.to_native())
    if isinstance(value, Date | Duration):
        return value.iso_format()
    if isinstance(value, Node | Relationship):
        return {key: plain(item) for key, item in value.items() if not _is_vector(item)}
    if isinstance(value, Path):
        return plain(list(value.nodes))
    if isinstance(value, Point):
        return {"srid": value.srid, "coordinates": plain(list(value))}
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)


def _is_vector(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 16 and isinstance(value[0], float)


def plain_moment(text: str | None) -> str | None:
    """Cypher's `toString` of a date-time, as `plain` gives the value: with seconds, and without the zone's name."""
    try:
        return _iso(datetime.fromisoformat(text.partition("[")[0])) if text and "T" in text else text
    except ValueError:
        return text


def _iso(moment: datetime | time) -> str:
    return moment.isoformat().replace("+00:00", "Z")
