"""Whether some rows say what a reference query's do, however their columns are called and their values written."""

import json
import re

_ROUNDED = 0.051


def _values(value) -> set[str | float]:
    if isinstance(value, list):
        return set().union(*map(_values, value))
    text = str(value).strip()
    if day := re.fullmatch(r"(\d\d?)/(\d\d)/(\d{4})", text):
        return {f"{day[3]}-{day[2]}-{int(day[1]):02}"}
    if re.fullmatch(r"-?\d+(\.\d+)?(e\+?\d+)?", text):
        return {float(text)}
    return {text[:10] if re.match(r"\d{4}-\d\d-\d\d[T ]", text) else text.lower()} - {"none"}


def _forms(rows: list[dict], key: str) -> list[set]:
    """A whole node stands for each of the properties that tell its rows apart best."""
    cells = [row.get(key) for row in rows]
    nodes = [cell.get("$node", {}).get("properties", cell) for cell in cells if isinstance(cell, dict)]
    found = [_values([node.get(name) for node in nodes]) for name in {name for node in nodes for name in node}]
    return [one for one in found if len(one) == max(map(len, found))] or [_values(cells)]


def _is_within(some: set, others: set) -> bool:
    fractions = [value for value in others if isinstance(value, float)]
    return all(
        value in others
        or (
            isinstance(value, float)
            and any((value % 1 or one % 1) and abs(value - one) <= _ROUNDED for one in fractions)
        )
        for value in some
    )


def _is_a_figure(value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _agree(expected: list[dict], rows: list[dict], is_cut: bool) -> bool:
    given = [form for key in {key for row in rows for key in row} for form in _forms(rows, key) if form]

    def has(key: str) -> bool:
        pairs = ((own, wanted) for own in given for wanted in _forms(expected, key))
        return any(_is_within(own, wanted) and (is_cut or _is_within(wanted, own)) for own, wanted in pairs)

    # A column with one value throughout only repeats the question.
    keys = sorted(expected[0], key=lambda key: len(expected) > 1 and len(_forms(expected, key)[0]) == 1)
    figures = [key for key in keys if _is_a_figure(expected[0][key])]
    has_figures = any(_is_a_figure(value) for row in rows for value in row.values())
    return has(keys[0]) and (not (figures and has_figures) or any(map(has, figures)))


def is_right(expected: list[dict] | None, rows: list[dict], total: int) -> bool:
    """A list may be cut short if it states the true total, and may have rows whose figure is zero or unknown."""
    if not expected:
        return False
    is_cut = len(rows) < total == len({json.dumps(row, sort_keys=True) for row in expected})
    known = [
        row for row in rows if not any(value is None or (_is_a_figure(value) and not value) for value in row.values())
    ]
    return _agree(expected, rows, is_cut) or _agree(expected, known, False)
