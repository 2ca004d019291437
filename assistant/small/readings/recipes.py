"""Readings that are no set of rows: a report, a profile, a thing's links, and a path."""

import ast
from typing import Any

from assistant.core.evidence import Call
from assistant.core.ledgers import Kind
from assistant.core.text import listed
from assistant.report import findings
from assistant.schema.companies import Companies
from assistant.schema.description import Description
from assistant.small.readings.options import Reading
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import Sense
from assistant.tools.anygraph.linking import texts_of

_COMPANY = "Organization"
_SETS = ("category", "place", "country")
_COMPARED = 5


def of_phrases(description: Description, phrases: list[Phrase]) -> list[Reading]:
    named = [(phrase, sense) for phrase in phrases for sense in phrase.senses[:1] if sense.kind == "name"]
    subjects = [sense for _, sense in named if description.entities[sense.entity].names not in _SETS]
    groups = [sense for _, sense in named if description.entities[sense.entity].names == "category"]
    rest = [phrase for phrase in phrases[:-1] if all(phrase is not one for one, _ in named)]
    kinds = [{sense.kind for sense in phrase.senses} for phrase in rest]
    is_asked = phrases[0].text in ("who", "what", "which", "when") and not {"outlook", "prospects"} & {
        p.text for p in rest
    }

    def only(*allowed: str) -> bool:
        return len(named) == len(subjects) and all(own & {*allowed, "fillers"} for own in kinds)

    # Later on, the word may be the graph's own, as in "who reports to".
    wants_a_report = any(
        "report" in own and (phrase is phrases[0] or not any(s.entity and s.ground == "exact" for s in phrase.senses))
        for phrase, own in zip(rest, kinds, strict=True)
    )
    if wants_a_report and not is_asked and (subjects or groups):
        topic = " ".join(phrase.text for phrase in rest if phrase.is_unread)
        return [_report(description, subjects, groups, topic)]
    if subjects[1:] and any("compare" in own for own in kinds) and only("compare", "how", "asking"):
        return [_report(description, subjects, [], "")]
    if any("linked" in own for own in kinds) and only("linked", "how", "asking", "noun") and 0 < len(subjects) <= 2:
        return _links(description, *subjects)
    return []


def profile(description: Description, phrases: list[Phrase]) -> list[Reading]:
    """For one name and nothing else, as in "who is" and "tell me about"."""
    idle = [
        p
        for p in phrases
        if p.text not in ("where", "when") and any(s.kind in ("profile", "asking", "fillers", "end") for s in p.senses)
        if not any(sense.way and sense.ground == "exact" for sense in p.senses)
    ]
    match [phrase.senses[:1] for phrase in phrases if phrase not in idle]:
        case [(Sense(kind="name", name="") as sense,)] if description.entities[sense.entity].names not in _SETS:
            return [Reading(f"the profile of {name_in(sense)}", (_profile(description, sense),), answer=sense)]
    return []


def name_in(sense: Sense) -> str:
    """The name or the ID in its expression."""
    texts = [node.value for node in ast.walk(ast.parse(sense.value)) if isinstance(node, ast.Constant)]
    return str(texts[0]) if texts else "those"


def _ten(tool: str, sense: Sense, **args: Any) -> Call:
    noun = "company" if sense.entity == _COMPANY else "person"
    return Call(tool=tool, args={f"{noun}_{'id' if '(id=' in sense.value else 'name'}": name_in(sense), **args})


def _is_a_company(description: Description, sense: Sense) -> bool:
    return isinstance(description, Companies) and sense.entity == _COMPANY and sense.name != "set"


def _profile(description: Description, sense: Sense) -> Call:
    if _is_a_company(description, sense):
        return _ten("query_company", sense)
    if not isinstance(description, Companies):
        return Call(tool="get_profile", args={"rows": sense.value})
    columns = [
        name
        for name in (*description.properties(sense.entity), *description.ways[sense.entity])
        if name not in ("url", "parents", "children")
    ]
    return Call(tool="search_companies", args={"rows": sense.value, "columns": columns})


def _links(description: Description, start: Sense, end: Sense | None = None) -> list[Reading]:
    words = f"the shortest path from {name_in(start)} to {name_in(end)}" if end else f"the links of {name_in(start)}"
    if not isinstance(description, Companies):
        return [
            Reading(words, (Call(tool="get_links", args={"rows": start.value, **({"to": end.value} if end else {})}),))
        ]
    start, end = (end, start) if end and end.entity != _COMPANY else (start, end)
    if end and end.entity != _COMPANY:
        return []
    return [Reading(words, (_ten("analyze_relationships", start, **({"to": name_in(end)} if end else {})),))]


def _report(description: Description, subjects: list[Sense], groups: list[Sense], topic: str) -> Reading:
    names = listed([name_in(sense) for sense in subjects or groups])
    kind: Kind = "report" if len(subjects or groups) == 1 else "brief"
    words = f"a report on {names}" + f", with texts on {topic}" * bool(topic)
    if not isinstance(description, Companies):
        rows = " | ".join(sense.value for sense in subjects or groups)
        calls = [Call(tool="get_profile", args={"rows": rows}), Call(tool="get_links", args={"rows": rows})]
        if texts_of(description, ((subjects or groups)[0].entity,)):
            calls.append(Call(tool="search_text", args={"rows": rows, "query": topic or names, "limit": 3}))
        return Reading(words, tuple(calls), kind)
    calls = [Call(tool="companies_in_industry", args={"industry": name_in(sense), "limit": 8}) for sense in groups[:1]]
    if not subjects:
        news = {"industry": name_in(groups[0]), **({"query": topic} if topic else {})}
        return Reading(words, (*calls, Call(tool="search_news", args=news)), "brief")
    for sense in subjects[:_COMPARED]:
        calls.append(_profile(description, sense))
        if _is_a_company(description, sense):
            calls += _on_a_company(sense, topic) if kind == "report" else [_ten("search_news", sense, limit=2)]
    return Reading(words, tuple(calls), kind if _is_a_company(description, subjects[0]) else "brief")


def _on_a_company(sense: Sense, topic: str) -> list[Call]:
    """The newest articles often mention a company only in passing, so its name is searched for as a topic too."""
    return [
        _ten("search_news", sense, query=topic or name_in(sense), limit=4),
        _ten("search_news", sense, limit=2),
        _ten("analyze_relationships", sense),
        *findings.calls(sense.value),
    ]
