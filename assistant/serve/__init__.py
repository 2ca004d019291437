"""The assistant over HTTP and MCP. `desk.py` holds what a portal adds to the API, and the rest are adapters."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.serve.app import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> Any:
    """Late, so that the MCP server does not wait for FastAPI."""
    if name != "create_app":
        raise AttributeError(f"module 'assistant.serve' has no attribute {name!r}")
    from assistant.serve.app import create_app

    return create_app
