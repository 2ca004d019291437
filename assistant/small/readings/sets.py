"""The things of a sketch as expressions, each with its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from assistant.small.readings.demands import Demands, Figure, Test, Unfit, is_same
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Edge, Sketch, Use

_DIFFERENT = frozenset({"distinct", "different", "unique"})


@dataclass
class Sets:
    phrasing: Phrasing
    demands: Demands
    others: Sequence[str] = ()
    """The names that "other" rules out, beside those of the question."""
    lead: int = NONE
    """The link that the rows must be reached by, since its own properties are asked for."""
    held: set[int] = field(default_factory=set)
    """The places of the tests that the expressions have."""
    chosen: set[int] = field(default_factory=set)
    """The places of the words whose "or" they have."""

    @cached_property
    def sketch(self) -> Sketch:
        return self.demands.sketch

    def names(self, number: int, *, left_out: bool = False) -> list[str]:
        own = (use.word for use in self.sketch.naming(number) if use.word.kind == "name")
        return list(dict.fromkeys(word.sense.value for word in own if (word.at in self.demands.left_out) == left_out))

    def base(self, number: int) -> str:
        sets = self.names(number) or self.sketch.things[number].kind
        return f"({' | '.join(sets)})" if sets[1:] else sets[0]

    def is_just_one(self, number: int) -> bool:
        names, entity = self.names(number), self.sketch.things[number].kind[0]
        return not self._is_a_set(number) and len(names) == 1 and names[0].startswith(f"{entity}(")

    def read(self, figure: Figure) -> str:
        text = figure.use.word.expression + (f" / {figure.per.word.expression}" if figure.per else "")
        return f"count({text})" if figure.total == "length" else text

    def figure(self, figure: Figure, start: int, of: str = "") -> str:
        """As seen from a thing, or with `of` from the set of such things that goes by that name."""
        path = self.path(start, self.sketch.owner(figure.use, start), of)
        if figure.is_count and path:
            is_of_links = figure.use.thing == NONE and _DIFFERENT.isdisjoint(self.phrasing.gap(figure.use.word.at))
            return f"{'count_links' if is_of_links else 'count'}({path})"
        if figure.is_summed and path:
            return f"{figure.total}({path}{'.' if figure.total == 'count' else ', '}{self.read(figure)})"
        if figure.is_summed or (figure.per and path):
            raise Unfit
        return f"{path}.{self.read(figure)}".lstrip(".")

    def path(self, start: int, end: int, text: str = "") -> str:
        edges = self.sketch.path(start, end)
        for edge, onward in zip(edges, [*edges[1:], None], strict=False):
            if edge.link in self.demands.denied or edge.end in self.demands.each or self._is_picked(edge.end):
                raise Unfit
            text = self._step(text, edge, self.conditions(edge.end, edge, onward.link if onward else NONE))
        return text

    def _step(self, before: str, edge: Edge, tests: list[str]) -> str:
        ways, kind = self.phrasing.description.ways, self.sketch.things[edge.end].kind
        names = [f"{before}.{leg.name}".lstrip(".") for leg in edge.legs]
        ends = {step.end for leg in edge.legs for step in ways[leg.start[0]][leg.name]}
        tests = [f"this in {kind[0]}"] * (len(kind) == 1 and ends != set(kind) and not self.names(edge.end)) + tests
        is_less = any(use.link == edge.link and use.word.at in self.demands.left_out for use in self.sketch.uses)
        joint = " - " if is_less else " | " if self.sketch.things[edge.link].is_either else " & "
        text = f"({joint.join(names)})" if names[1:] else names[0]
        return f"{text}[{' and '.join(tests)}]" if tests else text

    def rows(self, number: int, besides: int = NONE) -> str:
        """From a name where there is one, so that it reads "the suppliers of Ostrel"."""
        rank = self.demands.rank
        edges = [edge for edge in self.sketch.around(number) if edge.link != besides]
        leads = [edge for edge in edges if edge.link == self.lead]
        leads = leads or sorted(
            (e for e in edges if self._can_lead(e)), key=lambda e: (not self._picks(e), self._is_a_set(e.end))
        )
        if leads:
            back = self.sketch.path(leads[0].end, number)[0]
            text = self._step(self.rows(back.start, back.link), back, self.conditions(number, back, besides))
        else:
            tests = self.conditions(number, None, besides)
            text = self.base(number) + f"[{' and '.join(tests)}]" * bool(tests)
        if rank and self._is_picked(number):
            by = self.figure(rank.figure, number)
            return f"{'highest' if rank.is_high else 'lowest'}({text}, {by}, {self.demands.limit})"
        return text

    def _is_picked(self, number: int) -> bool:
        """As the bank is in "who runs the largest bank", and the banks in "the total of the three largest"."""
        demands = self.demands
        is_summed = (
            any(figure.is_summed and figure.use.thing == number for figure in demands.figures) and not demands.key
        )
        return bool(demands.rank and demands.rank.thing == number) and (number != demands.subject or is_summed)

    def _is_a_set(self, number: int) -> bool:
        return self.phrasing.description.entities[self.sketch.things[number].kind[0]].names not in ("thing", "person")

    def _picks(self, edge: Edge) -> bool:
        return any(self._is_picked(one.end) for one in self.sketch.beyond(edge))

    def _can_lead(self, edge: Edge) -> bool:
        if edge.link in self.demands.denied or edge.end in self.demands.each or not self._is_a_condition(edge):
            return False
        onward = (one for one in self.sketch.around(edge.end) if one.link != edge.link)
        is_fixed = self._is_picked(edge.end) or bool(self.names(edge.end)) or any(map(self._can_lead, onward))
        is_mixed = bool(self.sketch.things[edge.start].kind[1:])
        return self._picks(edge) or ((is_fixed or is_mixed) and not self.names(edge.start))

    def _is_within(self, use: Use, edge: Edge) -> bool:
        return any(
            use.thing == one.end or (use.thing == NONE and use.link == one.link) for one in self.sketch.beyond(edge)
        )

    def _is_a_condition(self, edge: Edge) -> bool:
        """Not if a count is tested over it, or if it only leads to what is asked for."""
        demands = self.demands
        if any(
            self._owner(test) == edge.start and test.figure.is_summed and self._is_within(test.figure.use, edge)
            for test in demands.tests
        ):
            return False
        if self._picks(edge):
            return True
        is_ranked = bool(demands.rank and self._is_within(demands.rank.figure.use, edge))
        asked = (*demands.shown, *(figure.use for figure in demands.figures))
        if not (is_ranked or any(self._is_within(use, edge) for use in asked)):
            return True
        if self.names(edge.start) or (
            is_ranked and demands.rank and not demands.rank.is_high and demands.rank.figure.is_count
        ):
            return False  # The fewest may well be none.
        is_tested = any(self._is_within(test.figure.use, edge) for test in demands.tests)
        return is_tested or any(self.names(one.end) for one in self.sketch.beyond(edge))

    def _owner(self, test: Test) -> int:
        """A count is a condition on the nearest thing that has a word, on the way to the subject."""
        if not test.figure.is_summed:
            return test.figure.use.thing
        subject = self.demands.subject
        way = [edge.start for edge in self.sketch.path(subject, self.sketch.owner(test.figure.use, subject))]
        owner = next((number for number in reversed(way) if self.sketch.naming(number)), subject)
        return NONE if self.demands.key and owner == subject else owner

    def conditions(self, number: int, by: Edge | None, besides: int = NONE) -> list[str]:
        """Those on a thing that was reached by an edge, without one other link."""
        own = [
            test
            for test in self.demands.tests
            if self._owner(test) == number
            or (by and test.figure.use[1:] == (NONE, by.link) and not test.figure.is_summed)
        ]
        tests = [f"this in {self.base(number)}"] * bool(by and self.names(number) and number not in self.demands.each)
        tests += self.tests(own, number)
        edges = (edge for edge in self.sketch.around(number) if edge.link not in (besides, by.link if by else NONE))
        tests += [self._linked(edge) for edge in edges if self._is_a_condition(edge)]
        return tests + [f"this not in {name}" for name in dict.fromkeys(self._ruled_out(number))]

    def tests(self, tests: list[Test], number: int, of: str = "") -> list[str]:
        found: list[str] = []
        tests = sorted(tests, key=lambda test: test.at)
        for before, test in zip([None, *tests], tests, strict=False):
            self.held.add(test.at)
            figure = test.figure
            text = test.form.format(self.figure(figure, number, of) if figure.is_summed else self.read(figure))
            if before and self._are_choices(before, test):
                self.chosen.update(range(before.at + 1, test.at + 1))
                if not before.is_denied:
                    text = f"({found.pop()} or {f'not ({text})' if test.is_denied else text})"
                found.append(f"not ({text})" if before.is_denied else text)  # "Not red or blue" denies both.
            else:
                found.append(f"not ({text})" if test.is_denied else text)
        return found

    def _are_choices(self, one: Test, other: Test) -> bool:
        """Two values of one property are, whatever word joins them."""
        if any("or" in phrase.gap for phrase in self.phrasing.phrases[one.at + 1 : other.at + 1]):
            return True
        use = other.figure.use
        are_values = is_same(one.figure.use, use) and " == " in one.form and " == " in other.form
        if not are_values or other.is_denied or (use.word.is_list and not one.is_denied):
            return False
        if self.demands.has("both") or "between" in self.phrasing.gap(one.at):
            raise Unfit
        return True

    def _ruled_out(self, number: int) -> list[str]:
        sketch, found = self.sketch, self.names(number, left_out=True) * (not self.names(number))
        if self.names(number) or number != self.demands.subject:
            return found
        kind = sketch.things[number].kind
        for other in (other for other, thing in enumerate(sketch.things) if thing.kind == kind and self.names(other)):
            links = [edge.legs[0] for edge in sketch.path(number, other)]
            is_there_and_back = len(links) == 2 and links[0] == links[1].turned()
            found += self.names(other) * (is_there_and_back or self.demands.has("other"))
        return found + [name for name in self.others if self.demands.has("other") and name.startswith(kind)]

    def _linked(self, edge: Edge) -> str:
        if self._picks(edge):
            raise Unfit
        tests, names = self.conditions(edge.end, edge), self.names(edge.end)
        if edge.end in self.demands.each:
            each = [f"any({self._step('', edge, [f'this in {name}', *tests])})" for name in names]
            each += [f"not any({self._step('', edge, [f'this in {n}'])})" for n in self.names(edge.end, left_out=True)]
            test = " and ".join(each)
        else:
            test = f"any({self._step('', edge, tests)})"
        return f"not ({test})" if edge.link in self.demands.denied else test
