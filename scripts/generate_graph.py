"""Fill a home's local Neo4j with a seeded graph of the public `companies` graph's size and shape, or a multiple.

    uv run scripts/generate_graph.py HOME [--scale 10] [--steps nodes links ...]

It has only the public graph's indexes. Its vectors follow a formula, which `FormulaEmbedder` reproduces.
"""

import argparse
import asyncio
import math
import random
import sys
import time
import zlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import accumulate, islice, product
from pathlib import Path
from typing import Any

from assistant.graph.connect import open_graph
from assistant.graph.cypher import cypher
from assistant.graph.gateway import WritableGraph
from assistant.settings import Settings

SIZES = {"Organization": 46_000, "Person": 8_000, "Article": 65_000, "City": 9_000, "Chunk": 108_000}
FIXED_SIZES = {"IndustryCategory": 250, "Country": 200}
LINKS = (
    ("Organization", "HAS_SUBSIDIARY", "Organization", 18_000),
    ("Organization", "HAS_SUPPLIER", "Organization", 28_000),
    ("Organization", "HAS_COMPETITOR", "Organization", 12_000),
    ("Organization", "HAS_INVESTOR", "Organization", 12_000),
    ("Organization", "HAS_INVESTOR", "Person", 2_000),
    ("Organization", "HAS_CEO", "Person", 3_000),
    ("Organization", "HAS_BOARD_MEMBER", "Person", 5_000),
    ("Person", "HAS_CHILD", "Person", 300),
    ("Organization", "IN_CITY", "City", 40_000),
    ("Organization", "HAS_CATEGORY", "IndustryCategory", 50_000),
    ("Article", "MENTIONS", "Organization", 300_000),
)
PUBLIC_INDEXES = ("organization_id", "person_id", "article_id", "industry_id", "news_fulltext")
WIDTH = 384
_TOPICS = 300
_BATCH = 10_000
_FIRST_DAY, _LAST_DAY = (int(datetime(*day, tzinfo=UTC).timestamp()) for day in ((2018, 10, 25), (2023, 6, 15)))
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_ENDINGS = ("", "", "", " Inc", " Ltd", " Group", " Systems", " Technologies", " Capital", " Software", " Energy")
VOCABULARY = ["".join(parts) + "n" for parts in product(_SYLLABLES, repeat=2)]


class FormulaEmbedder:
    """A chunk's text starts with its number. Chunks lie in clusters, as those of real topics do."""

    name = "formula"
    dimensions = WIDTH

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return [_vector(text.split()[0]) for text in texts]


@cache
def _vector(word: str) -> list[float]:
    number = int(word) if word.isdigit() else zlib.crc32(word.encode()) % 100_000
    return [math.sin((number % _TOPICS + 1) * i * i) + 0.6 * math.sin((number + 0.5) * i) for i in range(1, WIDTH + 1)]


_SET_VECTORS = f"""
MATCH (c:Chunk)
CALL (c) {{
  WITH c, toInteger(split(left(c.text, 10), ' ')[0]) AS number
  CALL db.create.setNodeVectorProperty(c, 'embedding_sbert',
    [i IN range(1, {WIDTH}) | sin((number % {_TOPICS} + 1) * i * i) + 0.6 * sin((number + 0.5) * i)])
}} IN TRANSACTIONS OF 2000 ROWS
"""


