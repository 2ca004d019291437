"""What stands around each phrase of a question, whatever the reading."""

from dataclasses import dataclass
from functools import cached_property

from assistant.schema.description import Description
from assistant.schema.touching import touched
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import GROUNDS
from assistant.tools import lexicon

_OF_THE_GRAPH = ("noun", "role", "verb", "property", "adjective", "name", "value")
_DETERMINERS = frozenset("a an the any all every some our my".split())


@dataclass
class Phrasing:
    description: Description
    phrases: list[Phrase]

    @cached_property
    def surroundings(self) -> list[list[str]]:
        found = []
        for at, phrase in enumerate(self.phrases):
            after = self.phrases[min(at + 1, len(self.phrases) - 1)]
            gap, later = self.gap(at), self.gap(min(at + 1, len(self.phrases) - 1))
            around = [f"after {self.joint(at)}", f"before {''.join(later[:1])}", f"form {self.form(at)}"]
            around += [f"with {word}" for word in dict.fromkeys(gap[-4:-1])]
            around += [f"article {word}" for word in phrase.gap[-1:] if word in _DETERMINERS]
            around.append(f"last {self.usual(at - 1) if at else 'none'} {bool(gap)}")
            around.append(f"next {self.usual(at + 1) if after is not phrase else 'none'} {bool(later)}")
            around += ["in a lead-in"] * any({".", ":"} & {*one.gap} for one in self.phrases[at + 1 : -1])
            around += ["in an afterthought"] * any("?" in one.gap for one in self.phrases[: at + 1])
            found.append(around)
        return found

    @cached_property
    def _gaps(self) -> list[list[str]]:
        return [
            [lexicon.lemma(w).lower() if w.isalpha() else w for w in p.gap if w not in _DETERMINERS]
            for p in self.phrases
        ]

    def gap(self, at: int) -> list[str]:
        """The fillers before a phrase, without articles and endings."""
        return self._gaps[at]

    def joint(self, at: int) -> str:
        return self._gaps[at][-1] if self._gaps[at] else ""

    def form(self, at: int) -> str:
        phrase = self.phrases[at]
        ending = next((end for end in ("ed", "ing", "ly", "est", "er") if phrase.text.endswith(end)), "")
        is_inflected = lexicon.lemma(phrase.text) != phrase.text
        is_a_set = any(sense.name == "set" for sense in phrase.senses[:1])
        if phrase.is_firm and not is_a_set:
            return "name"
        return "s" if is_a_set or phrase.is_plural else ending or "ed" * is_inflected

    def usual(self, at: int) -> str:
        """What a phrase most likely is, whatever the reading."""
        senses = [sense for sense in self.phrases[at].senses if sense.ground in GROUNDS[:4]]
        closed = [sense.kind for sense in senses if sense.kind not in (*_OF_THE_GRAPH, "fillers", "text")]
        return closed[0] if closed else senses[0].kind if senses else "unknown"

    @cached_property
    def entities(self) -> list[str]:
        """All of a small graph's, and of a large one's those that the question touches."""
        return touched(self.description, " ".join(phrase.text for phrase in self.phrases), self.named)

    @cached_property
    def opening(self) -> str:
        first = self.phrases[0]
        return "".join(self.gap(0)[:1]) or (first.text if self.usual(0) in ("asking", "how", "how_many") else "")

    @cached_property
    def named(self) -> dict[str, set[int]]:
        """For each entity, link and property, the phrases that are fairly sure to stand for it."""
        found: dict[str, set[int]] = {}
        for at, phrase in enumerate(self.phrases):
            for sense in (sense for sense in phrase.senses if sense.ground in GROUNDS[:4] and sense.entity):
                links = [step.link for step in sense.way] + [sense.link] * bool(sense.link)
                names = [link.type or link.name for link in links if link] or [sense.entity]
                for name in (*names, *[f"{sense.entity}.{sense.name}"] * bool(sense.name)):
                    found.setdefault(name, set()).add(at)
        return found
