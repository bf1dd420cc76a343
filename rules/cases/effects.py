"""What a course sets going: an action, a locker's slot, timers and a message. `withdraw` takes them all back."""

from datetime import date, timedelta

from playbook.reasons import Effect
from playbook.vocabulary import ActionKind, Priority, Status, Step
from rules import events as e
from rules.cases.phases import MOVING
from rules.cases.state import Message
from rules.cases.update import DIVERSIONS, CaseUpdate
from rules.instructions import Directions
from rules.policy.plan import Disposition
from rules.policy.rows import own_rows
from rules.terms import ActionStatus, MessageStatus, Timer

_OWED_WHATEVER_HAPPENS = frozenset({ActionKind.CREDIT, ActionKind.REPLACE})
_GOES_TO_THE_DOOR = frozenset({ActionKind.REDELIVER, ActionKind.REPLACE})
_LONGEST_WAIT_TO_ANSWER = timedelta(seconds=5)


def request(
    update: CaseUpdate,
    kind: ActionKind,
    priority: Priority,
    *,
    steps: tuple[Step, ...] = (),
    locker_id: str | None = None,
    by: date | None = None,
    amount: float = 0,
    withdraws: tuple[str, ...] = (),
) -> None:
    """Dispatch is not asked what the carrier does not take, nor told twice to do what it is already doing."""
    state, parcel = update.state, update.state.parcel
    if kind not in update.policy.carrier(parcel.carrier).takes:
        return
    if kind in DIVERSIONS and not withdraws and _is_under_way(update, kind, locker_id):
        return

    directions = directions_for(update) if kind in _GOES_TO_THE_DOOR else Directions()
    texts = {"details": directions.for_dispatch(), "new_address": directions.new_address}
    decision = state.case.decision if state.case else None
    update.record(
        e.ActionRequested(
            at=update.at,
            action_id=update.new_id("act"),
            kind=kind,
            priority=priority,
            steps=steps,
            locker_id=locker_id,
            by=by,
            amount=amount,
            reason=decision.plan.reason if decision else None,
            carrier=parcel.carrier,
            merchant_id=parcel.merchant_id,
            order_id=parcel.order_id,
            withdraws=withdraws,
            has_details=directions.details is not None,
            texts={name: text for name, text in texts.items() if text} or None,
        )
    )


def directions_for(update: CaseUpdate) -> Directions:
    directions = update.context.directions
    if directions.details or directions.new_address:
        return directions
    return directions._replace(details=update.context.remembered_details)


def pass_on_directions(update: CaseUpdate, priority: Priority) -> None:
    """Those given while the parcel was held or being decided on, once it goes on with no action to carry them."""
    state, progress = update.state, update.state.tracking.progress
    if state.directed_at is None or state.phase not in MOVING or progress.ended or progress.returning:
        return
    for action in state.actions.values():
        carries_them = action.version > state.directed_at and action.request.kind in _GOES_TO_THE_DOOR
        if carries_them and action.status is not ActionStatus.WITHDRAWN:
            return
    is_still_to_come = state.asked_day is not None and state.asked_day >= update.today
    request(update, ActionKind.REDELIVER, priority, by=state.asked_day if is_still_to_come else None)


def is_diverted(update: CaseUpdate) -> bool:
    """Dispatch has been asked to hold it, reroute it or send it back, and must be told if that is over."""
    move = update.state.last_move
    return move is not None and move.kind in DIVERSIONS and not update.state.tracking.progress.ended


def is_in_our_hands(update: CaseUpdate) -> bool:
    progress, case = update.state.tracking.progress, update.state.open_case
    if case is None or progress.ended or progress.status is Status.READY_FOR_PICKUP:
        return False
    if case.facts.lost or case.facts.misdelivered:
        return False
    rows = own_rows(case.facts, update.snapshot().package, update.policy).values()
    return not any(Effect.OUT_OF_REACH in row.effects for row in rows)


def withdraw(update: CaseUpdate, why: str, *, in_favour_of: Disposition | None = None, keep_slot: bool = False) -> None:
    """End the present course. What the next one would ask for again is left standing."""
    withdraw_message(update, why)
    cancel_timers(update)
    locker_id = in_favour_of.locker_id if in_favour_of else None
    if update.state.slot and update.state.slot != locker_id and not keep_slot:
        update.record(e.SlotReleased(at=update.at, locker_id=update.state.slot))

    wanted = in_favour_of.action if in_favour_of else None
    for action in update.state.unanswered_actions:
        asked = action.request
        is_wanted_again = asked.kind in DIVERSIONS and (asked.kind, asked.locker_id) == (wanted, locker_id)
        is_the_latest = update.state.last_move is not None and asked.action_id == update.state.last_move.action_id
        if asked.kind not in _OWED_WHATEVER_HAPPENS and not (is_wanted_again and is_the_latest):
            withdraw_action(update, asked.action_id)


def withdraw_all_but_the_trip(update: CaseUpdate, why: str) -> None:
    """For news that leaves the delivery as it is: dispatch is still asked, and the day is still watched."""
    withdraw_message(update, why)
    cancel_timers(update, keep=Timer.PROMISED_DAY)


def withdraw_action(update: CaseUpdate, action_id: str) -> None:
    update.record(e.ActionSettled(at=update.at, action_id=action_id, status=ActionStatus.WITHDRAWN))


def cancel_timers(update: CaseUpdate, keep: Timer | None = None) -> None:
    for timer in update.state.timers:
        if timer is not keep:
            update.record(e.TimerCancelled(at=update.at, timer=timer))


def move_message(update: CaseUpdate, message: Message, status: MessageStatus, reason: str | None = None) -> None:
    draft = message.draft
    not_before = None
    if status is MessageStatus.QUEUED and draft.group:
        not_before = update.context.now + _wait_for_its_group(update, draft)
    update.record(
        e.MessageMoved(
            at=update.at,
            message_id=draft.message_id,
            priority=draft.priority,
            status=status,
            attempt=message.attempt,
            channel=message.channel,
            reason=reason,
            not_before=not_before,
        )
    )


def withdraw_message(update: CaseUpdate, reason: str) -> None:
    """The case's own message, and any other that waits for dispatch."""
    for message_id, message in update.state.messages.items():
        speaks_for_the_case = message_id == update.state.message_id
        if message.status is MessageStatus.DRAFTED or (speaks_for_the_case and message.unsent):
            move_message(update, message, MessageStatus.DROPPED, reason)


def release_messages(update: CaseUpdate) -> None:
    """The customer is promised only what dispatch has taken on."""
    if update.state.unanswered_actions:
        return
    for message in update.state.messages.values():
        if message.status is MessageStatus.DRAFTED:
            move_message(update, message, MessageStatus.QUEUED)


def _is_under_way(update: CaseUpdate, kind: ActionKind, locker_id: str | None) -> bool:
    last = update.state.last_move
    if last is None or not update.state.actions[last.action_id].stands:
        return False
    return (last.kind, last.locker_id) == (kind, locker_id)


def _wait_for_its_group(update: CaseUpdate, draft: e.MessageDrafted) -> timedelta:
    wait = timedelta(seconds=update.policy.messages.order_wait_seconds)
    return min(wait, _LONGEST_WAIT_TO_ANSWER) if draft.answers else wait
