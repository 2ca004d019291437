"""A question's parts, each with its readings."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from assistant.core.evidence import Call, Mention
from assistant.query import terms as t
from assistant.research.agents.turn import Turn
from assistant.schema.description import Description
from assistant.small.readings import guessing, options, recipes, referring, splitting
from assistant.small.readings.options import Reading
from assistant.small.readings.referring import Referent
from assistant.small.readings.senses import Phrase, phrased
from assistant.small.readings.vocabulary import Vocabulary, vocabulary
from assistant.tools import lexicon, mentions
from assistant.tools.toolbox import Toolbox

_KEPT = 64


@dataclass(frozen=True)
class Part:
    text: str
    readings: list[Reading]
    names: list[str]
    subjects: list[str] = field(default_factory=list)
    """Those of the names that are of single things, and what its pronouns stand for."""
    unread: list[str] = field(default_factory=list)
    """The words that nothing in the description accounts for."""
    sought: list[str] = field(default_factory=list)
    """Those of them that are something's own, as in "Ostrel's treasurer". A passage without them is no answer."""
    asks_for_texts: bool = False
    is_aside: bool = False

    @property
    def sureness(self) -> float:
        return self.readings[0].share if self.readings else 0


_read_before: OrderedDict[tuple[str, str], list[Part]] = OrderedDict()


async def read(turn: Turn, question: str, revision: str = "") -> list[Part]:
    """Each agent of a run asks, so the answer is kept for a while."""
    key = (turn.state.run_id, f"{question}\n{revision}")
    if key not in _read_before:
        _read_before[key] = await (_revised(turn, question, revision) if revision else _read(turn, question))
        if len(_read_before) > _KEPT:
            _read_before.popitem(last=False)
    return _read_before[key]


async def _revised(turn: Turn, question: str, revision: str) -> list[Part]:
    """A revision is a question of its own, another name for the same one, or a further condition."""
    alone, extended = splitting.INSTEAD.sub("", revision), f"{question.rstrip('?. ')} {revision}"
    texts = [extended, await _made_whole(turn, f"what about {alone}", [question]), alone]
    for text in reversed(texts) if splitting.INSTEAD.search(revision) else texts:
        found = await _read(turn, text)
        if all(part.readings for part in found) and (text != alone or len(text.split()) > 2):
            return found
    return await _read(turn, extended)


async def _named(turn: Turn, text: str) -> list[Mention]:
    if text == turn.state.question and not turn.state.earlier:
        return turn.state.mentions
    return await mentions.find(turn.toolbox.graph, turn.description, text)


async def _made_whole(turn: Turn, text: str, before: Sequence[str]) -> str:
    """ "What about Ostrel?" is the question before it, with that name."""
    if not (before and (likewise := referring.LIKEWISE.fullmatch(text))):
        return text
    said = likewise[1].removesuffix("'s").removeprefix("the ")
    other = next(
        (
            mention
            for mention in await _named(turn, text)
            if said.startswith(mention.text) and len(said.split()) <= len(mention.text.split()) + 1 and "'s" not in said
        ),
        None,
    )
    earlier = await _made_whole(turn, before[-1], before[:-1])
    return (other and referring.with_another_name(earlier, await _named(turn, earlier), other)) or likewise[1]


async def _read(turn: Turn, text: str) -> list[Part]:
    await lexicon.read()
    description, earlier = turn.description, turn.state.earlier
    known = vocabulary(description, tuple(turn.entities()))
    text = await _made_whole(turn, text, earlier.questions if earlier else [])
    named = await _named(turn, text)
    text = splitting.plain(text, named)
    if (mended := guessing.respelt(guessing.with_plain_days(text, description), named, known)) != text:
        named = await _named(turn, mended)
    before = phrased(earlier.questions[-1], [], description, known) if earlier else []
    heads = [phrase for phrase in before if any(sense.kind in ("noun", "role") for sense in phrase.senses[:1])]
    referents, handle = referring.of_the_last_run(description, turn.inherited, bool(heads) and not heads[0].is_plural)
    sets = [t.Given((one.sense.entity,), [], "those") for one in referents if one.sense.value == "input"]
    reader = _Reader(turn, known, named, {"input": sets[0]} if sets else {}, handle)
    written, pieces = splitting.split(text), splitting.split(mended)
    found: list[Part] = []
    meant = referents
    for piece, as_written in zip(pieces, written if len(written) == len(pieces) else pieces, strict=True):
        part, own = await reader.part(piece, as_written, meant)
        found, meant = [*found, part], [*own, *meant]
    # A later part with no name of its own may only say more of the first, as "and how many does each have" does.
    if found[1:] and not any(mention.text in piece for mention in named for piece in pieces[1:] if found[0].names):
        whole, _ = await reader.part(mended, text, referents)
        found = [whole] if whole.sureness > min(part.sureness for part in found) else found
    if any(part.readings for part in found):
        return found
    # Without its aside it may be understood. The aside is then a part of its own, which the answer names as a gap.
    if (
        not found[1:]
        and (aside := splitting.ASIDE.fullmatch(text))
        and (main := await _read(turn, aside[1]))[0].readings[:1]
    ):
        is_a_set = all("rows" in call.args for call in main[0].readings[0].calls)
        return [*main, Part(aside[2] or aside[3], [], [], is_aside=True)] if is_a_set else found
    lists = {
        name: list(dict.fromkeys(x for part in found for x in getattr(part, name)))
        for name in ("names", "subjects", "unread", "sought")
    }
    return [Part(text, [], **lists, asks_for_texts=any(part.asks_for_texts for part in found))]  # type: ignore[arg-type]


