"""The one API under every surface."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from assistant import followup, signoff
from assistant.errors import NoSuchRun, RunConflict, UsageError
from assistant.events import Emit, Event, Notify, quiet
from assistant.evidence import Call, Evidence, ToolResult
from assistant.history import DAY, History
from assistant.models.providers import Models, chat_models, hosted_service
from assistant.runner import Runner
from assistant.services import Services
from assistant.settings import Settings
from assistant.state import Result, RunState
from assistant.store.records import RunEntry
from assistant.text import printable, words
from assistant.tools.catalog import TOOLS
from assistant.tools.toolbox import Toolbox
from assistant.workspace import open_toolbox

if TYPE_CHECKING:
    from azure.core.credentials_async import AsyncTokenCredential

MAX_QUESTION = 2000


class Assistant:
    """`async with Assistant() as assistant: result = await assistant.ask(question)`

    One instance serves any number of runs at once. `on_event` hears a run's progress, and `notify` slow set-up.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        models: Models | None = None,
        credential: "AsyncTokenCredential | None" = None,
        notify: Notify = quiet,
    ) -> None:
        self.settings = settings or Settings()
        if unknown := set(self.settings.review_tools) - set(TOOLS):
            raise UsageError(f"ASSISTANT_REVIEW_TOOLS names no tool '{min(unknown)}': see `assistant tool`.")
        self._notify = notify
        self._models = models
        self._service = hosted_service(self.settings, credential)
        self._toolbox: Toolbox | None = None
        self._history: History | None = None
        self._opening_graph, self._opening_store = asyncio.Lock(), asyncio.Lock()
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()
        self._toolbox = self._history = None
        if self._service:
            await self._service.aclose()

    async def ask(
        self,
        question: str,
        *,
        follow_up: str | None = None,
        review_plan: bool = False,
        user: str | None = None,
        on_event: Emit = quiet,
    ) -> Result:
        state = RunState(run_id=secrets.token_hex(6), question=_checked(question, "question"), review_plan=review_plan)
        store = (await self._runs()).store
        if follow_up:
            before = await asyncio.to_thread(store.load, follow_up)
            state.earlier, state.handles_used = followup.earlier(before), before.state.handles_used
        await self._ready()
        if self.settings.retention_days:
            await asyncio.to_thread(store.purge, time.time() - self.settings.retention_days * DAY)
        claim = await asyncio.to_thread(store.create, state, user)
        return await self._drive(state, {}, claim, user, on_event)

    async def stream(self, question: str, **options: Any) -> AsyncGenerator[Event, None]:
        """`ask` as a stream of events. The last is `finished`, and its data is the result."""
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        run = asyncio.create_task(self.ask(question, **options, on_event=events.put_nowait))
        run.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
        finally:
            run.cancel()
            await asyncio.wait([run])
        result = run.result()
        yield Event(kind="finished", message=result.status, data=result.model_dump(mode="json"))

    async def resume(self, run_id: str, *, user: str | None = None, on_event: Emit = quiet) -> Result:
        """Go on from the last step. A run that has ended or waits gives its result as it stands."""
        result, run = await asyncio.to_thread((await self._runs()).show, run_id)
        return await self._continue(run_id, _reopen, user, on_event) if run.state.resumable else result

    async def approve(
        self, run_id: str, *, plan_id: str | None = None, user: str | None = None, on_event: Emit = quiet
    ) -> Result:
        """With `plan_id`, only if that is still the plan that waits."""
        decide = partial(signoff.decide, user=user, plan_id=plan_id, feedback=None)
        return await self._continue(run_id, decide, user, on_event)

    async def revise(
        self, run_id: str, text: str, *, plan_id: str | None = None, user: str | None = None, on_event: Emit = quiet
    ) -> Result:
        decide = partial(signoff.decide, user=user, plan_id=plan_id, feedback=_checked(text, "revision"))
        return await self._continue(run_id, decide, user, on_event)

    async def cancel(self, run_id: str) -> Result:
        return await asyncio.to_thread((await self._runs()).cancel, run_id)

    async def delete(self, run_id: str) -> None:
        await asyncio.to_thread((await self._runs()).delete, run_id)

    async def show(self, run_id: str) -> Result:
        return (await asyncio.to_thread((await self._runs()).show, run_id))[0]

    async def runs(self, limit: int = 20) -> list[RunEntry]:
        return await asyncio.to_thread((await self._runs()).runs, limit)

    async def tool(self, name: str, /, **args: Any) -> ToolResult:
        """One of the ten tools, with no model."""
        return await (await self._tools()).call(Call(tool=name, args=args))

    async def _continue(self, run_id: str, change: Callable[[RunState], None], user: str | None, emit: Emit) -> Result:
        store = (await self._runs()).store
        change((await asyncio.to_thread(store.load, run_id)).state)  # On a copy, to refuse before a server starts.
        await self._ready()
        run, claim = await asyncio.to_thread(store.claim, run_id, change)
        return await self._drive(run.state, run.evidence, claim, user, emit)

    async def _drive(
        self, state: RunState, evidence: dict[str, ToolResult], claim: str, user: str | None, emit: Emit
    ) -> Result:
        store, (models, toolbox) = (await self._runs()).store, await self._ready()
        inherited: Evidence = {}
        if state.earlier:
            with suppress(NoSuchRun):  # If it was deleted meanwhile, its calls are made again.
                before = await asyncio.to_thread(store.load, state.earlier.run_id)
                inherited = {handle: before.evidence[handle] for handle in state.earlier.calls}

        async def save(result: ToolResult) -> None:
            await asyncio.to_thread(store.record, claim, state.run_id, result)

        emit(Event(kind="started", message=f"Run {state.run_id}, with {models.label}", data={"run_id": state.run_id}))
        services = Services(self.settings, models, toolbox, evidence, inherited, save, user)
        return await Runner(store, claim, services, emit).drive(state)

    async def _ready(self) -> tuple[Models, Toolbox]:
        """Called before a run is claimed, since a first start can take longer than a claim lasts."""
        self._models = self._models or chat_models(self.settings, self._service, self._notify)
        toolbox = await self._tools()
        await self._models.prepare()
        return self._models, toolbox

    async def _tools(self) -> Toolbox:
        async with self._opening_graph:
            if self._toolbox is None:
                opened = open_toolbox(self.settings, self._service, self._notify)
                self._toolbox = await self._opened.enter_async_context(opened)
            return self._toolbox

    async def _runs(self) -> History:
        async with self._opening_store:
            if self._history is None:
                self._history = await asyncio.to_thread(History, self.settings)
                self._opened.callback(self._history.close)
            return self._history


def _reopen(state: RunState) -> None:
    if not state.resumable:
        raise RunConflict(f"Run {state.run_id} has just been advanced by another process: see `assistant show`.")
    state.status, state.stopped_by, state.out_of_budget = "running", None, False
    state.timed_from = len(state.timings)


def _checked(text: str, what: str) -> str:
    if len(text) > MAX_QUESTION:
        raise UsageError(f"The {what} has {len(text):,} characters: keep it to {MAX_QUESTION:,}.")
    if not words(text):
        raise UsageError(f"The {what} is empty: say it in words.")
    return printable(text).strip()
