"""The peers on Microsoft Agent Framework. A team is built for each question, as `MagenticBuilder` requires."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from agent_framework import Agent, FunctionInvocationContext, MiddlewareTermination, function_middleware
from agent_framework.openai import OpenAIChatCompletionClient
from agent_framework.orchestrations import MagenticBuilder
from openai import AsyncOpenAI

from . import agents
from .worker import Ask, Job


@asynccontextmanager
async def opened(job: Job) -> AsyncIterator[Ask]:
    async with AsyncOpenAI(base_url=job.url, api_key="none", timeout=agents.TIMEOUT) as connection:
        client = OpenAIChatCompletionClient(model=agents.MODEL, async_client=connection)
        tools = agents.tools(job.workload, job.tuned)
        database = Agent(client, agents.DATABASE, name="database", description=agents.DATABASE_ROLE, tools=tools)
        analyst = Agent(client, agents.ANALYST, name="analyst", description=agents.ANALYST_ROLE)
        team = _magentic if job.design == "magentic" else _tuned_coordinator if job.tuned else _coordinator

        async def ask(question: str) -> dict[str, Any]:
            return {"report": await team(client, database, analyst, question)}

        yield ask


async def _coordinator(client: OpenAIChatCompletionClient, database: Agent, analyst: Agent, question: str) -> str:
    coordinator = Agent(client, agents.COORDINATOR + agents.PASS_ROWS, tools=[database.as_tool(), analyst.as_tool()])
    return str((await coordinator.run(question)).text)


async def _magentic(client: OpenAIChatCompletionClient, database: Agent, analyst: Agent, question: str) -> str:
    manager = Agent(client, agents.MANAGER, name="manager")
    workflow = MagenticBuilder(participants=[database, analyst], manager_agent=manager, max_round_count=10).build()
    return str((await workflow.run(question)).get_outputs()[-1].text)


async def _tuned_coordinator(client: OpenAIChatCompletionClient, fetcher: Agent, writer: Agent, question: str) -> str:
    """Middleware ends an agent's turn at a tool's result, so that no model retypes the rows or the report."""
    rows: list[str] = []
    reports: list[str] = []

    @function_middleware
    async def keep_rows(context: FunctionInvocationContext, call: Callable[[], Awaitable[None]]) -> None:
        await call()
        rows.extend(content.text for content in context.result)
        raise MiddlewareTermination

    @function_middleware
    async def end_at_report(context: FunctionInvocationContext, call: Callable[[], Awaitable[None]]) -> None:
        await call()
        if reports:
            raise MiddlewareTermination

    async def database(task: str) -> str:
        """Fetches rows from a graph of companies, people and news."""
        await fetcher.run(task, middleware=[keep_rows])
        return "\n\n".join(rows)

    async def analyst() -> str:
        """Writes an investment report from the rows fetched."""
        reports.append((await writer.run("\n\n".join([*rows, question]))).text)
        return reports[-1]

    instructions = agents.COORDINATOR + agents.ROWS_ARE_PASSED
    answer = await Agent(client, instructions, tools=[database, analyst], middleware=[end_at_report]).run(question)
    return reports[-1] if reports else str(answer.text)
