"""The options of `eval`, `compare` and `examples`. Only the standard library is imported."""

import argparse
from collections.abc import Callable
from pathlib import Path


def add(command: Callable[..., argparse.ArgumentParser]) -> None:
    evaluate = command("eval", "score the answers to a file of questions with known answers", json=True)
    evaluate.add_argument("questions", type=Path, metavar="FILE", help="JSON Lines; see docs/evaluation.md")
    add_run_options(evaluate)

    compare = command("compare", "compare two results of `eval`; exit 1 on a regression", json=True)
    compare.add_argument("before", type=Path, metavar="BEFORE")
    compare.add_argument("after", type=Path, metavar="AFTER")
    compare.add_argument(
        "--tolerance", type=float, default=0, metavar="POINTS", help="by how much the shares may worsen (default 0)"
    )

    examples = command("examples", "list, promote or remove the worked examples taken from stored runs", json=True)
    examples.add_argument("action", choices=["list", "promote", "remove"])
    examples.add_argument("runs", nargs="*", metavar="RUN")
    examples.add_argument(
        "--questions", type=Path, metavar="FILE", help="to promote: the evaluation that must not fall"
    )
    _add_selection(examples)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """The baselines take them too."""
    parser.add_argument("--results", type=Path, metavar="FILE", help="where to append results, and go on from")
    parser.add_argument("--restart", action="store_true", help="move the earlier results aside and start again")
    _add_selection(parser)


def _add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kind", action="append", default=[], help="only questions of this kind; may be repeated")
    parser.add_argument("--sample", type=int, metavar="N", help="only N questions, spread over the kinds")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="which sample (default 0)")
