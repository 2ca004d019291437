"""The words that set a condition on a property or a count, or deny one."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from assistant.core.text import words
from assistant.schema.description import spoken
from assistant.small.readings.amounts import Amount
from assistant.small.readings.demands import Demands, Figure, Test, is_same, targets
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.sketch import NONE, Use
from assistant.small.readings.weighing import ANYWHERE, Choice
from assistant.tools import lexicon

_TEXT_TESTS = ("contains", "starts_with", "ends_with")
_TIMES = {"sec": "second", "min": "minute", "hr": "hour"} | {
    u: u for u in "second minute hour day week month year".split()
}
_MOST_LISTED = 100


def literal(text: str) -> str:
    return repr(text).replace("{", "{{").replace("}", "}}")


def tested(demands: Demands, by: Use, figure: Figure, form: str) -> Demands:
    return demands.without(figure)._replace(tests=(*demands.tests, Test(by.word.at, figure, form)))


def of_value(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    is_a_noun, use = bool(use.word.test), use._replace(word=use.word.test or use.word)
    form = f"{{0}} == {bool(use.word.sense.value) if use.word.type == 'flag' else literal(use.word.sense.value)}"
    is_again = any(is_same(test.figure.use, use) and test.form == form for test in demands.tests)
    yield demands if is_again else tested(demands, use, Figure(use), form), []
    said = {word for phrase in phrasing.phrases[: use.word.at + 2] for word in (*phrase.gap, phrase.text)}
    if use.word.type == "flag" and not is_a_noun and said & {"whether", "if", "status", "flag", "per", "each"}:
        yield demands, [(use.word.at, "flag asked")]


def of_text(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    before = [one.word.kind for one in demands.sketch.uses[: use.word.at] if one.word.kind in _TEXT_TESTS]
    for target, cues in targets(phrasing, demands, use, "text"):
        if target.word.type != "text" or target.word.kind == "value":
            continue
        is_long, text = target.word.sense.described(phrasing.description).long, literal(use.word.sense.value)
        for test in before[-1:] or ["contains", *["=="] * (target is not use and not is_long)]:
            form = f"{{0}} == {text}" if test == "==" else f"{test}({{0}}, {text})"
            yield (
                tested(demands, use, Figure(target), form),
                [*cues, (ANYWHERE, f"text {test} {bool(before)} {is_long}")],
            )


def of_amount(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    amount: Amount = use.word.sense.value
    number, at = amount.bounds[0][1], use.word.at
    sort = "time" if amount.may_be_a_time else "money" if amount.is_money else "bare" if amount.is_bare else "bound"
    if amount.is_bare and not use.word.stands_for and 0 < int(number) <= _MOST_LISTED and demands.limit in (0, number):
        yield demands._replace(limit=int(number)), [(at, "limit"), (ANYWHERE, f"limit {number == 1}")]
    if amount.is_bare and at and phrasing.usual(at - 1) in ("top", "first") and not phrasing.gap(at):
        return
    for target, cues in targets(phrasing, demands, use, "amount"):
        earlier = (test.figure for test in demands.tests if is_same(test.figure.use, target) and test.figure.total)
        figure, word = next(earlier, demands.figure(target)), target.word
        if word.is_list or figure.is_count:
            fits = sort in ("bare", "bound") and word.group != "name"
            figure = figure._replace(total="length") if word.is_list else figure
        elif word.type == "text":
            fits = amount.is_bare and word.kind == "property" and word.at == at - 1
        else:
            fits = (
                amount.may_be_a_time or amount.bounds[0][0] == "%" if word.type != "number" else not amount.is_a_period
            )
        if fits and word.type != "flag" and _has_its_unit(phrasing, at, target):
            form = (
                f"{{0}} == {literal(use.word.text)}" if word.type == "text" and not word.is_list else amount.test("{0}")
            )
            yield tested(demands, use, figure, form), [*cues, (ANYWHERE, f"amount {sort} {word.type or word.group}")]


def _has_its_unit(phrasing: Phrasing, at: int, target: Use) -> bool:
    """Two hours are not two of a property in minutes."""
    said = _TIMES.get(lexicon.lemma(phrasing.phrases[at + 1].text))
    own = {_TIMES.get(word.removesuffix("s")) for word in words(spoken(target.word.sense.name))} - {None}
    return not said or not own or said in own


def of_adjective(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """One that no rank or comparison has taken."""
    described, word = use.word.sense.described(phrasing.description), use.word
    if demands.taken(use):
        yield demands, [(ANYWHERE, f"adjective taken {word.degree} {demands.taken(use)}")]
    elif "negative" in described.low and not word.degree:
        yield tested(demands, use, Figure(use), "{0} > 0" if word.sense.value else "{0} < 0"), []
    elif word.at and demands.sketch.uses[word.at - 1].word.kind == "how":
        yield demands._replace(figures=(*demands.figures, Figure(use))), []


def of_property(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """One that nothing has taken is asked for, or must be known."""
    at, taken = use.word.at, demands.taken(use)
    yield demands, [(at, f"property {'taken' if taken else 'left'}"), (ANYWHERE, f"property {taken} {use.word.trust}")]
    if not taken:
        yield tested(demands, use, Figure(use), "known({0})"), [(at, "property known")]
        if use.word.type == "number":
            yield tested(demands, use, Figure(use), "{0} > 0"), [(at, "property positive")]


def of_needing(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """ "Than" is nothing without a comparison, nor "starts with" without its text."""
    if (
        demands.has("more", "less", "compare") or any(one.word.degree == "more" for one in demands.sketch.uses)
        if use.word.kind == "than"
        else any(test.form.startswith(use.word.kind) for test in demands.tests)
    ):
        yield demands, []


def _is_listed_with(phrasing: Phrasing, first: Use, other: Use) -> bool:
    is_joined = phrasing.joint(other.word.at) in ("and", "or", "nor", ",")
    return is_joined and other.word.group == "name" and other.thing == first.thing


def of_denial(phrasing: Phrasing, use: Use, demands: Demands) -> Iterator[Choice[Demands]]:
    """It denies a test, a name or a link, by one of the next words."""
    at, sketch = use.word.at, demands.sketch
    later = [one for one in sketch.uses[at + 1 :] if one.word.stands_for or one.word.kind in ("amount", "text")]
    for skipped, target in enumerate(later[:3]):
        word = target.word

        def cues(
            what: str, skipped: int = skipped, group: str = word.group, place: int = word.at
        ) -> list[tuple[int, str]]:
            facts = (f"not {what} {group} {skipped}", f"not {what} {group} {use.word.text} {use.word.kind}")
            return [(place, f"not {what}"), *((ANYWHERE, fact) for fact in facts)]

        for number, test in enumerate(demands.tests):
            if test.at == word.at and not test.is_denied:
                tests = (*demands.tests[:number], test._replace(is_denied=True), *demands.tests[number + 1 :])
                yield demands._replace(tests=tests), cues("test")
        if word.group == "name" and (use.word.kind == "except" or len(sketch.naming(target.thing)) > 1):
            listed = takewhile(partial(_is_listed_with, phrasing, target), sketch.uses[word.at + 1 :])
            names = [word.at, *(one.word.at for one in listed)]
            yield demands._replace(left_out=demands.left_out | {*names}), cues("name")
        if word.leg and (legs := sketch.things[target.link].legs)[1:] and legs[-1].link == word.leg.link:
            yield demands._replace(left_out=demands.left_out | {word.at}), cues("beside")
        path = sketch.path(0, sketch.owner(target, 0)) if word.stands_for else []
        for link in dict.fromkeys([*[target.link] * (target.link != NONE), *(edge.link for edge in path)]):
            start = sketch.things[link].parent
            spoken_before = any(one.thing == start for one in sketch.uses[:at])
            is_new = not any(one.thing == link for one in sketch.uses[:at])
            if link not in demands.denied:
                yield (
                    demands._replace(denied=demands.denied | {link}),
                    cues(f"link {spoken_before} {is_new} {link == target.link}"),
                )
