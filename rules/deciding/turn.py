"""The events of one command, gathered so that each step sees the state that the last one left."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b

from playbook.schema import Policy
from playbook.vocabulary import Package, Resolution, Status, Tier
from rules.commands import Surroundings
from rules.events import Event
from rules.evolve import evolve
from rules.facts import NO_FACTS
from rules.inputs import Locker
from rules.plan import Circumstances
from rules.state import Shipment


@dataclass(slots=True)
class Turn:
    state: Shipment
    around: Surroundings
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

    def circumstances(self) -> Circumstances:
        return circumstances_of(self.state, self.around, self.at)


def circumstances_of(state: Shipment, around: Surroundings, at: datetime) -> Circumstances:
    parcel, progress, case = state.parcel, state.trail.progress, state.case
    return Circumstances(
        at=at,
        tier=around.customer.tier if around.customer else Tier.STANDARD,
        history=case.history if case else 0,
        package=parcel.package or Package.STANDARD,
        size=parcel.size,
        zip_code=parcel.zip_code,
        attempts=progress.attempts,
        lockers=tuple(_counting_own_slot(locker, state) for locker in around.lockers),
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
    return any(mark.status is Status.RETURNING and mark.at >= case.opened_at for mark in state.trail.marks)


def _counting_own_slot(locker: Locker, state: Shipment) -> Locker:
    if locker.locker_id == state.slot and locker.free_slots is not None:
        return locker.but(free_slots=max(locker.free_slots, 0) + 1)
    return locker
