"""Numbers in other JSON, where a field is known only by the words of its key."""

from assistant.report.checks.case import Case, said
from assistant.report.checks.numbers import Quantity
from assistant.report.checks.words import CONJUNCTIONS


def check_json_numbers(case: Case) -> None:
    for place, item in enumerate(case.items):
        if item.quantity and place not in case.settled:
            _check(case, place)


def _check(case: Case, place: int) -> None:
    item, grounds = case.items[place], case.grounds
    assert item.quantity
    figures = grounds.figures_for(item.quantity)
    if item.quantity.unit == "%":
        figures = figures + grounds.figures_for(Quantity(item.quantity.value / 100, (item.quantity.step or 1) / 100))
    if item.quantity.spelt and item.quantity.value < 4 and not _near(case, place) & grounds.roots:
        case.settled.add(place)
        return
    if not figures:
        case.doubt(place, f"The evidence does not give {said(item)}.")
        return
    near = _near(case, place)
    fit = {name: len(roots & near) for name, roots in grounds.fields_named(near).items()}
    best = max(fit.values(), default=0)
    meant = {name for name, score in fit.items() if score == best}
    chosen = [figure for figure in figures if figure.field in meant] if meant else figures
    owners = {figure.owner for figure in chosen if figure.owner}
    # The words beside a pair, as in a range or a vote, bind it only if they name a field in full. It has two owners.
    paired = _is_paired(case, place, -1) or _is_paired(case, place, 1)
    if paired and (chosen or best < 2):
        case.confirm(place)
    elif not chosen:
        case.doubt(place, f"The evidence does not give {said(item)} for “{min(meant)}”.")
    elif meant and owners and (wrong := case.bind(place, chosen[0].field, owners)):
        case.doubt(place, f"{said(item)} is not the “{chosen[0].field}” of {said(wrong)}.")
    else:
        case.confirm(place)


def _is_paired(case: Case, place: int, side: int) -> bool:
    return case.sentence.word(place + side) == "-" and case.sentence.kind(place + 2 * side) == "number"


def _near(case: Case, place: int) -> set[str]:
    """The roots of the words after a number up to the next one, or if they name no field, of those before it."""
    for step in (1, -1):
        roots: set[str] = set()
        edge = place + 2 * step * _is_paired(case, place, step)
        for other in range(edge + step, edge + 9 * step, step):
            if case.sentence.kind(other) not in ("word", "name") or case.sentence.word(other) in CONJUNCTIONS:
                break
            roots.update(case.items[other].roots if case.sentence.kind(other) == "word" else ())
        if case.grounds.fields_named(roots):
            return roots
    return set()