class Generator:
    def __init__(self, graph: WritableGraph, scale: float, seed: int) -> None:
        self.graph, self.scale, self.seed = graph, scale, seed
        self.sizes = {label: round(size * scale) for label, size in SIZES.items()} | FIXED_SIZES

    async def nodes(self) -> None:
        chance = random.Random(f"{self.seed} nodes")
        companies = self.sizes["Organization"]
        brands = [_word(chance, 4) for _ in range(companies)]
        parents = _drawn(chance, range(companies), companies)

        def company(number: int) -> dict[str, Any]:
            # As with "Microsoft France", a well-known name is part of many others.
            branch = number > 100 and chance.random() < 0.15
            return {
                "name": f"{brands[parents[number]]} {_word(chance, 3)}"
                if branch
                else brands[number] + chance.choice(_ENDINGS),
                "summary": _text(chance, 8),
                "revenue": float(round(10 ** chance.uniform(5, 11))) if chance.random() < 0.3 else None,
                "nbrEmployees": round(10 ** chance.uniform(0, 5)) if chance.random() < 0.4 else None,
                "isPublic": chance.random() < 0.1,
                "isDissolved": chance.random() < 0.05,
            }

        def article(_: int) -> dict[str, Any]:
            return {
                "title": _text(chance, 9),
                "author": f"Author {chance.randrange(5000)}",
                "siteName": f"Site {chance.randrange(800)}",
                "sentiment": round(chance.uniform(-1, 1), 3),
                "date": round(chance.triangular(_FIRST_DAY, _LAST_DAY, _LAST_DAY)),
            }

        makers = {
            "Organization": company,
            "Article": article,
            "Person": lambda _: {"name": f"{_word(chance, 2)} {_word(chance, 3)}", "summary": _text(chance, 4)},
            "City": lambda _: {"name": _word(chance, 4), "summary": _text(chance, 6)},
            "Country": lambda _: {"name": _word(chance, 4)},
            "IndustryCategory": lambda _: {"name": f"{_word(chance, 3)} Companies"},
        }
        for label, make in makers.items():
            dated = ", n.date = datetime({epochSeconds: row.date, timezone: 'Z'})" if label == "Article" else ""
            rows = (make(number) | {"id": f"{label[:3].upper()}{number:08}"} for number in range(self.sizes[label]))
            await self._write(f"CREATE (n:{label}) SET n = row{dated}", rows)

    async def links(self) -> None:
        chance = random.Random(f"{self.seed} links")
        keys = {label: await self._keys(label) for label in self.sizes if label != "Chunk"}
        countries = _drawn(chance, keys["Country"], len(keys["City"]))
        await self._link("IN_COUNTRY", zip(keys["City"], countries, strict=True))
        for source, kind, target, count in LINKS:
            count = round(count * self.scale)
            evenly = kind in ("IN_CITY", "HAS_CATEGORY", "MENTIONS")
            sources = chance.choices(keys[source], k=count) if evenly else _drawn(chance, keys[source], count)
            targets = _drawn(chance, keys[target], count, 0.3 if target == "Person" else 0.7)
            pairs = {pair for pair in zip(sources, targets, strict=True) if pair[0] != pair[1]}
            await self._link(kind, sorted(pairs))

    async def chunks(self) -> None:
        chance = random.Random(f"{self.seed} chunks")
        articles = await self._keys("Article")
        owners = sorted(articles + chance.choices(articles, k=self.sizes["Chunk"] - len(articles)))
        # Above the public size, texts are a fifth as long, which saves gigabytes.
        sentences = [_text(chance, 16) for _ in range(20_000)]
        length = 10 if self.scale <= 1 else 2
        rows = ([key, f"{n} " + ". ".join(chance.choices(sentences, k=length))] for n, key in enumerate(owners))
        await self._write("MATCH (a) WHERE id(a) = row[0] CREATE (a)-[:HAS_CHUNK]->(:Chunk {text: row[1]})", rows)

    async def indexes(self) -> None:
        for name in PUBLIC_INDEXES:
            await self.graph.write(cypher(f"schema.{name}"))
        await self.graph.write(cypher("schema.entity").partition("OPTIONS")[0])  # with the standard analyser
        await self.graph.write("CALL db.awaitIndexes(3000)")

    async def vectors(self) -> None:
        if self.scale <= 1:
            await self.graph.write(_SET_VECTORS)
            await self.graph.write(cypher("schema.news_sbert"), {"dimensions": WIDTH})
            await self.graph.write("CALL db.awaitIndexes(3000)")

    async def _keys(self, label: str) -> list[int]:
        query = f"MATCH (n:{label}) WITH n ORDER BY n.id RETURN collect(id(n)) AS keys"
        keys: list[int] = (await self.graph.one(query))["keys"]
        return keys

    async def _link(self, kind: str, pairs: Iterable[tuple[int, int]]) -> None:
        ends = "MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1]"
        await self._write(f"{ends} CREATE (a)-[:{kind}]->(b)", pairs)

    async def _write(self, query: str, rows: Iterable[Any]) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH)):
            await self.graph.write("UNWIND $rows AS row " + query, {"rows": batch})


STEPS = ("nodes", "links", "chunks", "indexes", "vectors")


def _word(chance: random.Random, syllables: int) -> str:
    return "".join(chance.choices(_SYLLABLES, k=syllables)).title()


def _text(chance: random.Random, length: int) -> str:
    return " ".join(_drawn(chance, VOCABULARY, length, 1.0))


@cache
def _weights(size: int, skew: float) -> list[float]:
    return list(accumulate(rank**-skew for rank in range(1, size + 1)))


def _drawn(chance: random.Random, items: Sequence[Any], count: int, skew: float = 0.7) -> list[Any]:
    """By a power law: the first items are the hubs."""
    return chance.choices(items, cum_weights=_weights(len(items), skew), k=count)


async def generate(graph: WritableGraph, scale: float = 1, seed: int = 1, steps: Sequence[str] = STEPS) -> None:
    for step in steps:
        started = time.monotonic()
        await getattr(Generator(graph, scale, seed), step)()
        print(f"{step}: {time.monotonic() - started:.0f} s", file=sys.stderr)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, help="a new folder for the graph")
    parser.add_argument("--scale", type=float, default=1, help="above 1 there are no vectors")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="to build it in several runs")
    options = parser.parse_args()
    async with open_graph(local_settings(options.home), WritableGraph) as graph:
        if "nodes" in options.steps and await graph.read("MATCH (n) RETURN 1 LIMIT 1"):
            parser.error(f"{options.home} already holds a graph")
        await generate(graph, options.scale, options.seed, options.steps)


def local_settings(home: Path) -> Settings:
    """Never the graph in NEO4J_URI, which these scripts would write to."""
    return Settings(home=home, neo4j_uri=None, neo4j_password=None, neo4j_database=None, query_timeout=120)


if __name__ == "__main__":
    asyncio.run(main())
