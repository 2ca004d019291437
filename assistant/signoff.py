"""When a run must wait for a person, and what their answer does to it."""

import hashlib
import json
from datetime import UTC, datetime

from assistant.budget import estimated_cost
from assistant.errors import RunConflict
from assistant.settings import Settings
from assistant.state import RunState, SignOff


def reason_for_plan(state: RunState, settings: Settings) -> str | None:
    if state.review_plan or settings.review_plan:
        return "Plans need sign-off."
    estimate = estimated_cost(settings, state)
    if settings.review_above_cost is not None and estimate > settings.review_above_cost:
        return f"The run's estimated cost, {estimate:.3g}, is above {settings.review_above_cost:g}."
    return None


def reason_for_calls(state: RunState, settings: Settings) -> str | None:
    tools = sorted({call.tool for call in state.pending.values()} & set(settings.review_tools))
    return f"Calls to {', '.join(tools)} need sign-off." if tools else None


def wait(state: RunState, reason: str, user: str | None) -> None:
    """The ID stands for exactly what is shown, at this point of this run."""
    calls = [call.model_dump() for call in state.pending.values()]
    shown = json.dumps([state.run_id, len(state.sign_offs), state.task.plan, calls])
    plan_id = hashlib.sha256(shown.encode()).hexdigest()[:8]
    state.sign_offs.append(SignOff(plan_id=plan_id, reason=reason, shown_to=user, asked_at=datetime.now(UTC)))
    state.status = "waiting"


def decide(state: RunState, user: str | None, plan_id: str | None, feedback: str | None) -> None:
    """Approve the plan that waits, or with `feedback` send it back to the Manager."""
    if state.status != "waiting":
        raise RunConflict(f"Run {state.run_id} is not waiting for sign-off.")
    asked = state.sign_offs[-1]
    # A run's first plan is the only one that anyone can have seen. A later one may have replaced what they saw.
    seen = plan_id == asked.plan_id if plan_id else len(state.sign_offs) == 1 or asked.shown_to == user
    if not seen and (plan_id or feedback is None):
        raise RunConflict(f"The plan of run {state.run_id} has changed: look at it again, and name its plan ID.")
    asked.decision = "approved" if feedback is None else "revised"
    asked.by, asked.decided_at, asked.feedback = user, datetime.now(UTC), feedback
    state.status = "running"
    if feedback is not None:
        state.step, state.pending, state.outcome = "plan", {}, None
