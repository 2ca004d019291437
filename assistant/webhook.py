"""Telling someone that a run waits, or that the team stalls too often. No question or row is sent."""

import asyncio
import time
from datetime import UTC, datetime

from assistant.events import Emit, Event
from assistant.settings import Settings
from assistant.state import RunState
from assistant.store.runs import Store

STALL_RATE = 0.2
_SECONDS = 10


async def announce(settings: Settings, store: Store, state: RunState, emit: Emit) -> None:
    """For a run that has just stopped."""
    if settings.webhook_url is None:
        return
    url = settings.webhook_url.get_secret_value()
    if state.status == "waiting":
        plan_id = state.sign_offs[-1].plan_id
        text = f"Run {state.run_id} waits for sign-off. See it with: assistant show {state.run_id}"
        await _post(url, {"event": "waiting", "text": text, "run_id": state.run_id, "plan_id": plan_id}, emit)
    if any(ledger.stalled for ledger in state.ledgers):
        today = datetime.fromtimestamp(time.time(), UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        summary = await asyncio.to_thread(store.summary, today.timestamp())
        if summary.stall_rate > STALL_RATE and await asyncio.to_thread(store.first_to_raise, f"stalls {today.date()}"):
            text = f"{summary.stalled_rounds} of today's {summary.rounds} rounds stalled."
            await _post(url, {"event": "stall_rate", "text": text, "rate": round(summary.stall_rate, 3)}, emit)


async def _post(url: str, body: dict[str, object], emit: Emit) -> None:
    import aiohttp

    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_SECONDS), trust_env=True) as session,
            session.post(url, json=body, allow_redirects=False) as response,
        ):
            problem = f"answered {response.status}" if response.status >= 300 else None
    except (aiohttp.ClientError, TimeoutError):  # Their texts repeat the address, which is often a secret.
        problem = "could not be reached"
    if problem:
        emit(Event(kind="notice", message=f"The webhook {problem}, so nobody was told: check ASSISTANT_WEBHOOK_URL."))
