"""What each argument means, in plain Python. A strategy gives arguments together with their test on a `World`."""

import operator
from collections import defaultdict
from statistics import fmean

from hypothesis import strategies as st

from tests.tools.world import CITIES, INDUSTRIES

OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
FUNCTIONS = {"sum": sum, "avg": fmean, "min": min, "max": max}


def known(world, key, name):
    value = world.nodes[key].get(name)
    return None if value != value or value == "" else value


def average(values):
    present = [value for value in values if value is not None]
    return fmean(present) if present else None


def countries(world, o):
    return {land for place in (o, *world.out(o, "IN_CITY")) for land in world.out(place, "IN_COUNTRY")}


RELATIONS = {
    "subsidiaries": lambda w, o: w.out(o, "HAS_SUBSIDIARY"),
    "owners": lambda w, o: w.into(o, "HAS_SUBSIDIARY"),
    "suppliers": lambda w, o: w.out(o, "HAS_SUPPLIER"),
    "customers": lambda w, o: w.into(o, "HAS_SUPPLIER"),
    "competitors": lambda w, o: w.out(o, "HAS_COMPETITOR") | w.into(o, "HAS_COMPETITOR"),
    "investors": lambda w, o: w.out(o, "HAS_INVESTOR"),
    "investments": lambda w, o: w.into(o, "HAS_INVESTOR"),
}
FAMILY = {
    "children": lambda w, p: w.out(p, "HAS_CHILD") | w.into(p, "HAS_PARENT"),
    "parents": lambda w, p: w.out(p, "HAS_PARENT") | w.into(p, "HAS_CHILD"),
}


def _sizes(sets):
    return {name: lambda w, key, find=find: len(find(w, key)) for name, find in sets.items()}


COMPANY_COUNTS = _sizes(
    RELATIONS
    | {
        "ceos": lambda w, o: w.out(o, "HAS_CEO"),
        "board_members": lambda w, o: w.out(o, "HAS_BOARD_MEMBER"),
        "industries": lambda w, o: w.out(o, "HAS_CATEGORY"),
        "cities": lambda w, o: w.out(o, "IN_CITY"),
        "mentions": lambda w, o: w.into(o, "MENTIONS"),
    }
)
COMPANY_FIGURES = COMPANY_COUNTS | {
    "revenue": lambda w, o: known(w, o, "revenue"),
    "employees": lambda w, o: known(w, o, "nbrEmployees"),
    "sentiment": lambda w, o: average(known(w, a, "sentiment") for a in w.into(o, "MENTIONS")),
}
COMPANY_GROUPS = {
    "industry": lambda w, o: w.out(o, "HAS_CATEGORY"),
    "city": lambda w, o: w.out(o, "IN_CITY"),
    "country": countries,
}
PERSON_COUNTS = _sizes(
    FAMILY
    | {
        "board_seats": lambda w, p: w.into(p, "HAS_BOARD_MEMBER"),
        "ceo_roles": lambda w, p: w.into(p, "HAS_CEO"),
        "investments": lambda w, p: w.into(p, "HAS_INVESTOR"),
    }
)


def day(world, article):
    date = known(world, article, "date")
    return date and f"{date:%Y-%m-%d}"


ARTICLE_FIGURES = {
    "date": lambda w, a: known(w, a, "date"),
    "sentiment": lambda w, a: known(w, a, "sentiment"),
    "companies": lambda w, a: len(w.out(a, "MENTIONS")),
}
ARTICLE_GROUPS = {
    "site": lambda w, a: {known(w, a, "siteName")} - {None},
    "author": lambda w, a: {known(w, a, "author")} - {None},
    "month": lambda w, a: {day(w, a)[:7]} if day(w, a) else set(),
    "year": lambda w, a: {int(day(w, a)[:4])} if day(w, a) else set(),
}


@st.composite
def ranges(draw, *bounds):
    if draw(st.integers(0, 3)) == 3:
        low, high = sorted(draw(st.tuples(st.sampled_from(bounds), st.sampled_from(bounds))))
        return f"{low}..{high}", lambda value: value is not None and low <= value <= high
    sign, bound = draw(st.sampled_from(list(OPERATORS))), draw(st.sampled_from(bounds))
    return f"{sign} {bound}", lambda value: value is not None and OPERATORS[sign](value, bound)


