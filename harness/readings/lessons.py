"""The questions that the weights are learned from, each with its right calls. No server is needed to read them.

A line of the file is a graph: its description, and its questions with what `mentions.find` gave for each. Language
models wrote the graphs, the questions and a reference query for each. A call counts as right if it gave the same rows
as that query. A question with no right call asks for what its graph lacks, or for what no reading can express.
"""

import gzip
import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from assistant.core.evidence import Call, Candidate, Mention, Reading, ToolResult
from assistant.schema import companies
from assistant.schema.description import Description
from assistant.small.readings import guessing, parts
from assistant.small.readings.senses import Phrase
from assistant.small.readings.vocabulary import vocabulary
from assistant.tools.meanings import Meanings

LESSONS = Path(__file__).with_name("lessons.jsonl.gz")


@dataclass(frozen=True)
class Lesson:
    graph: str
    description: Description
    question: str
    phrases: list[Phrase]
    right: list[dict]


@dataclass(frozen=True)
class _Recorded:
    """In place of a toolbox."""

    meanings: Meanings
    found: dict[str, bool]
    """The names that the graph had, each with whether any article mentions it."""

    async def call(self, call: Call) -> ToolResult:
        rows = [{}] * (call.args["rows"] in self.found)
        used = [Candidate(name="", articles=int(self.found[call.args["rows"]])) for _ in rows]
        return ToolResult(
            tool=call.tool, args=call.args, rows=rows, understood=[Reading(argument="", asked="", used=used)]
        )


async def read(meanings: Meanings, graphs: Collection[str] = ()) -> list[Lesson]:
    """Of these graphs, or of all."""
    lessons = []
    for graph in map(json.loads, gzip.decompress(LESSONS.read_bytes()).splitlines()):
        if graphs and graph["name"] not in graphs:
            continue
        given = graph.get("description")
        description = Description.model_validate(given) if given else companies.shipped()
        known = vocabulary(description, tuple(description.shown))
        for one in graph["questions"]:
            named = [Mention(**mention) for mention in one["mentions"]]
            text = guessing.respelt(guessing.with_plain_days(one["question"], description), named, known)
            phrases = await parts.phrases_of(_Recorded(meanings, one["found"]), description, known, text, named)
            lessons.append(Lesson(graph["name"], description, one["question"], phrases, one["right"]))
    return lessons
