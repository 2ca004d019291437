"""How often the configured model answers questions about the graph at NEO4J_URI, with no description written.

    uv run scripts/measure_graphs.py QUESTIONS.jsonl... [--sample N] [--text-to-cypher]

Each line has a `question` and the rows of its `answer`, or no `answer` if the graph does not record one. An answer is
right if it has the values of the first expected column, and one of the expected figures where both have figures. With
--text-to-cypher, the same model is given the schema and writes one query.
"""

import argparse
import asyncio
import json
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

from neo4j_graphrag.exceptions import Text2CypherRetrievalError

from assistant import Assistant, AssistantError, Settings
from assistant.core.evidence import ToolResult
from assistant.graph.connect import open_graph
from assistant.graph.gateway import Graph
from assistant.models.chat import BadReply
from assistant.research.agents.turn import dialogue
from assistant.schema.keeping import Describer
from assistant.small.narrowing import ask
from harness.baselines.text_to_cypher import Written, check
from harness.same_rows import is_right


async def by_the_assistant(assistant: Assistant, case: dict) -> str:
    result = await assistant.ask(case["question"])
    if result.status != "complete":
        return "declined"
    for found in result.evidence:
        total = len(found.rows) if "limit" in found.args else found.total
        if is_right(case.get("answer"), await with_other_names(assistant, found), total):
            return "right"
    print("   ", [found.args for found in result.evidence])
    return "wrong"


async def with_other_names(assistant: Assistant, found: ToolResult) -> list[dict]:
    """A reference may tell its nodes apart by another text than their name, such as a handle."""
    entity = "".join(found.layout.again[:1]).partition("(")[0] if found.layout else ""
    description = await assistant.describe()
    if found.tool != "find" or entity not in description.shown or found.layout.shape != "list":
        return found.rows
    texts = [name for name, one in description.properties(entity).items() if one.type == "text"]
    more = (await assistant.tool("find", **found.args | {"columns": texts[:25]})).rows
    telling = {key for key in texts if len({str(row.get(key)) for row in more}) == len(more)}
    return [{key: other.get(key) for key in telling} | row for row, other in zip(found.rows, more, strict=False)]


async def schema(graph: Graph) -> str:
    description = await Describer().of(graph)
    labels = {name: entity.label or name for name, entity in description.shown.items()}
    keys = {name: [one.key or key for key, one in description.properties(name).items()] for name in labels}
    nodes = [f"{label} {{{', '.join(keys[name])}}}" for name, label in labels.items()]
    links = [
        f"(:{labels[link.source]})-[:{link.type} {{{', '.join(link.properties)}}}]->(:{labels[link.target]})"
        for link in description.links
    ]
    task = "Write one read-only Cypher query that answers the question. Use only this schema."
    return "\n".join([task, "Nodes:", *nodes, "Relationships:", *links]).replace(" {}", "")


async def by_cypher(assistant: Assistant, graph: Graph, told: str, case: dict) -> str:
    try:
        written = await ask(assistant.models.specialist, dialogue(told, [], case["question"]), Written)
        check(written.cypher)
        rows = await graph.read(written.cypher)
    except (AssistantError, BadReply, Text2CypherRetrievalError):
        return "declined"
    return "declined" if not rows else "right" if is_right(case.get("answer"), rows, len(rows)) else "wrong"


async def measure(cases: list[dict], writes_cypher: bool) -> None:
    verdicts = Counter()
    with TemporaryDirectory() as folder:
        async with Assistant(runs_in=Path(folder)) as assistant, open_graph(Settings(), Graph, print) as graph:
            told = await schema(graph) if writes_cypher else ""
            for case in cases:
                answering = (
                    by_cypher(assistant, graph, told, case) if writes_cypher else by_the_assistant(assistant, case)
                )
                verdicts[verdict := await answering + ("" if "answer" in case else ", with no answer to give")] += 1
                print(f"{verdict}: {case['question']}", flush=True)
    print(dict(verdicts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help="so many questions, chosen with a fixed seed")
    parser.add_argument("--text-to-cypher", action="store_true")
    options = parser.parse_args()
    lines = (line for file in options.questions for line in file.read_text(encoding="utf-8").splitlines())
    every = [json.loads(line) for line in lines if line.strip()]
    asyncio.run(measure(random.Random(0).sample(every, options.sample or len(every)), options.text_to_cypher))
