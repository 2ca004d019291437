"""The sentence of some passages that answers a question, found by a ranker and held to what the question asks for."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel

from assistant.core.draft import Sentence
from assistant.core.errors import ModelError
from assistant.core.evidence import Row, ToolResult, passage, whole
from assistant.core.text import NUMBER_WORDS, one_line, words
from assistant.models.chat import BadReply, ChatModel
from assistant.models.rankers import Ranker
from assistant.query.search_text import COMMON
from assistant.report import wording
from assistant.research.agents.turn import Turn, dialogue
from assistant.research.prompts import prompt
from assistant.small.narrowing import PROMPTS, ask, bounds
from assistant.small.readings.parts import Part
from assistant.small.readings.stems import key, stem
from assistant.tools.closeness import core

_SENTENCE_END = re.compile(
    r"(?<=[a-z0-9%)][.?!])(?<!Inc\.)(?<!Corp\.)(?<!Ltd\.)(?<!Co\.)(?<!M[rs]\.)\s+(?=[A-Z“\"])|(?<=[.?!][”\"])\s+|\n+"
)
_A_FIGURE = re.compile(rf"\d|\b({'|'.join(NUMBER_WORDS[1:])}|half|third|quarter|million|billion)\b")
_ASKS_FOR_A_FIGURE = re.compile(r"\bhow (much|many|big|large|long)\b", re.IGNORECASE)
_LONGEST = 1200
_MOST_READ = 2
# The ranker's log odds for a passage with its title: the least that count, and how far one may be behind the best.
_ON_TOPIC, _ANSWERS, _AGAINST_THE_LINKS, _AS_GOOD = 0.0, 2.0, 6.0, 4.0
_MOST_LISTED = 5


@dataclass(frozen=True)
class _Found:
    row: Row
    handle: str
    score: float


async def _ranked(ranker: Ranker | None, part: Part, result: ToolResult) -> list[_Found]:
    """The passages that hold every name of the question and what it seeks, the best first."""
    texts = {
        at: (row, f"{row.get('title') or ''}. {passage(row)}") for row, at in whole(result).handled_rows if passage(row)
    }
    texts = {at: pair for at, pair in texts.items() if _holds(pair[1], part)}
    if not (texts and ranker):
        return []
    try:
        scores = await ranker.scores(part.text, [text for _, text in texts.values()])
    except ModelError:
        return []
    found = [_Found(row, at, score) for (at, (row, _)), score in zip(texts.items(), scores, strict=True)]
    return sorted(found, key=lambda one: -one.score)


def _holds(text: str, part: Part) -> bool:
    own = set(map(stem, words(text)))
    has_names = all(own & {*map(stem, [*core(name)[:1], *core(name)[-1:]])} for name in part.subjects)
    return has_names and (part.asks_for_texts or {*key(" ".join(part.sought))} <= own)


async def on_the_topic(turn: Turn, part: Part, result: ToolResult) -> list[str]:
    """For a question that asks for the texts themselves."""
    ranked = await _ranked(turn.toolbox.meanings.ranker, part, result)
    return [found.handle for found in ranked if found.score >= _ON_TOPIC][:_MOST_LISTED]


class Extract(BaseModel):
    answer: Annotated[str, bounds(pattern="^[A-Za-z0-9$][A-Za-z0-9$%.,]{0,19}( [A-Za-z0-9$%.,]{1,20}){0,9}$")]


async def _extracted(model: ChatModel, question: str, passages: list[_Found]) -> set[str]:
    """The words of the model's own answer that are not the question's. They only ever point at a sentence."""
    read = "\n\n".join(f"{one.row['title']}: {one_line(passage(one.row), _LONGEST)}" for one in passages)
    try:
        reply = await ask(model, dialogue(prompt("extract", PROMPTS), [], f"{read}\n\nQuestion: {question}"), Extract)
    except BadReply:
        return set()
    return set(words(reply.answer)) - set(words(question)) - COMMON


async def answering(turn: Turn, part: Part, result: ToolResult, is_denied: bool) -> list[Sentence]:
    """The ranker's best sentence, and the one that holds what the model takes for the answer, with their sources."""
    question, ranker = part.text, turn.toolbox.meanings.ranker
    ranked = await _ranked(ranker, part, result)
    if not (ranker and ranked) or ranked[0].score < (_AGAINST_THE_LINKS if is_denied else _ANSWERS):
        return []
    passages = [one for one in ranked[:_MOST_READ] if one.score >= ranked[0].score - _AS_GOOD]
    sentences = [[text for text in _SENTENCE_END.split(passage(one.row)) if text.strip()] for one in passages]
    needs_a_figure = _ASKS_FOR_A_FIGURE.search(question)
    places = [
        (n, at)
        for n, own in enumerate(sentences)
        for at, text in enumerate(own)
        if not needs_a_figure or _A_FIGURE.search(text)
    ]
    if not places:
        return []
    scores = dict(zip(places, await ranker.scores(question, [sentences[n][at] for n, at in places]), strict=True))
    best = max((place for place in places if place[0] == places[0][0]), key=scores.__getitem__)
    # A ranker favours the sentence that repeats the question, and the answer is often in the next.
    chosen = {best, (best[0], best[1] + 1)}
    new = await _extracted(turn.model, question, passages)
    held = max(places, key=lambda place: (len(new.intersection(words(sentences[place[0]][place[1]]))), scores[place]))
    chosen |= {held} if new.intersection(words(sentences[held[0]][held[1]])) else set()
    return [
        _quotation(
            one,
            "".join(
                f"{' ' if (n, at - 1) in chosen else ' … '}{text}" for at, text in enumerate(own) if (n, at) in chosen
            ).removeprefix(" …"),
        )
        for n, (one, own) in enumerate(zip(passages, sentences, strict=True))
        if any(place[0] == n for place in chosen)
    ]


def _quotation(found: _Found, text: str) -> Sentence:
    row = found.row
    where = [wording.value("date", row["date"])] * bool(row.get("date")) + [f"page {row.get('page')}"] * bool(
        row.get("page")
    )
    source = wording.quoted(wording.named(row["title"])) + f" ({', '.join(where)})" * bool(where)
    return Sentence(cells=[f"{source} says: {wording.quoted(text, _LONGEST)}"], cites=[found.handle], standing="stated")
