"""Tool calls as a model writes them.

A strict schema makes every property required, so an object of thirty optional arguments would cost thirty nulls a
call. Each argument is therefore an object of its own, in a list: `[{"city": "Oslo"}, {"limit": 3}]`.
"""

from typing import Any, Literal, get_args

from pydantic import BaseModel

from assistant.evidence import Call
from assistant.models.schema import BOUNDS, TIGHTER, VARIES
from assistant.tools.catalog import TOOLS
from assistant.tools.vocabulary import Arguments

MAX_CALLS = 8
NO_TOOL = "none"
"""A small model hardly ever writes an empty list of calls, but it does choose this."""
_RANGES = ("revenue", "employees", "sentiment", "date")
Shown = Literal["rows", "revenue", "employees", "locations", "industries", "public", "summary"]
_SHOW = {
    "type": "array",
    "items": {"type": "string", "enum": list(get_args(Shown))},
    BOUNDS: {"maxItems": 2},
    VARIES: "show",
}


class WrittenCall(BaseModel):
    tool: Literal[(*TOOLS, NO_TOOL)]  # type: ignore[valid-type]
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
    show: list[Shown] = []

    def wanted(self) -> list[Call]:
        return [written.call() for written in self.calls[:MAX_CALLS] if written.tool != NO_TOOL]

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
    return _object(
        calls={"type": "array", "items": _object(tool={"type": "string", "enum": [*TOOLS, NO_TOOL]}, args=args)},
        show=_SHOW,
    )


def _each_tool_its_arguments() -> dict[str, Any]:
    groups: dict[str, Any] = {}
    no_args = {"type": "array", "items": {"type": "string"}, BOUNDS: {"maxItems": 0}}
    tools = [_object(tool={"type": "string", "const": NO_TOOL}, args=no_args)]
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
    return _object(calls={"type": "array", "items": {"anyOf": tools}, BOUNDS: {"maxItems": 5}}, show=_SHOW) | {
        "$defs": groups
    }


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def _own_arguments(group: type[Arguments]) -> list[dict[str, Any]]:
    inherited = {name for base in group.__bases__ for name in getattr(base, "model_fields", {})}
    names = [name for name in group.model_fields if name not in inherited]
    properties = group.model_json_schema()["properties"] if names else {}
    return [_object(**{name: _one_value(properties[name]) | {VARIES: name}}) for name in names]


def _one_value(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the null, and for a list one item: a model repeats the argument to give more."""
    first: dict[str, Any] = schema.get("anyOf", [schema])[0]
    value = dict(first.get("items", first))
    return value | {"enum": [value.pop("const")]} if "const" in value else value
