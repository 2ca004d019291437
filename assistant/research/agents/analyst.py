"""The Analyst has no tools. It reads the rows, and writes sentences that bring their support."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from assistant.core.draft import Draft, Sentence, Shape
from assistant.core.evidence import ToolResult, whole
from assistant.models.chat import Message, ask, estimate_tokens
from assistant.research.agents import briefing
from assistant.research.agents.turn import Turn, compact, dialogue, lines
from assistant.research.prompts import prompt
from assistant.teams.spec import Section

_REPLY_TOKENS = 4000
_MOST_ITEMS = 100
_MAY_ASK = (
    "If one more look-up would change the answer, say here all that is to be fetched, in your own words "
    "and with handles, and write no blocks yet: a whole article, the rest of a list, a profile, the next link."
)
_BESIDE = (
    "That is your share of the report, whose opening and ending belong to its first and last sections. Colleagues "
    "are writing those below from the same rows. So that nothing is said twice, a fact is told in full only by the "
    "section that describes its kind; a summary or a conclusion names it in a few words."
)
_IDS = ("company_id", "person_id", "article_id")
"""Code prints a report's IDs in its appendix, and each would cost the writer more tokens than the row's name."""


@dataclass(frozen=True)
class Commission:
    """What one writer is asked for."""

    writer: str
    results: list[ToolResult]
    sections: list[Section]
    """With none, the question sets the form."""
    verdicts: dict[str, tuple[str, ...]]
    """For each section that gives one, those that may be given."""
    words: int
    may_ask: bool
    beside: tuple[Section, ...] = ()
    """The writer's other sections, if they are written at the same time by other requests."""


@dataclass(frozen=True)
class Written:
    draft: Draft
    needs: str = ""


class Fact(BaseModel):
    fact: str
    support: list[str]


class Judgement(BaseModel):
    judgement: str
    support: list[str]


class Unknown(BaseModel):
    unknown: str
    support: list[str]


Item = Fact | Judgement | Unknown
"""Its stance is the key of its text, which is shorter to write than a field of its own."""


class Block(BaseModel):
    form: Literal["paragraph", "one_bullet", "one_numbered_point", "heading", "table", "rows"]
    answers: list[int]
    items: list[Item] = Field(max_length=_MOST_ITEMS)


class Answer(BaseModel):
    needs: str
    blocks: list[Block] = Field(max_length=_MOST_ITEMS)
    unanswered: list[int]


class Fix(BaseModel):
    number: int
    answers: list[int]
    items: list[Item] = Field(max_length=10)


class Repair(BaseModel):
    needs: str
    fixes: list[Fix] = Field(max_length=_MOST_ITEMS)
    unanswered: list[int]


def verdict_fields(verdicts: Sequence[tuple[str, ...]]) -> dict[str, Any]:
    return {f"verdict_{number}" if number else "verdict": Literal[given] for number, given in enumerate(verdicts)}


def verdicts_in(reply: BaseModel, commission: Commission) -> dict[str, str]:
    fields = verdict_fields(list(commission.verdicts.values()))
    return {title: getattr(reply, field) for title, field in zip(commission.verdicts, fields, strict=True)}


@cache
def _form(titles: tuple[str, ...], verdicts: tuple[tuple[str, ...], ...]) -> type[Answer]:
    fields = verdict_fields(verdicts)
    if titles:
        section: Any = Literal[titles]
        fields["blocks"] = list[create_model("Block", __base__=Block, section=section)]  # type: ignore[misc]
    return create_model("Answer", __base__=Answer, **fields)


async def write(turn: Turn, commission: Commission) -> Written:
    messages, left_out = _messages(turn, commission, "")
    titles = tuple(section.title for section in commission.sections)
    only = titles[0] if commission.beside and len(titles) == 1 else ""
    reply = await ask(turn.model, messages, _form(() if only else titles, tuple(commission.verdicts.values())))
    sentences = [
        Sentence(
            writer=commission.writer,
            section=getattr(block, "section", only),
            block=number,
            shape=_shape(block, at),
            answers=block.answers,
            **_given(item),
        )
        for number, block in enumerate(reply.blocks)
        for at, item in enumerate(block.items)
    ]
    draft = Draft(sentences=sentences, in_prose=True, unanswered=reply.unanswered, left_out=left_out)
    draft.verdicts = verdicts_in(reply, commission)
    return Written(draft, reply.needs if commission.may_ask else "")


