"""Holding each sentence that the Analyst wrote to the rows that it cites."""

from collections.abc import Sequence

from assistant.evidence import Citation, Evidence, resolve
from assistant.report.checks import check_sentence
from assistant.state import Part, Sentence
from assistant.text import one_line

_LONGEST = 1000


def citations(evidence: Evidence, handles: Sequence[str]) -> list[Citation]:
    """One for each result, with every row that the handles name in it."""
    positions: dict[str, set[int]] = {}
    for citation, _ in filter(None, (resolve(evidence, handle) for handle in handles)):
        positions.setdefault(citation.result.handle, set()).update(citation.positions)
    return [Citation(evidence[handle], tuple(sorted(found))) for handle, found in positions.items()]


def validate(part: Part, cites: list[str], text: str, evidence: Evidence) -> Sentence:
    text = one_line(text)
    findings = [f"There is no row {one_line(handle, 20)}." for handle in cites if resolve(evidence, handle) is None]
    if not cites:
        findings.append("It cites no row.")
    if len(text) > _LONGEST:
        findings.append("It is too long.")
    elif not text.rstrip("\"'”’)").endswith((".", "!", "?")):
        findings.append("It is not a whole sentence.")
    if not findings:
        verdict = check_sentence(text, citations(evidence, cites))
        if not verdict.findings:
            return Sentence(
                part=part, cites=cites, text=text, standing="to_review" if verdict.needs_review else "checked"
            )
        findings = [finding.reason for finding in verdict.findings]
    return Sentence(part=part, cites=cites, text=text[:_LONGEST], standing="rejected", findings=findings)
