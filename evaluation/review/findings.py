"""What a reviewer reports, and how findings add up to a grade."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict

from playbook.documents.document import Passage
from playbook.vocabulary import Ranked

Reviewer = Literal["compliance", "risk", "comparison"]


class Grade(Ranked):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"


class Kind(StrEnum):
    """Between findings of one grade, the arbiter prefers the earlier kind."""

    BREACH = "breach"
    CONTRADICTION = "contradiction"
    UNCOVERED_BOUNDARY = "uncovered_boundary"
    CHANGED = "changed"
    MISSING = "missing"
    ADDED = "added"
    DEAD_REFERENCE = "dead_reference"
    VAGUE_TERM = "vague_term"


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Quotation(Value):
    text: str
    clause: str
    heading: str
    page: int | None


class Finding(Value):
    grade: Grade
    kind: Kind
    subject: str
    explanation: str
    recommendation: str
    quotations: tuple[Quotation, ...] = ()
    """Two for a contradiction or a boundary; none for something that is missing."""
    policy_clause: str | None = None
    reviewers: tuple[Reviewer, ...] = ()
    found_by: Literal["rules", "model"] = "rules"
    arbitration: str | None = None
    """The views that the arbiter set aside, and why."""


def quote(clause: Passage, text: str) -> Quotation:
    return Quotation(text=text, clause=clause.id, heading=clause.heading, page=clause.page)


def overall_grade(findings: Iterable[Finding]) -> str:
    grades = Counter(finding.grade for finding in findings)
    if grades[Grade.HIGH]:
        return "HIGH"
    if grades[Grade.MEDIUM] >= 2:
        return "MEDIUM"
    return "LOW" if grades else "COMPLIANT"
