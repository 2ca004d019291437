"""Measure throughput with 1, 2 and 4 capped workers, and what Temporal adds to a step. Only the model is scripted.

uv run scripts/bench_cluster.py [--cap 10] [--model-seconds 3] [--json]
"""

import argparse
import asyncio
import json
import statistics
import sys
import time
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import Any

import psutil
import psycopg

sys.path.insert(0, str(Path(__file__).parent.parent))

from load.client import Client
from load.model import MODEL_CALLS, question, slow_model
from load.processes import Command, engine, sample

_STEPS = 5
"""Checkpoints of the scripted look-up: plan, first round, choose, query, write."""
_WAVES = 4


async def lone_seconds(client: Client, company: str, store_url: str) -> float:
    """From storing a run to its last checkpoint, by the store's own times, so that no polling is counted."""
    run_ids = [(await client.ask(question(company, ticket))).run["run_id"] for ticket in range(25)][5:]
    async with await psycopg.AsyncConnection.connect(store_url) as connection:
        found = await connection.execute(
            "SELECT updated - created FROM assistant_runs WHERE run_id = ANY(%s)", [run_ids]
        )
        return statistics.median(seconds for (seconds,) in await found.fetchall())


async def throughput(client: Client, companies: list[str], runs: int, workers: list[Command]) -> dict[str, Any]:
    def used() -> float:
        return sum(sum(psutil.Process(worker.pid).cpu_times()[:2]) for worker in workers)

    started, before = time.monotonic(), used()
    answers = await asyncio.gather(*(client.ask(question(companies[n % len(companies)], n)) for n in range(runs)))
    assert all(answer.run["status"] == "complete" for answer in answers)
    return {
        "runs": runs,
        "runs_a_second": round(runs / (time.monotonic() - started), 2),
        "worker_cpu_ms_a_run": round(1000 * (used() - before) / runs),
        "worker_rss_mb": round(max(psutil.Process(worker.pid).memory_info().rss for worker in workers) / 1e6),
    }


async def measure(options: argparse.Namespace) -> dict[str, Any]:
    async with AsyncExitStack() as opened:
        env, leaders = await opened.enter_async_context(sample())
        companies, model = [company for company, _ in leaders], opened.enter_context(slow_model(0))
        env |= model.env | opened.enter_context(engine())[0] | {"ASSISTANT_WORKER_MODEL_CALLS": str(options.cap)}
        store_url = env["ASSISTANT_STORE_URL"]
        async with (
            Command(env | {"ASSISTANT_TEMPORAL_ADDRESS": ""}, "serve", "--port", "0") as alone,
            aclosing(Client([alone.said])) as client,
        ):
            without = await lone_seconds(client, companies[0], store_url)
        server = await opened.enter_async_context(Command(env, "serve", "--port", "0"))
        client = await opened.enter_async_context(aclosing(Client([server.said])))
        workers = [await opened.enter_async_context(Command(env, "worker"))]
        through = await lone_seconds(client, companies[0], store_url)

        by_workers = {}
        for count in (1, 2, 4):
            workers += [await opened.enter_async_context(Command(env, "worker")) for _ in range(count - len(workers))]
            model.counts(options.model_seconds)
            figures = await throughput(client, companies, _WAVES * options.cap * count, workers)
            allowed = options.cap * count / (MODEL_CALLS * options.model_seconds)
            figures |= {"share_of_the_cap": round(figures["runs_a_second"] / allowed, 2)}
            by_workers[count] = figures | {"most_calls_at_once": model.counts()["most_at_once"]}
    return {
        "lone_run_ms": {"one_process": round(1000 * without), "temporal": round(1000 * through)},
        "overhead_ms_a_step": round(1000 * (through - without) / _STEPS),
        "workers": by_workers,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cap", type=int, default=10, help="model calls at once for each worker")
    parser.add_argument("--model-seconds", type=float, default=3)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    figures = asyncio.run(measure(options))
    print(json.dumps(figures, indent=2) if options.json else "\n".join(f"{k}: {v}" for k, v in figures.items()))


if __name__ == "__main__":
    main()
