"""Where a run stands between two steps, as plain JSON, and what it gives in the end."""

from typing import Literal

from pydantic import BaseModel

from assistant.evidence import Call, ToolResult

Status = Literal["running", "complete", "partial", "no_evidence", "failed"]
Step = Literal["plan", "judge", "choose", "query", "write", "review"]
Agent = Literal["manager", "database", "analyst", "reviewer"]
Speaker = Literal["database", "analyst"]
ReportKind = Literal["lookup", "company", "comparison", "industry"]
Part = Literal["summary", "outlook"]
Topic = Literal["profile", "people", "news", "links", "companies", "other"]


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


class TaskLedger(BaseModel):
    """The Manager's facts and plan. A model wrote them, so they are never shown as findings."""

    kind: ReportKind
    given: list[str]
    guesses: list[str]
    plan: list[str]


class ProgressLedger(BaseModel):
    satisfied: bool = False
    looping: bool = False
    progress: bool = True
    next: Speaker = "analyst"
    instruction: str = ""
    by: Literal["model", "code"] = "code"


class Outcome(BaseModel):
    """What the last agent's turn came to, in code's words."""

    of: Speaker
    troubles: list[str] = []
    """Empty when the turn did what the plan expected."""
    progress: bool = True
    failure: str | None = None
    """Why the agent gave no usable reply."""


class Sentence(BaseModel):
    """Something that the Analyst wrote, and how far it has come through the checks."""

    part: Part
    cites: list[str]
    text: str
    standing: Literal["checked", "to_review", "reviewed", "rejected", "withheld"]
    findings: list[str] = []


class Draft(BaseModel):
    show: list[str] = []
    omit: list[str] = []
    sentences: list[Sentence] = []
    missing: list[Topic] = []
    results_seen: int = 0
    left_out: bool = False
    """Whether the rows had to be cut to fit the Analyst's window."""

    def standing(self, *standings: str) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.standing in standings]


class RunState(BaseModel):
    version: Literal[1] = 1
    run_id: str
    question: str
    status: Status = "running"
    step: Step = "plan"
    tasks: list[TaskLedger] = []
    """The first plan, and one more for each reset."""
    ledgers: list[ProgressLedger] = []
    """One for each round."""
    outcome: Outcome | None = None
    stalls: int = 0
    repairs: int = 0
    handles_used: int = 0
    pending: dict[str, Call] = {}
    """The calls that were chosen and not yet run, by the handle that each result will have."""
    declined: bool = False
    """Whether the Database agent last found no call that expresses what it was asked."""
    draft: Draft | None = None
    from_sample: bool = False
    stopped_by: str | None = None
    """The limit or failure that ended the run early."""
    usage: dict[Agent, Usage] = {}

    @property
    def task(self) -> TaskLedger:
        return self.tasks[-1]

    @property
    def kind(self) -> ReportKind:
        return self.task.kind if self.tasks else "lookup"


class Claim(BaseModel):
    text: str
    rows: list[str]
    """The handles of the rows that it rests on. A result's own handle stands for its total."""
    checked: Literal["stated", "checked", "reviewed"] = "stated"
    """`stated`: code wrote it from the rows. `checked`: a model wrote it, and code accounted for all of it.
    `reviewed`: code found nothing wrong, and a model reviewed what code cannot decide."""
    interpretation: bool = False


class Result(BaseModel):
    run_id: str
    status: Status
    question: str
    report: str
    claims: list[Claim]
    evidence: list[ToolResult]
    gaps: list[str]
    withheld: int
    usage: Usage
