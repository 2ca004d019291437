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
    from assistant.teams.own import Context
    from assistant.teams.spec import Function, Section, Specialist, Team
    from assistant.users import GraphLogin, User

__all__ = [
    "Assistant",
    "AssistantError",
    "Context",
    "Event",
    "Function",
    "GraphLogin",
    "Result",
    "Section",
    "Settings",
    "Specialist",
    "Team",
    "UsageError",
    "User",
    "ask",
    "check",
]

_HOMES = {
    "Assistant": "api",
    "AssistantError": "errors",
    "Context": "teams.own",
    "Event": "events",
    "Function": "teams.spec",
    "GraphLogin": "users",
    "Result": "state",
    "Section": "teams.spec",
    "Settings": "settings",
    "Specialist": "teams.spec",
    "Team": "teams.spec",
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
