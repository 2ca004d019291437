"""The one API under every surface."""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing
from typing import Any, Self

from assistant.errors import UsageError
from assistant.events import Event, Notify, quiet
from assistant.evidence import Call, ToolResult
from assistant.models.providers import Models, chat_models, hosted_service
from assistant.runner import drive
from assistant.services import Services
from assistant.settings import Settings
from assistant.state import Result, RunState
from assistant.text import printable, words
from assistant.tools.toolbox import Toolbox
from assistant.workspace import open_toolbox

MAX_QUESTION = 2000


class Assistant:
    """`async with Assistant() as assistant: result = await assistant.ask(question)`"""

    def __init__(
        self, settings: Settings | None = None, *, models: Models | None = None, notify: Notify = quiet
    ) -> None:
        self.settings = settings or Settings()
        self._notify = notify
        self._models = models
        self._service = hosted_service(self.settings)
        self._toolbox: Toolbox | None = None
        self._opening = asyncio.Lock()
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()
        self._toolbox = None
        if self._service:
            await self._service.aclose()

    async def ask(self, question: str) -> Result:
        async with aclosing(self.stream(question)) as events:
            last = [event async for event in events][-1]
        return Result.model_validate(last.data)

    async def stream(self, question: str) -> AsyncGenerator[Event, None]:
        """The run's events. The last is `finished`, and its data is the result."""
        state = RunState(run_id=secrets.token_hex(6), question=_checked(question))
        self._models = self._models or chat_models(self.settings, self._service, self._notify)
        yield Event(kind="started", message=f"Model: {self._models.label}", data={"run_id": state.run_id})
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        run = asyncio.create_task(
            drive(state, Services(self.settings, self._models, await self._tools()), events.put_nowait)
        )
        run.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
        finally:
            run.cancel()
        result = run.result()
        yield Event(kind="finished", message=result.status, data=result.model_dump(mode="json"))

    async def tool(self, name: str, /, **args: Any) -> ToolResult:
        """One of the ten tools, with no model."""
        return await (await self._tools()).call(Call(tool=name, args=args))

    async def _tools(self) -> Toolbox:
        async with self._opening:
            if self._toolbox is None:
                opened = open_toolbox(self.settings, self._service, self._notify)
                self._toolbox = await self._opened.enter_async_context(opened)
            return self._toolbox


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION:
        raise UsageError(f"The question has {len(question):,} characters: keep it to {MAX_QUESTION:,}.")
    if not words(question):
        raise UsageError("The question is empty: ask in words.")
    return printable(question).strip()
