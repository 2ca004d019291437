"""A question as a row of phrases, each with all that it could stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from assistant.core.evidence import Mention
from assistant.core.text import fold
from assistant.schema.description import Description, spoken
from assistant.small.readings import amounts
from assistant.small.readings.stems import SMALL_WORDS, Key, key, stem
from assistant.small.readings.vocabulary import Sense, Vocabulary, grammar, phrases
from assistant.tools import lexicon
from assistant.tools.mentions import PART
from assistant.tools.question import QUOTED

_TOKEN = re.compile(
    r"\d{4}-\d\d(?:-\d\d)?\b|(?:(?<!\w)-)?[$€£]?\d(?:[\d,]*\d)?(?:\.\d+)?[a-z]{0,3}\b\+?|n't\b|'(?:s|d|m|re|ve|ll)\b"
    r"|[^\W\d_]+?(?=n't\b)|[^\W\d_]+\d*|[<>]=?|#(?= )|[=,:;?()/&.+%-]|(?<=s)'(?=\s)",
    re.IGNORECASE,
)
DENYING = re.compile("^(un|non|in)(?=.{4})")
_ASKING = ("who", "whom", "what", "which", "where", "when", "whose")
_LONGEST_PHRASE = 5


@dataclass(frozen=True)
class Phrase:
    text: str
    senses: tuple[Sense, ...]
    gap: tuple[str, ...] = ()
    """The fillers before it."""
    is_firm: bool = False
    """A name or a quotation, which no reading may pass over."""

    @property
    def is_unread(self) -> bool:
        """Whether it has only guesses, or a sense that no reading can use."""
        return all(sense.ground in ("near", "akin") or sense.kind in ("beyond", "together") for sense in self.senses)

    @property
    def is_plural(self) -> bool:
        last = self.text.lower().split(" of ")[0].rpartition(" ")[2]
        return last in ("people", "news", "coverage", "ones") or (
            last.endswith("s") and (lexicon.lemma(last) != last or not lexicon.is_known(last))
        )


@cache
def _closed() -> dict[Key, list[Sense]]:
    found: dict[Key, list[Sense]] = {}
    for kind, listed in grammar().items():
        for phrase in phrases(listed) if isinstance(listed, str) and not kind.startswith("_") else ():
            found.setdefault(phrase, []).append(Sense(kind))
    for whom, listed in grammar()["pronouns"].items():
        for phrase in phrases(listed):
            found.setdefault(phrase, []).append(Sense("pronoun", value=whom))
    return found


def _is_stressed(token: str) -> bool:
    kinds = {sense.kind for sense in _closed().get((token.lower(),), [])}
    return len(token) == 2 and token.isupper() and bool(kinds) and kinds <= {"fillers", "pronoun"}


def _tokens(text: str, mentions: Sequence[Mention]) -> list[tuple[str, Mention | None]]:
    """A name is one token. A property's name as the graph spells it, such as `unitPrice`, is several."""
    text = text.replace("’", "'")
    named = {mention.text.replace("’", "'"): mention for mention in mentions}
    either = "|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)"
    found: list[tuple[str, Mention | None]] = []
    for at, piece in enumerate(re.split(rf"""(?<!\w)(?:['‘]({either})'|({either}))(?!\w)""", text)):
        if at % 3 and piece:
            found.append((piece, named[piece]))
        elif piece:
            apart = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", piece)
            # Capitals make a name of a small word, as in "IT firms", so it must not pass for a filler.
            found += [
                (token if _is_stressed(token) and not text.isupper() else fold(token), None)
                for token in _TOKEN.findall(apart)
            ]
    return found


