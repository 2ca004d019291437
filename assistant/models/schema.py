"""JSON Schemas in the strict subset that OpenAI, Azure and local grammars all accept."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field

BOUNDS = "x-bounds"
"""Holds keywords that only steer generation. Azure refuses them, so they are sent to local models alone."""

VARIES = "x-varies"
"""Names bounds that each request gives anew, such as the handles that exist."""

TIGHTER = "x-tighter"
"""Holds a longer and tighter form of the whole schema, for local models, which do not pay for a schema's length."""

RULED_OUT: Mapping[str, Any] = {"not": {}}
"""As the bounds of a property: leave out the options that have it."""

Limits = Mapping[str, Mapping[str, Any]]

_KEPT = ("type", "enum", "$ref")


def bounds(**keywords: Any) -> Any:
    return Field(json_schema_extra={BOUNDS: keywords})


def varies(name: str) -> Any:
    return Field(json_schema_extra={VARIES: name})


def wire_schema(reply: type[BaseModel], *, bounded: bool, limits: Limits) -> dict[str, Any]:
    declared = _declared(reply)
    declared = declared.get(TIGHTER, declared) if bounded else declared

    def is_ruled_out(node: dict[str, Any]) -> bool:
        if "$ref" in node:
            return is_ruled_out(declared["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return all(map(is_ruled_out, node["anyOf"]))
        return any(limits.get(part.get(VARIES, "")) == RULED_OUT for part in node.get("properties", {}).values())

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        result = {key: node[key] for key in _KEPT if key in node}
        if "const" in node:
            result["enum"] = [node["const"]]
        if "items" in node:
            result["items"] = strict(node["items"])
        if "anyOf" in node:
            result["anyOf"] = [strict(option) for option in node["anyOf"] if not (bounded and is_ruled_out(option))]
        if "properties" in node:
            result["properties"] = {name: strict(field) for name, field in node["properties"].items()}
            result |= {"required": list(node["properties"]), "additionalProperties": False}
        if "$defs" in node:
            result["$defs"] = {
                name: strict(part) for name, part in node["$defs"].items() if not (bounded and is_ruled_out(part))
            }
        if bounded:
            result |= {**node.get(BOUNDS, {}), **limits.get(node.get(VARIES, ""), {})}
        return result

    return strict(declared)


@lru_cache(maxsize=256)
def _declared(reply: type[BaseModel]) -> dict[str, Any]:
    return reply.model_json_schema()
