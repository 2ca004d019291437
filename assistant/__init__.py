"""A research assistant on Neo4j whose every claim is checked against the rows it cites."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.api import Assistant, ask
    from assistant.errors import AssistantError, UsageError
    from assistant.events import Event
    from assistant.report.checks import check
    from assistant.settings import Settings
    from assistant.state import Result
    from assistant.users import GraphLogin, User

__all__ = [
    "Assistant",
    "AssistantError",
    "Event",
    "GraphLogin",
    "Result",
    "Settings",
    "UsageError",
    "User",
    "ask",
    "check",
]

_HOMES = {
    "Assistant": "api",
    "AssistantError": "errors",
    "Event": "events",
    "GraphLogin": "users",
    "Result": "state",
    "Settings": "settings",
    "UsageError": "errors",
    "User": "users",
    "ask": "api",
    "check": "report.checks",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `assistant --help` does not wait for the drivers."""
    if name not in _HOMES:
        raise AttributeError(f"module 'assistant' has no attribute {name!r}")
    return getattr(import_module(f"assistant.{_HOMES[name]}"), name)
