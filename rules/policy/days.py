"""The day that goes with a plan. It is the day that dispatch and the customer are both told."""

from datetime import date, timedelta

from playbook.calendar import add_business_days, business_day_from, is_business_day, local_day
from playbook.reasons import AWAITING_PICKUP, Effect
from playbook.schema import Policy
from playbook.vocabulary import Package, Resolution, Situation
from rules.facts import Facts
from rules.policy.plan import Plan, Snapshot

_LONGEST_DELAY_HOURS = 24 * 365


def due_day(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> date | None:
    deadlines = policy.deadlines
    if plan.redelivers:
        return past_any_incident(_next_delivery(plan, facts, parcel, policy), parcel, policy)
    if plan.resolution is Resolution.PROCEED:
        return parcel.pickup_by if plan.reason == AWAITING_PICKUP else facts.day
    if Effect.NO_ACTION in plan.effects:
        return None
    if plan.resolution is Resolution.RETURN_TO_SENDER:
        days = deadlines.return_business_days
    elif plan.resolution is Resolution.REPLACE:
        days = deadlines.replace_business_days
    elif plan.awaits_pickup:
        days = deadlines.depot_hold_business_days if plan.holds else deadlines.locker_pickup_business_days
    else:
        return None
    today = local_day(policy.calendar, parcel.at)
    start = max(today, parcel.incident.until) if parcel.incident else today
    return add_business_days(policy.calendar, start, days)


def past_any_incident(day: date | None, parcel: Snapshot, policy: Policy) -> date | None:
    if parcel.incident is None or (day and day > parcel.incident.until):
        return day
    return add_business_days(policy.calendar, parcel.incident.until, 1)


def would_spoil(plan: Plan, parcel: Snapshot, policy: Policy) -> bool:
    if parcel.package is not Package.PERISHABLE or plan.resolution is not Resolution.RESCHEDULE:
        return False
    if plan.by is None:
        return plan.silence is None or plan.silence.hours > policy.triage.perishable_wait_hours
    return not can_wait_until(plan.by, parcel, policy)


def can_wait_until(day: date, parcel: Snapshot, policy: Policy) -> bool:
    if parcel.package is not Package.PERISHABLE:
        return True
    days = (day - local_day(policy.calendar, parcel.at)).days
    return days <= 1 or days * 24 <= policy.triage.perishable_wait_hours


def _next_delivery(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> date | None:
    """None for a delay of unknown length, since any day would be a guess."""
    calendar = policy.calendar
    if facts.day and facts.day > local_day(calendar, parcel.at):
        # A carrier knows which days its own vans are out.
        return facts.day if facts.from_a_carrier else business_day_from(calendar, facts.day)
    if plan.situation is not Situation.DELAY or not facts.delayed:
        return add_business_days(calendar, parcel.at, 1)
    if facts.delay_hours is None:
        return None
    return _day_after_delay(parcel, facts.delay_hours, policy)


def _day_after_delay(parcel: Snapshot, hours: float, policy: Policy) -> date:
    calendar = policy.calendar
    expected = (parcel.at + timedelta(hours=min(hours, _LONGEST_DELAY_HOURS))).astimezone(calendar.timezone)
    # A scan made on a day off shows that the vans are out on it.
    vans_are_out = is_business_day(calendar, expected.date()) or expected.date() == local_day(calendar, parcel.at)
    if vans_are_out and expected.time() <= calendar.closes:
        return expected.date()
    return add_business_days(calendar, expected, 1)
