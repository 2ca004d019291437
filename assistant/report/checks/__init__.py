"""Checking text against evidence by code. `docs/checks.md` says what is guaranteed and what is not."""

from assistant.report.checks.engine import check, check_sentence
from assistant.report.checks.findings import Finding, Verdict
from assistant.report.checks.language import is_checkable_language

__all__ = ["Finding", "Verdict", "check", "check_sentence", "is_checkable_language"]
