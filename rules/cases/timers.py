"""When each of the policy's timers starts. What happens when one runs out is in `deadlines`."""

from datetime import date, datetime, timedelta

from playbook.calendar import add_business_days, end_of_day, is_business_day, local_day
from playbook.reasons import AWAITING_PICKUP
from playbook.schema import Policy
from playbook.vocabulary import Resolution
from rules import events as e
from rules.cases.update import CaseUpdate
from rules.policy.plan import Plan
from rules.terms import WAITS, Timer


def set_timer(update: CaseUpdate, timer: Timer, due_at: datetime) -> None:
    if update.state.timers.get(timer) != due_at:
        update.record(e.TimerSet(at=update.at, timer=timer, due_at=due_at))


def set_for_end_of(update: CaseUpdate, timer: Timer, day: date) -> None:
    set_timer(update, timer, end_of_day(update.policy.calendar, day))


def business_days_on(update: CaseUpdate, days: int) -> date:
    return add_business_days(update.policy.calendar, update.at, days)


def start_waiting(update: CaseUpdate, plan: Plan) -> None:
    """A customer's time runs from when they are told."""
    if not WAITS.isdisjoint(update.state.timers) or update.state.blocked:
        return
    if plan.asks and plan.silence:
        set_timer(update, Timer.ANSWER, update.at + timedelta(hours=plan.silence.hours))
    elif plan.awaits_pickup and plan.by:
        set_for_end_of(update, Timer.DEPOT_HOLD if plan.holds else Timer.LOCKER_PICKUP, plan.by)


def start_watching(update: CaseUpdate, plan: Plan) -> None:
    """For the waits that do not depend on the customer being told."""
    policy = update.policy
    waits_for_the_customer = (plan.asks and plan.silence) or plan.awaits_pickup
    reason = policy.reasons.get(plan.reason)
    if plan.holds and not waits_for_the_customer:
        days = policy.deadlines.depot_hold_business_days
        set_for_end_of(update, Timer.HOLD_REVIEW, business_days_on(update, days))
    elif plan.resolution is not Resolution.PROCEED:
        return
    elif plan.reason == AWAITING_PICKUP:
        usual_last_day = business_days_on(update, policy.deadlines.depot_hold_business_days)
        set_for_end_of(update, Timer.PICKUP_POINT, plan.by or usual_last_day)
    elif reason and reason.row and reason.row.told_after_business_days:
        set_for_end_of(update, Timer.STILL_WAITING, business_days_on(update, reason.row.told_after_business_days))


def stalls_at(quiet_since: datetime, policy: Policy) -> datetime:
    last_day = add_business_days(policy.calendar, quiet_since, policy.deadlines.stalled_business_days)
    return end_of_day(policy.calendar, last_day)


def stalled_if_before(now: datetime, policy: Policy) -> datetime:
    """`stalls_at`, backwards: a shipment that has been quiet since before this has stalled by now."""
    day = local_day(policy.calendar, now)
    left = policy.deadlines.stalled_business_days
    while left:
        day -= timedelta(days=1)
        left -= is_business_day(policy.calendar, day)
    return end_of_day(policy.calendar, day - timedelta(days=1))
