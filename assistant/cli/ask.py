"""`assistant "QUESTION"`"""

import argparse
import asyncio
import sys
import time
from collections.abc import AsyncIterator

from assistant.api import Assistant
from assistant.cli import files
from assistant.cli.output import as_json, progress, show_markdown
from assistant.events import Event
from assistant.settings import Settings
from assistant.state import Result, Status
from assistant.text import counted

EXIT_CODES: dict[Status, int] = {"complete": 0, "failed": 1, "partial": 3, "no_evidence": 3}


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.output:
        files.write(options.output, "", "a")  # Find a bad path before the run, not after it.
    return asyncio.run(_ask(options, settings))


async def _ask(options: argparse.Namespace, settings: Settings) -> int:
    async with Assistant(settings, notify=progress) as assistant:
        return await follow(assistant.stream(options.question), options)


async def follow(events: AsyncIterator[Event], options: argparse.Namespace) -> int:
    started = time.monotonic()
    async for event in events:
        if event.kind != "finished":
            progress(event.message, indent=2 * (event.kind in ("call", "validation")))
    result = Result.model_validate(event.data)
    deliver(result, options)
    usage = result.usage
    progress(
        f"{result.status.replace('_', ' ').capitalize()} in {time.monotonic() - started:.1f} s: "
        f"{counted(usage.calls, 'model call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    )
    if result.status == "failed":
        print(f"Error: {result.gaps[0]}", file=sys.stderr)
    return EXIT_CODES[result.status]


def deliver(result: Result, options: argparse.Namespace) -> None:
    text = as_json(result.model_dump(mode="json")) if options.json else result.report
    if options.output:
        files.write(options.output, text)
    elif options.json:
        sys.stdout.write(text)
    else:
        show_markdown(text)
