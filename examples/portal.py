"""A portal with the assistant on its page: `uv run examples/portal.py`, then open the link that it prints."""

import secrets
from typing import Annotated

import uvicorn
from fastapi import Cookie, FastAPI
from fastapi.responses import HTMLResponse, RedirectResponse

from assistant import Assistant, Settings, User
from assistant.serve import create_app

SESSIONS = {secrets.token_urlsafe(): User("guest")}  # This stands for your portal's own sign-in.
PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Portal</title>
<script type="module" src="/research/research-assistant.js"></script>
<h1>Company research</h1>
<research-assistant></research-assistant>
</html>"""


async def current_user(session: Annotated[str, Cookie()] = "") -> User | None:
    return SESSIONS.get(session)


research = create_app(Assistant(Settings(sample=True)), user=current_user)
portal = FastAPI(lifespan=research.lifespan)
portal.mount("/research", research)


@portal.get("/")
async def home() -> HTMLResponse:
    return HTMLResponse(PAGE)


@portal.get("/sign-in")
async def sign_in(session: str) -> RedirectResponse:
    response = RedirectResponse("/")
    response.set_cookie("session", session, httponly=True)
    return response


if __name__ == "__main__":
    print(f"http://127.0.0.1:8000/sign-in?session={next(iter(SESSIONS))}")
    uvicorn.run(portal, timeout_graceful_shutdown=2)
