"""Reading a cell's value. A spelling may have several readings, and the rest of its column decides between them."""

import math
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from assistant.loading.table import quoted, row_error

Readings = dict[str, Any]
"""A cell's value under each convention that can read it. A reader raises ValueError with the cause and remedy."""
Reader = Callable[[str], Readings]

MAX_NAME_CHARACTERS = 1000  # Neo4j cannot index a key of over 8 kB.
_ANY = "any"
_NO_VALUE = {"n/a", "#n/a", "na", "nan", "null", "none", "-", "–", "—", "\\n"}
_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso"), False
)
_NUMBERS = {
    mark: re.compile(
        rf"([+-]?)(\d*|[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}](\d+))?([eE][+-]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d),?(.*)")


def read_column(file: str, column: str, cells: Mapping[int, str], reader: Reader) -> dict[int, Any]:
    """The value of each cell that has one."""
    readings = {}
    for row, cell in cells.items():
        if cell and (reader in (text, name, names) or cell.lower() not in _NO_VALUE):
            try:
                readings[row] = reader(cell)
            except ValueError as error:
                raise row_error(file, row, f"{column} {quoted(cell)} {error}") from None
    shown = {convention for options in readings.values() if len(options) == 1 for convention in options} - {_ANY}
    values = {}
    for row, options in readings.items():
        first, *others = options.values()
        if all(other == first for other in others):
            values[row] = first
        elif len(shown) == 1:
            values[row] = options[next(iter(shown))]
        elif reader is count:
            values[row] = max(options.values())  # Nobody counts people to three decimal places.
        else:
            either = " or ".join(
                f"{value:%Y-%m-%d}" if reader is moment else f"{value:g}" for value in options.values()
            )
            remedy = (
                "write dates as YYYY-MM-DD" if reader is moment else "write it without a mark, or with two decimals"
            )
            raise row_error(file, row, f"{column} {quoted(cells[row])} could be {either}: {remedy}")
    return values


def text(cell: str) -> Readings:
    return {_ANY: cell}


def name(cell: str) -> Readings:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise ValueError(f"is over {MAX_NAME_CHARACTERS:,} characters: shorten it")
    return {_ANY: " ".join(cell.split())}


def names(cell: str) -> Readings:
    return {_ANY: sorted({name(part)[_ANY] for part in cell.split("|")} - {""}) or None}


def truth(cell: str) -> Readings:
    if cell.lower() not in _TRUTH:
        raise ValueError("is neither true nor false: write one of them, or leave it empty")
    return {_ANY: _TRUTH[cell.lower()]}


def link(cell: str) -> Readings:
    with suppress(ValueError):
        parts = urlsplit(cell)
        if parts.scheme in ("http", "https") and parts.hostname and cell.isprintable():
            return {_ANY: cell.replace(" ", "%20")}
    raise ValueError("is not a web address: start it with https:// or http://, or leave it empty")


def dollars(cell: str) -> Readings:
    amounts = {mark: float(value) for mark, value in _numbers(re.sub(r"US\$|USD|\$", "", cell)).items()}
    if not amounts or not all(map(math.isfinite, amounts.values())):
        raise ValueError("is not an amount in US dollars: write it in full, such as 1500000")
    return amounts


def count(cell: str) -> Readings:
    counts = {mark: int(n) for mark, n in _numbers(cell).items() if 0 <= n < 2**63 and n == int(n)}
    if not counts:
        raise ValueError("is not a whole number of zero or more: write one, such as 1500")
    return counts


def sentiment(cell: str) -> Readings:
    scores = {mark: float(value) for mark, value in _numbers(cell).items() if -1 <= value <= 1}
    if not scores:
        raise ValueError("is not a number from -1 to 1: write one, such as -0.4")
    return scores


def _numbers(cell: str) -> dict[str, Decimal]:
    """The number with a decimal point, and with a decimal comma."""
    cell = re.sub(r"^\((.*)\)$", r"-\1", cell.strip().replace("−", "-"))
    found = {}
    for mark, pattern in _NUMBERS.items():
        if len(cell) < 100 and (match := pattern.fullmatch(cell)):
            sign, whole, fraction, exponent = match.groups("")
            if whole or fraction:
                found[mark] = Decimal(f"{sign}0{''.join(filter(str.isdigit, whole))}.{fraction}0{exponent}")
    return found


def moment(cell: str) -> Readings:
    """In UTC, which a time without an offset is taken to be in."""
    spellings = {_ANY: cell}
    if match := _NUMERIC_DATE.fullmatch(cell):
        first, mark, second, year, time = match.groups()
        if len(year) == 2:
            now = datetime.now(UTC).year
            year = str(now - (now - int(year)) % 100)
        spellings = {"day first": f"{year}-{second:0>2}-{first:0>2}{time}"}
        if mark != ".":
            spellings["month first"] = f"{year}-{first:0>2}-{second:0>2}{time}"
    found = {}
    for convention, spelt in spellings.items():
        with suppress(ValueError, ArithmeticError, Warning):
            value = _datetime(spelt)
            found[convention] = value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    if not found:
        raise ValueError("is not a whole date: write it as YYYY-MM-DD, with any time as in 2023-06-15T09:30:00+02:00")
    return found


def _datetime(spelt: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(spelt)
    from dateutil import parser

    # Left to itself, dateutil swaps a month that is too large with the day, and reads GMT+2 as two hours west.
    year_first = re.match(r"\d{4}[./-](0?[1-9]|1[0-2])[./-]\d", spelt)
    if len(spelt) > 100 or not (year_first or re.match(r"(?!\d{4}[./-]\d).*[A-Za-z]{3}", spelt)):
        raise ValueError(spelt)
    spelt = re.sub(r"(?:GMT|UTC)(?=[+-])", "", spelt)
    with warnings.catch_warnings(action="error"):  # It only warns of a time zone that it does not know.
        one, other = (parser.parse(spelt, default=datetime(2000 + n, n, n)) for n in (1, 3))
    if one != other:  # It filled in a missing part.
        raise ValueError(spelt)
    return one
