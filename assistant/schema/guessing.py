"""What a property is, judged by its key and a sample of its values."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from assistant.schema.description import Property, Storage, spoken

Sample = Sequence[tuple[str, Any]]
"""Each value with its type as Cypher names it."""

_BLANKS = frozenset({"", "null", "n/a", "#n/a", "\\n", "nan"})
_SECRET = re.compile(
    r"pass ?(word|wd|phrase|code)|\bpwd?\b|\bpass$|secret|token|credential|(api|private|access|signing|session) ?key"
    r"|\b(hash|salt|ssn|otp|totp|pin|cvv|cvc|iban|jwt|cookie)\b|social security|(credit )?card (number|no)\b"
)
_LIKE_A_SECRET = re.compile(
    r"\$(2[aby]|argon2|scrypt|pbkdf2)|eyJ[\w-]{8,}\.|-----BEGIN|sk-[\w-]{16,}|\w+://[^/\s]+:[^/\s]+@"
)
_LABELLING = re.compile(r"(id|code|zip|phone|fax|isbn|\bno|\bnumber|\bnr|\bkey|\bsku|\bref|\bversion)$")
_MOMENT = re.compile(r"time|date|\b(at|on|ts|since|until|created|updated|modified|born)$|^(first|last) \w+ed$")
_NUMBER = re.compile(r"\s*-?[$€£]?-?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d*)(\.\d+)?\s*")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_SLASHED = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d{4}")
_MOSTLY = 0.9
_FEW, _SHOWN, _SHORT, _LONG_WORDS, _VECTOR = 12, 3, 60, 6, 16


def is_secret(key: str, sample: Sample) -> bool:
    texts = [value for _, value in sample if isinstance(value, str)]
    if any(map(_LIKE_A_SECRET.match, texts)):
        return True
    name = spoken(key)
    return bool(_SECRET.search(name)) and not name.endswith((" count", " at", " date", "tokens"))


def is_labelling(name: str) -> bool:
    """Whether a property's name says that its values only tell things apart."""
    return bool(_LABELLING.search(name))


def guessed(key: str, sample: Sample) -> Property | None:
    """None for what no question could use, such as a vector."""
    many = _share([kind.startswith("LIST") for kind, _ in sample]) > 0.5
    if many:
        lists = [(kind.removeprefix("LIST<"), value) for kind, value in sample if isinstance(value, list)]
        if any(kind.startswith(("FLOAT", "INTEGER")) and len(value) > _VECTOR for kind, value in lists):
            return None
        sample = [(kind, item) for kind, value in lists for item in value]
    blanks = sorted({value for _, value in sample if isinstance(value, str) and value.strip().lower() in _BLANKS})
    known = [(kind.partition(" NOT NULL")[0], value) for kind, value in sample if value not in blanks]
    kinds, name = Counter(kind for kind, _ in known), spoken(key)
    values = [value for _, value in known]
    if kinds.keys() & {"DATE", "ZONED DATETIME", "LOCAL DATETIME"}:
        return Property(type="date", many=many, stored="zoned" if set(kinds) == {"ZONED DATETIME"} else "native")
    if set(kinds) == {"BOOLEAN"}:
        return Property(type="flag", many=many)
    if kinds and kinds.keys() <= {"INTEGER", "FLOAT"}:
        return _of_numbers(name, [value for value in values if value is not None], "native", blanks, many)
    if not kinds.keys() <= {"STRING", "INTEGER", "FLOAT"}:
        return Property(many=many, stored="text") if kinds.keys() & {"LOCAL TIME", "ZONED TIME", "DURATION"} else None
    return _of_texts(name, list(map(str, values)), blanks, many, is_mixed=len(kinds) > 1)


def _share(truths: Sequence[object]) -> float:
    return sum(map(bool, truths)) / max(len(truths), 1)


def _of_numbers(name: str, numbers: list[float], stored: Storage, blanks: list[str], many: bool) -> Property:
    whole = bool(numbers) and all(number == int(number) for number in numbers)
    if whole and _MOMENT.search(name):
        epochs: dict[Storage, int] = {"epoch seconds": 1, "epoch milliseconds": 1000}
        for storage, scale in epochs.items():
            if _share([1e8 < number / scale < 5e9 for number in numbers]) >= _MOSTLY:
                return Property(type="date", stored=storage, blanks=blanks, many=many)
    is_year = whole and all(1500 < number < 2100 for number in numbers) and not is_labelling(name)
    is_year &= bool(re.search(r"year|born|birth|since|until|ed$|date", name))
    if is_labelling(name) and whole:
        return Property(stored="text", many=many)  # It tells things apart, so it is never summed or rounded.
    return Property(type="year" if is_year else "number", stored=stored, blanks=blanks, many=many)


def _of_texts(name: str, texts: list[str], blanks: list[str], many: bool, is_mixed: bool) -> Property:
    if texts and {text.lower() for text in texts} <= {"true", "false"}:
        return Property(type="flag", stored="text", many=many)
    if _share(list(map(_ISO.fullmatch, texts))) >= _MOSTLY:
        return Property(type="date", stored="text", many=many)
    if _share(days := list(map(_SLASHED.fullmatch, texts))) >= _MOSTLY:
        day_first, month_first = (any(day and int(day[part]) > 12 for day in days) for part in (1, 2))
        if day_first != month_first:  # Otherwise nothing says which is the month, and it stays text.
            return Property(type="date", stored="day first" if day_first else "month first", many=many)
    padded = any(re.match(r"0\d", text) for text in texts)
    if _share(list(map(_NUMBER.fullmatch, texts))) >= _MOSTLY and not padded and not is_labelling(name):
        numbers = [float(re.sub(r"[^\d.-]|(?<=-)-", "", text) or 0) for text in texts if _NUMBER.fullmatch(text)]
        units = set(re.findall("[$€£]", "".join(texts)))
        if len(units) <= 1:
            return _of_numbers(name, numbers, "text", blanks, many).model_copy(update={"unit": "".join(units)})
    usual = Counter(texts).most_common()
    long = bool(texts) and sum(len(text.split()) for text in texts) / len(texts) >= _LONG_WORDS
    shown = [text for text, _ in usual if len(text) <= _SHORT and not long]
    return Property(
        stored="text" if is_mixed else "native",
        many=many,
        long=long,
        blanks=blanks,
        values=shown if len(usual) <= _FEW else shown[:_SHOWN],
    )