def _ranged(argument, figure, *bounds, prefix=""):
    return ranges(*bounds).map(lambda r: ({argument: prefix + r[0]}, lambda w, key: r[1](figure(w, key))))


def _one_of(argument, values, test):
    return st.sampled_from(list(values)).map(lambda value: ({argument: value}, lambda w, key: test(w, key, value)))


def _counted(argument, counts):
    return st.sampled_from(list(counts)).flatmap(lambda n: _ranged(argument, counts[n], 1, 2, 0, prefix=n + " "))


def _in_summary(world, key, word):
    held = (known(world, key, "summary") or "").lower().replace(",", "").split()
    return word in held or word + "s" in held


def _combined(*filters, most):
    def join(parts):
        args = {name: value for part, _ in parts for name, value in part.items()}
        return args, lambda w, key: all(test(w, key) for _, test in parts)

    return st.lists(st.one_of(filters), max_size=most, unique_by=lambda part: next(iter(part[0]))).map(join)


def company_filters(most=2):
    return _combined(
        _one_of("industry", INDUSTRIES, lambda w, o, name: name in w.out(o, "HAS_CATEGORY")),
        _one_of("city", CITIES, lambda w, o, name: name in w.out(o, "IN_CITY")),
        _one_of("country", ["Norway", "France"], lambda w, o, name: name in countries(w, o)),
        _one_of("city_summary", ["port"], lambda w, o, word: any(_in_summary(w, c, word) for c in w.out(o, "IN_CITY"))),
        _one_of("public", [True, False], lambda w, o, flag: known(w, o, "isPublic") is flag),
        _one_of("dissolved", [True, False], lambda w, o, flag: known(w, o, "isDissolved") is flag),
        _one_of("summary", ["cloud", "software"], _in_summary),
        _one_of("lacks", COMPANY_COUNTS, lambda w, o, name: not COMPANY_COUNTS[name](w, o)),
        _ranged("revenue", COMPANY_FIGURES["revenue"], 1_000_000, 0, 2_500_000),
        _ranged("employees", COMPANY_FIGURES["employees"], 10, 0, 50),
        _counted("has", COMPANY_COUNTS),
        most=most,
    )


def person_filters():
    return _combined(_counted("person_has", PERSON_COUNTS), _one_of("person_summary", ["cloud"], _in_summary), most=1)


@st.composite
def _dates(draw):
    bound = draw(st.sampled_from(["2022", "2022-01", "2022-01-01", "2022-01-31", "2021-12"]))
    sign = draw(st.sampled_from(list(OPERATORS)))
    return {"date": f"{sign} {bound}"}, lambda w, a: bool(day(w, a)) and OPERATORS[sign](day(w, a)[: len(bound)], bound)


def article_filters():
    return _combined(
        _dates(),
        _ranged("sentiment", ARTICLE_FIGURES["sentiment"], 0, -0.5, 0.25),
        _one_of("site", ["wire", "POST"], lambda w, a, name: known(w, a, "siteName") == name.title()),
        _one_of("author", ["ann"], lambda w, a, name: known(w, a, "author") == name.title()),
        most=2,
    )


def summarised(function, values):
    present = [value for value in values if value is not None]
    value = len(values) if function == "count" else FUNCTIONS[function](present) if present else None
    return {"value": value, "count": len(values), "missing": len(values) - len(present)}


def grouped(members, groups):
    found = defaultdict(list)
    for member in members:
        for label in groups(member) or [None]:
            found[label].append(member)
    return found


def distances(subjects, step, hops):
    """A subject is among the results only as a direct neighbour of another."""
    found, ring = {}, set(subjects)
    for distance in range(1, hops + 1):
        ring = {far for near in ring for far in step(near)} - found.keys() - (set(subjects) if distance > 1 else set())
        found |= dict.fromkeys(ring, distance)
    return found
