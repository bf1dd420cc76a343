"""The small steps that many commands share: actions, slots, timers and the message that waits on them."""

from collections.abc import Mapping
from typing import Any

from playbook.vocabulary import ActionKind, Priority, Status
from rules import events as e
from rules.cases.state import Message
from rules.cases.update import CaseUpdate
from rules.terms import ActionStatus, MessageStatus

_OWED_WHATEVER_HAPPENS = frozenset({ActionKind.CREDIT, ActionKind.REPLACE})
DIVERSIONS = frozenset({ActionKind.HOLD, ActionKind.REROUTE, ActionKind.RETURN})


def request(
    update: CaseUpdate, kind: ActionKind, priority: Priority, texts: Mapping[str, str] | None = None, **details: Any
) -> None:
    """Dispatch is not told twice to do what it is already doing."""
    last = update.state.last_move
    if kind in DIVERSIONS and last and (last.kind, last.locker_id) == (kind, details.get("locker_id")):
        return
    action_id = update.new_id("act")
    update.record(
        e.ActionRequested(at=update.at, action_id=action_id, kind=kind, priority=priority, texts=texts, **details)
    )


def is_held(update: CaseUpdate) -> bool:
    return update.state.last_move is not None and update.state.last_move.kind is ActionKind.HOLD


def is_in_our_hands(update: CaseUpdate) -> bool:
    progress, case = update.state.tracking.progress, update.state.open_case
    gone = progress.ended or progress.status is Status.READY_FOR_PICKUP
    return case is not None and not gone and not case.facts.lost and not case.facts.misdelivered


def withdraw_moves(update: CaseUpdate) -> None:
    for action in update.state.unanswered_actions:
        if action.request.kind not in _OWED_WHATEVER_HAPPENS:
            update.record(
                e.ActionSettled(at=update.at, action_id=action.request.action_id, status=ActionStatus.WITHDRAWN)
            )


def keep_slot_in(update: CaseUpdate, locker_id: str | None) -> None:
    if update.state.slot == locker_id:
        return
    if update.state.slot:
        update.record(e.SlotReleased(at=update.at, locker_id=update.state.slot))
    if locker_id:
        update.record(e.SlotReserved(at=update.at, locker_id=locker_id))


def cancel_timers(update: CaseUpdate) -> None:
    for timer in update.state.timers:
        update.record(e.TimerCancelled(at=update.at, timer=timer))


def move_message(update: CaseUpdate, message: Message, status: MessageStatus, **details: Any) -> None:
    draft = message.draft
    details = {"attempt": message.attempt, "channel": message.channel, **details}
    update.record(
        e.MessageMoved(at=update.at, message_id=draft.message_id, priority=draft.priority, status=status, **details)
    )


def withdraw_message(update: CaseUpdate, reason: str) -> None:
    if (message := update.state.message) and message.unsent:
        move_message(update, message, MessageStatus.DROPPED, reason=reason)


def release_message(update: CaseUpdate) -> None:
    """The customer is promised only what dispatch has taken on."""
    message = update.state.message
    if message and message.status is MessageStatus.DRAFTED and not update.state.unanswered_actions:
        move_message(update, message, MessageStatus.QUEUED)


def stand_down(update: CaseUpdate, reason: str) -> None:
    """Stop whatever was waiting to happen on the old course."""
    withdraw_message(update, reason)
    cancel_timers(update)
