"""A shipment's one open work order."""

from datetime import timedelta

from playbook.schema import Deadlines
from playbook.vocabulary import Person, Priority
from rules import commands as c
from rules import events as e
from rules.deciding.effects import is_in_our_hands, request, stand_down
from rules.deciding.turn import Turn
from rules.escalation import STILL_BLOCKED
from rules.plan import Call, strongest
from rules.state import WorkOrder
from rules.terms import ActionKind, Verdict

MAX_COMMENT_LENGTH = 2_000


def call_a_person(turn: Turn, *calls: Call, priority: Priority | None = None, hold: bool = True) -> None:
    """A blocking call also stops the parcel and anything about to be said of it."""
    priority = priority or _priority_so_far(turn)
    raise_order(turn, tuple(call for call in calls if call != STILL_BLOCKED), priority)
    if strongest(calls) is Person.DECIDES:
        stand_down(turn, "a person has to decide first")
        if hold and is_in_our_hands(turn):
            request(turn, ActionKind.HOLD, priority)


def raise_order(turn: Turn, calls: tuple[Call, ...], priority: Priority) -> None:
    order = turn.state.open_order
    if order:
        calls, priority = tuple(dict.fromkeys((*order.calls, *calls))), min(order.priority, priority)
    blocking = strongest(calls) is Person.DECIDES
    due_at = turn.around.now + _time_allowed(blocking, priority, turn.policy.deadlines)
    became_urgent = order and ((blocking and not order.blocking) or priority is Priority.P1 is not order.priority)
    turn.record(
        e.WorkOrderRaised(
            at=turn.around.now,
            order_id=order.order_id if order else turn.new_id("wo"),
            priority=priority,
            calls=calls,
            due_at=min(order.due_at, due_at) if order else due_at,
            is_news=order is None or bool(became_urgent),
        )
    )


def call_with_note(turn: Turn, command: c.CallAPerson) -> None:
    order = turn.state.open_order
    if not order or command.call not in order.calls:
        call_a_person(turn, command.call)
    if command.note:
        turn.record(e.Commented(at=turn.at, by="parceldesk", texts={"comment": command.note}))


def close_notice(turn: Turn, _: c.CloseNotice) -> None:
    if order := turn.state.open_order:
        turn.record(e.WorkOrderClosed(at=turn.at, order_id=order.order_id, verdict=Verdict.OVERTAKEN))


def assign(turn: Turn, command: c.Assign) -> None:
    order = open_order(turn)
    if command.only_if_free and order.assignee not in (None, command.assignee):
        raise c.StaleError(f"{order.assignee} has already claimed this work order.")
    if order.assignee != command.assignee:
        turn.record(e.WorkOrderAssigned(at=turn.at, by=command.by, assignee=command.assignee))


def snooze(turn: Turn, command: c.Snooze) -> None:
    order_as_shown(turn, command.revision)
    turn.record(e.WorkOrderSnoozed(at=turn.at, by=command.by, until=command.until))


def comment(turn: Turn, command: c.Comment) -> None:
    if not turn.state.version:
        raise c.RefusedError("There is no such shipment.")
    if not 0 < len(command.text.strip()) <= MAX_COMMENT_LENGTH:
        raise c.RefusedError(f"A comment takes 1 to {MAX_COMMENT_LENGTH:,} characters.")
    turn.record(e.Commented(at=turn.at, by=command.by, texts={"comment": command.text.strip()}))


def open_order(turn: Turn) -> WorkOrder:
    if order := turn.state.open_order:
        return order
    closed_by = turn.state.order and turn.state.order.closed_by
    raise c.StaleError(f"{closed_by} has already closed this work order." if closed_by else "No work order is open.")


def order_as_shown(turn: Turn, revision: int) -> WorkOrder:
    order = open_order(turn)
    if revision != turn.state.revision:
        raise c.StaleError("The case has changed since this was shown. Look at it again.")
    return order


def _priority_so_far(turn: Turn) -> Priority:
    if turn.state.awaiting:
        return turn.state.awaiting.priority
    decision = turn.state.case and turn.state.case.decision
    return decision.plan.priority if decision else Priority.P4


def _time_allowed(blocking: bool, priority: Priority, deadlines: Deadlines) -> timedelta:
    if priority is Priority.P1:
        return timedelta(minutes=deadlines.urgent_minutes)
    return timedelta(minutes=deadlines.blocking_minutes) if blocking else timedelta(hours=deadlines.notice_hours)
