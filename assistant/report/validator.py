"""Holding each sentence that the Analyst wrote to the rows that it cites."""

from collections.abc import Sequence

from assistant.evidence import Citation, Evidence, Row, resolve, whole
from assistant.report.checks import check_sentence
from assistant.state import Part, Sentence
from assistant.text import one_line, words

_LONGEST = 1000
_PHRASE = 5


def citations(evidence: Evidence, handles: Sequence[str]) -> list[Citation]:
    """One for each result, with every row that the handles name in it."""
    positions: dict[str, set[int]] = {}
    for citation, _ in filter(None, (resolve(evidence, handle) for handle in handles)):
        positions.setdefault(citation.result.handle, set()).update(citation.positions)
    return [Citation(evidence[handle], tuple(sorted(found))) for handle, found in positions.items()]


def _borrowed(text: str, cites: list[str], evidence: Evidence) -> list[str]:
    """A phrase from an article that is not cited. The reviewer sees only the cited rows, and could not tell."""

    def worded(row: Row) -> str:
        return f" {' '.join(words(' '.join(str(row.get(field) or '') for field in ('title', 'text', 'content'))))} "

    said = words(text)
    runs = (said[start : start + _PHRASE] for start in range(len(said) - _PHRASE + 1))
    cited = "".join(worded(row) for citation in citations(evidence, cites) for row in citation.rows)
    telling = [f" {' '.join(run)} " for run in runs if sum(len(w) > 3 and f" {w} " not in cited for w in run) >= 3]
    for citation in map(whole, evidence.values() if telling else ()):
        for row, handle in citation.handled_rows:
            other = worded(row)
            if phrase := next((phrase for phrase in telling if phrase in other), None):
                return [f"“{phrase.strip()}” is from {handle}, which is not cited."]
    return []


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
        findings = [finding.reason for finding in verdict.findings]
        if verdict.needs_review and not findings:
            findings = _borrowed(text, cites, evidence)
        if not findings:
            return Sentence(
                part=part, cites=cites, text=text, standing="to_review" if verdict.needs_review else "checked"
            )
    return Sentence(part=part, cites=cites, text=text[:_LONGEST], standing="rejected", findings=findings)
