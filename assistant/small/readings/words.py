"""A phrase in each of its senses, with the cues for taking it so, and for passing it over."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from assistant.schema.description import Kind
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.routes import Leg
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import GROUNDS, Sense
from assistant.small.readings.weighing import ANYWHERE, Cue
from assistant.tools import lexicon

_NEEDED = frozenset("amount not except avg beyond starts_with ends_with than more less together end".split())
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


def words_of(phrasing: Phrasing, at: int) -> list[Word]:
    """A phrase that may be passed over has a word of the kind `fillers` for that."""
    phrase, senses = phrasing.phrases[at], dict[object, Sense]()
    for sense in sorted(phrase.senses, key=lambda one: (GROUNDS.index(one.ground), one.doubt)):
        senses.setdefault((replace(sense, value="") if sense.way else sense).identity, sense)
    words = [_word(phrasing, at, sense) for sense in senses.values() if sense.kind != "fillers"]
    words += [_as_a_noun(word) for word in words if _may_be_a_noun(phrasing, word)]
    if not _is_needed(phrase, phrasing.usual(at)):
        words.append(Word(at, phrase.text, Sense("fillers"), "", cues=_of_passing_over(phrasing, at)))
    return words


def _word(phrasing: Phrasing, at: int, sense: Sense) -> Word:
    is_property = bool(sense.entity) and (sense.kind == "linked" or (bool(sense.name) and sense.kind != "name"))
    stands_for = "" if not sense.entity else "property" if is_property else "link" if sense.way else "thing"
    described = sense.described(phrasing.description) if is_property and sense.name else None
    kind: str = described.type if described else "number" * is_property
    kind = {"month": "text", "year": "year"}.get(sense.value, kind) if sense.kind == "property" else kind
    leg, is_list = Leg.of(sense.way) if sense.way else None, bool(described and described.many)
    word = Word(at, phrasing.phrases[at].text, sense, stands_for, kind, leg, is_list)
    word.cues.extend(_of_a_sense(phrasing, word))
    return word


def _may_be_a_noun(phrasing: Phrasing, word: Word) -> bool:
    if word.group != "value" or word.sense.link or word.sense.ground == "near":
        return False
    return phrasing.usual(word.at + 1) != "noun" or bool(phrasing.gap(word.at + 1))


def _as_a_noun(word: Word) -> Word:
    cues = [*(cue for cue in word.cues if cue[0] == ANYWHERE), (word.at, "as member")]
    return Word(word.at, word.text, word.sense, "thing", cues=cues, test=word)


def _is_needed(phrase: Phrase, usual: str) -> bool:
    """Whether passing it over would surely change the question."""
    kinds = {sense.kind for sense in phrase.senses}
    if phrase.is_firm or (phrase.text in ("where", "when") and "asking" in kinds):
        return True
    is_plain = phrase.is_plural if usual == "noun" else usual == "value" and not lexicon.may_be_a_verb(phrase.text)
    return "fillers" not in kinds and (bool(kinds & _NEEDED) or (is_plain and _best(phrase) == "exact"))


def _best(phrase: Phrase) -> str:
    """The surest ground that it has for any sense."""
    senses = [sense for sense in phrase.senses if sense.kind != "text" and sense.ground != "implied"]
    if any(sense.kind == "fillers" for sense in senses):
        return "filler"
    return min((sense.ground for sense in senses), key=GROUNDS.index, default="near")


def _nearness(phrase: Phrase) -> float:
    return max((sense.nearness for sense in phrase.senses), default=0)


def _of_passing_over(phrasing: Phrasing, at: int) -> list[Cue]:
    phrase = phrasing.phrases[at]
    best, lemma = _best(phrase), lexicon.lemma(phrase.text)
    sort = best if best in ("exact", "filler") else "open"
    facts = [f"{best} {phrasing.usual(at)}", f"word {lemma}"]
    facts.append(f"{sort} verb {lexicon.may_be_a_verb(phrase.text)} {phrasing.form(at)}")
    if sort == "open":
        has_a_particle = bool(_PARTICLES & {*phrasing.phrases[at + 1].gap[:1]})
        facts += [f"near {_nearness(phrase):.1f}", f"length {min(len(lemma), 9)}", f"particle {has_a_particle}"]
        facts.append(f"coined {not lexicon.is_ordinary(phrase.text)}")
        facts.append(f"worded {any(link.verbs for link in phrasing.description.links)}")
    return [(at, f"idle {sort}"), *((ANYWHERE, f"idle {fact}") for fact in facts)]


def _of_a_sense(phrasing: Phrasing, word: Word) -> list[Cue]:
    at, sense, group, phrase = word.at, word.sense, word.group, phrasing.phrases[word.at]
    text = word.text * (word.kind not in ("amount", "text", "name"))
    if not sense.entity:
        return [(at, f"as {word.kind}"), (ANYWHERE, f"as {word.kind} {text} {sense.doubt:.0f}")]
    what, best = f"{group} {word.stands_for} {sense.ground}", _best(phrase)
    facts = [what, f"{sense.ground} beside {best}", f"{what} {word.type} {bool(sense.link)}"]
    facts.append(f"{group} {sense.ground * (sense.ground in ('implied', 'near'))} doubt {sense.doubt:.0f}")
    if nearest := _nearness(phrase):
        guess, tenths = "near" if sense.ground == "near" else "like", range(2, int(10 * sense.nearness) + 1)
        facts.append(f"{guess} behind {min(nearest - sense.nearness, 0.3) * 2:.1f}")
        facts += [fact for tenth in tenths for fact in (f"{guess} {tenth}", f"{guess} {word.stands_for} {tenth}")]
    if best == "filler" or sense.ground == "implied" or group == "adjective":
        facts.append(f"{group} {word.stands_for} word {text}")
    owner = word.leg.link if word.leg else sense.link.type if sense.link else sense.entity
    for level, name in enumerate([owner, *[f"{sense.entity}.{sense.name}"] * bool(word.type)]):
        apart = min((abs(other - at) for other in phrasing.named.get(name, ()) if other != at), default=0)
        facts.append(f"{group} {sense.ground == 'exact'} backed {level} {min(apart, 3)}")
    if word.stands_for == "thing":
        facts.append(f"{group} {sense.ground} of {phrasing.description.entities[word.entities[0]].names}")
    around = [(at, f"as {group} {word.stands_for}"), *[(at, f"as {word.type}")] * bool(word.type)]
    around += [(at, f"as guess {word.stands_for}")] * (sense.ground not in ("exact", "implied"))
    return [*around, *((ANYWHERE, f"sense {fact}") for fact in facts)]
