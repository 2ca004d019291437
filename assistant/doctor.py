"""Checking the set-up, part by part."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Literal

from pydantic import BaseModel

from assistant.errors import AssistantError
from assistant.events import Notify
from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.models.chat import BadReply, ChatModel, Message, ask
from assistant.models.providers import chat_models, hosted_service
from assistant.settings import Settings
from assistant.tools.toolbox import Toolbox, index_statement
from assistant.workspace import open_toolbox

_OLDEST = (5, 26)


class Diagnosis(BaseModel):
    part: Literal["server", "schema", "indexes", "embedder", "model"]
    state: Literal["ok", "warning", "failed"]
    detail: str


class Ready(BaseModel):
    ready: bool


async def diagnose(settings: Settings, notify: Notify) -> AsyncIterator[Diagnosis]:
    async with AsyncExitStack() as opened:
        if service := hosted_service(settings):
            opened.push_async_callback(service.aclose)
        try:
            toolbox = await opened.enter_async_context(open_toolbox(settings, service, notify))
            yield await _server(toolbox.graph, settings)
            yield await _schema(toolbox.graph)
            yield await _indexes(toolbox.graph)
            yield await _embedder(toolbox)
        except AssistantError as error:
            yield Diagnosis(part="server", state="failed", detail=str(error))
        try:
            models = chat_models(settings, service, notify)
            for model in {model.label: model for model in (models.specialist, models.manager)}.values():
                yield await _model(model)
        except AssistantError as error:
            yield Diagnosis(part="model", state="failed", detail=str(error))


async def _server(graph: Graph, settings: Settings) -> Diagnosis:
    found = await graph.one(cypher("doctor.server"))
    detail = f"Neo4j {found['version']} {found['edition']}, {settings.neo4j_uri or 'local'}"
    if tuple(map(int, found["version"].partition("-")[0].split(".")[:2])) < _OLDEST:
        return Diagnosis(part="server", state="failed", detail=f"{detail}: upgrade to 5.26 or later.")
    return Diagnosis(part="server", state="ok", detail=detail)


async def _schema(graph: Graph) -> Diagnosis:
    counts = await graph.one(cypher("doctor.schema"))
    detail = ", ".join(f"{count:,} {label}" for label, count in counts.items())
    if not counts["Organization"]:
        return Diagnosis(
            part="schema", state="failed", detail="No Organization nodes: check NEO4J_DATABASE, or load data."
        )
    if (await graph.one(cypher("doctor.odd_dates")))["found"]:
        return Diagnosis(
            part="schema", state="failed", detail="Article.date must be a zoned date-time: convert it with datetime()."
        )
    return Diagnosis(part="schema", state="ok" if all(counts.values()) else "warning", detail=detail)


async def _indexes(graph: Graph) -> Diagnosis:
    online = [index["name"] for index in await graph.read(cypher("indexes.list")) if index["state"] == "ONLINE"]
    if missing := [name for name in ("entity", "news_fulltext") if name not in online]:
        remedy = "; ".join(map(index_statement, missing))
        return Diagnosis(part="indexes", state="failed", detail=f"Not online: {', '.join(missing)}. Run {remedy}")
    return Diagnosis(part="indexes", state="ok", detail="The full-text indexes entity and news_fulltext are online")


async def _embedder(toolbox: Toolbox) -> Diagnosis:
    pairing = await toolbox.pairing()
    if pairing.index is None:
        return Diagnosis(
            part="embedder", state="warning", detail=f"News is searched by full text only: {pairing.problem}."
        )
    detail = f"{pairing.index.embedder.name} reproduces the vectors of the index {pairing.index.name}"
    return Diagnosis(part="embedder", state="ok", detail=detail)


async def _model(model: ChatModel) -> Diagnosis:
    try:
        await ask(model, [Message(role="user", content='Reply with {"ready": true}.')], Ready)
    except BadReply as problem:
        return Diagnosis(
            part="model",
            state="failed",
            detail=f"The reply of {model.label} {problem}: it must support JSON Schema output.",
        )
    return Diagnosis(part="model", state="ok", detail=f"Structured output works with {model.label}")
