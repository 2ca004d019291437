"""What both baselines share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from assistant.models.chat import ChatModel, Completion, Message
from assistant.state import Usage

EXAMPLES = 7
"""As many as the Database agent is shown."""


@dataclass
class Counted:
    """A model that adds up its usage, also that of replies which were no use."""

    model: ChatModel
    usage: Usage = field(default_factory=Usage)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.model, name)

    async def complete(self, messages: Sequence[Message], name: str, schema: dict[str, Any]) -> Completion:
        completion = await self.model.complete(messages, name, schema)
        self.usage += completion.usage
        return completion
