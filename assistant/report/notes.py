"""A report's notes: how names were read, and what a reader must know to weigh it."""

from assistant.core.evidence import Candidate, Evidence, Reading, ToolResult, stand_ins
from assistant.core.state import RunState
from assistant.core.text import counted, words
from assistant.report import wording
from assistant.report.describe import from_question, gives
from assistant.report.document import Document
from assistant.tools.catalog import TEN

_NAMES_SHOWN = 12


def readings(state: RunState, evidence: Evidence, used: list[ToolResult], document: Document) -> list[str]:
    """The guesses that could surprise a reader. Under another language they are given without words."""
    told = f" {' '.join(words(' '.join([document.title or '', *(claim.text for claim in document.claims)])))} "
    guesses = [r for r in _understood(evidence, used) if not r.exact and from_question(r.asked, state.user_words)]
    guesses += [reading for result in used for reading in stand_ins(evidence, result)]
    shared = {r.asked for result in evidence.values() for r in result.understood if len(r.used + r.others) > 1}
    guesses = [reading for reading in guesses if reading.asked in shared or not _is_evident(reading, told)]
    word = _reading if document.language == "en" else _without_words
    by_meaning = state.task.read_as.items() if state.tasks else ()
    said = [
        f"{wording.quoted(asked, 80)} was read as {wording.quoted(meant, 80)}." for asked, meant in by_meaning if meant
    ]
    if idle := [wording.quoted(asked, 80) for asked, meant in by_meaning if not meant]:
        said.append(f"No condition was made of {wording.listed(idle, word='or')}.")
    return list(dict.fromkeys(filter(None, (*(word(reading, state.user_words) for reading in guesses), *said))))


def _is_evident(reading: Reading, told: str) -> bool:
    """Whether what was asked is a part of the name, and the answer itself gives that in full."""
    name = words(reading.used[0].name)
    return set(words(reading.asked)) <= set(name) and " ".join(["", *name[name[:1] == ["the"] :], ""]) in told


def notes(state: RunState, evidence: Evidence, used: list[ToolResult], document: Document) -> list[str]:
    claims, read = document.claims, (_reading(reading, state.user_words) for reading in _understood(evidence, used))
    said = [line for line in read if line and line not in document.readings]
    said += [note for result in evidence.values() for note in result.notes]
    if claims and any(result.rows and gives(result) != "article" and result.tool in TEN for result in used):
        said.append("The graph's figures, roles and links are undated. Only articles have dates.")
    if any(claim.checked == "reviewed" for claim in claims):
        said.append("Code checked the names, figures, dates and quotations, and a model reviewed the wording.")
    failed = [s for s in state.draft.sentences if not s.passed] if state.draft else []
    if count := sum(sentence.is_replaced for sentence in failed):
        said.append(f"The wording of {counted(count, 'sentence')} did not pass, so code states the support instead.")
    if count := sum(not sentence.is_replaced for sentence in failed):
        were = "was" if count == 1 else "were"
        said.append(f"{counted(count, 'sentence')} by the Analyst did not pass the checks and {were} withheld.")
    if outside := list(dict.fromkeys(result.tool for result in used if result.is_outside)):
        said.append(f"What came from {wording.listed(outside)} is from outside the graph, and is taken on trust.")
    if state.from_sample:
        said.append("Drawn from a model-written sample graph that ends in 2023, not from a data provider.")
    return list(dict.fromkeys(said))


def _understood(evidence: Evidence, used: list[ToolResult]) -> list[Reading]:
    return [r for result in used for r in (*result.understood, *stand_ins(evidence, result)) if r.used]


def _without_words(reading: Reading, question: str) -> str:
    names = ", ".join(wording.named(candidate.name) for candidate in reading.used[:_NAMES_SHOWN])
    return (
        _reading(reading, question) and f"{wording.quoted(from_question(reading.asked, question) or '…', 80)} → {names}"
    )


def _reading(reading: Reading, question: str) -> str:
    if reading.argument == "direction":
        return "The graph does not reliably record who invested in whom, so investment links count both ways."
    plain = len(reading.used) == 1 and words(reading.asked) in (
        words(reading.used[0].name),
        words(reading.used[0].id or ""),
    )
    if reading.argument == "date" or (plain and not reading.others):
        return ""

    def shown(candidates: list[Candidate]) -> str:
        names = [
            wording.named(c.name)
            + (f" ({c.id}, {counted(c.articles, 'article')})" if c.articles is not None and reading.others else "")
            for c in candidates[:_NAMES_SHOWN]
        ]
        return wording.listed(names, len(candidates))

    said = from_question(reading.asked, question)
    subject = f"{wording.quoted(said, 80)} was read as" if said else "A search was made for"
    text = wording.sentence(f"{subject} {shown(reading.used)}")
    return text + (wording.sentence(f" Not included: {shown(reading.others)}") if reading.others else "")
