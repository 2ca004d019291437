"""Stored runs, without the graph or a model: list, show, cancel and delete."""

import time

from assistant.errors import RunConflict
from assistant.events import Event
from assistant.settings import Settings
from assistant.state import Result
from assistant.store.records import RunEntry, StoredRun, Summary
from assistant.store.runs import Store

DAY = 86_400


def result_so_far(run: StoredRun) -> Result:
    from assistant.report.compose import result_of  # Late, as listing runs needs none of what it imports.

    return result_of(run.state.model_copy(update={"status": run.entry.status}), run.evidence)


class History:
    """Every method blocks. `Assistant` has the same ones for async code."""

    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings)

    def close(self) -> None:
        self.store.close()

    def runs(self, limit: int = 20) -> list[RunEntry]:
        return self.store.entries(limit)

    def summary(self, days: float = 7) -> Summary:
        return self.store.summary(time.time() - days * DAY)

    def show(self, run_id: str) -> tuple[Result, StoredRun]:
        run = self.store.load(run_id)
        return run.result or result_so_far(run), run

    def cancel(self, run_id: str) -> Result:
        """A process that is advancing the run stops within seconds."""

        def conclude(run: StoredRun) -> tuple[Event, Result]:
            if run.entry.status not in ("running", "waiting", "interrupted", "failed", "cancelled"):
                raise RunConflict(f"Run {run_id} has ended as {run.entry.status}, so there is nothing to cancel.")
            run.state.status = run.entry.status = "cancelled"
            return Event(kind="finished", message="cancelled"), result_so_far(run)

        return self.store.end(run_id, conclude)

    def delete(self, run_id: str) -> None:
        self.store.delete(run_id)
