"""Reading and writing runs. Every method blocks, so async callers use a thread."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql

from assistant.errors import NoSuchRun, RunConflict
from assistant.events import Event
from assistant.evidence import ToolResult, number_of
from assistant.settings import Settings
from assistant.state import Result, RunState
from assistant.store import claims
from assistant.store.database import Database
from assistant.store.records import RunEntry, StoredRun, Summary
from assistant.store.schema import alerts, events, evidence, runs, states
from assistant.text import one_line


class ClaimLost(RunConflict):
    """The run was cancelled, deleted or taken over, so this process must write no more of it."""


class Store:
    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings)

    def close(self) -> None:
        self._database.close()

    def create(self, state: RunState, user: str | None) -> str:
        """Store a new run, and return the claim on it."""
        claim = claims.new_claim()
        new = {"run_id": state.run_id, "user": user, "question": state.question, "created": time.time()}
        with self._database.writing() as connection:
            connection.execute(runs.insert(), new | _figures(state, claim))
            connection.execute(states.insert(), {"run_id": state.run_id, "state": state.model_dump_json()})
        return claim

    def claim(self, run_id: str, change: Callable[[RunState], None]) -> tuple[StoredRun, str]:
        """Take a run that nobody holds. `change` readies its state to go on, or raises to leave it as it is."""
        claim = claims.new_claim()
        with self._database.writing() as connection:
            run = _load(connection, run_id, lock=True)
            if run.entry.status == "running":
                raise RunConflict(f"Run {run_id} is being advanced by another process: wait for it, or cancel it.")
            change(run.state)
            _save(connection, run.state, claim, [], None)
        return run, claim

    def commit(self, claim: str, state: RunState, new_events: Sequence[Event], result: Result | None) -> None:
        """A step's state and events, together. The claim ends with the step that stops the run."""
        with self._database.writing() as connection:
            _hold(connection, state.run_id, claim)
            _save(connection, state, claim if state.status == "running" else None, new_events, result)

    def record(self, claim: str, run_id: str, result: ToolResult) -> None:
        row = {"run_id": run_id, "number": number_of(result.handle), "result": result.model_dump_json()}
        with self._database.writing() as connection:
            _hold(connection, run_id, claim)
            connection.execute(evidence.insert(), row)

    def renew(self, claim: str, run_id: str) -> None:
        with self._database.writing() as connection:
            _hold(connection, run_id, claim)

    def release(self, claim: str, run_id: str) -> None:
        """The run then reads as interrupted."""
        with self._database.writing() as connection:
            connection.execute(runs.update().where(runs.c.run_id == run_id, runs.c.claim == claim).values(claim=None))

    def end(self, run_id: str, conclude: Callable[[StoredRun], tuple[Event, Result]]) -> Result:
        """Stop a run whoever holds it. `conclude` sets its last state, or raises to leave it as it is."""
        with self._database.writing() as connection:
            run = _load(connection, run_id, lock=True)
            event, result = conclude(run)
            _save(connection, run.state, None, [event], result)
        return result

    def load(self, run_id: str) -> StoredRun:
        with self._database.reading() as connection:
            return _load(connection, run_id, lock=False)

    def delete(self, run_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(runs.delete().where(runs.c.run_id == _as_id(run_id))).rowcount:
                raise _no_such_run(run_id)

    def purge(self, before: float) -> None:
        """Delete what has not changed since then, unless it still waits for someone."""
        old = (runs.c.created < before, runs.c.updated < before, runs.c.status != "waiting")
        with self._database.writing() as connection:
            connection.execute(runs.delete().where(*old))

    def entries(self, limit: int) -> list[RunEntry]:
        """The newest runs, and besides them those that wait, however old."""
        newest = sql.select(runs).order_by(runs.c.created.desc()).limit(limit)
        waiting = sql.select(runs).where(runs.c.status == "waiting").order_by(runs.c.created).limit(limit)
        with self._database.reading() as connection:
            rows = {row.run_id: row for query in (newest, waiting) for row in connection.execute(query)}
        return [_entry(row) for row in sorted(rows.values(), key=lambda row: -row.created)]

    def summary(self, since: float) -> Summary:
        totals = [sql.func.sum(runs.c[name]).label(name) for name in Summary.model_fields if name != "runs"]
        query = sql.select(sql.func.count().label("runs"), *totals).where(runs.c.created >= since)
        with self._database.reading() as connection:
            return Summary(**{name: value or 0 for name, value in connection.execute(query).mappings().one().items()})

    def first_to_raise(self, alert: str) -> bool:
        """True for one caller only, however many processes see the same cause."""
        with self._database.writing() as connection:
            try:
                with connection.begin_nested():
                    connection.execute(alerts.insert(), {"name": alert})
            except sql.exc.IntegrityError:
                return False
        return True


def _as_id(run_id: str) -> str:
    return one_line(run_id, 64)


def _no_such_run(run_id: str) -> NoSuchRun:
    return NoSuchRun(f"There is no run '{_as_id(run_id)}': see `assistant runs`.")


def _hold(connection: sql.Connection, run_id: str, claim: str) -> None:
    """Renews the claim, and locks the run's row until the transaction ends."""
    renewal = runs.update().where(runs.c.run_id == run_id, runs.c.claim == claim)
    if not connection.execute(renewal, {"claimed_until": time.time() + claims.LEASE_SECONDS}).rowcount:
        raise ClaimLost(f"Run {run_id} was deleted, or another process has taken it over.")


def _figures(state: RunState, claim: str | None) -> dict[str, Any]:
    now, usage = time.time(), state.total_usage
    return {
        "status": state.status,
        "updated": now,
        "claim": claim,
        "claimed_until": now + claims.LEASE_SECONDS,
        "rounds": len(state.ledgers),
        "stalled_rounds": sum(ledger.stalled for ledger in state.ledgers),
        "sentences_passed": len(state.draft.standing("checked", "reviewed")) if state.draft else 0,
        "sentences_rejected": state.sentences_rejected,
        "seconds": sum(timing.seconds for timing in state.timings),
        "tokens": usage.input_tokens + usage.output_tokens,
        "cost": state.cost,
    }


def _save(
    connection: sql.Connection, state: RunState, claim: str | None, new_events: Sequence[Event], result: Result | None
) -> None:
    run_id = state.run_id
    connection.execute(runs.update().where(runs.c.run_id == run_id), _figures(state, claim))
    # The evidence has a table of its own.
    delivered = result.model_copy(update={"evidence": []}).model_dump_json() if result else None
    connection.execute(
        states.update().where(states.c.run_id == run_id), {"state": state.model_dump_json(), "result": delivered}
    )
    if new_events:
        before = connection.execute(sql.select(sql.func.count()).where(events.c.run_id == run_id)).scalar_one()
        rows = [
            {"run_id": run_id, "number": n, "event": e.model_dump_json()} for n, e in enumerate(new_events, before + 1)
        ]
        connection.execute(events.insert(), rows)


def _entry(row: sql.Row[Any]) -> RunEntry:
    abandoned = row.status == "running" and not claims.is_held(row.claim, row.claimed_until)
    return RunEntry.model_validate(
        {
            **row._asdict(),
            "status": "interrupted" if abandoned else row.status,
            "created": datetime.fromtimestamp(row.created, UTC),
            "waiting_seconds": round(time.time() - row.updated, 1) if row.status == "waiting" else None,
        }
    )


def _load(connection: sql.Connection, run_id: str, *, lock: bool) -> StoredRun:
    def parts(column: sql.Column[str]) -> Sequence[str]:
        table = column.table
        return connection.scalars(sql.select(column).where(table.c.run_id == run_id).order_by(table.c.number)).all()

    query = sql.select(runs, states.c.state, states.c.result).join(states).where(runs.c.run_id == _as_id(run_id))
    row = connection.execute(query.with_for_update() if lock else query).one_or_none()
    if row is None or row.run_id != run_id:
        raise _no_such_run(run_id)
    results = [ToolResult.model_validate_json(text) for text in parts(evidence.c.result)]
    return StoredRun(
        entry=_entry(row),
        state=RunState.model_validate_json(row.state),
        evidence={result.handle: result for result in results},
        events=[Event.model_validate_json(text) for text in parts(events.c.event)],
        result=Result.model_validate_json(row.result).model_copy(update={"evidence": results}) if row.result else None,
    )
