"""`assistant compare`."""

import argparse
import sys

from assistant.cli.output import as_json
from assistant.cli.scores import comparison_text
from assistant.evaluation.results import read_results
from assistant.evaluation.summary import compare
from assistant.settings import Settings


def run(options: argparse.Namespace, settings: Settings) -> int:
    comparison = compare(read_results(options.before).records, read_results(options.after).records, options.tolerance)
    sys.stdout.write(as_json(comparison.model_dump()) if options.json else comparison_text(comparison))
    return 1 if comparison.regressions else 0
