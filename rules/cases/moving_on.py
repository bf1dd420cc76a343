"""What a routine scan means for an open case: the parcel went out again, reached its pickup point, or turned round."""

from datetime import date, datetime

from playbook.calendar import add_business_days, local_day
from playbook.reasons import Effect
from playbook.vocabulary import DELAYS, Resolution, Status
from rules import events as e
from rules.cases.effects import pass_on_directions, release_messages, withdraw, withdraw_action, withdraw_message
from rules.cases.phases import Phase
from rules.cases.telling import Voice, tell_of_news
from rules.cases.timers import set_for_end_of
from rules.cases.update import CaseUpdate
from rules.messages.script import Cause, Choice
from rules.policy.plan import Plan
from rules.terms import Timer
from rules.tracking.history import TrackedScan

ON_THE_MOVE = frozenset({Status.SCANNED, Status.IN_TRANSIT, Status.OUT_FOR_DELIVERY})
_OFF_THE_ROUND = frozenset({Status.READY_FOR_PICKUP, Status.RETURNING})


def follow_scan(update: CaseUpdate, status: Status, at: datetime) -> None:
    """While a person or the agents are deciding, the scan is left for their decision to meet."""
    case = update.state.open_case
    if case is None or case.in_force is None or update.state.blocked or update.state.awaiting:
        return
    if status is Status.OUT_FOR_DELIVERY:
        _went_out(update, case.in_force, at)
    elif status is Status.READY_FOR_PICKUP:
        _arrived_for_pickup(update, case.in_force.plan, at)
    elif status is Status.RETURNING:
        _turned_round(update, at)
    elif status in ON_THE_MOVE and _is_over_by(update, case.in_force, at):
        _drop_what_is_unsent(update)


def follow_it_off_the_round(update: CaseUpdate, reported_at: datetime) -> None:
    """It may have reached a pickup point, or turned round, while slight trouble was being decided."""
    latest = next(update.state.tracking.since(reported_at), None)
    if latest and latest.status in _OFF_THE_ROUND:
        follow_scan(update, latest.status, latest.at)


def scan_that_overtakes(update: CaseUpdate, decision: e.Decided) -> TrackedScan | None:
    """A later scan that was stored before this decision was made, and shows that its trouble is over."""
    plan = decision.plan
    is_a_report = Effect.NO_ACTION in plan.effects and plan.resolution is Resolution.PROCEED
    is_for_the_door = plan.resolution is Resolution.RESCHEDULE or is_a_report
    if decision.exception is None or not (is_for_the_door or plan.awaits_pickup) or Effect.ENDS_CASE in plan.effects:
        return None
    for later in update.state.tracking.since(decision.at):
        if later.status in _OFF_THE_ROUND:
            return later
        if later.status is Status.OUT_FOR_DELIVERY and is_for_the_door:
            return later
        if later.status in ON_THE_MOVE and _is_over_by(update, decision, later.at):
            return later
    return None


def _is_over_by(update: CaseUpdate, decision: e.Decided, moved_at: datetime) -> bool:
    """A delay, or a wait in customs, is old news once the parcel has moved on a later day."""
    plan, calendar = decision.plan, update.policy.calendar
    moved_on = local_day(calendar, moved_at)
    is_a_delay = plan.situation in DELAYS and (plan.redelivers or plan.resolution is Resolution.PROCEED)
    names_a_later_day = plan.by is not None and plan.by >= moved_on
    if decision.exception is None or not is_a_delay or names_a_later_day:
        return False
    return moved_on > local_day(calendar, decision.at)


def _went_out(update: CaseUpdate, decision: e.Decided, at: datetime) -> None:
    """A held parcel that goes out again is no longer waiting, so its deadline must not send it back."""
    standing = update.state.standing
    if at <= decision.at:
        return
    if standing and (standing.holds or standing.resolution is Resolution.PROCEED):
        withdraw(update, "the parcel went out for delivery first")
        update.record(e.HoldLifted(at=at))
        pass_on_directions(update, decision.plan.priority)
    elif standing is None and decision.exception and not decision.plan.incident_id:
        _drop_what_is_unsent(update)


def _drop_what_is_unsent(update: CaseUpdate) -> None:
    """What a customer asked for still goes to dispatch, and a day that was promised is still watched."""
    unanswered = [action.request for action in update.state.unanswered_actions]
    if Timer.STILL_WAITING in update.state.timers:
        update.record(e.TimerCancelled(at=update.at, timer=Timer.STILL_WAITING))
    if any(asked.has_details or asked.amount for asked in unanswered) or update.state.instructed_at:
        return
    message = update.state.message
    if message is None or message.draft.promise is None or not message.draft.promise.is_about_the_day:
        return
    withdraw_message(update, "the parcel moved on first")
    for asked in unanswered:
        withdraw_action(update, asked.action_id)


def _arrived_for_pickup(update: CaseUpdate, plan: Plan, at: datetime) -> None:
    state, policy = update.state, update.policy
    if state.phase in (Phase.RETURNING, Phase.REPLACED) or _has_been_told_it_is_ready(update):
        return
    deadlines = policy.deadlines
    choices: tuple[Choice, ...] = (Choice.REDELIVER,)
    last_day: date | None
    if state.slot:
        timer, place = Timer.LOCKER_PICKUP, "extras.in_locker"
        # Days that a parcel spent reaching the locker are not taken from the customer.
        last_day = add_business_days(policy.calendar, at, deadlines.locker_pickup_business_days)
    elif plan.holds and plan.awaits_pickup and not update.context.pickup_point:
        timer = Timer.DEPOT_HOLD
        place = "extras.depot_address" if update.context.depot else "extras.depot_unknown"
        last_day = add_business_days(policy.calendar, at, deadlines.depot_hold_business_days)
    else:
        timer, last_day, choices = Timer.PICKUP_POINT, state.parcel.pickup_by, ()
        place = "extras.pickup_point" if update.context.pickup_point else "extras.pickup_unknown"

    withdraw(update, "the parcel is ready to collect", keep_slot=True)
    update.record(e.ArrivedForPickup(at=at, by=last_day))
    if plan.tells_customer:
        sentences = (place, "extras.collect_by") if last_day else (place,)
        tell_of_news(update, Voice(Cause.READY_FOR_PICKUP, also=sentences), last_day, choices)
        release_messages(update)
    usual_last_day = add_business_days(policy.calendar, at, deadlines.depot_hold_business_days)
    set_for_end_of(update, timer, last_day or usual_last_day)


def _has_been_told_it_is_ready(update: CaseUpdate) -> bool:
    case = update.state.case
    return case is not None and case.phase is Phase.AWAITING_PICKUP and case.ready_at is not None


def _turned_round(update: CaseUpdate, at: datetime) -> None:
    if update.state.phase in (Phase.RETURNING, Phase.REPLACED) or update.state.tracking.was_called_back_since(at):
        return
    withdraw(update, "the parcel is on its way back")
    update.record(e.TurnedRound(at=update.at))
