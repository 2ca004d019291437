"""The ideal model for this product. Each of its replies must fit the schema that the product sent."""

import re
from collections.abc import Sequence
from typing import Any

from harness import replies
from harness.model_server import forbidden
from harness.peers.model import Player, Reply, Request, Unplayable
from harness.peers.workload import INDUSTRY, MONTH, Workload, compact, key_of

Json = dict[str, Any]
_Call = tuple[str, Json]
# The reference report's prose, each sentence with its stance and words of the rows that it cites.
_PROFILE, _CLOUD, _CENTERS = "leadership", "beats cloud revenue estimates", "expands data center footprint"
_INQUIRY, _CURRENCY = "faces European bundling inquiry", "warns on currency headwinds"
_PROSE = {
    "Executive Summary": [
        (
            "Northwind Systems holds a strong position in enterprise software, with cloud growth ahead of estimates.",
            "judgement",
            [_PROFILE, _CLOUD],
        ),
        ("Regulatory attention and rising capital spending temper the outlook.", "judgement", [_INQUIRY, _CENTERS]),
    ],
    "Company Profile": [
        (
            "Northwind Systems operates in software, enterprise software and cloud computing from Seattle, Dublin "
            "and Singapore.",
            "fact",
            [_PROFILE],
        ),
        ("The CEO is Amara Okafor.", "fact", [_PROFILE]),
    ],
    "Risks & Outlook": [
        (
            "Cloud revenue growth of 27 percent and multi-year renewals support a constructive view.",
            "judgement",
            [_CLOUD],
        ),
        (
            "Margins are narrowing as data center spending climbs, and management expects capital expenditure to "
            "stay elevated through the next fiscal year.",
            "fact",
            [_CENTERS],
        ),
        (
            "The European inquiry into bundling could force changes to packaging and pricing, and competitors are "
            "cutting prices on storage and compute.",
            "judgement",
            [_INQUIRY],
        ),
        ("Currency movements may weigh on reported growth.", "judgement", [_CURRENCY]),
        (
            "The graph holds no valuation, cash flow or market share data, so this outlook is qualitative and should "
            "be checked against filings before any investment decision is made.",
            "unknown",
            [],
        ),
    ],
}
# The question's parts, by the section that answers each.
_PARTS = {
    "Executive Summary": "position in the software industry",
    "Company Profile": "company profile",
    "Recent Developments": "recent news",
    "Network": "key relationships",
    "Risks & Outlook": "investment outlook",
}
_LISTS = {"Recent Developments": "search_news", "Network": "analyze_relationships"}


def player(workload: Workload, question: str) -> Player:
    def play(request: Request) -> Reply:
        if request.schema_name == "Review":
            reply = replies.review(*[True] * len(re.findall(r"^\d+\. \(", request.prompt, re.MULTILINE)))[1]
        else:
            reply = {"full": _full, "lookup": _lookup, "dependent": _dependent}[question](workload, request)
        if reply is None:  # Such as a repair.
            raise Unplayable(f"It asked for {request.schema_name}, after: {request.prompt[-300:]}")
        text = compact(reply)
        if fault := forbidden(compact(request.schema), text):
            raise Unplayable(f"No model could write this {request.schema_name}: {fault}")
        return Reply(str(request.schema_name), text)

    return play


def _plan(workload: Workload, request: Request, kind: str, parts: list[str], first: list[str], *later: str) -> Json:
    """Where the first calls are being chosen already, it agrees, and writes only the steps that follow."""
    direct = "direct" in request.schema["properties"]
    steps = [*(replies.step(task) for task in first if not direct)]
    steps += [replies.step(task, after=[] if direct else [1]) for task in later]
    reply: Json = replies.plan(kind, [workload.company["name"]], steps, parts, **{"direct": True} if direct else {})[1](
        request
    )
    return reply


def _calls(request: Request, *wanted: tuple[Any, ...], show: Sequence[str] = ()) -> Json:
    reply: Json = replies.calls(*wanted, show=show)[1](request)
    return reply


def _lookup(workload: Workload, request: Request) -> Json | None:
    name = workload.company["name"]
    match request.schema_name:
        case "Plan":
            return _plan(workload, request, "lookup", [], [f"CEO of {name}"])
        case "Calls":
            return _calls(request, ("people_at_company", {"company_name": name, "role": "CEO"}), show=["rows"])
    return None


def _dependent(workload: Workload, request: Request) -> Json | None:
    match request.schema_name:
        case "Plan":
            return _plan(workload, request, "brief", [], ["Articles of March 2023"], "Read the one about an inquiry")
        case "Calls" if "Found so far" not in request.prompt:
            return _calls(request, ("articles_in_month", {"date": MONTH, "company_name": workload.company["name"]}))
        case "Progress" if "[open]" in request.prompt:
            return replies.progress("database", instruction="")[1](request)
        case "Calls":
            return _calls(request, ("get_article", {"input": _handle(request, _INQUIRY)}))
        case "Answer" if workload.inquiry["text"] in request.prompt:
            (fact, inference), cited = workload.brief, [_handle(request, _INQUIRY)]
            return replies.written(replies.block("paragraph", (cited, fact), (cited, inference, "judgement")))[1]
    return None


def _full(workload: Workload, request: Request) -> Json | None:
    name = workload.company["name"]
    match request.schema_name:
        case "Plan":
            steps = [f"Companies in {INDUSTRY}; profile, news, links and people of {name}"]
            return _plan(workload, request, "report", list(_PARTS.values()), steps)
        case "Calls":
            return _calls(request, *_every_row(workload))
        case "Answer":
            return replies.share_of({title: _block(workload, request, title) for title in _PARTS}, request)
    return None


def _block(workload: Workload, request: Request, title: str) -> Json:
    """Where the reference has prose the model types it, and where that lists rows the model names each."""
    answers = [list(_PARTS).index(title) + 1]
    if title in _LISTS:
        rows = [row for row in workload.rows[_LISTS[title]] if key_of(row) in workload.reference_report]
        keys = [row.get("title") or row["organization"] for row in rows]
        return replies.block("rows", ([_handle(request, key) for key in keys], ""), answers=answers)
    items = [([_handle(request, words) for words in rows], text, stance) for text, stance, rows in _PROSE[title]]
    return replies.block("paragraph", *items, answers=answers)


def _every_row(workload: Workload) -> list[_Call]:
    """All that the peers get. The company is itself in its industry, which makes one more."""
    name, size = workload.company["name"], {tool: len(rows) for tool, rows in workload.rows.items()}
    return [
        ("query_company", {"company_name": name}),
        _all("companies_in_industry", size["companies_in_industry"] + 1, 20, industry=INDUSTRY),
        _all("search_news", size["search_news"], 5, company_name=name),
        _all("analyze_relationships", size["analyze_relationships"], 20, company_name=name),
        _all("people_at_company", size["people_at_company"], 30, company_name=name),
    ]


def _all(tool: str, rows: int, shown_unasked: int, **args: Any) -> _Call:
    return (tool, args | ({"limit": rows} if rows > shown_unasked else {}))


def _handle(request: Request, text: str) -> str:
    """That of the row with a key or value that ends in the text, read from the prompt as a model would."""
    if found := re.findall(rf'^(r\d+\.\d+)\b.*{re.escape(text)}"', request.prompt, re.MULTILINE):
        return str(found[-1])
    raise Unplayable(f"No row of the prompt holds {text}.")