def phrased(text: str, mentions: Sequence[Mention], description: Description, known: Vocabulary) -> list[Phrase]:
    """The last phrase is empty, and holds the fillers at the end."""
    tokens = _tokens(text, [mention for mention in mentions if _is_a_name(mention, known, text)])
    said = [f"\0{word}" if mention else word for word, mention in tokens]
    lower = {fold(mention.text): mention for mention in mentions if mention.means}
    found: list[Phrase] = []
    gap: list[str] = []
    at = 0
    while at < len(tokens):
        if (
            found
            and found[-1].senses[:1]
            and amounts.is_widening(said, at)
            and any(s.kind == "amount" for p in found[-2:] for s in p.senses)
        ):
            at += 2
            continue
        word, mention = tokens[at]
        is_first = not found or (
            gap[-1:] in (["-"], [":"], [","]) and all(p.senses[:1] and p.senses[0].kind == "name" for p in found)
        )
        end, senses = (at + 1, _of_mention(description, mention)) if mention else _longest(said, at, known, is_first)
        phrase = word if mention else " ".join(said[at:end])
        if senses == [Sense("whoever")]:
            senses = [
                Sense("noun", name, ground="type", doubt=rank) for rank, name in enumerate(list(description.shown)[:2])
            ]
        senses = [Sense("fillers") if sense.kind == "somebody" else sense for sense in senses]
        if not mention and phrase in lower:
            senses = [*_of_mention(description, lower[phrase]), *senses]
        if mention and not mention.means and word.isupper() and gap[-1:] in (["the"], ["'s"], ["a"]):
            senses = []  # As in "the CTO".
        if senses and all(sense.kind == "fillers" for sense in senses):
            gap += ["and" if filler in "+&" else filler for filler in said[at:end]]
        else:
            found.append(Phrase(phrase, tuple(senses), tuple(gap), bool(mention)))
            gap = []
        at = end
    return [*found, Phrase("", (Sense("end"),), tuple(gap))]


def _is_a_name(mention: Mention, known: Vocabulary, text: str) -> bool:
    """Not a word of the description that has capitals or quotes, nor an ordinary word that is some value as well."""
    if mention.kinds == ["unknown"] and (mention.text.islower() or amounts.read([mention.text.lower()], 0)):
        return False
    is_small = tuple(fold(mention.text).split()) in _closed()
    senses = [sense for _, sense in known.get(key(mention.text), [])]
    if mention.means and (is_small and mention.text.isupper()):
        return True
    if any(mention.text in found.groups() for found in QUOTED.finditer(text)):
        return bool(mention.means) or all(sense.ground != "exact" for sense in senses)
    if mention.means and mention.text.islower():
        return not (is_small or lexicon.is_ordinary(mention.text) or any(s.kind != "value" for s in senses))
    is_word = is_small or any(s.kind != "value" and (s.ground == "exact" or not mention.means) for s in senses)
    return not is_word or (bool(mention.means) and PART not in mention.kinds and not mention.text.isupper())


def _of_mention(description: Description, mention: Mention) -> list[Sense]:
    found = []
    for rank, meaning in enumerate(mention.means):
        entity, value, own = meaning.entity, meaning.value or mention.text, description.entities[meaning.entity]
        link = next((one for one in description.links if (one.source, one.name) == (entity, meaning.link)), None)
        if PART in mention.kinds:
            found.append(Sense("text", entity, link=link, name=meaning.property, value=mention.text, ground="part"))
        elif not meaning.property:
            found.append(Sense("name", entity, value=f"{entity}({value!r})", doubt=min(rank, 1) * (not meaning.value)))
        elif meaning.property == own.key and not link:
            found.append(Sense("name", entity, value=f"{entity}(id={value!r})"))
        elif meaning.property in own.name and not link:  # As a surname alone.
            found.append(Sense("value", entity, name=meaning.property, value=value, doubt=-1))
        else:
            is_own = link or len(spoken(meaning.property).split()) == 1
            found.append(Sense("value", entity, link=link, name=meaning.property, value=value, doubt=not is_own))
    if not found:  # The tool then says that the graph lacks it, and what it has instead.
        named = (
            name
            for name, entity in description.shown.items()
            if entity.names in ("thing", "person") and re.search("name|title", str(entity.name), re.IGNORECASE)
        )
        named = (name for name in named if not any(text.entity == name and text.link for text in description.texts))
        found = [
            Sense("name", name, value=f"{name}({mention.text!r})", ground="implied", doubt=min(rank, 1))
            for rank, name in enumerate(named)
        ]
    may_be_any_text = not mention.means or not mention.text.islower() or "quote" in mention.kinds
    return [*found, *[Sense("text", value=mention.text, doubt=bool(mention.means))] * may_be_any_text]


