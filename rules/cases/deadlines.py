"""The policy's timers: when each starts, and what happens when it runs out."""

from datetime import datetime, timedelta

from playbook.calendar import add_business_days, end_of_day, is_business_day, local_day
from playbook.schema import Policy
from playbook.vocabulary import Resolution, Situation
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import Voice, carry_out, redirecting_decision
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import FireTimer
from rules.messages.script import Cause
from rules.policy.escalation import NO_ANSWER, STALLED
from rules.policy.plan import HOLD, Disposition, Plan
from rules.policy.table import minding_perishables
from rules.policy.vetoes import veto_referral
from rules.terms import Timer

_WHILE_AGENTS_THINK = timedelta(minutes=5)


def start_waiting(update: CaseUpdate, plan: Plan) -> None:
    """A customer's time runs from when they are told."""
    if update.state.timers or update.state.blocked:
        return
    if plan.asks and plan.silence:
        _set(update, Timer.ANSWER, update.at + timedelta(hours=plan.silence.hours))
    elif plan.awaits_pickup and plan.by:
        _set(
            update, Timer.DEPOT_HOLD if plan.holds else Timer.LOCKER_PICKUP, end_of_day(update.policy.calendar, plan.by)
        )


def restart_pickup(update: CaseUpdate) -> None:
    """Days that a parcel spent reaching the locker are not taken from the customer."""
    due_at = _business_days_after(update.at, update.policy.deadlines.locker_pickup_business_days, update.policy)
    if update.state.timers.get(Timer.LOCKER_PICKUP, due_at) < due_at:
        _set(update, Timer.LOCKER_PICKUP, due_at)


def stalls_at(last_scan_at: datetime, policy: Policy) -> datetime:
    return _business_days_after(last_scan_at, policy.deadlines.stalled_business_days, policy)


def stalled_if_before(now: datetime, policy: Policy) -> datetime:
    """`stalls_at`, backwards: a shipment last scanned before this has stalled by now."""
    day, left = local_day(policy.calendar, now), policy.deadlines.stalled_business_days
    while left:
        day -= timedelta(days=1)
        left -= is_business_day(policy.calendar, day)
    return end_of_day(policy.calendar, day - timedelta(days=1))


def fire_timer(update: CaseUpdate, command: FireTimer) -> None:
    """A timer that was cancelled, moved or has fired already is not due, so this does nothing."""
    due_at = _due_at(update, command.timer)
    if due_at is None or due_at > update.at:
        return
    if command.timer in update.state.timers and update.state.awaiting:
        _set(update, command.timer, update.at + _WHILE_AGENTS_THINK)
        return
    update.record(e.TimerFired(at=update.at, timer=command.timer))
    match command.timer:
        case Timer.STALL:
            refer_to_person(update, STALLED)
        case Timer.ANSWER:
            _no_answer(update)
        case Timer.LOCKER_PICKUP:
            _back_to_the_depot(update)
        case Timer.DEPOT_HOLD:
            _move_on(update, Disposition(resolution=Resolution.RETURN_TO_SENDER), Cause.NOT_COLLECTED)


def _due_at(update: CaseUpdate, timer: Timer) -> datetime | None:
    state = update.state
    if timer is Timer.WORK_ORDER:
        return state.open_order.due_at if state.open_order and not state.open_order.overdue else None
    if timer is Timer.STALL:
        return stalls_at(state.tracking.scans[-1].at, update.policy) if state.should_be_moving else None
    return state.timers.get(timer)


def _set(update: CaseUpdate, timer: Timer, due_at: datetime) -> None:
    update.record(e.TimerSet(at=update.at, timer=timer, due_at=due_at))


def _business_days_after(moment: datetime, days: int, policy: Policy) -> datetime:
    return end_of_day(policy.calendar, add_business_days(policy.calendar, moment, days))


def _no_answer(update: CaseUpdate) -> None:
    decision = update.state.case and update.state.case.decision
    if decision and decision.plan.silence and decision.plan.silence.then:
        _move_on(update, Disposition(resolution=decision.plan.silence.then), Cause.NO_ANSWER)
    else:
        refer_to_person(update, NO_ANSWER)


def _back_to_the_depot(update: CaseUpdate) -> None:
    decision = redirecting_decision(update, HOLD, DecidedBy.DEADLINE)
    pickup_by = add_business_days(update.policy.calendar, update.at, update.policy.deadlines.depot_hold_business_days)
    plan = decision.plan.but(situation=Situation.LAST_ATTEMPT_NO_LOCKER, by=pickup_by, clauses=("D2", "D3"))
    plan = minding_perishables(plan, decision.snapshot, update.policy)
    carry_out(update, decision.but(plan=plan), Voice(Cause.NOT_COLLECTED))


def _move_on(update: CaseUpdate, disposition: Disposition, cause: Cause) -> None:
    decision = redirecting_decision(update, disposition, DecidedBy.DEADLINE)
    if decision.vetoes_overridden:
        refer_to_person(update, NO_ANSWER, *(veto_referral(veto, update.policy) for veto in decision.vetoes_overridden))
    else:
        carry_out(update, decision, Voice(cause))
