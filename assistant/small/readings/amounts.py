"""The numbers and dates of a question, each with the bound that it sets."""

import re
from dataclasses import dataclass

from assistant.core.amounts import SCALES
from assistant.core.text import NUMBER_WORDS
from assistant.small.readings.vocabulary import grammar, phrases
from assistant.tools.mentions import MONTHS

_NUMBERS = {word: number for number, word in enumerate(NUMBER_WORDS)} | {"fifteen": 15, "twenty": 20, "thirty": 30}
_NUMBERS |= {"forty": 40, "fifty": 50, "dozen": 12, "hundred": 100, "single": 1, "once": 1, "twice": 2}
_NUMBER = re.compile(r"([$€£]?)(-?\d[\d,]{0,25}(?:\.\d{1,9})?)([a-z]{0,3})(\+?)")
_DAY = re.compile(r"\d{4}-\d\d(-\d\d)?")
_UP_TO = ("and", "to", "until")
_UNITS = ("day", "week", "month", "year")
_MONTHS = {name[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, 9)}
_OR = dict.fromkeys("more later above higher greater over newer after".split(), ">=")
_OR |= dict.fromkeys("less fewer earlier below lower under before".split(), "<=")


@dataclass(frozen=True)
class Amount:
    bounds: tuple[tuple[str, float | str], ...]
    """Each an operator with a number, or with a period as text."""
    is_money: bool = False
    is_quantity: bool = False
    """As in "more than 2000", which is no year."""
    is_bare: bool = False
    """A whole number with no bound or scale, which may be how many to list, or an ID."""

    @property
    def may_be_a_time(self) -> bool:
        return not (self.is_money or self.is_quantity) and all(
            isinstance(v, str) or (1500 < v < 2100 and v == int(v)) for _, v in self.bounds
        )

    @property
    def is_a_period(self) -> bool:
        return any(isinstance(value, str) for _, value in self.bounds)

    def test(self, figure: str) -> str:
        said = (
            f"{figure} % {value!r} == 0" if sign == "%" else f"{figure} {sign} {value!r}" for sign, value in self.bounds
        )
        return " and ".join(said)


def read(tokens: list[str], at: int) -> tuple[Amount, int] | None:
    """The amount that starts here, and where it ends."""
    if tokens[at] in ("multiple", "several") and tokens[at + 1 : at + 2] != ["of"]:
        return Amount(((">", 1),)), at + 1
    if tokens[at] in ("last", "past") and (span := _looking_back(tokens, at + 1)):
        return span
    if tokens[at] in ("between", "from") and (low := _value(tokens, at + 1)):
        joins = tokens[low[2] : low[2] + 1] in (["and"], ["to"], ["-"])
        if joins and (high := _value(tokens, low[2] + 1)):
            first, last = low[0], high[0]
            if not isinstance(first, str) and not isinstance(last, str) and low[3] == 0:
                first *= 10 ** high[3]  # As in "between 1 and 5 billion".
            return Amount(((">=", first), ("<=", last)), low[1] or high[1]), high[2]
    signs = ((sign, phrase) for sign, listed in grammar()["bounds"].items() for phrase in phrases(listed))
    sign, phrase = next(((s, p) for s, p in signs if tuple(tokens[at : at + len(p)]) == p), ("", ()))
    start = at + len(phrase)
    while sign and tokens[start : start + 1] in (["the"], ["year"]) and not _value(tokens, start):
        start += 1
    if decade := re.fullmatch(r"(\d\d)?(\d0)s", "".join(tokens[start : start + 1])):
        year = int(decade[1] or 19) * 100 + int(decade[2])
        bounds = {"": ((">=", year), ("<=", year + 9)), ">": ((">", year + 9),), "<=": (("<=", year + 9),)}
        return Amount(bounds.get(sign, ((sign, year),))), start + 1
    if not (found := _value(tokens, start)):
        return None
    value, is_money, end, scale = found
    if phrase[:1] in (("top",), ("past",)) and not (is_money or scale):  # Unlike "top 5".
        return None
    for after in (end, end + 1):  # A unit may stand between, as in "60 days or more".
        if not sign and after < len(tokens) and is_widening(tokens, after):
            sign, end = _OR[tokens[after + 1]], after + 2 if after == end else end
    is_open = tokens[end - 1].endswith("+") or tokens[end : end + 2] == ["-", "plus"] or tokens[start] == "the"
    if tokens[end : end + 1] in (["onward"], ["onwards"]):
        is_open, end = True, end + 1
    sign = sign or ">=" * is_open
    is_bare = not (sign or is_money or scale) and isinstance(value, int)
    return Amount(
        ((sign or "==", value),), is_money, bool({"more", "less", "fewer", "least"} & {*phrase}), is_bare
    ), end


