"""Measure `assistant serve` with many runs in flight. The model is scripted and slow, and Neo4j is real.

    uv run scripts/bench_portal.py [--runs 2000] [--in-flight 200] [--model-seconds 3] [--json]

Users sign in with OIDC tokens, start a look-up, follow its events and read its report. Runs arrive evenly, at the rate
that keeps so many in flight. It uses the sample graph in a home of its own, or the server in NEO4J_URI if that holds
the sample. The exit code is 1 if a run failed or was crossed with another.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from assistant import Assistant, Settings  # noqa: E402
from assistant.graph.local.server import LocalServer  # noqa: E402
from tests.model_server import answer, calls, plan  # noqa: E402
from tests.serve.issuer import AUDIENCE, Issuer, serving  # noqa: E402

# Each question has a ticket of its own, which the plan repeats. A prompt with two tickets mixes two runs.
ASKED = re.compile(r"Who is the CEO of (.+?)\? ticket(\d+)")
TICKET = re.compile(r"ticket(\d+)")
MODEL_CALLS = 3


def serve_model(seconds: float, parent: Connection) -> None:
    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        prompt = "\n".join(message["content"] for message in body["messages"])
        company, ticket = ASKED.findall(prompt)[-1]
        replies = [
            plan(given=[company], steps=[f"CEO of {company} ticket{ticket}"]),
            calls(("people_at_company", {"company_name": company, "role": "CEO"})),
            answer("r1"),
        ]
        reply = dict(replies)[body["response_format"]["json_schema"]["name"]]
        counts.update(calls=1, crossed=len(set(TICKET.findall(prompt))) > 1)
        await asyncio.sleep(seconds)
        choice = {"index": 0, "message": {"role": "assistant", "content": json.dumps(reply)}, "finish_reason": "stop"}
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": 30}
        return web.json_response({"choices": [choice], "usage": usage})

    async def serve() -> None:
        async with serving([web.post("/chat/completions", complete)]) as url:
            parent.send(url)
            await asyncio.to_thread(parent.recv)
            parent.send(counts)

    counts: Counter[str] = Counter()
    asyncio.run(serve())


@dataclass
class Users:
    session: aiohttp.ClientSession
    tokens: list[str]
    leaders: list[tuple[str, str]]
    first_events: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    crossed: int = 0
    in_flight: int = 0

    async def ask(self, ticket: int) -> None:
        self.in_flight += 1
        try:
            await self._ask(ticket)
        except (aiohttp.ClientError, TimeoutError) as error:
            self.errors[str(getattr(error, "status", type(error).__name__))] += 1
        finally:
            self.in_flight -= 1

    async def _ask(self, ticket: int) -> None:
        company, leader = self.leaders[ticket % len(self.leaders)]
        question, user = f"Who is the CEO of {company}? ticket{ticket}", ticket % len(self.tokens)
        headers, started = {"Authorization": f"Bearer {self.tokens[user]}"}, time.perf_counter()
        async with self.session.post("/runs", json={"question": question}, headers=headers) as response:
            run_id = (await response.json())["run_id"]
        events = []
        async with self.session.get(f"/runs/{run_id}/events", headers=headers) as response:
            async for line in response.content:
                if line.startswith(b"data:"):
                    self.first_events += [] if events else [time.perf_counter() - started]
                    events.append(line.decode())
        async with self.session.get(f"/runs/{run_id}", headers=headers) as response:
            run = await response.json()
        self.seconds.append(time.perf_counter() - started)
        if run["status"] != "complete" or len(events) != 7:
            self.errors[f"{run['status']} after {len(events)} events"] += 1
            return
        companies = {row["company_name"] for result in run["evidence"] for row in result["rows"]}
        tickets = set(TICKET.findall(json.dumps([run, events])))
        own = (run["user"], companies, tickets) == (f"user{user}", {company}, {str(ticket)})
        self.crossed += not (own and leader in run["report"] and run_id in events[0])


@asynccontextmanager
async def portal(env: dict[str, str], folder: str) -> AsyncIterator[tuple[str, psutil.Process]]:
    command = [sys.executable, str(ROOT / "assistant.py"), "serve", "--port", "0"]
    process = await asyncio.create_subprocess_exec(*command, env=env, cwd=folder, stdout=asyncio.subprocess.PIPE)
    assert process.stdout
    try:
        yield (await process.stdout.readline()).decode().strip(), psutil.Process(process.pid)
    finally:
        process.terminate()
        await process.wait()


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


async def load(users: Users, server: psutil.Process, options: argparse.Namespace) -> dict[str, object]:
    await users.ask(0)  # The first run also fetches the issuer's keys, and has Neo4j plan its queries.
    await users.ask(1)
    lone, lone_first = users.seconds[-1], users.first_events[-1]
    users.seconds, users.first_events = [], []
    gap, started, cpu = MODEL_CALLS * options.model_seconds / options.in_flight, time.monotonic(), server.cpu_times()
    flying, memory = [], []
    async with asyncio.TaskGroup() as tasks:
        for number in range(options.runs):
            await asyncio.sleep(started + number * gap - time.monotonic())
            tasks.create_task(users.ask(number + 2))
            flying.append(users.in_flight)
            memory.append(server.memory_info().rss / 1e6)
    used = sum(server.cpu_times()[:2]) - sum(cpu[:2])
    p95 = percentile(users.seconds, 0.95)
    return {
        "runs": options.runs,
        "in_flight_median": statistics.median(flying[min(options.in_flight, options.runs - 1) :]),
        "errors": users.errors.total(),
        "error_kinds": dict(users.errors),
        "lone_seconds": round(lone, 2),
        "p50_seconds": round(percentile(users.seconds, 0.5), 2),
        "p95_seconds": round(p95, 2),
        "p95_over_lone": round(p95 / lone, 3),
        "first_event_ms": {
            "lone": round(1000 * lone_first, 1),
            **{f"p{p}": round(1000 * percentile(users.first_events, p / 100), 1) for p in (50, 95, 99, 100)},
        },
        "peak_rss_mb": round(max(memory)),
        "rss_mb_by_tenth": [round(memory[(len(memory) - 1) * tenth // 10], 1) for tenth in range(1, 11)],
        "server_cpu_ms_a_run": round(1000 * used / options.runs, 1),
    }


async def measure(options: argparse.Namespace, home: str) -> dict[str, object]:
    env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI", "AZURE", "FOUNDRY"))}
    async with AsyncExitStack() as opened:
        if "NEO4J_URI" not in env:
            opened.callback(LocalServer(Settings(home=home)).stop)
        async with Assistant(Settings(home=home, sample=True)) as assistant:
            rows = (await assistant.tool("people_at_company", role="CEO", limit=100)).rows
        leaders = list({row["company_name"]: row["person_name"] for row in rows}.items())

        ours, theirs = multiprocessing.Pipe()
        spawn = multiprocessing.get_context("spawn")
        spawn.Process(target=serve_model, args=(options.model_seconds, theirs), daemon=True).start()
        issuer = await opened.enter_async_context(Issuer().running())
        env |= {"OPENAI_BASE_URL": ours.recv(), "ASSISTANT_MODEL": "scripted", "ASSISTANT_HOME": home}
        env |= {"ASSISTANT_OIDC_ISSUER": issuer.url, "ASSISTANT_OIDC_AUDIENCE": AUDIENCE}
        url, server = await opened.enter_async_context(portal(env, home))
        session = aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0), raise_for_status=True)
        tokens = [issuer.token(f"user{number}") for number in range(options.in_flight)]
        users = Users(await opened.enter_async_context(session), tokens, leaders)
        figures = await load(users, server, options)
        ours.send("done")
        counts = ours.recv()
    return figures | {"crossed": users.crossed + counts["crossed"], "model_calls": counts["calls"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--in-flight", type=int, default=200)
    parser.add_argument("--model-seconds", type=float, default=3)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        figures = asyncio.run(measure(options, home))
    print(json.dumps(figures, indent=2) if options.json else "\n".join(f"{k}: {v}" for k, v in figures.items()))
    return int(bool(figures["errors"] or figures["crossed"]))


if __name__ == "__main__":
    sys.exit(main())
