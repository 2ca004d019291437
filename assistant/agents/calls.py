"""Tool calls as a model writes them.

A strict schema makes every property required, so an object of thirty optional arguments would cost thirty nulls a
call. Each argument is therefore an object of its own, in a list: `[{"city": "Oslo"}, {"limit": 3}]`.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from assistant.evidence import Call
from assistant.models.schema import BOUNDS, RULED_OUT, TIGHTER, VARIES, Limits
from assistant.tools.catalog import TOOLS
from assistant.tools.vocabulary import Arguments

MAX_CALLS = 8
_RANGES = ("revenue", "employees", "sentiment", "date")
# Not `country` or `query`, for which a model rightly finds other words.
_NAMING = frozenset(
    "company_name company_id person_name person_id to search industry city city_summary summary person_summary "
    "site author words article_id".split()
)
_NUMBER = re.compile(r"\d|\b(than|least|over|under|hundred|thousand|[mb]illion|trillion)\b", re.I)
_TIME = re.compile(r"\b(\d{4}|recent|lately|last|past|this)", re.I)


class WrittenCall(BaseModel):
    tool: Literal[tuple(TOOLS)]  # type: ignore[valid-type]
    args: list[dict[str, str | int | float | bool | list[str] | None]]

    @classmethod
    def of(cls, tool: str, **args: Any) -> "WrittenCall":
        return cls(tool=tool, args=[{name: value} for name, value in args.items()])

    def call(self) -> Call:
        """An argument given twice becomes a list, which the tool takes or refuses. Two bounds make one range."""
        given: dict[str, list[Any]] = {}
        for name, value in (item for argument in self.args for item in argument.items()):
            if value is not None and value not in given.setdefault(name, []):
                given[name].append(value)
        args = {
            name: values[0] if len(values) == 1 else " ".join(map(str, values)) if name in _RANGES else values
            for name, values in given.items()
        }
        return Call(tool=self.tool, args=args)


class Calls(BaseModel):
    calls: list[WrittenCall]

    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        return _any_tool_any_argument() | {TIGHTER: _each_tool_its_arguments()}


def _any_tool_any_argument() -> dict[str, Any]:
    """Half the tokens of the tighter form. A tool refuses what is not its own."""
    values: dict[str, dict[str, Any]] = {}
    for tool in TOOLS.values():
        for name, schema in tool.arguments.model_json_schema()["properties"].items():
            value = values.setdefault(name, _one_value(schema))
            if choices := _one_value(schema).get("enum"):
                value["enum"] = list(dict.fromkeys(value.get("enum", []) + choices))
    args = {"type": "array", "items": {"anyOf": [_object(**{name: value}) for name, value in values.items()]}}
    return _object(calls={"type": "array", "items": _object(tool={"type": "string", "enum": list(TOOLS)}, args=args)})


def _each_tool_its_arguments() -> dict[str, Any]:
    groups: dict[str, Any] = {}
    tools = []
    for name, tool in TOOLS.items():
        options: list[dict[str, Any]] = []
        for group in tool.arguments.__mro__:
            if issubclass(group, Arguments) and (own := _own_arguments(group)):
                if group is tool.arguments:
                    options += own
                else:
                    groups[group.__name__] = {"anyOf": own}
                    options.append({"$ref": f"#/$defs/{group.__name__}"})
        args = {"type": "array", "items": {"anyOf": options}, BOUNDS: {"maxItems": 6}}
        tools.append(_object(tool={"type": "string", "const": name}, args=args))
    return _object(calls={"type": "array", "items": {"anyOf": tools}, BOUNDS: {"maxItems": 5}}) | {"$defs": groups}


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def _own_arguments(group: type[Arguments]) -> list[dict[str, Any]]:
    inherited = {name for base in group.__bases__ for name in getattr(base, "model_fields", {})}
    names = [name for name in group.model_fields if name not in inherited]
    properties = group.model_json_schema()["properties"] if names else {}
    return [_argument(name, _one_value(properties[name])) for name in names]


def _argument(name: str, value: dict[str, Any]) -> dict[str, Any]:
    if name in _NAMING:
        return _object(**{name: {"type": "string", VARIES: "name"}})
    return _object(**{name: value}) | {VARIES: name}


def limits(asked: str) -> Limits:
    """Small models fill arguments with names and numbers from their examples. Hold them to what was asked."""
    spelt = re.findall(r"\w(?:[\w&.+/-]*[\w+])?|&", re.sub(r"['’]s\b", "", asked))
    spelt += re.findall(r"\w+'\w+", asked)
    word = "|".join(re.sub(r"[.+]", r"\\\g<0>", piece) for piece in dict.fromkeys([*spelt, *map(str.lower, spelt)]))
    found: dict[str, Mapping[str, Any]] = {"name": {"pattern": f"^({word})( ({word})){{0,6}}$"}}
    if not _NUMBER.search(asked):
        found |= dict.fromkeys(("revenue", "employees"), RULED_OUT)
    if not _TIME.search(asked):
        found["date"] = RULED_OUT
    return found


def _one_value(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the null, and for a list one item: a model repeats the argument to give more."""
    first: dict[str, Any] = schema.get("anyOf", [schema])[0]
    value = dict(first.get("items", first))
    return value | {"enum": [value.pop("const")]} if "const" in value else value
