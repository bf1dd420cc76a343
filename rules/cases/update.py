"""The events of one command, gathered so that each step sees the state that the last one left."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from hashlib import blake2b

from playbook.calendar import add_business_days, local_day
from playbook.reasons import AWAITING_PICKUP, RETURNING
from playbook.schema import Policy
from playbook.vocabulary import ActionKind, Package, Status, Tier
from rules.cases.evolve import evolve
from rules.cases.phases import Phase, check_move
from rules.cases.state import Case, Shipment
from rules.commands import Context
from rules.events import Event
from rules.facts import NO_FACTS
from rules.inputs import Locker
from rules.instructions import Directions
from rules.policy.local import local_policy
from rules.policy.plan import Closure, Snapshot

DIVERSIONS = frozenset({ActionKind.HOLD, ActionKind.REROUTE, ActionKind.RETURN})
_LASTS_WHILE = {AWAITING_PICKUP: Phase.AWAITING_PICKUP, RETURNING: Phase.RETURNING}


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

    @property
    def later_day_asked_for(self) -> date | None:
        """Only while it is further off than the next working day, which is when a parcel would come unasked."""
        day = self.state.asked_day
        if day is None or day <= add_business_days(self.policy.calendar, self.at, 1):
            return None
        return day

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
        settled=_is_settled(state),
        replaced=state.replacement is not None,
        credited=state.credited,
        unfit=state.unfit,
        trip_allowed=state.phase is Phase.TRIP_REQUESTED,
        hold_expired=state.phase is Phase.HOLD_EXPIRED,
        blocked=state.blocked,
        going_back=progress.returning and not progress.ended,
        earlier_reasons=_reasons_that_still_hold(case, parcel.pickup_by) if case else (),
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


def _is_settled(state: Shipment) -> bool:
    """What the scan being decided says of a door has been overtaken by an answer, or by a pickup point."""
    case, scan = state.open_case, state.awaiting
    if case is None or scan is None or scan.carried != NO_FACTS:
        return False
    if case.ready_at and scan.at < case.ready_at:
        return True
    return case.is_answered and (scan.at < case.reported_at or _was_diverted_on_its_round(state, case))


def _was_diverted_on_its_round(state: Shipment, case: Case) -> bool:
    """It has not gone out since, so a driver who tries the door had not heard."""
    decision = case.in_force
    if decision is None or state.standing is None or decision.plan.action not in DIVERSIONS:
        return False
    return all(later.status is not Status.OUT_FOR_DELIVERY for later in state.tracking.since(decision.at))


def _reasons_that_still_hold(case: Case, pickup_by: date | None) -> tuple[str, ...]:
    """A parcel that has left a pickup point, or its way back, can be sent there again, and that is news."""
    reasons = [name for name in case.reasons if _LASTS_WHILE.get(name, case.phase) is case.phase]
    if case.ready_at and case.phase is Phase.AWAITING_PICKUP:
        reasons.append(AWAITING_PICKUP)
    elif case.in_force and case.in_force.snapshot.pickup_by != pickup_by:  # so is a new last day
        reasons = [name for name in reasons if name != AWAITING_PICKUP]
    return tuple(dict.fromkeys(reasons))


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
