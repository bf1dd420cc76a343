"""What the policy's table takes, and what it gives."""

from datetime import date, datetime
from typing import Literal

from playbook.reasons import AWAITING_PICKUP, UNEXPLAINED, Effect
from playbook.rows import Silence
from playbook.vocabulary import ActionKind, Oversight, Package, Priority, Resolution, Situation, Size, Step, Tier
from rules.frozen import Frozen
from rules.inputs import Depot, Locker

_ACTIONS = {
    Resolution.RESCHEDULE: ActionKind.REDELIVER,
    Resolution.REROUTE_TO_LOCKER: ActionKind.REROUTE,
    Resolution.REPLACE: ActionKind.REPLACE,
    Resolution.RETURN_TO_SENDER: ActionKind.RETURN,
    Resolution.PROCEED: None,
    Resolution.NOT_APPLICABLE: None,
}


class Disposition(Frozen):
    """Where a parcel is headed."""

    resolution: Resolution
    steps: tuple[Step, ...] = ()
    locker_id: str | None = None

    @property
    def holds(self) -> bool:
        return Step.HOLD_AT_DEPOT in self.steps

    @property
    def asks(self) -> bool:
        return Step.ASK_CUSTOMER in self.steps

    @property
    def redelivers(self) -> bool:
        return self.resolution is Resolution.RESCHEDULE and not self.holds

    @property
    def action(self) -> ActionKind | None:
        return ActionKind.HOLD if self.holds else _ACTIONS[self.resolution]


HOLD = Disposition(resolution=Resolution.RESCHEDULE, steps=(Step.HOLD_AT_DEPOT,))
PROCEED = Disposition(resolution=Resolution.PROCEED)
REDELIVER = Disposition(resolution=Resolution.RESCHEDULE)


class Closure(Frozen):
    """An incident, as it bears on one parcel in its scope."""

    incident_id: str
    reason: str
    until: date


class Snapshot(Frozen):
    """Everything besides the note that a decision rests on. It is stored, so the decision can be made again."""

    at: datetime
    tier: Tier = Tier.STANDARD
    history: int = 0
    package: Package = Package.STANDARD
    size: Size | None = None
    zip_code: str | None = None
    attempts: int = 0
    lockers: tuple[Locker, ...] = ()  # those in or serving the zip, with the slots free at that moment
    delivered: bool = False  # or returned: either way, no longer ours to move
    standing: Disposition | None = None  # a hold, reroute, return or replacement already under way
    settled: bool = False  # trouble at a door no longer matters: it has been answered, or the parcel is going back
    replaced: bool = False
    credited: float = 0
    unfit: bool = False  # an earlier decision found it unfit to deliver
    trip_allowed: bool = False  # the customer or a person has asked for another attempt
    hold_expired: bool = False
    blocked: bool = False  # a person has yet to decide an earlier matter
    going_back: bool = False
    return_asked: bool = False  # by the recipient or the sender
    earlier_reasons: tuple[str, ...] = ()  # of this case's decisions
    knows_access: bool = False  # details are on file that no driver has had with this parcel
    carrier: str | None = None
    merchant_id: str | None = None
    depot: Depot | None = None
    incident: Closure | None = None
    told_of_incident: bool = False  # as it now stands
    pickup_by: date | None = None
    value: float | None = None
    needs_someone: bool = False  # to sign or to pay


class Referral(Frozen):
    """One reason to involve a person."""

    trigger: str
    person: Oversight
    clause: str | None = None


def strongest(referrals: tuple[Referral, ...]) -> Oversight:
    return max((referral.person for referral in referrals), key=lambda person: person.rank, default=Oversight.NOBODY)


class LockerVerdict(Frozen):
    locker_id: str
    eligible: bool
    reason: str


class Plan(Disposition):
    situation: Situation
    reason: str = UNEXPLAINED
    priority: Priority
    referrals: tuple[Referral, ...] = ()
    clauses: tuple[str, ...] = ()
    lockers: tuple[LockerVerdict, ...] = ()
    credit: float = 0
    by: date | None = None  # the next delivery, the pickup deadline or the day it goes back
    silence: Silence | None = None
    unfit: bool = False
    carries_on: bool = False  # the standing course is kept, so there is nothing new to do or say
    effects: tuple[Effect, ...] = ()
    untaken: ActionKind | None = None  # what dispatch would have been asked, if the carrier took it
    incident_id: str | None = None
    wording: str | None = None  # the reason's own key under `happened`
    tells_customer: bool = True

    def heading(self, disposition: Disposition) -> "Plan":
        silence = self.silence if disposition.asks else None
        return self.but(
            resolution=disposition.resolution, steps=disposition.steps, locker_id=disposition.locker_id, silence=silence
        )

    @property
    def disposition(self) -> Disposition:
        return Disposition(resolution=self.resolution, steps=self.steps, locker_id=self.locker_id)

    @property
    def person(self) -> Oversight:
        return strongest(self.referrals)

    @property
    def blocking(self) -> bool:
        return self.person is Oversight.DECIDES

    @property
    def escalated(self) -> bool:
        return self.person.rank >= Oversight.TOLD.rank

    @property
    def triggers(self) -> tuple[str, ...]:
        """Why it is escalated."""
        return tuple(
            dict.fromkeys(
                referral.trigger for referral in self.referrals if referral.person is not Oversight.FOLLOWS_UP
            )
        )

    @property
    def work_order(self) -> Literal["blocking", "notice"] | None:
        if self.blocking:
            return "blocking"
        return "notice" if self.referrals else None

    @property
    def awaits_pickup(self) -> bool:
        at_the_depot = (
            self.holds and self.situation is Situation.LAST_ATTEMPT_NO_LOCKER and self.reason != AWAITING_PICKUP
        )
        return at_the_depot or self.resolution is Resolution.REROUTE_TO_LOCKER

    def referring(self, *referrals: Referral) -> "Plan":
        """Calls on a person can be added to a plan, and never taken away."""
        if not referrals:
            return self
        cited = (referral.clause for referral in referrals if referral.clause)
        return self.but(
            referrals=tuple(dict.fromkeys((*self.referrals, *referrals))),
            clauses=tuple(dict.fromkeys((*self.clauses, *cited))),
        )
