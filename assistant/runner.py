"""Driving the step function under a claim, with a checkpoint after every step."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from assistant import tracing, webhook
from assistant.errors import StoreError
from assistant.events import Emit, Event
from assistant.loop import advance
from assistant.report.compose import result_of
from assistant.services import Services
from assistant.state import Result, RunState
from assistant.store.runs import ClaimLost, Store

RENEW_SECONDS = 2.0


@dataclass(frozen=True)
class Runner:
    store: Store
    claim: str
    services: Services
    emit: Emit

    async def drive(self, state: RunState) -> Result:
        """Until the run ends or waits. If this is cancelled, the run is left interrupted, to be resumed."""
        run_id = state.run_id
        steps = asyncio.create_task(self._steps(state))
        try:
            while not (await asyncio.wait([steps], timeout=RENEW_SECONDS))[0]:
                # The last step gives the claim up itself; any other loss must stop the spending now.
                with suppress(StoreError):
                    await self._renew(run_id, steps)
            state, result = steps.result()
        except ClaimLost:
            stored = await asyncio.to_thread(self.store.load, run_id)
            if stored.entry.status != "cancelled" or stored.result is None:
                raise
            return stored.result
        except BaseException:
            steps.cancel()
            with suppress(StoreError):
                await asyncio.to_thread(self.store.release, self.claim, run_id)
            raise
        finally:
            steps.cancel()
        await webhook.announce(self.services.settings, self.store, state, self.emit)
        return result

    async def _renew(self, run_id: str, steps: asyncio.Task[tuple[RunState, Result]]) -> None:
        try:
            await asyncio.to_thread(self.store.renew, self.claim, run_id)
        except ClaimLost:
            if not (await asyncio.wait([steps], timeout=RENEW_SECONDS / 4))[0]:
                raise

    async def _steps(self, state: RunState) -> tuple[RunState, Result]:
        attributes = {"gen_ai.workflow.name": "research", "gen_ai.conversation.id": state.run_id}
        with tracing.span("invoke_workflow", "research", attributes):
            while True:
                events: list[Event] = []
                state = await advance(state, self.services, events.append)
                result = None if state.status == "running" else result_of(state, self.services.evidence)
                ending = [Event(kind="finished", message=state.status)] if result else []
                await asyncio.to_thread(self.store.commit, self.claim, state, events + ending, result)
                for event in events:  # Only what is stored is shown.
                    self.emit(event)
                if result:
                    return state, result
