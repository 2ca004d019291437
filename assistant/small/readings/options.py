"""The readings of one part of a question, each as calls and in words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import exp
from typing import Any

from assistant.core.errors import UsageError
from assistant.core.evidence import Call
from assistant.core.layout import with_typed
from assistant.core.ledgers import Kind
from assistant.core.text import listed
from assistant.query import checking
from assistant.query import terms as t
from assistant.query.words import Wording
from assistant.schema.description import Description
from assistant.small.readings.demands import Demands
from assistant.small.readings.implying import with_implied
from assistant.small.readings.owning_up import guesses
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.searching import Search
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import Sense
from assistant.small.readings.weighing import Weighed
from assistant.tools.catalog import finder

MOST_PHRASES = 30
_COMPARED = 8
_SURE_ENOUGH = 0.45
"""The share that the likeliest reading must have, beside the others and beside having none."""
_AS_LIKELY = 0.9
"""Another reading is offered too if it has this much of the likeliest's share."""


@dataclass(frozen=True)
class Reading:
    words: str
    calls: tuple[Call, ...]
    kind: Kind = "lookup"
    share: float = 1
    """How likely it is."""
    answer: Sense | None = None
    """Its rows, as what a pronoun in a later part can stand for."""
    read_as: tuple[tuple[str, str], ...] = ()
    """The words that were taken by their meaning, each with what for, or with nothing if it was passed over."""


def of_phrases(
    description: Description, phrases: list[Phrase], given: dict[str, t.Term], others: list[str]
) -> list[Reading]:
    """The likeliest first, or none if no reading is likely enough. `others` are the names that "other" rules out."""
    if len(phrases) > MOST_PHRASES:
        return []
    return likeliest(Search(Phrasing(description, with_implied(description, phrases)), others), given, _SURE_ENOUGH)


def likeliest(search: Search, given: dict[str, t.Term], least: float) -> list[Reading]:
    found = list(islice(_readings(search, given), _COMPARED))
    whole = exp(search.scales.weigh(search.of_none)) + sum(one.share for one in found)
    # Readings that differ only in what they show beside the rows do not speak against one another.
    gists: dict[str, list[Reading]] = {}
    for one in found:
        gists.setdefault(_gist(one.calls[0].args), []).append(one)
    best = [replace(own[0], share=sum(one.share for one in own) / whole) for own in gists.values()]
    best.sort(key=lambda one: -one.share)
    return [one for one in best if one.share >= max(least, _AS_LIKELY * best[0].share)]


def _gist(args: dict[str, Any]) -> str:
    match args:
        case {"rows": "input", "columns": [column], **rest} if not rest and "(" not in column:
            args = {"rows": f"input.{column}"}  # "Their CEOs" may as well be listed alone as beside them.
    is_one = args["rows"].endswith(("')", "'))"))
    figures = [column for column in args.get("columns", ()) if is_one or "(" in column]
    return str(args | {"columns": figures}).replace("count_links", "count")


def _readings(search: Search, given: dict[str, t.Term]) -> Iterator[Reading]:
    """Each with the odds of all the ways to arrive at it."""
    description, ways = search.phrasing.description, dict[str, list[Weighed[tuple[Demands, dict[str, Any]]]]]()
    for one in search.readings():
        ways.setdefault(str(one.value[1]), []).append(one)
    odds = {call: sum(exp(one.score) for one in own) for call, own in ways.items()}
    for call in sorted(ways, key=lambda call: -odds[call]):
        demands, args = ways[call][0].value
        with suppress(UsageError):
            said, nodes = in_words(description, args, given)
            answer = Sense("name", nodes.kind[0], value=f"({args['rows']})", name="set")
            calls = (Call(tool=finder(description), args=args),)
            yield Reading(said, calls, "lookup", odds[call], answer, tuple(guesses(search.phrasing, demands)))


def in_words(description: Description, args: dict[str, Any], given: dict[str, t.Term]) -> tuple[str, t.Nodes]:
    """It is checked as the tool will check it."""
    scope, wording = checking.Scope(description, given), Wording(description)
    bound = t.Bound(nodes := scope.nodes(args["rows"]))
    scope = replace(scope, given={**given, "rows": t.Members(nodes.kind, bound)}).at(bound.here)

    def said(text: str) -> str:
        term = scope.read(text)
        if isinstance(term, t.Test):
            return f"whether it is one {wording.test(term, False)}"
        return wording.things(term) if isinstance(term, t.Nodes) else wording.value(term)

    text = wording.reference(nodes, "and")
    text += f": {listed(list(map(said, args['columns'])))}" if "columns" in args else ""
    text += f", for each {said(args['per'][0])}" if "per" in args else ""
    text += f", by {said(args['rank_by'])}" + ", lowest first" * ("ascending" in args) if "rank_by" in args else ""
    return with_typed(text + (f", the first {args['limit']}" if "limit" in args else ""), str), nodes
