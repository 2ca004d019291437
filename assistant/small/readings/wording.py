"""A question's phrases as the search needs them: each sense as a word with cues, and each phrase's surroundings."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from assistant.schema.description import Description, Kind
from assistant.small.readings.routes import Leg
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import GROUNDS, Sense
from assistant.small.readings.weighing import ANYWHERE, Cue
from assistant.tools import lexicon

_OF_THE_GRAPH = ("noun", "role", "verb", "property", "adjective", "name", "value")
_NEEDED = (
    "amount",
    "not",
    "except",
    "avg",
    "beyond",
    "starts_with",
    "ends_with",
    "than",
    "more",
    "less",
    "together",
    "end",
)
_DETERMINERS = frozenset("a an the any all every some our my".split())
_PARTICLES = frozenset("up out off down in on".split())


@dataclass(frozen=True, eq=False)
class Word:
    """A phrase in one of its senses."""

    at: int
    text: str
    sense: Sense
    stands_for: str
    """`thing`, `link` or `property`, or empty if it is nothing in the graph."""
    type: str = ""
    """Of a property."""
    leg: Leg | None = None
    is_list: bool = False
    cues: list[Cue] = field(default_factory=list)
    test: "Word | None" = None
    """For a value that stands for the things that have it, as "contractors" does."""

    @cached_property
    def kind(self) -> str:
        return self.sense.kind

    @cached_property
    def group(self) -> str:
        """Words of one group behave alike in a sentence."""
        if self.test:
            return "noun"
        if self.kind == "adjective":
            return "value" if self.type == "flag" else "adjective"
        return "noun" if self.sense.name == "set" and self.kind == "name" else self.kind

    @cached_property
    def trust(self) -> str:
        sense = self.sense
        return f"near{(sense.nearness > 0.38) + (sense.nearness > 0.52)}" if sense.ground == "near" else sense.ground

    @cached_property
    def degree(self) -> str:
        word = self.text.partition(" ")[0] * (self.group == "adjective")
        return "most" if word.endswith(("est", "worst")) else "more" if word.endswith(("er", "worse")) else ""

    @cached_property
    def expression(self) -> str:
        """Of a property."""
        name = f"link.{self.sense.name}" if self.sense.link else self.sense.name
        is_a_part = self.kind == "property" and self.sense.value
        return "count_links(links)" if self.kind == "linked" else f"{self.sense.value}({name})" if is_a_part else name

    @cached_property
    def entities(self) -> Kind:
        return self.leg.end if self.leg else (self.sense.entity,)


@dataclass
class Wording:
    description: Description
    phrases: list[Phrase]

    @cached_property
    def words(self) -> list[list[Word]]:
        """Of each phrase. A phrase that may be passed over has a word of the kind `fillers` for that."""
        found = []
        for at, phrase in enumerate(self.phrases):
            senses: dict[tuple[object, ...], Sense] = {}
            for sense in sorted(phrase.senses, key=lambda one: (GROUNDS.index(one.ground), one.doubt)):
                senses.setdefault((replace(sense, value="") if sense.way else sense).identity, sense)
            idle = (
                []
                if self._is_needed(at)
                else [Word(at, phrase.text, Sense("fillers"), "", cues=self._of_passing_over(at))]
            )
            words = [self._word(at, sense) for sense in senses.values() if sense.kind != "fillers"]
            found.append([*words, *(self._as_a_noun(word) for word in words if self._may_be_a_noun(word)), *idle])
        return found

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
        return (
            "s"
            if is_a_set
            else "name"
            if phrase.is_firm
            else "s"
            if phrase.is_plural
            else ending or "ed" * is_inflected
        )

    def usual(self, at: int) -> str:
        """What a phrase most likely is, whatever the reading."""
        senses = [sense for sense in self.phrases[at].senses if sense.ground in GROUNDS[:4]]
        closed = [sense.kind for sense in senses if sense.kind not in (*_OF_THE_GRAPH, "fillers", "text")]
        return closed[0] if closed else senses[0].kind if senses else "unknown"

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

    def _is_needed(self, at: int) -> bool:
        """Whether passing it over would surely change the question."""
        phrase, usual = self.phrases[at], self.usual(at)
        kinds = {sense.kind for sense in phrase.senses}
        if phrase.is_firm or (phrase.text in ("where", "when") and "asking" in kinds):
            return True
        is_plain = (usual == "noun" and phrase.is_plural) or (
            usual == "value" and not lexicon.may_be_a_verb(phrase.text)
        )
        return "fillers" not in kinds and (not kinds.isdisjoint(_NEEDED) or (is_plain and self._best(at) == "exact"))

    def _best(self, at: int) -> str:
        """The surest ground that a phrase has for any sense."""
        senses = [sense for sense in self.phrases[at].senses if sense.kind != "text" and sense.ground != "implied"]
        if any(sense.kind == "fillers" for sense in senses):
            return "filler"
        return min((sense.ground for sense in senses), key=GROUNDS.index, default="near")

    def _nearness(self, at: int) -> float:
        return max((sense.nearness for sense in self.phrases[at].senses), default=0)

    def _of_passing_over(self, at: int) -> list[Cue]:
        best, usual, text = self._best(at), self.usual(at), self.phrases[at].text
        facts = [f"idle {best} {usual}", f"idle word {lexicon.lemma(text)}"]
        facts.append(
            f"idle {best if best in ('exact', 'filler') else 'open'} verb {lexicon.may_be_a_verb(text)} {self.form(at)}"
        )
        if best not in ("exact", "filler"):
            has_a_particle = bool(_PARTICLES & {*self.phrases[at + 1].gap[:1]})
            facts += [f"idle near {self._nearness(at):.1f}", f"idle length {min(len(lexicon.lemma(text)), 9)}"]
            facts += [f"idle particle {has_a_particle}", f"idle coined {not lexicon.is_ordinary(text)}"]
            facts.append(f"idle worded {any(link.verbs for link in self.description.links)}")
        return [(at, f"idle {best if best in ('exact', 'filler') else 'open'}"), *((ANYWHERE, fact) for fact in facts)]

    def _word(self, at: int, sense: Sense) -> Word:
        is_property = bool(sense.entity) and (sense.kind == "linked" or (bool(sense.name) and sense.kind != "name"))
        stands_for = "" if not sense.entity else "property" if is_property else "link" if sense.way else "thing"
        described = sense.described(self.description) if is_property and sense.name else None
        kind: str = described.type if described else "number" * is_property
        kind = {"month": "text", "year": "year"}.get(sense.value, kind) if sense.kind == "property" else kind
        leg, is_list = Leg.of(sense.way) if sense.way else None, bool(described and described.many)
        word = Word(at, self.phrases[at].text, sense, stands_for, kind, leg, is_list)
        word.cues.extend(self._of_a_sense(word))
        return word

    def _may_be_a_noun(self, word: Word) -> bool:
        is_before_a_noun = (
            self.usual(word.at + 1) == "noun" and not self.gap(word.at + 1) if word.group == "value" else True
        )
        return not (is_before_a_noun or word.sense.link or word.sense.ground == "near")

    def _as_a_noun(self, word: Word) -> Word:
        cues = [*(cue for cue in word.cues if cue[0] == ANYWHERE), (word.at, "as member")]
        return Word(word.at, word.text, word.sense, "thing", cues=cues, test=word)

    def _of_a_sense(self, word: Word) -> list[Cue]:
        at, sense = word.at, word.sense
        what, best = f"{word.group} {word.stands_for} {sense.ground}", self._best(at)
        if not sense.entity:
            return [
                (at, f"as {word.kind}"),
                (ANYWHERE, f"as {word.kind} {word.text * (word.kind not in ('amount', 'text'))} {sense.doubt:.0f}"),
            ]
        facts = [what, f"{sense.ground} beside {best}", f"{what} {word.type} {bool(sense.link)}"]
        facts.append(
            f"{word.group} {sense.ground if sense.ground in ('implied', 'near') else ''} doubt {sense.doubt:.0f}"
        )
        if self._nearness(at):
            guess, tenths = "near" if sense.ground == "near" else "like", range(2, int(10 * sense.nearness) + 1)
            facts += [f"{guess} behind {min(self._nearness(at) - sense.nearness, 0.3) * 2:.1f}"]
            facts += [fact for t in tenths for fact in (f"{guess} {t}", f"{guess} {word.stands_for} {t}")]
        if best == "filler" or sense.ground == "implied" or word.group == "adjective":
            facts.append(
                f"{word.group} {word.stands_for} word {word.text * (word.kind not in ('amount', 'text', 'name'))}"
            )
        owners = [word.leg.link] if word.leg else [sense.link.type] if sense.link else [sense.entity]
        for level, name in enumerate([*owners, *[f"{sense.entity}.{sense.name}"] * bool(word.type)]):
            apart = min((abs(other - at) for other in self.named.get(name, ()) if other != at), default=0)
            facts.append(f"{word.group} {sense.ground == 'exact'} backed {level} {min(apart, 3)}")
        style = self.description.entities[word.entities[0]].names
        facts += [f"{word.group} {sense.ground} of {style}"] * (word.stands_for == "thing")
        around = [(at, f"as {word.group} {word.stands_for}"), *[(at, f"as {word.type}")] * bool(word.type)]
        around += [(at, f"as guess {word.stands_for}")] * (sense.ground not in ("exact", "implied"))
        return [*around, *((ANYWHERE, f"sense {fact}") for fact in facts)]
