"""The commands and their options. Only the standard library is imported, so that `--help` is quick."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_EXIT_CODES = "exit codes: 0 complete, 1 failed, 2 bad usage or settings, 3 partial or no evidence, 130 interrupted"


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="assistant",
        usage='assistant "QUESTION" [options]\n       assistant COMMAND ...',
        description="Answers questions from a Neo4j graph of companies, with every claim checked against its rows.",
        epilog=_EXIT_CODES,
    )
    commands = parser.add_subparsers(title="commands", metavar="", prog="assistant")
    _add_commands(commands)
    if not arguments:
        parser.print_help()
        parser.exit(2)
    if arguments[0] not in (*commands.choices, "-h", "--help"):
        arguments = ["ask", *arguments]
    return parser.parse_args(arguments)


def _add_commands(commands: Any) -> None:
    def command(name: str, purpose: str, *, json: bool = False) -> argparse.ArgumentParser:
        parser: argparse.ArgumentParser = commands.add_parser(name, help=purpose, description=purpose)
        parser.set_defaults(module=name)
        if json:
            parser.add_argument("--json", action="store_true", help="print JSON")
        return parser

    ask = command("ask", "answer a question (the default; see `assistant ask --help`)", json=True)
    ask.add_argument("question", metavar="QUESTION", help="in quotes")
    ask.add_argument("--output", type=Path, metavar="FILE", help="write the answer to this file instead")

    tool = command("tool", "list the ten tools, or print one call's rows")
    tool.add_argument("name", nargs="?", metavar="NAME")
    tool.add_argument("arguments", nargs="?", metavar="JSON", help="""such as '{"company_name": "Microsoft"}'""")

    check = command("check", "check any text against any JSON; exit 1 if something is unsupported", json=True)
    check.add_argument("text", type=Path, metavar="TEXT_FILE")
    check.add_argument("--evidence", type=Path, metavar="JSON_FILE", required=True)

    load = command("load", "load a folder of CSV files into the graph")
    load.add_argument("folder", type=Path, nargs="?", metavar="DIR")
    load.add_argument("--replace", action="store_true", help="also drop what the files no longer hold")
    load.add_argument("--reembed", action="store_true", help="embed all articles again with the configured model")
    load.add_argument("--write-remote", action="store_true", help="allow writing to the server in NEO4J_URI")
    load.add_argument("--yes", action="store_true", help="do not ask before dropping data")

    db = command("db", "show, stop or empty the local Neo4j", json=True)
    db.add_argument("action", choices=["status", "stop", "reset"])
    db.add_argument("--yes", action="store_true", help="do not ask before a reset")

    command("doctor", "check the server, schema, indexes, embedder and model", json=True)