@dataclass(frozen=True)
class _Reader:
    turn: Turn
    known: Vocabulary
    named: list[Mention]
    given: dict[str, t.Term]
    handle: str
    """Of the result that `input` stands for."""

    async def part(self, text: str, as_written: str, referents: list[Referent]) -> tuple[Part, list[Referent]]:
        """With what a pronoun in a later part can stand for."""
        description = self.turn.description
        phrases = await phrases_of(self.turn.toolbox, description, self.known, text, self.named, referents)
        others = [one.sense.value for one in referents if not one.is_answer]
        readings = recipes.of_phrases(description, phrases) or recipes.profile(description, phrases)
        readings = readings or await asyncio.to_thread(options.of_phrases, description, phrases, self.given, others)
        readings = [_in_context(reading, referents, self.handle) for reading in readings]
        senses = [sense for phrase in phrases for sense in phrase.senses[:1] if sense.ground != "near"]
        subjects = [
            _spelt(recipes.name_in(s), referents)
            for s in senses
            if s.kind == "name" and s.name != "set" and description.entities[s.entity].names in ("thing", "person")
        ]
        documents = {one.entity for one in description.searchable if one.link}
        asks_for_texts = any(sense.kind == "noun" and sense.entity in documents for sense in senses)
        names = [mention.text for mention in self.named if mention.text in text and "quote" not in mention.kinds]
        names += [name for name in subjects if name not in names]
        unread = [phrase.text for phrase in phrases if phrase.is_unread]
        part = Part(as_written, readings, names, subjects, unread, _sought(phrases), asks_for_texts)
        return part, _of_a_part(phrases, readings)


async def phrases_of(
    toolbox: Toolbox,
    description: Description,
    known: Vocabulary,
    text: str,
    named: list[Mention],
    referents: Sequence[Referent] = (),
) -> list[Phrase]:
    phrases = referring.with_namesakes(description, phrased(text, named, description, known), named)
    return await guessing.with_guesses(toolbox, description, known, referring.resolved(description, phrases, referents))


def _sought(phrases: list[Phrase]) -> list[str]:
    found, is_owned = list[str](), False
    if phrases[0].text.startswith(("why", "how", "when", "what")):
        return found
    for phrase, after in pairwise(phrases):
        is_owned = phrase.gap[-1:] in (("'s",), ("'",)) or (is_owned and not phrase.gap)
        is_of = phrase.gap[-1:] == ("the",) and after.gap[:1] in (("of",), ("at",))
        found += [phrase.text] * (phrase.is_unread and (is_owned or is_of) and after.gap[:1] in ((), ("of",), ("at",)))
    return found


def _of_a_part(phrases: list[Phrase], readings: list[Reading]) -> list[Referent]:
    subjects = [Referent(sense) for phrase in phrases for sense in phrase.senses[:1] if sense.kind == "name"]
    answers = [reading.answer for reading in readings[:1] if reading.answer and "input" not in reading.answer.value]
    is_several = any(phrase.is_plural and phrase.text.islower() for phrase in phrases)
    found = [Referent(sense, True, is_several) for sense in answers]
    is_picked = (
        phrases[0].text in ("which", "what") and phrases[1].senses[:1] and phrases[1].senses[0].kind in ("noun", "role")
    )
    is_picked = not is_several and (
        is_picked or any(sense.value.startswith(("(highest", "(lowest")) for sense in answers)
    )
    return [*found, *subjects] if is_picked else [*subjects, *found]


def _spelt(text: str, referents: list[Referent]) -> str:
    for one in referents:
        text = text.replace(recipes.name_in(one.sense), one.name) if one.name else text
    return text


def _in_context(reading: Reading, referents: list[Referent], handle: str) -> Reading:
    """With the handle that `input` stands for, and with names for the IDs in its words."""
    uses = re.compile(r"(?<!['\w])input\b(?!')")
    calls = (
        Call(tool=c.tool, args=c.args | ({"input": handle} if uses.search(str(c.args.get("rows", ""))) else {}))
        for c in reading.calls
    )
    return replace(reading, words=_spelt(reading.words, referents), calls=tuple(calls))
