"""The page at `/` and the files of the `<research-assistant>` element. They hold no data, so they are open."""

import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from assistant.report.html import STYLESHEET

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types research-assistant"
)
_STATIC = Path(__file__).parent / "static"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PAGE_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
# A browser loads another origin's modules only with these. Who may call the API is decided elsewhere.
_FILE_HEADERS = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, bytes]:
    """By their addresses. A request is looked up here, and never becomes a path."""
    shipped = (path for path in _STATIC.rglob("*") if path.suffix in _TYPES)
    found = {path.relative_to(_STATIC).as_posix(): path.read_bytes() for path in shipped}
    return found | {"research-assistant/report.css": STYLESHEET.encode()}


def _send(request: Request, name: str, headers: dict[str, str]) -> Response:
    content = _files().get(name)
    if content is None:
        raise HTTPException(404, "The page has no such file.")
    tag = f'"{hashlib.sha256(content).hexdigest()[:16]}"'
    # Browsers ask again each time, so that an upgrade never leaves them with modules of two releases.
    headers = headers | {"ETag": tag, "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_TYPES[Path(name).suffix])


@router.get("/")
def page(request: Request) -> Response:
    return _send(request, "index.html", _PAGE_HEADERS)


@router.get("/research-assistant.js")
def script(request: Request) -> Response:
    return _send(request, "research-assistant.js", _FILE_HEADERS)


@router.get("/research-assistant/{name}")
def part(request: Request, name: str) -> Response:
    return _send(request, f"research-assistant/{name}", _FILE_HEADERS)
