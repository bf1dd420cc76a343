"""The policy's timers: when each starts, and what happens when it runs out."""

from datetime import datetime, timedelta

from playbook.calendar import add_business_days, end_of_day, is_business_day, local_day
from playbook.schema import Policy
from playbook.vocabulary import Resolution, Situation
from rules import events as e
from rules.advice import DecidedBy
from rules.commands import FireTimer
from rules.deciding.course import Voice, carry_out, change_of_course
from rules.deciding.orders import call_a_person
from rules.deciding.turn import Turn
from rules.escalation import NO_ANSWER, STALLED
from rules.messages.script import Cause
from rules.plan import HOLD, Course, Plan
from rules.table import minding_perishables
from rules.terms import Timer
from rules.vetoes import veto_call

_WHILE_AGENTS_THINK = timedelta(minutes=5)


def start_waiting(turn: Turn, plan: Plan) -> None:
    """A customer's time runs from when they are told."""
    if turn.state.timers or turn.state.blocked:
        return
    if plan.asks and plan.silence:
        _set(turn, Timer.ANSWER, turn.at + timedelta(hours=plan.silence.hours))
    elif plan.awaits_pickup and plan.by:
        _set(turn, Timer.DEPOT_HOLD if plan.holds else Timer.LOCKER_PICKUP, end_of_day(turn.policy.calendar, plan.by))


def restart_pickup(turn: Turn) -> None:
    """Days that a parcel spent reaching the locker are not taken from the customer."""
    due_at = _business_days_after(turn.at, turn.policy.deadlines.locker_pickup_business_days, turn.policy)
    if turn.state.timers.get(Timer.LOCKER_PICKUP, due_at) < due_at:
        _set(turn, Timer.LOCKER_PICKUP, due_at)


def stalls_at(last_scan_at: datetime, policy: Policy) -> datetime:
    return _business_days_after(last_scan_at, policy.deadlines.stalled_business_days, policy)


def stalled_if_before(now: datetime, policy: Policy) -> datetime:
    """`stalls_at`, backwards: a shipment last scanned before this has stalled by now."""
    day, left = local_day(policy.calendar, now), policy.deadlines.stalled_business_days
    while left:
        day -= timedelta(days=1)
        left -= is_business_day(policy.calendar, day)
    return end_of_day(policy.calendar, day - timedelta(days=1))


def fire_timer(turn: Turn, command: FireTimer) -> None:
    """A timer that was cancelled, moved or has fired already is not due, so this does nothing."""
    due_at = _due_at(turn, command.timer)
    if due_at is None or due_at > turn.at:
        return
    if command.timer in turn.state.timers and turn.state.awaiting:
        _set(turn, command.timer, turn.at + _WHILE_AGENTS_THINK)
        return
    turn.record(e.TimerFired(at=turn.at, timer=command.timer))
    match command.timer:
        case Timer.STALL:
            call_a_person(turn, STALLED)
        case Timer.ANSWER:
            _no_answer(turn)
        case Timer.LOCKER_PICKUP:
            _back_to_the_depot(turn)
        case Timer.DEPOT_HOLD:
            _move_on(turn, Course(resolution=Resolution.RETURN_TO_SENDER), Cause.NOT_COLLECTED)


def _due_at(turn: Turn, timer: Timer) -> datetime | None:
    state = turn.state
    if timer is Timer.WORK_ORDER:
        return state.open_order.due_at if state.open_order and not state.open_order.overdue else None
    if timer is Timer.STALL:
        return stalls_at(state.trail.marks[-1].at, turn.policy) if state.should_be_moving else None
    return state.timers.get(timer)


def _set(turn: Turn, timer: Timer, due_at: datetime) -> None:
    turn.record(e.TimerSet(at=turn.at, timer=timer, due_at=due_at))


def _business_days_after(moment: datetime, days: int, policy: Policy) -> datetime:
    return end_of_day(policy.calendar, add_business_days(policy.calendar, moment, days))


def _no_answer(turn: Turn) -> None:
    decision = turn.state.case and turn.state.case.decision
    if decision and decision.plan.silence and decision.plan.silence.then:
        _move_on(turn, Course(resolution=decision.plan.silence.then), Cause.NO_ANSWER)
    else:
        call_a_person(turn, NO_ANSWER)


def _back_to_the_depot(turn: Turn) -> None:
    decision = change_of_course(turn, HOLD, DecidedBy.DEADLINE)
    pickup_by = add_business_days(turn.policy.calendar, turn.at, turn.policy.deadlines.depot_hold_business_days)
    plan = decision.plan.but(situation=Situation.LAST_ATTEMPT_NO_LOCKER, by=pickup_by, clauses=("D2", "D3"))
    plan = minding_perishables(plan, decision.circumstances, turn.policy)
    carry_out(turn, decision.but(plan=plan), Voice(Cause.NOT_COLLECTED))


def _move_on(turn: Turn, course: Course, cause: Cause) -> None:
    decision = change_of_course(turn, course, DecidedBy.DEADLINE)
    if decision.vetoes_overridden:
        call_a_person(turn, NO_ANSWER, *(veto_call(veto, turn.policy) for veto in decision.vetoes_overridden))
    else:
        carry_out(turn, decision, Voice(cause))
