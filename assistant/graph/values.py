"""The one converter from Neo4j's values to valid JSON."""

import math
from typing import Any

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
        return value.to_native().isoformat().replace("+00:00", "Z")
    if isinstance(value, Date | Duration):
        return value.iso_format()
    if isinstance(value, Point):
        return {"srid": value.srid, "coordinates": plain(list(value))}
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)
