"""The Analyst has no tools. It reads the rows, chooses which to show, and writes sentences that cite them."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel

from assistant.agents import briefing
from assistant.agents.dialogue import dialogue
from assistant.evidence import Evidence, ToolResult, whole
from assistant.models.chat import ChatModel, Message, ask, estimate_tokens
from assistant.models.schema import Limits, bounds, varies
from assistant.prompts import prompt
from assistant.report import gaps, profiles, wording
from assistant.report.validator import Validator, passage
from assistant.state import Draft, Part, RunState, Sentence, Topic
from assistant.text import one_line

# Room for the reply, a repair request and a correction.
_RESERVED_TOKENS = 900
_MOST_SENTENCES = 12
_SENTENCE = r"[A-Za-z0-9]([a-zA-Z0-9À-ž ,;:'%$€£&()/+-]|[0-9]\.[0-9]|U\.S\.|Inc\.|\.com){15,260}\."
_CONSEQUENCE = r"This (could|may) [a-z][a-zA-Z ,'-]{15,220}[a-zA-Z]\."


class Written(BaseModel):
    cites: Annotated[list[Annotated[str, varies("cite")]], bounds(minItems=1, maxItems=1)]
    text: Annotated[str, bounds(pattern=f"^{_SENTENCE}$")]


class Outlook(Written):
    # A small model draws a fitting consequence only from a fact that it has just written, and only when made to.
    text: Annotated[str, bounds(pattern=f"^{_SENTENCE} {_CONSEQUENCE}$")]


_Missing = Annotated[list[Topic], bounds(maxItems=1)]


class Answer(BaseModel):
    show: Annotated[list[Annotated[str, varies("show")]], bounds(minItems=1, maxItems=3)]
    sentences: Annotated[list[Written], varies("summary")]
    missing: _Missing


class Report(BaseModel):
    summary: Annotated[list[Written], varies("summary")]
    outlook: Annotated[list[Outlook], varies("outlook")]
    omit: Annotated[list[str], bounds(maxItems=0)]
    missing: _Missing


def has_read(state: RunState, evidence: Evidence) -> bool:
    """With no new rows since the draft, only its rejected sentences are written again."""
    return state.draft is not None and state.draft.results_seen == len(evidence)


async def write(model: ChatModel, state: RunState, evidence: Evidence, *, by_headline: bool) -> Draft:
    """With `by_headline`, each sentence must open with the title of the article that it cites."""
    lookup = state.kind == "lookup"
    earlier = state.draft if has_read(state, evidence) else None
    results = [result for result in evidence.values() if not result.error and not gaps.is_unmatched(result)]
    validator = Validator(evidence)
    rejected = [(s, validator.closest(s.text)) for s in earlier.standing("rejected")] if earlier else []
    messages, left_out = _messages(model, state, evidence, results, [_fault(*pair) for pair in rejected])
    limits = _limits(results, lookup, earlier, [at for s, at in rejected if at and at not in s.cites])
    if by_headline:  # In a look-up, a headline would only repeat the list below it.
        limits = {**limits, "summary": {"maxItems": 0}} if lookup else _by_headline(limits, results)
    parts: dict[Part, Sequence[Written]]
    if lookup:
        answer = await ask(model, messages, Answer, limits)
        parts, draft = {"summary": answer.sentences}, Draft(show=answer.show, missing=answer.missing)
    else:
        report = await ask(model, messages, Report, limits)
        parts, draft = (
            {"summary": report.summary, "outlook": report.outlook},
            Draft(omit=report.omit, missing=report.missing),
        )
    written = [
        validator.validate(part, w.cites, w.text) for part, items in parts.items() for w in items[:_MOST_SENTENCES]
    ]
    if earlier:
        return earlier.model_copy(update={"sentences": _repaired(earlier.sentences, written)})
    sentences = list({sentence.text: sentence for sentence in written}.values())
    return draft.model_copy(update={"sentences": sentences, "results_seen": len(evidence), "left_out": left_out})


def _repaired(before: list[Sentence], written: list[Sentence]) -> list[Sentence]:
    """Each rejected sentence gives way to the next new one of its part. With none, the Analyst has withdrawn it."""
    passed = {sentence.text for sentence in before if sentence.standing != "rejected"}
    fresh = list({sentence.text: sentence for sentence in written if sentence.text not in passed}.values())
    after = []
    for sentence in before:
        if sentence.standing == "rejected":
            new = next((other for other in fresh if other.part == sentence.part), None)
            fresh = [other for other in fresh if other is not new]
            # A veto stands: the same words must not get a second reviewer.
            same = new and (new.text, new.cites) == (sentence.text, sentence.cites)
            sentence = sentence if same else new or sentence.model_copy(update={"standing": "withheld"})
        after.append(sentence)
    return after


def _messages(
    model: ChatModel, state: RunState, evidence: Evidence, results: list[ToolResult], faults: list[str]
) -> tuple[list[Message], bool]:
    lookup = state.kind == "lookup"
    system, shots = (prompt("analyst_answer"), _ANSWERED) if lookup else (prompt("analyst_report"), _REPORTED)
    asked = briefing.question(state)
    fixed = sum(estimate_tokens(message["content"]) for message in dialogue(system, shots, asked))
    room = model.context_tokens - fixed - _RESERVED_TOKENS
    rows, left_out = briefing.fitted([whole(result) for result in results], evidence, state.user_words, room)
    request = f"{rows}\nQuestion: {asked}"
    if instruction := state.ledgers[-1].instruction:
        request += f"\nThe Manager adds: {instruction}"
    if faults:
        request += "\nThese sentences were rejected. Write only them again, closer to the rows, or leave them out:\n"
        request += "\n".join(faults)
    return dialogue(system, shots, request), left_out


def _fault(sentence: Sentence, closest: str | None) -> str:
    hint = f" It is closest to {closest}." if closest and closest not in sentence.cites else ""
    return f'- {sentence.part}: "{sentence.text}" {" ".join(sentence.findings[:2])}{hint}'


def _limits(results: list[ToolResult], lookup: bool, earlier: Draft | None, closest: list[str]) -> Limits:
    """A small model does best with whole results to show and with articles to write about."""
    articles = [at for result in results for row, at in whole(result).handled_rows if passage(row)]
    if earlier:  # Given the same article again, it writes the same sentence again.
        cited = {handle for sentence in earlier.sentences for handle in sentence.cites}
        articles = closest or [handle for handle in articles if handle not in cited]
    fields = [
        f"{handle}.{field}"
        for result in results
        if result.tool == "query_company"
        for row, handle in whole(result).handled_rows
        for field in profiles.facts(row) | profiles.unknown_facts(row)
    ]
    shown = [result.handle for result in results] + fields
    limits: dict[str, dict[str, Any]] = {
        "show": {"enum": shown},
        "cite": {"enum": list(dict.fromkeys(articles)) or shown},
    }
    usual = min(len(articles), 1 if lookup else 2)
    for part in ("summary", "outlook"):
        limits[part] = {"maxItems": sum(s.part == part for s in earlier.standing("rejected")) if earlier else usual}
    return limits


def _by_headline(limits: Limits, results: list[ToolResult]) -> Limits:
    """The built-in model otherwise names one article and then tells of its neighbour."""
    titles = {
        handle: re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", wording.sentence(one_line(row["title"])))
        for result in results
        for row, handle in whole(result).handled_rows
        if handle in limits["cite"]["enum"] and row.get("title")
    }

    def option(handle: str, pattern: str) -> dict[str, Any]:
        cites = {"type": "array", "items": {"enum": [handle]}, "minItems": 1, "maxItems": 1}
        properties = {"cites": cites, "text": {"type": "string", "pattern": f"^{pattern}$"}}
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    held = {
        part: {**limits[part], "items": {"anyOf": [option(handle, title + rest) for handle, title in titles.items()]}}
        for part, rest in (("summary", ""), ("outlook", " " + _CONSEQUENCE))
    }
    return {**limits, **held} if titles else limits


_ANSWERED = [
    (
        "r1: profile of Ostrel\nr1.1.revenue Ostrel is recorded with revenue of $2 billion.\n"
        "r1.1.employees Ostrel is recorded with 900 employees.\nQuestion: How many people work at Ostrel?",
        {"show": ["r1.1.employees"], "sentences": [], "missing": []},
    ),
    (
        "r1: suppliers of Velmora\nr1.1 Ostrel is a supplier of Velmora.\nr2: CEOs for the suppliers of Velmora\n"
        "r2.1 Ilse Brandvold is recorded as CEO of Ostrel.\nQuestion: Who leads Velmora's suppliers?",
        {"show": ["r2"], "sentences": [], "missing": []},
    ),
]
_REPORTED = [
    (
        "r1: articles mentioning Ostrel\n"
        "r1.1 “Ostrel opens plant” (2021-03-02). Ostrel opened a battery plant in Porto.\n"
        "r1.2 “Regulator fines Ostrel” (2020-11-05). A regulator fined Ostrel $4 million over late safety reports.\n"
        "r1.3 “Velmora cuts prices” (2020-09-14). Velmora cut its battery prices to take customers from Ostrel.\n"
        "r1.4 “Ostrel wins order” (2020-08-20). Ostrel won a ferry operator's order for 300 batteries.\n"
        "Question: Report on Ostrel",
        {
            "summary": [
                {"cites": ["r1.1"], "text": "Ostrel opened a battery plant in Porto."},
                {"cites": ["r1.2"], "text": "A regulator fined Ostrel $4 million over late safety reports."},
            ],
            "outlook": [
                {
                    "cites": ["r1.3"],
                    "text": "Velmora cut its battery prices. This could put pressure on Ostrel's prices and sales.",
                },
                {
                    "cites": ["r1.4"],
                    "text": "Ostrel won a ferry operator's order. This may open a new market for Ostrel.",
                },
            ],
            "omit": [],
            "missing": [],
        },
    )
]
