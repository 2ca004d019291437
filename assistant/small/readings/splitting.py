"""Where a question's parts begin, and what stands around them that asks for nothing."""

import re
from collections.abc import Sequence

from assistant.core.evidence import Mention
from assistant.tools.question import QUOTED

_ASKS = r"who|whom|what|whats|which|where|when|how"
_BETWEEN_PARTS = re.compile(
    r"[?;]\s+(?:and\s+|also,?\s+)?|,\s+(?=(?:what|where|how)\b)|,?\s+(?:and|plus|&|\+)\s+(?:also\s+)?"
    rf"(?=(?:{_ASKS}|(?:is|are|does|do|did) (?:it|he|she|they))\b)|,?\s+or\s+(?=(?:is|does|did)\s)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"(for e(ach|very)|by)\b[^,?;]*,|(?!\W*({_ASKS})\b)[^,?;]*(, \d{{4}})?,(?!.*\b(its?|they|their|he|she|his|her)\b)",
    re.IGNORECASE,
)
"""What stands before a question, as in "In 2021, how many", is no part of its own."""
ASIDE = re.compile(r"(.{12,}?)(?:\s*\((.+)\)|(?:,| -| –) (.+?))\W*")
INSTEAD = re.compile(r"^\W*(use|do|try|make it|i meant?)\b\s*|\s*\binstead\b.*", re.IGNORECASE)
_OR_THE_REVERSE = re.compile(r"(.+?),? or (?:is it )?(?:the other way a?round|vice versa|the reverse)\W*")
_PREAMBLE = re.compile(r"(?:I|We)\b(?:(?! not )[^.?\d])+\. +(?=[A-Z])")
"""Why somebody asks, as in "I am writing a memo." It matters only if it names something."""
_MOST_PARTS = 4


def split(text: str) -> list[str]:
    hidden = QUOTED.sub(lambda found: "_" * len(found[0]), text)
    start = opening.end() if (opening := _OPENING.match(hidden)) else 0
    cuts = [0, *(at for found in _BETWEEN_PARTS.finditer(hidden, start) for at in found.span()), len(text)]
    parts = [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    return [part for part in parts if re.search(r"\w", part)] if len(parts) <= _MOST_PARTS else [text]


def plain(text: str, named: Sequence[Mention]) -> str:
    """Without a preamble, and with "or the other way round" spelt out."""
    if (why := _PREAMBLE.match(text)) and not any(mention.text in why[0] for mention in named):
        text = text[why.end() :]
    if len(named) == 2 and (either := _OR_THE_REVERSE.fullmatch(text)):
        one, other = (mention.text for mention in named)
        return f"{either[1]}? {other.join(piece.replace(other, one) for piece in either[1].split(one))}?"
    return text