def _longest(said: list[str], at: int, known: Vocabulary, is_first: bool) -> tuple[int, list[Sense]]:
    """The longest phrase that starts here, with its senses."""
    found: dict[int, list[Sense]] = {at + 1: []}
    if amount := amounts.read(said, at):
        found.setdefault(amount[1], []).append(Sense("amount", value=amount[0]))
    for end in range(at + 1, min(at + _LONGEST_PHRASE, len(said)) + 1):
        piece = tuple(said[at:end])
        own = (
            []
            if {piece[0], piece[-1]} & {*SMALL_WORDS, "-"}
            else known.get(tuple(stem(w) for w in piece if w not in SMALL_WORDS and w != "-"), [])
        )
        senses = [one for phrase, sense in own if (one := _in_place(sense, phrase, piece, said))]
        closed = _of_any_question(piece)
        is_open = not (senses and piece[1:]) and all(sense.kind == "together" for sense in closed)
        senses += closed + (_by_its_letters(piece, known) if is_open else [])
        if (
            len(piece) == 1
            and piece[0] in (_ASKING if is_first else ("where", "when"))
            and (is_first or _opens(said, at))
        ):
            senses = [Sense("asking", value=piece[0])]
        if senses:
            found.setdefault(end, []).extend(senses)
    return max(found), found[max(found)]


def _by_its_letters(piece: Key, known: Vocabulary) -> list[Sense]:
    """ "Unverified" denies a flag, and "primary care physician" spells out PCP."""
    if not piece[1:]:
        senses = known.get(key(rest), []) if (rest := DENYING.sub("", piece[0])) != piece[0] else []
        return [
            replace(s, value=False)
            for _, s in senses
            if s.kind == "adjective" and s.value is True and s.ground == "exact"
        ]
    initials = "".join(word[0] for word in piece)
    is_spoken_for = (piece[:1] in _closed() or any((stem(word),) in known for word in piece)) and not piece[2:]
    if (is_spoken_for and not _of_any_question(piece)) or piece[0] in SMALL_WORDS or lexicon.is_ordinary(initials):
        return []
    senses = known.get((initials,), []) if initials.isalpha() else []
    return [replace(sense, ground="akin") for _, sense in senses if sense.ground in ("exact", "head")]


def _opens(said: list[str], at: int) -> bool:
    """As in "and when did they join", and unlike "the years when it rained"."""
    return said[at - 1] in ("and", ",", "?", ".") and lexicon.lemma("".join(said[at + 1 : at + 2])) in ("be", "do")


def _of_any_question(piece: Key) -> list[Sense]:
    """A verb is one in any of its forms."""
    plain = _closed().get((lexicon.lemma(piece[0]), *piece[1:]), [])
    return _closed().get(piece) or [sense for sense in plain if sense.kind in ("fillers", "together")]


def _in_place(sense: Sense, phrase: str, piece: Key, said: list[str]) -> Sense | None:
    """A word's form and its neighbours speak for some senses of its stem, and against others."""
    is_verb_form = piece[0].endswith(("ed", "ing")) and not phrase.split()[0].endswith(("ed", "ing"))
    if sense.kind == "adjective" and phrase.endswith("ed") and not piece[-1].endswith("ed"):
        return None  # "List" is not "listed".
    closed = {one.kind for one in _of_any_question(piece)}
    is_grammar = bool(closed - {"fillers", "somebody"}) or (closed and len(lexicon.lemma(piece[-1])) < 3)
    if sense.ground not in ("exact", "type") and (is_grammar or lexicon.lemma(piece[0]) == "have"):
        return None
    if "like" in sense.ground and " " not in phrase and lexicon.lemma(phrase) != lexicon.lemma(piece[0]):
        return None  # An author is no authorisation, though their stems are one.
    if sense.kind == "verb" and sense.value:
        return replace(sense, doubt=-1 if sense.value in said else 1)
    particle = phrase.rpartition(" ")[2]
    if (piece in _closed() or sense.ground != "exact") and particle in SMALL_WORDS and particle not in said:
        return None  # "Pull" is not "pull in".
    if sense.kind in ("noun", "role"):
        is_same = lexicon.lemma(piece[-1]) == lexicon.lemma(fold(particle)) or len(piece) > 1
        return replace(sense, doubt=sense.doubt + is_verb_form + (not is_same))
    return sense
