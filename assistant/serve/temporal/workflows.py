"""What Temporal records: IDs and pauses, and never a question, a state or a row.

Workflows that are under way replay this code after an upgrade, so a change to their commands needs `workflow.patched`.
"""

from dataclasses import dataclass
from datetime import timedelta

from temporalio import workflow
from temporalio.common import Priority, RetryPolicy

SILENCE = timedelta(seconds=6)
"""After this long without a heartbeat, a worker counts as dead."""
_LONGEST_STEP = timedelta(days=1)  # The run's own time limit ends a step long before.
_AGAIN = RetryPolicy(initial_interval=timedelta(seconds=0.25), maximum_interval=timedelta(seconds=2))


@dataclass(frozen=True)
class Leg:
    """A run from one hand-over to the next. An approval or a resumption starts another."""

    run_id: str
    driver: str
    """Stored with the run while this is its current leg."""

    @property
    def workflow_id(self) -> str:
        return f"assistant-{self.run_id}-{self.driver.rpartition(' ')[2]}"


@workflow.defn(name="AssistantRun")
class Run:
    @workflow.run
    async def run(self, leg: Leg) -> None:
        priority = Priority(priority_key=3)
        while True:
            pause: float | None = await workflow.execute_activity(
                "assistant_advance",
                leg,
                start_to_close_timeout=_LONGEST_STEP,
                heartbeat_timeout=SILENCE,
                retry_policy=_AGAIN,
                priority=priority,
            )
            if pause is None:
                return
            if pause:
                await workflow.sleep(pause)
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(leg)
            priority = Priority(priority_key=2)  # A run that has begun goes before those that queue.


@workflow.defn(name="AssistantSweep")
class Sweep:
    @workflow.run
    async def run(self) -> None:
        await workflow.execute_activity(
            "assistant_adopt",
            start_to_close_timeout=timedelta(minutes=1),
            heartbeat_timeout=SILENCE,
            retry_policy=_AGAIN,
            priority=Priority(priority_key=2),
        )
