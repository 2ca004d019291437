"""Who carries out a server's runs."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Protocol

from assistant import history, webhook
from assistant.errors import AssistantError, NoLogin, NoSuchRun, OverLimit, RunConflict, StoreError
from assistant.events import Event
from assistant.runner import Job, Runner
from assistant.serve.rules import allowance
from assistant.state import RunState, Status
from assistant.store.runs import Store, Terms
from assistant.store.spending import DAY

SWEEP_SECONDS = 5.0
_log = logging.getLogger("assistant")


class Driver(Protocol):
    """Carries runs out, takes them up after a crash, and reminds of and expires those that wait."""

    name: str
    """Stored with each run that it is given."""

    async def start(self) -> None: ...

    async def submit(self, take: Callable[[], Awaitable[Job]]) -> None:
        """Call `take` and see the job through, or raise `OverLimit` without calling it."""

    async def stop(self) -> None:
        """Leave every unfinished run so that the next start takes it up."""


class LocalDriver:
    """Runs are tasks of this process."""

    name = "local"

    def __init__(self, runner: Runner) -> None:
        self._runner, self._store, self._settings = runner, runner.store, runner.settings
        # The built-in model writes one reply at a time, and waiting for it would use up a run's time limit.
        at_once = self._settings.runs_at_once or (1 if self._settings.provider == "built-in" else 250)
        self._turns = asyncio.Semaphore(at_once)
        self._places, self._taken = at_once + self._settings.queue_length, 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopped = False

    async def start(self) -> None:
        self._stopped = False
        await self._recover()
        self._spawn(self._repeat(self._recover))
        self._spawn(self._repeat(self._chase))

    async def submit(self, take: Callable[[], Awaitable[Job]]) -> None:
        if self._stopped:
            raise OverLimit("The server is stopping: try again shortly.")
        if self._taken >= self._places:
            raise OverLimit("The queue of runs is full: try again shortly.")
        self._taken += 1  # Before the first await, so that requests which arrive together cannot share a place.
        try:
            job = await take()
        except BaseException:
            self._taken -= 1
            raise
        if self._stopped:
            self._taken -= 1
            await self._store.do(Store.release, job.claim, job.state.run_id)
        else:
            self._spawn(self._carry_out(job))

    async def stop(self) -> None:
        self._stopped = True
        await asyncio.sleep(0)  # A task that is cancelled before it has begun would not release its claim.
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        # A run outlives its request, and must not keep that request's context alive.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _carry_out(self, job: Job) -> None:
        run_id = job.state.run_id
        try:
            await self._runner.drive(job, _log_notice, turn=self._turns)
        except (NoSuchRun, RunConflict):
            pass  # It was deleted or taken over.
        except StoreError as error:
            _log.warning("Run %s is held up: %s", run_id, error)  # A later sweep takes it up.
        except AssistantError as error:
            await self._give_up(run_id, "interrupted" if isinstance(error, NoLogin) else "failed", str(error))
        except Exception:
            _log.exception("Run %s met an unexpected error", run_id)
            await self._give_up(run_id, "failed", "The server met an unexpected error: see its log.")
        finally:
            self._taken -= 1

    async def _give_up(self, run_id: str, status: Status, reason: str) -> None:
        """Otherwise every sweep would try it again. Its owner can still resume it."""
        with suppress(AssistantError):
            await self._store.do(history.stop, run_id, status, lambda entry: entry.status == "interrupted", reason)
        self._runner.feed.wake(run_id)

    async def _repeat(self, sweep: Callable[[], Awaitable[None]]) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            try:
                await sweep()
            except AssistantError as error:
                _log.warning("%s", error)
            except Exception:
                _log.exception("A sweep of the stored runs met an unexpected error")

    async def _recover(self) -> None:
        for run_id in await self._store.do(Store.abandoned, self.name):
            with suppress(NoSuchRun, RunConflict, OverLimit):
                owner = (await self._store.do(Store.load, run_id)).entry.user
                terms = Terms(self.name, allowance(self._settings, owner))
                await self.submit(lambda: self._runner.claim(run_id, _unfinished, terms))  # noqa: B023

    async def _chase(self) -> None:
        settings, longest = self._settings, self._settings.expire_days * DAY
        for run_id in await self._store.do(Store.parked, self.name, time.time() - longest):
            with suppress(NoSuchRun, RunConflict):
                await self._store.do(history.expire, run_id, longest)
                await webhook.tell_expired(settings, run_id, _log_notice)
        if settings.webhook_url:
            for run_id in await self._store.do(Store.to_remind, self.name, time.time() - settings.remind_hours * 3600):
                with suppress(NoSuchRun):
                    await webhook.remind(settings, await self._store.do(Store.load, run_id), _log_notice)


def _unfinished(state: RunState) -> None:
    if state.status != "running":
        raise RunConflict(f"Run {state.run_id} has stopped meanwhile.")


def _log_notice(event: Event) -> None:
    if event.kind == "notice":
        _log.warning("%s", event.message)
