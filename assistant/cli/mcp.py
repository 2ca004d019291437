"""`assistant mcp`"""

import argparse
import asyncio
import getpass

from mcp.server.stdio import stdio_server

from assistant.api import Assistant
from assistant.cli.output import progress
from assistant.cli.telemetry import export_spans
from assistant.serve.mcp import create_server
from assistant.settings import Settings


def run(options: argparse.Namespace, settings: Settings) -> int:
    async def serve() -> None:
        # The graph and the model open on first use, since a client waits only briefly for the handshake.
        async with Assistant(settings, notify=progress) as assistant, stdio_server() as (reading, writing):
            server = create_server(assistant, getpass.getuser())
            await server.run(reading, writing, server.create_initialization_options())

    with export_spans():
        asyncio.run(serve())
    return 0
