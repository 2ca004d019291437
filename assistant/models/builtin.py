"""The chat model that runs in this process and needs no key."""

import asyncio
import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from assistant.errors import ModelError
from assistant.events import Notify
from assistant.models.chat import Completion, Message
from assistant.models.hub import ensure_files
from assistant.resources import require_local_extra
from assistant.settings import Settings
from assistant.state import Usage

if TYPE_CHECKING:
    from mistralrs import ChatCompletionResponse, Runner

T = TypeVar("T")
_FILES = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_OUTPUT_TOKENS = 700


class BuiltinModel:
    bounded = True

    def __init__(self, settings: Settings, notify: Notify) -> None:
        require_local_extra("mistralrs", "The built-in model", "set OPENAI_API_KEY")
        self._settings = settings
        self._notify = notify
        self._lock = threading.Lock()
        self._runner: Runner | None = None
        self.name = settings.builtin_model.rpartition("/")[2]
        self.label = f"the built-in {self.name}, on this machine"
        # The model could take 8,192, but two cores read only about 100 tokens a second.
        self.context_tokens = settings.context_tokens or 4096

    async def load(self) -> None:
        if self._runner is None:
            await _in_daemon_thread(self._loaded)

    async def complete(self, messages: Sequence[Message], name: str, schema: dict[str, Any]) -> Completion:
        return await _in_daemon_thread(lambda: self._complete(messages, schema))

    def _complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> Completion:
        runner = self._loaded()
        from mistralrs import ChatCompletionRequest

        request = ChatCompletionRequest(
            model="default",
            messages=cast(Any, list(messages)),
            grammar_type="json_schema",
            grammar=json.dumps(schema | {"x-guidance": {"whitespace_flexible": False}}),
            temperature=self._settings.temperature or 0,
            max_tokens=self._settings.max_output_tokens or _OUTPUT_TOKENS,
        )
        with self._lock, _explained():
            response = cast("ChatCompletionResponse", runner.send_chat_completion_request(request))
        choice, usage = response.choices[0], response.usage
        return Completion(
            choice.message.content or "",
            Usage(calls=1, input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens),
            "length" if choice.finish_reason == "length" else "done",
        )

    def _loaded(self) -> "Runner":
        os.environ.setdefault("RUST_LOG", "off")  # Read on import. It would log where the report goes.
        from mistralrs import Runner, Which

        with self._lock, _explained():
            if self._runner is None:
                folder = ensure_files(self._settings.builtin_model, _FILES, self._announce)
                self._notify("Loading the built-in model")
                self._runner = Runner(
                    which=cast(Any, Which.Plain(model_id=str(folder))),
                    in_situ_quant="Q8_0",
                    max_seqs=1,
                    prefix_cache_n=0,  # On a CPU it never evicts a cached prompt, and each holds 200 KB a token.
                    token_source="none",
                )
            return self._runner

    def _announce(self, size: int) -> None:
        self._notify(
            f"Downloading the built-in model {self._settings.builtin_model} once ({size / 1e9:.1f} GB). "
            "To use a hosted model instead, press Ctrl-C and set OPENAI_API_KEY, or see .env.example."
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f"The built-in model failed ({cause}): it needs 6 GB of memory, or set OPENAI_API_KEY."
        ) from error


async def _in_daemon_thread(work: Callable[[], T]) -> T:
    """Generation cannot be interrupted, and an executor's thread would hold up Ctrl-C until it ends."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