def _shape(block: Block, at: int) -> Shape:
    match block.form:
        case "one_bullet":
            return "bullet"
        case "one_numbered_point":
            return "numbered"
        case form:
            return "header" if form == "table" and not at else form


def _given(item: Item) -> dict[str, Any]:
    (stance, text), _ = item
    return {"written": text, "support": item.support, "stance": stance}


async def mend(turn: Turn, commission: Commission, sentences: list[Sentence], faults: list[str]) -> Written:
    """The sentences with the writer's fixes in their places, and the parts that it now says it cannot answer."""
    listed = []
    for number, sentence in enumerate(sentences, 1):
        listed.append(
            f"{number}. (block {sentence.block + 1}, {sentence.shape}, answers {sentence.answers}) {sentence.written}"
        )
        if sentence.standing == "rejected":
            listed.append(f"   support: {compact(sentence.support)}\n   REJECTED: {' '.join(sentence.findings[:4])}")
    how = (
        "Mend each rejected item, and change no other unless that is needed. A fix replaces the item of that number "
        "by its `items`: one as a rule, several to add a point, or none to withdraw it."
    )
    messages, _ = _messages(turn, commission, lines("Your draft:", *listed, *faults, how))
    reply = await ask(turn.model, messages, Repair)
    fixes, mended = {fix.number: fix for fix in reply.fixes}, []
    for number, old in enumerate(sentences, 1):
        fix = fixes.get(number)
        if fix is None:
            mended.append(old)
        elif fix.items:
            for at, item in enumerate(fix.items):
                changes = _given(item) | {"answers": fix.answers or old.answers}
                changes["shape"] = "table" if at and old.shape == "header" else old.shape
                mended.append(old.model_copy(update=changes))
        elif old.standing == "rejected" or old.shape == "header":
            mended.append(old.model_copy(update={"standing": "withheld"}))
    return Written(Draft(sentences=mended, unanswered=reply.unanswered), reply.needs if commission.may_ask else "")


def tokens_to_write(turn: Turn, commission: Commission) -> int:
    messages, _ = _messages(turn, commission, "")
    return sum(estimate_tokens(message["content"]) for message in messages) + _REPLY_TOKENS // 2


def _messages(turn: Turn, commission: Commission, repair: str) -> tuple[list[Message], bool]:
    """The request, and whether some of the rows had to be left out of it."""
    state, evidence, specialist = turn.state, turn.evidence, turn.roster.specialist(commission.writer)
    instruction = state.ledgers[-1].instruction if state.ledgers[-1].next not in turn.roster.members else ""
    failed = [briefing.call(result) for result in evidence.values() if not (result.is_usable or result.serves)]
    request = lines(
        *failed,
        briefing.question(state),
        briefing.parts(state.task),
        _duties(turn, commission),
        specialist.instructions if specialist else "",
        instruction and f"The Manager adds: {instruction}",
        "" if commission.may_ask else "No more rows will come, so write from these.",
        repair,
    )
    system, window = prompt("analyst", needs=_MAY_ASK), turn.model.context_tokens
    room = window - estimate_tokens(system + request) - min(_REPLY_TOKENS, window // 4)
    show = partial(briefing.in_a_list, _IDS if commission.sections else ())
    rows, left_out = briefing.fitted(list(map(whole, commission.results)), evidence, state.user_words, room, show)
    return dialogue(system, [], f"{rows}\n\n{request}"), left_out


def _duties(turn: Turn, commission: Commission) -> str:
    task = turn.state.task
    limit = "about" if task.most_words else "no more words than it needs, and at most"
    length = f"It is a {task.kind}, of {limit} {commission.words} words with its tables."
    said = [length, task.form and f"The form asked for: {task.form}"]
    said += [f"The Manager assumed, which you should say if it matters: {' '.join(task.guesses)}"] * bool(task.guesses)
    if commission.sections:
        said.append(
            "Write these sections, in this order. Code prints their titles and the report's, so write no heading, "
            "unless the language is not English: then open each section with its title as a heading."
        )
    fields = dict(zip(commission.verdicts, verdict_fields(list(commission.verdicts.values())), strict=True))
    for section in commission.sections:
        verdict = f" `{fields[section.title]}` is printed after these, its reasons." if section.verdicts else ""
        hedge = " This is interpretation." * section.interpretation
        closing = f" Code closes it with: {section.closing}" * bool(section.closing)
        said.append(f"- {section.title}: {section.instructions}{hedge}{verdict}{closing}")
    if commission.beside:
        said += [_BESIDE, *(f"- {section.title}: {section.instructions}" for section in commission.beside)]
    return lines(*said)
