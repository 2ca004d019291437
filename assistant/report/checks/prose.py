"""What the fields did not account for must come from the cited text, or be an outlook that adds no fact."""

import os.path

from assistant.report.checks import distortions
from assistant.report.checks.case import Case, said
from assistant.report.checks.dates import Moment
from assistant.report.checks.grounds import Thing
from assistant.report.checks.items import Item
from assistant.report.checks.parties import parties
from assistant.report.checks.passages import Line, Passages, closest
from assistant.report.checks.terms import INVERSE, MEASURES, UNKNOWN, UNRECORDED
from assistant.report.checks.words import (
    EVENTS,
    FRAMING,
    FUNCTION,
    HEDGES,
    NEGATIONS,
    OPINION,
    REPORTING,
    root,
)

_DEMONYMS = ("an", "ese", "ish", "i", "k", "ch")
_NO_FACT = FUNCTION | FRAMING | OPINION | REPORTING | HEDGES | NEGATIONS | MEASURES.keys()


class Prose:
    def __init__(self, case: Case, passages: Passages) -> None:
        self.case, self.sentence, self.items = case, case.sentence, case.items
        self.open = [n for n, item in enumerate(self.items) if n not in case.settled and item.kind != "mark"]
        self.claimed = {
            word
            for n in self.open
            if not any(thing.kind == "article" for thing in self.items[n].things)
            and self.items[n].word not in REPORTING
            for word in self.items[n].roots
        }
        self.texts = passages.texts(self._sources(passages))
        self._lines: list[Line] | None = None

    def _sources(self, passages: Passages) -> list[Thing]:
        """A sentence that names an article or a company draws on that one's text and no other's."""
        case = self.case
        named = list(dict.fromkeys(thing for item in self.items for thing in sorted(item.things, key=lambda t: t.name)))
        if not case.grounds.typed:
            return list(dict.fromkeys(named + passages.owners(self.claimed)))
        implied = case.implied.get("article", (None,))[0]
        kinds = {thing.kind for thing in named}
        others = [
            owner
            for owner in passages.owners(self.claimed)
            if owner.kind not in kinds and (owner.kind != "article" or implied is None or owner in implied)
        ]
        return named + others

    @property
    def lines(self) -> list[Line]:
        if self._lines is None:
            self._lines = closest(self.texts, self.claimed)
        return self._lines

    def in_text(self, word: str) -> bool:
        return any(word in text.roots for text in self.texts)

    def check(self) -> None:
        case = self.case
        for place in self.open:
            item = self.items[place]
            if item.kind == "quote":
                self._check_quotation(place)
            elif item.kind == "name" and not item.things:
                self._check_name(place)
            elif item.word in UNRECORDED and case.grounds.typed:
                self._check_unrecorded(place)
        for place, reason in case.doubts.items():
            if place not in case.settled and (objection := self._objection(place, reason)):
                case.reject(place, objection)
        content = [n for n in self.open if n not in case.settled and self._has_content(n)]
        case.undecided |= bool(content) or any(item.things and item not in case.used for item in self.items)
        if content and not case.findings:
            self._check_wording(content)
        if any(self.items[n].kind != "name" for n in content) and not case.findings and self.lines:
            self._check_distortions()

    def _has_content(self, place: int) -> bool:
        item = self.items[place]
        if item.kind == "name":
            return not item.things
        return item.word not in FUNCTION and item.word not in FRAMING and item.word not in MEASURES

    def _check_quotation(self, place: int) -> None:
        item = self.items[place]
        parts = [" ".join(part) for part in [item.words]]
        if not any(all(f" {part} " in text.wording for part in parts) for text in self.texts):
            self.case.reject(
                place, f"The cited text does not have the words {said(item)}. Quote exactly, or not at all."
            )

    def _check_name(self, place: int) -> None:
        item, grounds = self.items[place], self.case.grounds
        wording = f" {' '.join(item.words)} "
        known = [word in grounds.roots or self.in_text(word) or self._is_demonym(word) for word in item.roots]
        # Each word of "Bill Ballmer" may be in the text while the name is not.
        mixed = len(item.words) == 2 and grounds.typed and not any(wording in text.wording for text in self.texts)
        if not all(known) or (mixed and self._mixes_names(item)):
            self.case.reject(place, f"{said(item)} is not in the cited rows.")
            self.case.doubts.clear()

    def _mixes_names(self, item: Item) -> bool:
        names = [other.words for line in self.lines for other in line.sentence.items if other.kind == "name"]
        names += [words for words in self.case.grounds.names if len(words) == 2]
        first, last = item.words
        if any(first in words and last in words for words in names):
            return False
        return any(words[0] == first for words in names if len(words) > 1) and any(
            words[-1] == last for words in names if len(words) > 1
        )

    def _is_demonym(self, word: str) -> bool:
        return word.endswith(_DEMONYMS) and any(
            len(os.path.commonprefix([word, known])) >= max(4, len(word) - 3)
            for roots in (self.case.grounds.roots, *(text.roots for text in self.texts))
            for known in roots
            if known[:1] == word[:1]
        )

    def _check_unrecorded(self, place: int) -> None:
        word = self.sentence.word(place)
        if word == "based" and self.sentence.word(place + 1) in ("on", "upon"):
            return
        about_fields = any(self.items[n].kind != "date" for n in self.case.confirmed if not self._is_article(n))
        sourced = any(root(word) in line.roots for line in self.lines)
        if (about_fields and not sourced and not self.sentence.is_hedged(place)) or (
            word.startswith(("head", "hq")) and not sourced and not self.in_text(root("based"))
        ):
            self.case.reject(place, UNRECORDED[word].format(word))

    def _is_article(self, place: int) -> bool:
        return any(thing.kind in ("article", "site", "author") for thing in self.items[place].things)

    def _objection(self, place: int, reason: str) -> str | None:
        """Why the text does not support what the fields did not."""
        item = self.items[place]
        if item.quantity or item.moments:
            return self._objection_to_value(place, reason)
        if item.term:
            return self._objection_to_relation(place, reason)
        if item.word in NEGATIONS:
            return None if any(i.word in NEGATIONS for line in self.lines for i in line.sentence.items) else reason
        roots = set(item.roots)
        needed = min(len(self.claimed), len(roots) + 2)
        return (
            None
            if any(roots <= line.roots and len(line.around & self.claimed) >= needed for line in self.lines)
            else reason
        )

    def _objection_to_value(self, place: int, reason: str) -> str | None:
        item = self.items[place]

        def same(other: Item) -> bool:
            if item.quantity and other.quantity and item.quantity.restates(other.quantity):
                return True
            return any(
                moment in source.coarser() or self._adds_year(moment, source)
                for source in other.moments
                for moment in item.moments
            )

        def rival(other: Item) -> bool:
            return bool(other.moments) if item.moments else other.quantity is not None and not other.moments

        if not any(same(other) for line in self.lines for other in line.sentence.items):
            return reason
        if other := distortions.displaced(self.case, place, self.lines, same, rival):
            return f"The cited text has {said(other)} for this, and {said(item)} for something else."
        return None

    def _adds_year(self, moment: Moment, source: Moment) -> bool:
        """An article of 2005 that says "March 3" means 3 March 2005."""
        dated = Moment(moment.year) in self.case.grounds.dates
        return dated and source.year is None and moment._replace(year=None) in source.coarser()

    def _objection_to_relation(self, place: int, reason: str) -> str | None:
        item = self.items[place]
        assert item.term
        stated = distortions.relation_in(self.case, place, self.lines)
        if stated is False:
            return f"The cited text has {said(item)} the other way round."
        found = parties(self.sentence, place)
        members = [member for group in (found.anchor, found.holder) if group for member in group.members]
        roles = (item.term.role, INVERSE.get(item.term.role))
        for line in self.lines:
            worded = set(item.roots) <= line.roots or any(i.term and i.term.role in roles for i in line.sentence.items)
            present = [not line.around.isdisjoint(member.roots) for member in members]
            in_texts = all(
                any(map(self.in_text, m.roots)) or any(t.kind != "article" and self._has_text(t) for t in m.things)
                for m in members
            )
            if (
                worded
                and in_texts
                and (stated or all(present) or len(members) < 2 or not all(m.things for m in members))
            ):
                return None
        return reason

    def _has_text(self, thing: Thing) -> bool:
        return any(owner is thing for owner, _ in self.case.grounds.texts)

    def _check_wording(self, content: list[int]) -> None:
        """A clause that sounds like a fact needs most of its words to be in the evidence."""
        case, sentence = self.case, self.sentence
        facts = [n for n in content if self.items[n].kind == "word" and not sentence.is_hedged(n)]
        for place in facts:
            word = sentence.word(place)
            if word in NEGATIONS | UNKNOWN and case.grounds.typed and sentence.word(place + 1) != "only":
                if not any(i.word in distortions.DENYING | UNKNOWN for line in self.lines for i in line.sentence.items):
                    return case.reject(place, f"Nothing in the cited rows supports {said(self.items[place])} here.")
            elif root(word) in EVENTS and word not in OPINION and not self._is_known(place) and case.grounds.typed:
                return case.reject(place, f"The cited rows say nothing of {said(self.items[place])}.")
        facts = [n for n in facts if sentence.word(n) not in _NO_FACT]
        missing = [n for n in facts if not self._is_known(n)]
        for clause in dict.fromkeys(sentence.clauses[n] for n in missing):
            places = [n for n, other in enumerate(sentence.clauses) if other == clause]
            absent = [n for n in missing if n in places]
            if self._is_unfounded(
                places, len(absent), sum(n in places for n in facts) - len(absent), len(facts) - len(missing)
            ):
                words = ", ".join(said(self.items[n]) for n in absent[:6])
                return case.reject(
                    absent[0], f"The cited rows do not say this ({words}). Keep to their words.", absent[-1]
                )
        return None

    def _is_known(self, place: int) -> bool:
        return all(word in self.case.grounds.roots or self.in_text(word) for word in self.items[place].roots)

    def _is_unfounded(self, clause: list[int], absent: int, present: int, present_in_sentence: int) -> bool:
        case = self.case
        values = sum(n in case.confirmed or n in case.doubts or self.items[n].kind == "quote" for n in clause)
        if not case.grounds.typed:
            named = sum(bool(self.items[n].things) for n in clause)
            return absent >= 3 and absent > 2 * (present + values + named)
        hedged = any(self.sentence.word(n) in HEDGES for n in clause)
        stated = sum(n in case.confirmed and not self._is_article(n) and self.items[n].kind != "date" for n in clause)
        anchored = bool(case.confirmed) and not any(map(self._is_article, range(len(self.items))))
        allowance = 2 * hedged + (2 if stated else anchored or present_in_sentence > 1)
        return absent > present + allowance + sum(n in case.doubts for n in clause)

    def _check_distortions(self) -> None:
        case = self.case
        distortions.check_polarity(case, self.lines)
        distortions.check_actors(case, self.lines)
        for place in self.open:
            item = self.items[place]
            if item.kind == "name" and item not in case.used and not self._is_article(place) and not case.findings:

                def same(other: Item, item: Item = item) -> bool:
                    return not set(item.roots).isdisjoint(other.roots)

                def rival(other: Item) -> bool:
                    return other.kind == "name" and self.claimed.isdisjoint(other.roots)

                if other := distortions.displaced(case, place, self.lines, same, rival):
                    case.reject(place, f"The cited text says this of {said(other)}, not of {said(item)}.")
