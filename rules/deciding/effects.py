"""The small steps that many commands share: actions, slots, timers and the message that waits on them."""

from collections.abc import Mapping
from typing import Any

from playbook.vocabulary import Priority, Status
from rules import events as e
from rules.deciding.turn import Turn
from rules.state import Message
from rules.terms import ActionKind, ActionStatus, MessageStatus

_OWED_WHATEVER_HAPPENS = frozenset({ActionKind.CREDIT, ActionKind.REPLACE})
DIVERSIONS = frozenset({ActionKind.HOLD, ActionKind.REROUTE, ActionKind.RETURN})


def request(
    turn: Turn, kind: ActionKind, priority: Priority, texts: Mapping[str, str] | None = None, **details: Any
) -> None:
    """Dispatch is not told twice to do what it is already doing."""
    last = turn.state.last_move
    if kind in DIVERSIONS and last and (last.kind, last.locker_id) == (kind, details.get("locker_id")):
        return
    action_id = turn.new_id("act")
    turn.record(
        e.ActionRequested(at=turn.at, action_id=action_id, kind=kind, priority=priority, texts=texts, **details)
    )


def is_held(turn: Turn) -> bool:
    return turn.state.last_move is not None and turn.state.last_move.kind is ActionKind.HOLD


def is_in_our_hands(turn: Turn) -> bool:
    progress, case = turn.state.trail.progress, turn.state.open_case
    gone = progress.ended or progress.status is Status.READY_FOR_PICKUP
    return case is not None and not gone and not case.facts.lost and not case.facts.misdelivered


def withdraw_moves(turn: Turn) -> None:
    for action in turn.state.unanswered_actions:
        if action.request.kind not in _OWED_WHATEVER_HAPPENS:
            turn.record(e.ActionSettled(at=turn.at, action_id=action.request.action_id, status=ActionStatus.WITHDRAWN))


def keep_slot_in(turn: Turn, locker_id: str | None) -> None:
    if turn.state.slot == locker_id:
        return
    if turn.state.slot:
        turn.record(e.SlotReleased(at=turn.at, locker_id=turn.state.slot))
    if locker_id:
        turn.record(e.SlotReserved(at=turn.at, locker_id=locker_id))


def cancel_timers(turn: Turn) -> None:
    for timer in turn.state.timers:
        turn.record(e.TimerCancelled(at=turn.at, timer=timer))


def move_message(turn: Turn, message: Message, status: MessageStatus, **details: Any) -> None:
    draft = message.draft
    details = {"attempt": message.attempt, "channel": message.channel, **details}
    turn.record(
        e.MessageMoved(at=turn.at, message_id=draft.message_id, priority=draft.priority, status=status, **details)
    )


def withdraw_message(turn: Turn, reason: str) -> None:
    if (message := turn.state.message) and message.unsent:
        move_message(turn, message, MessageStatus.DROPPED, reason=reason)


def release_message(turn: Turn) -> None:
    """The customer is promised only what dispatch has taken on."""
    message = turn.state.message
    if message and message.status is MessageStatus.DRAFTED and not turn.state.unanswered_actions:
        move_message(turn, message, MessageStatus.QUEUED)


def stand_down(turn: Turn, reason: str) -> None:
    """Stop whatever was waiting to happen on the old course."""
    withdraw_message(turn, reason)
    cancel_timers(turn)
