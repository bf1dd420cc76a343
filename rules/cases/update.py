"""The events of one command, gathered so that each step sees the state that the last one left."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b

from playbook.schema import Policy
from playbook.vocabulary import Package, Resolution, Status, Tier
from rules.cases.evolve import evolve
from rules.cases.state import Shipment
from rules.commands import Context
from rules.events import Event
from rules.facts import NO_FACTS
from rules.inputs import Locker
from rules.policy.plan import Snapshot


@dataclass(slots=True)
class CaseUpdate:
    state: Shipment
    context: Context
    policy: Policy
    at: datetime  # when it happened: a scan's own time, else now
    events: list[Event] = field(default_factory=list)

    def record(self, event: Event) -> None:
        self.events.append(event)
        self.state = evolve(self.state, event)

    def new_id(self, kind: str, *parts: object) -> str:
        """Derived and not drawn, so that the same scans give the same ids however often they are run."""
        seed = "|".join(map(str, (self.state.shipment_id, self.at.isoformat(), *(parts or [self.state.version]))))
        return f"{kind}_{blake2b(seed.encode(), digest_size=9).hexdigest()}"

    def snapshot(self) -> Snapshot:
        return snapshot_of(self.state, self.context, self.at)


def snapshot_of(state: Shipment, context: Context, at: datetime) -> Snapshot:
    parcel, progress, case = state.parcel, state.tracking.progress, state.case
    return Snapshot(
        at=at,
        tier=context.customer.tier if context.customer else Tier.STANDARD,
        history=case.history if case else 0,
        package=parcel.package or Package.STANDARD,
        size=parcel.size,
        zip_code=parcel.zip_code,
        attempts=progress.attempts,
        lockers=tuple(_counting_own_slot(locker, state) for locker in context.lockers),
        delivered=progress.ended,
        standing=None if state.blocked else state.standing,
        settled=_is_old_news(state) or _is_going_back(state),
        replaced=state.replaced,
        credited=state.credited,
        unfit=state.unfit,
        trip_allowed=bool(case and case.trip_allowed),
        hold_expired=bool(case and case.hold_expired),
        blocked=state.blocked,
    )


def _is_old_news(state: Shipment) -> bool:
    """The scan being decided is older than one that the customer or a person has dealt with."""
    case, late = state.open_case, state.awaiting
    return bool(case and late and case.is_answered and late.at < case.reported_at and late.carried == NO_FACTS)


def _is_going_back(state: Shipment) -> bool:
    case, standing = state.open_case, state.standing
    if not (case and standing and standing.resolution is Resolution.RETURN_TO_SENDER):
        return False
    return any(tracked.status is Status.RETURNING and tracked.at >= case.opened_at for tracked in state.tracking.scans)


def _counting_own_slot(locker: Locker, state: Shipment) -> Locker:
    if locker.locker_id == state.slot and locker.free_slots is not None:
        return locker.but(free_slots=max(locker.free_slots, 0) + 1)
    return locker
