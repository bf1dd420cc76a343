"""The events of one command, gathered so that each step sees the state that the last one left."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from hashlib import blake2b

from playbook.calendar import local_day
from playbook.schema import Policy
from playbook.vocabulary import Package, Tier
from rules.cases.evolve import evolve
from rules.cases.phases import Phase, check_move
from rules.cases.state import Shipment
from rules.commands import Context
from rules.events import Event
from rules.facts import NO_FACTS
from rules.inputs import Locker
from rules.instructions import Directions
from rules.policy.local import local_policy
from rules.policy.plan import Closure, Snapshot


@dataclass(slots=True)
class CaseUpdate:
    state: Shipment
    context: Context
    house_policy: Policy  # before any merchant's changes or depot's calendar
    at: datetime  # when it happened: a scan's own time, else now
    events: list[Event] = field(default_factory=list)

    @property
    def policy(self) -> Policy:
        return local_policy(self.house_policy, self.state.parcel.merchant_id, self.context.depot)

    @property
    def today(self) -> date:
        return local_day(self.policy.calendar, self.at)

    def record(self, event: Event) -> None:
        after = evolve(self.state, event)
        check_move(self.state.phase, after.phase)
        self.events.append(event)
        self.state = after

    def direct(self, directions: Directions) -> None:
        self.context = replace(self.context, directions=directions)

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
        attempts=state.attempts,
        lockers=tuple(_counting_own_slot(locker, state) for locker in context.lockers),
        delivered=progress.ended,
        standing=None if state.blocked else state.standing,
        settled=_is_old_news(state),
        replaced=state.replacement is not None,
        credited=state.credited,
        unfit=state.unfit,
        trip_allowed=state.phase is Phase.TRIP_REQUESTED,
        hold_expired=state.phase is Phase.HOLD_EXPIRED,
        blocked=state.blocked,
        going_back=progress.returning and not progress.ended,
        earlier_reasons=case.reasons if case else (),
        knows_access=_knows_access(state, context),
        carrier=parcel.carrier,
        merchant_id=parcel.merchant_id,
        depot=context.depot,
        incident=context.incident,
        told_of_incident=_is_told_of(context.incident, state),
        pickup_by=parcel.pickup_by,
        value=parcel.value,
        needs_someone=bool(parcel.signature_required or parcel.amount_due),
    )


def _is_old_news(state: Shipment) -> bool:
    """The scan being decided is older than one that the customer or a person has dealt with."""
    case, late = state.open_case, state.awaiting
    if case is None or late is None:
        return False
    return case.is_answered and late.at < case.reported_at and late.carried == NO_FACTS


def _is_told_of(incident: Closure | None, state: Shipment) -> bool:
    in_force = state.open_case.in_force if state.open_case else None
    return in_force is not None and in_force.plan.incident_id is not None and in_force.snapshot.incident == incident


def _knows_access(state: Shipment, context: Context) -> bool:
    if not (context.directions.details or context.remembered_details):
        return False
    return not any(action.request.has_details and action.stands for action in state.actions.values())


def _counting_own_slot(locker: Locker, state: Shipment) -> Locker:
    if locker.locker_id == state.slot and locker.free_slots is not None:
        return locker.but(free_slots=max(locker.free_slots, 0) + 1)
    return locker
