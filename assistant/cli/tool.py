"""`assistant tool [NAME [JSON]]`"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack

from pydantic import JsonValue, TypeAdapter, ValidationError

from assistant.cli.output import as_json, progress
from assistant.errors import UsageError
from assistant.evidence import Call, ToolResult
from assistant.models.providers import hosted_service
from assistant.settings import Settings
from assistant.tools.catalog import TOOLS, parse
from assistant.workspace import open_toolbox


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.name is None:
        for name, tool in TOOLS.items():
            print(f"{name}({', '.join(tool.basic)})\n    {tool.description}")
        return 0
    try:
        args = TypeAdapter(dict[str, JsonValue]).validate_json(options.arguments or "{}")
    except ValidationError as error:
        raise UsageError(f"The arguments must be one JSON object: {error.errors()[0]['msg']}.") from None
    call = Call(tool=options.name, args=args)
    parse(call)  # Before a server is started for it.
    result = asyncio.run(_call(call, settings))
    sys.stdout.write(as_json(result.model_dump(mode="json", exclude={"handle", "error"})))
    return 0


async def _call(call: Call, settings: Settings) -> ToolResult:
    async with AsyncExitStack() as opened:
        if service := hosted_service(settings):
            opened.push_async_callback(service.aclose)
        toolbox = await opened.enter_async_context(open_toolbox(settings, service, progress))
        return await toolbox.call(call)
