"""Who acts next in a team of several: the stages of the plan, and the rules of the team file."""

import re

from assistant.evidence import Evidence, Row
from assistant.state import Assignment, RunState
from assistant.teams.spec import Rule, Team
from assistant.text import one_line


def apply_rules(state: RunState, evidence: Evidence, team: Team) -> None:
    """Each rule holds at most once in a run, and its turn comes before the rest of the route."""
    for number, rule in enumerate(team.manager.rules):
        rows = (row for result in evidence.values() if result.tool == rule.after for row in result.rows)
        if number not in state.rules_applied and (row := next((row for row in rows if _holds(rule, row)), None)):
            state.rules_applied.append(number)
            if rule.send:
                state.route.insert(0, [Assignment(agent=rule.send, instruction=_filled(rule.instruction, row))])


def _holds(rule: Rule, row: Row) -> bool:
    figure = row.get(rule.field, "")
    return figure is None if rule.above is None else isinstance(figure, int | float) and figure > rule.above


def _filled(instruction: str, row: Row) -> str:
    return re.sub(r"\{(\w+)\}", lambda field: one_line(str(row.get(field[1], "")), 100), instruction)