def _goes_on(tokens: list[str], at: int) -> bool:
    """As in "or more than" and "or after 2020"."""
    return tokens[at : at + 1] == ["than"] or bool(_value(tokens, at))


def is_widening(tokens: list[str], at: int) -> bool:
    return tokens[at] == "or" and "".join(tokens[at + 1 : at + 2]) in _OR and not _goes_on(tokens, at + 2)


def _looking_back(tokens: list[str], at: int) -> tuple[Amount, int] | None:
    number, _, end, _ = _value(tokens, at) or (1, False, at, 0)
    unit = "".join(tokens[end : end + 1]).removesuffix("s")
    return (Amount((("==", f"last {number} {unit}s"),)), end + 1) if unit in _UNITS else None


def _value(tokens: list[str], at: int) -> tuple[float | str, bool, int, int] | None:
    """A number or a period, whether it is money, where it ends, and its power of ten."""
    word, after = "".join(tokens[at : at + 1]), "".join(tokens[at + 1 : at + 2])
    if word == "the" and after in ("start", "beginning", "end") and tokens[at + 2 : at + 3] == ["of"]:
        return _value(tokens, at + 3) if (tokens[at - 1] in _UP_TO) == (after == "end") else None
    if _DAY.fullmatch(word):
        return word, False, at + 1, 0
    if day := _spelt_day(tokens, at):
        return day[0], False, day[1], 0
    if word == "half" and after == "a" and (whole := _value(tokens, at + 1)) and not isinstance(whole[0], str):
        return whole[0] / 2, *whole[1:]
    found = _NUMBER.fullmatch(word)
    if found and (not found[3] or found[3] in SCALES):
        number, is_money, scale = float(found[2].replace(",", "")), bool(found[1]), SCALES.get(found[3], 0)
    elif word in _NUMBERS or (word == "a" and ((len(after) > 2 and after in SCALES) or after in ("hundred", "dozen"))):
        number, is_money, scale = _NUMBERS.get(word, 1), False, 0
    else:
        return None
    end = at + 1
    if after in ("hundred", "dozen"):
        number, end = number * _NUMBERS[after], end + 1
    if (word := "".join(tokens[end : end + 1])) in SCALES and not scale:
        scale, end = SCALES[word], end + 1
    number = round(number * 10**scale, 9)
    return int(number) if number == int(number) and number < 1e18 else number, is_money, end, scale


def _spelt_day(tokens: list[str], at: int) -> tuple[str, int] | None:
    """As in "March 2021", "March 5, 2021", "5th of March 2021" and "Q2 2021"."""
    text = " ".join(tokens[at : at + 5])
    if quarter := re.match(r"q([1-4]) (\d{4})\b", text):
        return f"{quarter[2]}-{3 * int(quarter[1]) - 2:02}..{quarter[2]}-{3 * int(quarter[1]):02}", at + 2
    found = re.match(
        r"(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?([a-z]+) (?:(\d\d?)(?:st|nd|rd|th)? )?(?:, |of )?(\d{4})\b", text
    )
    if not found or found[2] not in _MONTHS:
        return None
    day = found[1] or found[3]
    return f"{found[4]}-{_MONTHS[found[2]]:02}" + (f"-{int(day):02}" if day else ""), at + len(found[0].split())
