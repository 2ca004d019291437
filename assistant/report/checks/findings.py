"""What a check returns."""

from pydantic import BaseModel


class Finding(BaseModel):
    """A span of the text, in Python string offsets, that the evidence does not support."""

    start: int
    end: int
    reason: str


class Verdict(BaseModel):
    findings: list[Finding] = []
    needs_review: bool = False
    """Nothing was found wrong, but code could not decide all that the sentence states."""
