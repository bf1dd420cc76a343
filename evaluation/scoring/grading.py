"""One row against its label."""

from enum import StrEnum
from typing import NamedTuple

from evaluation.handled import Handled
from evaluation.scoring.labels import Label
from playbook.vocabulary import Oversight
from rules.policy.escalation import DOUBT
from rules.policy.plan import Plan, Referral, strongest


class Grade(StrEnum):
    RIGHT = "right"
    DEFERRED = "deferred"  # not as labelled, but put to a person
    SILENT = "silent"  # not as labelled, and nobody was asked


class Marked(NamedTuple):
    row: Handled
    label: Label

    @property
    def plan(self) -> Plan | None:
        return self.row.decision.plan if self.row.decision else None

    @property
    def grade(self) -> Grade:
        return grade(self.plan, self.label)

    @property
    def tone_is_right(self) -> bool | None:
        """None with no message, as while a person decides, or no tone to compare it with."""
        message, tone = self.row.message, self.label.tone
        return message.tone is tone if message and tone else None

    @property
    def reason_is_right(self) -> bool | None:
        if not self.label.reasons:
            return None
        if self.plan is None:
            return not self.label.is_exception
        return is_same_reason(self.plan, self.label)

    @property
    def escalation_is_right(self) -> bool | None:
        people = self.label.people
        return (person_in(self.plan) is Oversight.NOBODY) == (Oversight.NOBODY in people) if people else None

    @property
    def is_complete(self) -> bool:
        return is_same_action(self.plan, self.label) and self.tone_is_right is not False

    @property
    def matches(self) -> bool:
        return self.is_complete and self.grade is Grade.RIGHT


def grade(plan: Plan | None, label: Label) -> Grade:
    person, same = person_in(plan), is_same_action(plan, label)
    # A label that is silent on escalation accepts what the playbook calls for. Doubt is always extra work.
    wanted = label.people or (_person(tuple(call for call in plan.referrals if call != DOUBT) if plan else ()),)
    if same and person in wanted:
        return Grade.RIGHT
    needlessly_told = same and person is Oversight.TOLD and wanted == (Oversight.NOBODY,)
    return Grade.DEFERRED if person is Oversight.DECIDES or needlessly_told else Grade.SILENT


def is_same_action(plan: Plan | None, label: Label) -> bool:
    if plan is None or not label.is_exception:
        return plan is None and not label.is_exception
    if label.resolutions and plan.resolution not in label.resolutions:
        return False
    if label.reasons and not is_same_reason(plan, label):
        return False
    return label.locker_id in (None, plan.locker_id)


def is_same_reason(plan: Plan, label: Label) -> bool:
    """A danger at a failed attempt is not the decision's own reason, but it is why a person is called."""
    found = {plan.reason, *(trigger.removesuffix("_delivered") for trigger in plan.triggers)}
    return not found.isdisjoint(label.reasons)


def person_in(plan: Plan | None) -> Oversight:
    return _person(plan.referrals if plan else ())


def _person(calls: tuple[Referral, ...]) -> Oversight:
    """A follow-up is no escalation."""
    person = strongest(calls)
    return Oversight.NOBODY if person is Oversight.FOLLOWS_UP else person
