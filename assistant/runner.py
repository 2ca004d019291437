"""Driving the step function to the end of a run."""

from assistant.events import Emit
from assistant.loop import advance
from assistant.report.compose import result_of
from assistant.services import Services
from assistant.state import Result, RunState


async def drive(state: RunState, services: Services, emit: Emit) -> Result:
    while state.status == "running":
        state = await advance(state, services, emit)
    return result_of(state, services.evidence)
