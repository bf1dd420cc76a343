"""Bring one parcel into line with an incident that was declared, moved or ended."""

from playbook.vocabulary import DELAYS, Package, Status
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import decision_on
from rules.cases.instruction_checks import next_day
from rules.cases.lifecycle import open_case
from rules.cases.phases import MOVING
from rules.cases.state import Shipment
from rules.cases.telling import Voice
from rules.cases.update import CaseUpdate
from rules.commands import FollowIncident
from rules.facts import Facts
from rules.messages.script import Cause, Promise
from rules.policy.escalation import PERISHABLE_WAIT, PROMISE_MISSED
from rules.policy.plan import Closure
from rules.policy.table import plan_for
from rules.terms import Timer, Verdict


def follow_incident(update: CaseUpdate, _: FollowIncident) -> None:
    """It is safe to repeat: a parcel that is already in line gives no events."""
    state, incident = update.state, update.context.incident
    progress = state.tracking.progress
    if progress.ended or progress.returning or state.awaiting:
        return
    if incident and is_touched(state, incident):
        _move_past(update, incident)
    elif incident is None:
        _bring_forward(update)


def is_touched(state: Shipment, incident: Closure) -> bool:
    case = state.open_case
    if case is None:
        return _is_promised_inside(state, incident)
    if state.blocked:
        return _is_blocked_only_by_the_delay(state)
    if case.in_force is None or case.phase not in MOVING:
        return False
    plan = case.in_force.plan
    if not plan.redelivers:
        return _is_promised_inside(state, incident)
    if plan.incident_id:
        return case.in_force.snapshot.incident != incident
    return plan.by is None or plan.by <= incident.until


def _is_promised_inside(state: Shipment, incident: Closure) -> bool:
    if state.trip is None and state.tracking.progress.status is Status.READY_FOR_PICKUP:
        return False  # it has arrived, and waits for the customer
    day = (state.trip and state.trip.by) or state.parcel.promised_by
    return Timer.PROMISED_DAY in state.timers and day is not None and day <= incident.until


def _is_blocked_only_by_the_delay(state: Shipment) -> bool:
    case = state.case
    is_a_delay = case is not None and case.decision is not None and case.decision.plan.situation in DELAYS
    return is_a_delay and _is_only_about_the_delay(state)


def _is_only_about_the_delay(state: Shipment) -> bool:
    """Every referral is one that the delay's own decision made, and none is a doubt or a danger."""
    case, order = state.case, state.open_order
    if case is None or case.decision is None or order is None:
        return False
    decision = case.decision
    facts = decision.facts
    only_a_delay = Facts(delayed=True, delay_hours=facts.delay_hours, day=facts.day, reasons=facts.reasons)
    if facts.but(from_a_carrier=False) != only_a_delay or len(facts.reasons) > 1 or decision.opinion.referrals:
        return set(order.referrals) == {PROMISE_MISSED}
    return set(order.referrals) <= {*decision.plan.referrals, PERISHABLE_WAIT, PROMISE_MISSED}


def _move_past(update: CaseUpdate, incident: Closure) -> None:
    order = update.state.open_order
    if order and _is_only_about_the_delay(update.state):
        update.record(e.WorkOrderClosed(at=update.at, order_id=order.order_id, verdict=Verdict.OVERTAKEN))
    if update.state.open_case is None:
        open_case(update, incident.reason)

    facts = Facts(delayed=True, reasons=(incident.reason,), day=update.later_day_asked_for)
    # A perishable that was only recommended for replacement has not been found unfit.
    parcel = update.snapshot().but(trip_allowed=True, unfit=False, standing=None)
    plan = plan_for(facts, parcel, update.policy)
    carry_out(update, decision_on(update, plan, facts, parcel, DecidedBy.RULES), Voice())


def _bring_forward(update: CaseUpdate) -> None:
    """A perishable stays held for its decision."""
    case = update.state.open_case
    if case is None or case.in_force is None or update.state.blocked:
        return
    plan = case.in_force.plan
    day = update.later_day_asked_for or next_day(update)
    if plan.incident_id is None or plan.by is None or plan.by <= day:
        return
    if update.state.parcel.package is Package.PERISHABLE:
        return
    plan = plan.but(by=day, incident_id=None, credit=0)
    decision = decision_on(update, plan, case.facts, update.snapshot(), DecidedBy.RULES)
    carry_out(update, decision, Voice(Cause.ARRANGED, Promise.ESTIMATE))
