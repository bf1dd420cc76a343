"""What happens when a timer runs out."""

from datetime import datetime, timedelta
from typing import assert_never

from playbook.calendar import local_day
from playbook.vocabulary import Oversight, Resolution, Status
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import redirecting_decision
from rules.cases.effects import release_messages, withdraw
from rules.cases.state import Shipment
from rules.cases.telling import Voice, tell_of_news
from rules.cases.timers import set_timer, stalls_at
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import FireTimer
from rules.messages.script import Cause, Promise
from rules.policy import escalation
from rules.policy.plan import HOLD, Disposition, Referral
from rules.policy.table import with_safeguards
from rules.policy.vetoes import veto_referral
from rules.terms import Ending, MessageStatus, Timer, Verdict, WriteOff

_WHILE_AGENTS_THINK = timedelta(minutes=5)
_NAMES_THE_DAY = frozenset({Promise.REDELIVER, Promise.ESTIMATE, Promise.CONFIRMED})


def fire_timer(update: CaseUpdate, command: FireTimer) -> None:
    """A timer that was cancelled, moved or has fired already is not due, so this does nothing."""
    timer = command.timer
    due_at = _due_at(update, timer)
    if due_at is None or due_at > update.at:
        return
    if timer in update.state.timers and update.state.awaiting:
        set_timer(update, timer, update.at + _WHILE_AGENTS_THINK)
        return

    update.record(e.TimerFired(at=update.at, timer=timer))
    match timer:
        case Timer.WORK_ORDER:
            pass  # the event itself alerts the desk
        case Timer.STALL:
            _stalled(update)
        case Timer.ABANDON:
            _abandon(update)
        case Timer.ANSWER:
            _no_answer(update)
        case Timer.LOCKER_PICKUP:
            _left_in_the_locker(update)
        case Timer.DEPOT_HOLD:
            _move_on(update, Disposition(resolution=Resolution.RETURN_TO_SENDER), Cause.NOT_COLLECTED)
        case Timer.HOLD_REVIEW:
            refer_to_person(update, escalation.HOLD_OVERDUE)
        case Timer.PICKUP_POINT:
            refer_to_person(update, escalation.NOT_COLLECTED)
        case Timer.STILL_WAITING:
            _still_waiting(update)
        case Timer.PROMISED_DAY:
            _promised_day_ended(update, due_at)
        case Timer.REPLACEMENT:
            _replacement_is_due(update)
        case _:
            assert_never(timer)


def _due_at(update: CaseUpdate, timer: Timer) -> datetime | None:
    state = update.state
    if timer is Timer.WORK_ORDER:
        order = state.open_order
        return order.due_at if order and not order.overdue else None
    if timer is Timer.STALL:
        quiet_since = state.quiet_since
        return stalls_at(quiet_since, update.policy) if quiet_since and state.should_be_moving else None
    return state.timers.get(timer)


def _abandoned_at(update: CaseUpdate) -> datetime:
    last_news_at = update.state.last_news_at or update.at
    return last_news_at + timedelta(days=update.policy.deadlines.abandon_days)


def _stalled(update: CaseUpdate) -> None:
    refer_to_person(update, escalation.STALLED)
    # Even a parcel that was long gone when it was first seen gets its notice before it is given up.
    set_timer(update, Timer.ABANDON, max(_abandoned_at(update), update.at + timedelta(days=1)))


def _abandon(update: CaseUpdate) -> None:
    if update.state.tracking.progress.ended or update.state.blocked or _abandoned_at(update) > update.at:
        return
    withdraw(update, "the parcel was given up")
    order = update.state.open_order
    if order and order.is_a_stall:
        update.record(e.WorkOrderClosed(at=update.at, order_id=order.order_id, verdict=Verdict.OVERTAKEN))
    if update.state.open_case:
        update.record(e.CaseClosed(at=update.at, ending=Ending.DISMISSED, write_off=WriteOff.ABANDONED))
    update.record(e.Abandoned(at=update.at))


def _no_answer(update: CaseUpdate) -> None:
    decision = update.state.case and update.state.case.decision
    if decision and decision.plan.silence and decision.plan.silence.then:
        _move_on(update, Disposition(resolution=decision.plan.silence.then), Cause.NO_ANSWER)
    else:
        refer_to_person(update, escalation.NO_ANSWER)


def _left_in_the_locker(update: CaseUpdate) -> None:
    if update.state.slot_filled_at is None and update.state.tracking.progress.status is not Status.READY_FOR_PICKUP:
        refer_to_person(update, escalation.NEVER_ARRIVED)
        return
    decision = redirecting_decision(update, HOLD, DecidedBy.DEADLINE, to_collect=True)
    plan = with_safeguards(decision.plan.but(clauses=("D2", "D3")), decision.snapshot, update.policy)
    carry_out(update, decision.but(plan=plan), Voice(Cause.NOT_COLLECTED))


def _move_on(update: CaseUpdate, disposition: Disposition, cause: Cause) -> None:
    decision = redirecting_decision(update, disposition, DecidedBy.DEADLINE)
    obstacles = [veto_referral(veto, update.policy) for veto in decision.vetoes_overridden]
    obstacles += with_safeguards(decision.plan, decision.snapshot, update.policy).referrals
    if obstacles:
        refer_to_person(update, escalation.NO_ANSWER, *obstacles)
    else:
        carry_out(update, decision, Voice(cause))


def _still_waiting(update: CaseUpdate) -> None:
    case = update.state.open_case
    if case and case.in_force:
        plan = case.in_force.plan
        refer_to_person(update, Referral(trigger=plan.reason, person=Oversight.TOLD, clause=plan.clauses[0]))


def _promised_day_ended(update: CaseUpdate, midnight: datetime) -> None:
    state = update.state
    progress, incident = state.tracking.progress, update.context.incident
    if progress.ended or progress.returning or progress.status is Status.READY_FOR_PICKUP:
        return
    promised_day = local_day(update.policy.calendar, midnight - timedelta(seconds=1))
    attempted_at = progress.last_attempt_at
    if attempted_at and local_day(update.policy.calendar, attempted_at) >= promised_day:
        return
    if incident is None:  # which has a work order of its own
        refer_to_person(update, escalation.PROMISE_MISSED)
    in_force = state.case.in_force if state.case else None
    if (in_force and not in_force.plan.tells_customer) or _was_never_told_the_day(state):
        return
    tell_of_news(update, Voice(Cause.PROMISE_MISSED, Promise.NO_ESTIMATE))
    release_messages(update)


def _was_never_told_the_day(state: Shipment) -> bool:
    """The message that named dispatch's day was dropped, so there is no broken word to be sorry for."""
    if state.trip is None:
        return False
    naming_it = [
        message
        for message in state.messages.values()
        if message.version > state.actions[state.trip.action_id].version and message.draft.promise in _NAMES_THE_DAY
    ]
    return bool(naming_it) and all(message.status is MessageStatus.DROPPED for message in naming_it)


def _replacement_is_due(update: CaseUpdate) -> None:
    if update.state.tracking.progress.status in (None, Status.LABEL_CREATED):
        refer_to_person(update, escalation.REPLACEMENT_LATE)
