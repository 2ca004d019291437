"""Which models the settings name."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pydantic import SecretStr

from assistant.errors import UsageError
from assistant.events import Notify
from assistant.models.builtin import BuiltinModel
from assistant.models.chat import ChatModel
from assistant.models.embedders import BuiltinEmbedder, Embedder, HostedEmbedder
from assistant.models.hosted import HostedModel
from assistant.models.service import Service
from assistant.prompts.examples import Example
from assistant.settings import Settings

if TYPE_CHECKING:
    from azure.core.credentials_async import AsyncTokenCredential
    from openai import AsyncOpenAI

DEFAULT_MODEL = "gpt-6-luna"
_OPENAI_EMBEDDERS = ("text-embedding-3-small", "text-embedding-ada-002")


@dataclass(frozen=True)
class Models:
    manager: ChatModel
    specialist: ChatModel
    examples: tuple[Example, ...] | None = None
    """Worked examples to use in place of those that were promoted."""

    async def prepare(self) -> None:
        """Download and load the built-in model, which must not count against a run's time limit."""
        if isinstance(self.specialist, BuiltinModel):
            await self.specialist.load()

    def named(self, name: str | None) -> ChatModel:
        """Another model of the specialists' service."""
        if name is None:
            return self.specialist
        if not isinstance(self.specialist, HostedModel):
            raise UsageError(f"A specialist names the model {name}, which takes a model service: see .env.example.")
        return replace(self.specialist, name=name)

    @property
    def label(self) -> str:
        same = self.manager.label == self.specialist.label
        return self.specialist.label if same else f"{self.specialist.label}, managed by {self.manager.label}"


def chat_models(settings: Settings, service: Service | None, notify: Notify) -> Models:
    if service is None:
        builtin = BuiltinModel(settings, notify)
        return Models(builtin, builtin)
    name = settings.model or settings.foundry_model_deployment_name or DEFAULT_MODEL
    return Models(HostedModel(service, settings.manager_model or name, settings), HostedModel(service, name, settings))


def embedders(settings: Settings, service: Service | None, notify: Notify) -> list[Embedder]:
    """Those available, in order of preference. The built-in one costs nothing and outlives any key."""
    found: list[Embedder] = []
    if service and settings.embedding_deployment_name:
        found.append(HostedEmbedder(service, settings.embedding_deployment_name))
    if find_spec("onnxruntime") and find_spec("tokenizers"):
        found.append(BuiltinEmbedder(notify))
    if service and settings.provider == "openai":
        named = settings.embedding_deployment_name
        found += [HostedEmbedder(service, name, 1536) for name in _OPENAI_EMBEDDERS if name != named]
    return found


def hosted_service(
    settings: Settings, credential: "AsyncTokenCredential | None" = None, client: "AsyncOpenAI | None" = None
) -> Service | None:
    """The caller closes it."""
    return None if settings.provider == "built-in" else Service(settings, credential, client)


def for_client(settings: Settings, client: "AsyncOpenAI", model: str | None) -> Settings:
    """The settings that describe a host's own client, since schemas and windows depend on the kind of service."""
    host, address = client.base_url.host, str(client.base_url)
    named: dict[str, object] = dict.fromkeys(["openai_base_url", "azure_openai_endpoint", "foundry_project_endpoint"])
    named["model"] = model or settings.model or settings.foundry_model_deployment_name
    if host == "api.openai.com":
        return settings.model_copy(update=named | {"openai_api_key": SecretStr("the client's own")})
    if not named["model"]:
        raise UsageError("The client's model is not known: pass `model` with it.")
    is_azure = host.endswith(".azure.com")
    return settings.model_copy(update=named | {"azure_openai_endpoint" if is_azure else "openai_base_url": address})
