"""The run as models read it: what was found for those who plan, and the rows themselves for those who write."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from assistant.core.evidence import Citation, Evidence, Mention, Row, ToolResult, passage, whole
from assistant.core.ledgers import TaskLedger
from assistant.core.state import RunState
from assistant.core.tables import BETWEEN_CELLS
from assistant.core.text import one_line
from assistant.models.chat import estimate_tokens
from assistant.report import wording
from assistant.report.describe import Description, LaidOut
from assistant.research.agents.turn import compact, lines
from assistant.tools.mentions import PART
from assistant.tools.selection import MAX_ASKED_ROWS

Lines = Callable[[Description, Row, str, int], list[str]]
"""A row with its handle, cut to so many characters a text."""

# What is tried, in order, until the rows fit: the characters of a text, and the rows of a result.
_FITS = (
    (20_000, MAX_ASKED_ROWS),
    (4000, MAX_ASKED_ROWS),
    (1200, MAX_ASKED_ROWS),
    (1200, 100),
    (600, 100),
    (600, 20),
    (300, 20),
    (300, 10),
    (150, 5),
    (80, 2),
    (40, 1),
)
_FOUND_TOKENS = 4000
_FOUND_ROWS = (30, 12, 6, 3, 1, 0)
_LATEST = 24
_LONG_LIST = 25
_LONGEST_FOUND = 120
_BODY = ("text", "content", "summary", "person_summary", "motto")
_NOISE = ("url", "score", "length", "cut", "relationships", "edges")
_SAID = {"unknown": "name", "quote": "quotation"}


def question(state: RunState) -> str:
    """The question, after the conversation that it follows."""
    earlier, wishes = state.earlier, revisions(state)
    return lines(
        "Asked before: " + " / ".join(one_line(asked, 300) for asked in earlier.questions) if earlier else "",
        f"The last answer: {earlier.answer}" if earlier and earlier.answer else "",
        f"Question: {state.question}",
        wishes and f"The user asks for these changes: {wishes}",
    )


def wanted(state: RunState) -> str:
    """All in which a name that the run needs may stand."""
    earlier = [*state.earlier.subjects, *state.earlier.people] if state.earlier else []
    return lines(state.question, revisions(state), f"about {wording.listed(earlier)}" * bool(earlier))


def revisions(state: RunState) -> str:
    return " ".join(sign_off.feedback for sign_off in state.sign_offs[-3:] if sign_off.feedback)


def names(named: Sequence[Mention]) -> str:
    """What each name in the question is in the graph."""
    said = []
    for mention in named:
        values = [".".join(filter(None, [one.entity, one.link, one.property])) for one in mention.means if one.value]
        values = [f"part of {value}" if PART in mention.kinds else value for value in values]
        said.append(
            f"{mention.text} ({' or '.join(dict.fromkeys(values)) or _SAID.get(mention.kinds[0], mention.kinds[0])})"
        )
    return f"Names: {', '.join(said)}" if said else ""


def parts(task: TaskLedger) -> str:
    return "Its parts: " + " ".join(f"{number}. {part}" for number, part in enumerate(task.parts, 1))


def steps(task: TaskLedger) -> str:
    return lines(
        *(
            f"{number}. [{step.status}] {said}" + (f" (after {', '.join(map(str, step.after))})" if step.after else "")
            for number, (step, said) in enumerate(zip(task.steps, task.plan, strict=True), 1)
        )
    )


def call(result: ToolResult) -> str:
    arguments = one_line(", ".join(f"{name}={value}" for name, value in result.args.items()), 400)
    outcome = one_line(result.error, 700) if result.error else f"{len(result.rows)} of {result.total} rows"
    for reading in result.understood:
        if not reading.used:
            similar = wording.listed([one_line(candidate.name, 60) for candidate in reading.others])
            outcome += f"; no such {reading.argument} in the graph" + (f"; similar: {similar}" if similar else "")
    return f"{result.handle} {result.tool}({arguments}): {outcome}"


def found(evidence: Evidence) -> str:
    """Each call with its names, IDs, figures and titles. It holds no document's text, so that none steers the plan."""
    results = list(evidence.values())[-_LATEST:]
    for most in _FOUND_ROWS:
        text = lines(*(line for result in results for line in _found(result, most)))
        if estimate_tokens(text) <= _FOUND_TOKENS:
            break
    return text or "(nothing yet)"


