"""Opening what the settings name: the graph behind its tools, and the models."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module

from neo4j import AsyncDriver

from assistant.errors import NoLogin, UsageError
from assistant.events import Notify
from assistant.graph.connect import open_graph
from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph, WritableGraph
from assistant.models.providers import Models, chat_models, embedders
from assistant.models.service import Service
from assistant.settings import Settings
from assistant.tools.toolbox import Toolbox
from assistant.users import GraphLogin, Logins

_NO_DATA = "There is no graph to ask: set NEO4J_URI, run `assistant load DIR`, or pass Settings(sample=True)."
_LOGIN_SECONDS = 30


@asynccontextmanager
async def open_toolbox(settings: Settings, service: Service | None, notify: Notify) -> AsyncIterator[Toolbox]:
    if not (settings.neo4j_uri or settings.sample or (settings.home / "neo4j").exists()):
        raise UsageError(_NO_DATA)
    available = embedders(settings, service, notify)
    async with open_graph(settings, Graph, notify) as graph:
        toolbox = Toolbox(graph, available, trusted=settings.trust_investor_direction)
        if not settings.neo4j_uri and settings.sample:
            loading = await asyncio.to_thread(import_module, "assistant.loading")
            await loading.ensure_sample(WritableGraph(graph.driver, graph.database, graph.timeout), available, notify)
        elif not settings.neo4j_uri and not (await graph.one(cypher("company.has_own_data")))["found"]:
            raise UsageError(_NO_DATA)
        yield toolbox


@dataclass(frozen=True)
class Team:
    """What one run works with."""

    models: Models
    toolbox: Toolbox


class Workspace:
    """Opens each part on first use, and closes only what it opened."""

    def __init__(
        self,
        settings: Settings,
        service: Service | None,
        notify: Notify,
        models: Models | None,
        logins: Logins | None,
        driver: AsyncDriver | None,
        database: str | None,
    ) -> None:
        self.settings = settings
        self._service, self._notify, self._models = service, notify, models
        self._logins = logins or (_impersonating if settings.impersonate else None)
        self._hosts_graph = driver and Graph(driver, database or settings.neo4j_database, settings.query_timeout)
        self._toolbox: Toolbox | None = None
        self._opening = asyncio.Lock()
        self._opened = AsyncExitStack()

    async def aclose(self) -> None:
        await self._opened.aclose()
        self._toolbox = None
        if self._service:
            await self._service.aclose()

    @property
    def has_logins(self) -> bool:
        return self._logins is not None

    @property
    def models(self) -> Models:
        self._models = self._models or chat_models(self.settings, self._service, self._notify)
        return self._models

    async def prepare(self) -> None:
        await self._shared_toolbox()
        await self.models.prepare()
        if self._service:
            await self._service.client()

    async def team(self, owner: str | None, needs_login: bool = False) -> Team:
        team = Team(self.models, await self.toolbox(owner, needs_login))
        await team.models.prepare()
        return team

    async def toolbox(self, user: str | None, needs_login: bool = False) -> Toolbox:
        """Fails closed: where users have logins, nobody falls back on the driver's own rights."""
        if self._logins is None:
            if needs_login:
                raise NoLogin("The run reads the graph under its owner's login: go on where it was asked.")
            return await self._shared_toolbox()
        if user is None:
            raise NoLogin("The graph is read under each user's login: pass `user`.")
        try:
            async with asyncio.timeout(_LOGIN_SECONDS):
                login = await self._logins(user)
        except Exception as error:  # The host's text could hold the very secret.
            raise NoLogin(f"The user's graph login could not be fetched ({type(error).__name__}): try again.") from None
        if not isinstance(login, GraphLogin):
            raise NoLogin("The user has no graph login at present: they must sign in again.")
        return (await self._shared_toolbox()).under(login)

    async def _shared_toolbox(self) -> Toolbox:
        settings = self.settings
        async with self._opening:
            if self._toolbox is None and self._hosts_graph:
                available = embedders(settings, self._service, self._notify)
                self._toolbox = Toolbox(self._hosts_graph, available, trusted=settings.trust_investor_direction)
            elif self._toolbox is None:
                self._toolbox = await self._opened.enter_async_context(
                    open_toolbox(settings, self._service, self._notify)
                )
            return self._toolbox


async def _impersonating(user: str) -> GraphLogin:
    return GraphLogin(impersonate=user)
