"""The peer on AutoGen. Its Database agent does not reflect on tool results, so code forwards the rows."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import SourceMatchTermination
from autogen_agentchat.teams import MagenticOneGroupChat
from autogen_core.tools import FunctionTool
from autogen_ext.models.openai import OpenAIChatCompletionClient

from . import agents
from .worker import Ask, Job

# JSON mode is the cheaper choice: the ledger's prompt already spells out its schema.
_ABILITIES = {"function_calling": True, "json_output": True, "structured_output": False, "vision": False}


@asynccontextmanager
async def opened(job: Job) -> AsyncIterator[Ask]:
    client = OpenAIChatCompletionClient(
        model=agents.MODEL,
        base_url=job.url,
        api_key="none",
        timeout=agents.TIMEOUT,
        model_info=_ABILITIES | {"family": "unknown", "multiple_system_messages": True},
    )
    tools = [FunctionTool(tool, tool.__doc__) for tool in agents.tools(job.workload, job.tuned)]

    async def ask(question: str) -> dict[str, Any]:
        database = AssistantAgent(
            "database", client, tools=tools, description=agents.DATABASE_ROLE, system_message=agents.DATABASE
        )
        analyst = AssistantAgent("analyst", client, description=agents.ANALYST_ROLE, system_message=agents.ANALYST)
        stop = SourceMatchTermination(["analyst"]) if job.tuned else None
        result = await MagenticOneGroupChat([database, analyst], client, termination_condition=stop).run(task=question)
        return {"report": result.messages[-1].to_text()}

    try:
        yield ask
    finally:
        await client.close()
