"""A reading as the arguments of `find`."""

from typing import Any

from assistant.small.readings.demands import NUMERIC, Figure, Unfit
from assistant.small.readings.sets import Sets
from assistant.small.readings.sketch import NONE, Use


class Expresser(Sets):
    def arguments(self) -> dict[str, Any]:
        """Raises `Unfit` unless they hold every demand."""
        demands, subject = self.demands, self.demands.subject
        is_of_all = any(self._is_of_all(figure) for figure in demands.figures)
        if demands.is_whether:
            args = self._whether()
        else:
            args = self._grouped() if demands.key or is_of_all else self._listed()
        for number in range(len(self.sketch.things)):
            if self.names(number, left_out=True) and self.names(number) and number not in demands.each:
                raise Unfit
        is_lost = any(test.at not in self.held for test in demands.tests) or (demands.each & {subject})
        if is_lost or not all(self._is_a_choice(use) for use in self.sketch.uses):
            raise Unfit
        return {name: value for name, value in args.items() if value}

    def _is_a_choice(self, use: Use) -> bool:
        """Whether an "or" before a word is in the call. It must never become "and"."""
        at = use.word.at
        if not {"or", "nor"} & {*self.phrasing.phrases[at].gap} or at in self.chosen:
            return True
        if not use.word.stands_for:
            return use.word.kind not in ("amount", "text", "fillers")
        if use.word.leg:
            return self.sketch.things[use.link].is_either and bool(self.sketch.things[use.link].legs[1:])
        links = {edge.link for edge in self.sketch.around(use.thing)} if use.thing != NONE else set()
        names = self.names(use.thing) + self.names(use.thing, left_out=True) if use.word.kind == "name" else []
        return bool(names[1:]) and (use.thing not in self.demands.each or bool(links & self.demands.denied))

    def _is_of_all(self, figure: Figure) -> bool:
        """Whether it is one figure for the subject's whole set."""
        subject, use = self.demands.subject, figure.use
        is_beside = use.thing == NONE and subject in (use.link, self.sketch.things[use.link].parent)
        is_each = self.demands.has("per") or bool(self.names(subject)) or bool(self.demands.rank)
        is_mean_count = figure.is_count and figure.total == "avg"
        return figure.is_summed and (use.thing == subject or is_mean_count or (is_beside and not is_each))

    def _on_the_way_in(self, use: Use) -> bool:
        """Makes the rows come by the link of a word, if that is next to them."""
        subject = self.demands.subject
        is_beside = use.thing == NONE and subject in (use.link, self.sketch.things[use.link].parent)
        if is_beside and self.lead in (NONE, use.link) and use.link not in self.demands.denied:
            self.lead = use.link
        return is_beside and self.lead == use.link

    def _whether(self) -> dict[str, Any]:
        subject = self.demands.subject
        tests = self.conditions(subject, None)
        own = [
            self.read(test.figure)
            for test in self.demands.tests
            if test.figure.use.thing == subject and not test.figure.is_summed
        ]
        if not tests:
            raise Unfit
        is_flag = len(tests) == 1 and tests[0].endswith(("True", "False"))
        return {"rows": self.base(subject), "columns": [*[" and ".join(tests)] * (not is_flag), *own]}

    def _of_group(self, figure: Figure) -> str:
        subject = self.demands.subject
        if figure.is_count and figure.total == "avg":
            return f"avg(rows, {self.figure(figure, subject)})"
        if not figure.is_count and figure.use.word.type not in NUMERIC and not figure.total:
            return "count(rows)"
        if not figure.is_summed:
            raise Unfit
        if figure.use.thing == NONE and not figure.is_count and self._on_the_way_in(figure.use):
            return f"{figure.total}(rows, {self.read(figure)})"
        return self.figure(figure, subject, "rows")

    def _grouped(self) -> dict[str, Any]:
        demands, key, rank = self.demands, self.demands.key, self.demands.rank
        if key and key.thing == NONE and not self._on_the_way_in(key):
            raise Unfit
        is_ranked = bool(rank and key and rank.thing == demands.subject)
        columns = [
            self._of_group(figure) for figure in (*([rank.figure] if rank and is_ranked else []), *demands.figures)
        ]
        having = self.tests(
            [test for test in demands.tests if test.figure.is_summed and self._owner(test) == NONE],
            demands.subject,
            "rows",
        )
        is_one = self.is_just_one(demands.subject) and self.lead == NONE
        if (
            demands.shown
            or is_one
            or (demands.limit and not rank)
            or (rank and not key and not self._is_picked(rank.thing))
        ):
            raise Unfit
        args = {"per": [key.word.expression]} if key else {}
        ranking = (
            {"rank_by": columns[0], "ascending": not rank.is_high, "limit": demands.limit} if rank and is_ranked else {}
        )
        columns = list(dict.fromkeys(columns)) or ["count(rows)"]
        return {
            "rows": self.rows(demands.subject),
            **args,
            "columns": columns,
            "having": " and ".join(having),
            **ranking,
        }

    def _column(self, figure: Figure) -> str:
        if not figure.is_summed and self._on_the_way_in(figure.use):
            return self.read(figure)
        return self.figure(figure, self.demands.subject)

    def _listed(self) -> dict[str, Any]:
        demands, subject, rank = self.demands, self.demands.subject, self.demands.rank
        described = {use.thing for use in demands.shown if use.word.type}
        asked = [(use.word.at, Figure(use)) for use in demands.shown if use.word.type or use.thing not in described]
        columns = [
            self.path(subject, figure.use.thing) if figure.is_count and not figure.total else self._column(figure)
            for _, figure in sorted(
                [*asked, *((one.use.word.at, one) for one in demands.figures)], key=lambda pair: pair[0]
            )
        ]
        if demands.has("compare") and not self.names(subject)[1:]:
            if len(columns) != 2:
                raise Unfit
            columns.append(" / ".join(columns))  # As in "the ratio of revenue to staff".
        by = self._column(rank.figure) if rank and rank.thing == subject else ""
        own = self.phrasing.description.entities[self.sketch.things[subject].kind[0]].name
        columns, rows = [column for column in dict.fromkeys(columns) if [column] != own], self.rows(subject)
        if self.is_just_one(subject) and self.lead == NONE and (by or not columns):
            raise Unfit  # Nobody ranks a single thing, or asks for it by its own name.
        if rows == self.base(subject) and self.names(subject) and not (columns or by):
            raise Unfit
        if rank and by and demands.limit == 1:
            rows = f"{'highest' if rank.is_high else 'lowest'}({rows}, {by})"
            return {"rows": rows, "columns": list(dict.fromkeys([*columns, by]))}
        if rank:
            ranking = {"rank_by": by, "ascending": not rank.is_high, "limit": demands.limit} if by else {}
            return {"rows": rows, "columns": columns, **ranking}
        figures = [
            self._column(figure) for figure in demands.figures if figure.is_summed and not self.is_just_one(subject)
        ]
        return {"rows": rows, "columns": columns, "rank_by": "".join(figures[:1]), "limit": demands.limit}