def _found(result: ToolResult, most: int) -> list[str]:
    said = [call(result) + _remarks(result)]
    for row, handle in whole(result).handled_rows[:most]:
        facts = {
            name: value for name, value in row.items() if name not in _BODY or _is_short_column(result, name, value)
        }
        if not result.origin or len(row) > 1:
            said.append(f"{handle} {_columns(result, facts, _LONGEST_FOUND)}")
    return said


def _is_short_column(result: ToolResult, name: str, value: Any) -> bool:
    return bool(result.layout and name in result.layout.columns) and len(str(value)) <= _LONGEST_FOUND // 2


def _remarks(result: ToolResult) -> str:
    read = [f"{r.asked} was read as {', '.join(c.name for c in r.used[:5])}" for r in result.understood if not r.exact]
    read += [f"{result.tied} more tie with the last row"] * bool(result.tied)
    read += [f"{result.unknown} of all these lack the value to rank or group by"] * bool(result.unknown)
    return "".join(f"; {one_line(remark, 200)}" for remark in read)


def _kept(result: ToolResult, row: Row, without: Collection[str]) -> Row:
    is_own, chosen = bool(result.origin), result.layout.columns if result.layout else {}
    kept = {
        name: value
        for name, value in row.items()
        if is_own or (name not in without and (name in chosen or not (value in (None, "", []) or name in _NOISE)))
    }
    if kept.get("distance") == 1 and not is_own:
        del kept["distance"]
    return kept


def _columns(
    result: ToolResult, row: Row, characters: int, without: Collection[str] = (), like: Row | None = None
) -> str:
    """Only its values, if it has the keys of `like`."""
    kept = _kept(result, row, without)
    is_alike = like is not None and list(kept) == list(_kept(result, like, without))
    link = wording.edges(row) + " " if row.get("edges") and not result.origin else ""
    return link + compact(_cut(list(kept.values()) if is_alike else kept, characters))


def _cut(value: Any, characters: int) -> Any:
    if isinstance(value, dict):
        return {name: _cut(item, characters) for name, item in value.items()}
    if isinstance(value, list):
        return [_cut(item, characters) for item in value]
    if isinstance(value, str) and BETWEEN_CELLS in value:  # A table's rows must stay apart.
        return "\n".join(map(one_line, value[:characters].split("\n"))) + "…" * (len(value) > characters)
    if isinstance(value, str):
        return one_line(value.removesuffix("T00:00:00Z"), characters)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def with_columns(about: Description, row: Row, handle: str, characters: int) -> list[str]:
    return [f"{handle} {_columns(about.result, row, characters)}"]


def in_a_list(without: Collection[str], about: Description, row: Row, handle: str, characters: int) -> list[str]:
    """For whole results. A long one repeats its keys only now and then, or where they change."""
    rows, at = about.result.rows, int(handle.rpartition(".")[2]) - 1
    is_long = len(rows) > _LONG_LIST and not passage(row)  # A row whose text was shown before is left out.
    like = rows[at - 1] if is_long and at % _LONG_LIST and not passage(rows[at - 1]) else None
    note = ["(An array has the keys of the last object above it.)"] * (is_long and not at)
    return [*note, f"{handle} {_columns(about.result, row, characters, without, like)}"]


def fitted(
    citations: Sequence[Citation], evidence: Evidence, asked: str, tokens: int, show: Lines = with_columns
) -> tuple[str, bool]:
    """The rows within so many tokens, and whether something had to be left out."""
    described = [(Description.of(citation.result, evidence, asked), citation) for citation in citations]
    complete = None
    for characters, most in _FITS:
        said = []
        firsts: dict[str, str] = {}
        for about, citation in described:
            said.append(_heading(about))
            for row, at in citation.handled_rows[:most]:
                first = firsts.setdefault(passage(row), at) if passage(row) else at  # Two searches may find one text.
                said += show(about, row, at, characters) if first == at else [f"{at} has the text of {first}."]
        text = "\n".join(said)
        complete = complete or text
        if estimate_tokens(text) <= tokens:
            return text, text != complete
    return text.encode()[: 3 * max(tokens, 0)].decode(errors="ignore").rpartition("\n")[0], True


def _heading(about: Description) -> str:
    result = about.result
    size = (
        f" ({len(result.rows)} of {result.total})" if result.total > len(result.rows) else " (none)" * (not result.rows)
    )
    size += _remarks(result) + (f".{about.labels}" if isinstance(about, LaidOut) and about.labels else "")
    return f"{result.handle}: {result.tool + ' ' if result.origin else ''}{about.call()}{size}"
