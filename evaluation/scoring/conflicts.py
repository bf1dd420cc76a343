"""Labels that break the playbook, by the checks that the adherence judge puts a decision through."""

from typing import Literal

from evaluation.judges.adherence import Handling, breaches, is_left_to_a_person, tone_breaches
from evaluation.judges.expectation import Expectation
from evaluation.judges.findings import Finding, finding
from evaluation.scoring.grading import Marked
from evaluation.scoring.labels import Label
from playbook.schema import Policy
from playbook.vocabulary import EXCEPTION_STATUSES, Oversight, Resolution
from rules.events import Decided
from rules.frozen import Frozen


class LabelConflict(Frozen):
    shipment_id: str
    line: int
    label_line: int
    clauses: tuple[str, ...]
    reasons: tuple[str, ...]
    # "reading": the label is at fault only if the driver's note was read rightly.
    rests_on: Literal["record", "reading"]


def label_conflict(marked: Marked, policy: Policy, is_challenged: bool) -> LabelConflict | None:
    """A label is not blamed on the strength of a reading that a reader, an agent or a judge has doubts about."""
    row, label = marked
    if row.decision is None:
        return None
    opinion = row.decision.opinion
    is_sure = not (is_challenged or opinion.doubt or opinion.views)
    expected = Expectation(row.decision.facts, row.decision.snapshot, policy)
    if label.is_exception:
        # A label that allows several resolutions breaks the playbook only if each of them does.
        each = [_breaches(resolution, label, expected, is_sure) for resolution in label.resolutions or [None]]
        found = (each[0] if all(each) else []) + tone_breaches(label.tone, row, expected)
    else:
        found = [one for one in [_is_an_exception(row.decision, expected)] if is_sure or not one.needs_the_note]
    return _conflict(marked, found) if found else None


def _breaches(resolution: Resolution | None, label: Label, expected: Expectation, is_sure: bool) -> list[Finding]:
    most = max(label.people, key=lambda person: person.rank, default=Oversight.DECIDES)
    answer = Handling(
        resolution,
        Oversight.FOLLOWS_UP if most is Oversight.NOBODY else most,
        locker_id=label.locker_id,
        open_to_choice=is_left_to_a_person(expected),
    )
    return [one for one in breaches(answer, expected) if is_sure or not one.needs_the_note]


def _is_an_exception(decision: Decided, expected: Expectation) -> Finding:
    assert decision.exception
    status = decision.exception.status
    if status in EXCEPTION_STATUSES:
        reason = f"A scan of {status} that is neither stale nor a duplicate is an exception."
        return finding(reason, expected.lead.clause, needs_the_note=False)
    return finding("The note makes this scan an exception.", "T4")


def _conflict(marked: Marked, found: list[Finding]) -> LabelConflict:
    return LabelConflict(
        shipment_id=marked.label.shipment_id,
        line=marked.row.line,
        label_line=marked.label.line,
        clauses=tuple(dict.fromkeys(clause for one in found for clause in one.clauses)),
        reasons=tuple(dict.fromkeys(one.reason for one in found)),
        rests_on="reading" if all(one.needs_the_note for one in found) else "record",
    )
