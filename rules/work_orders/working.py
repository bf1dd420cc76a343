"""Raise, assign, snooze and comment on a work order."""

from datetime import datetime, timedelta
from typing import Protocol, assert_never

from playbook.schema import Deadlines
from playbook.vocabulary import Oversight, Priority
from rules import commands as c
from rules import events as e
from rules.policy.plan import Referral, strongest
from rules.work_orders.state import WorkOrder

MAX_COMMENT_LENGTH = 2_000


class Subject(Protocol):
    """What work orders are raised on. It has at most one open."""

    @property
    def version(self) -> int: ...
    @property
    def revision(self) -> int: ...
    @property
    def order(self) -> WorkOrder | None: ...
    @property
    def open_order(self) -> WorkOrder | None: ...


def raised(
    order: WorkOrder | None,
    new_id: str,
    referrals: tuple[Referral, ...],
    priority: Priority,
    now: datetime,
    deadlines: Deadlines,
) -> e.WorkOrderRaised:
    """Opens a work order, or adds to the open one. Its priority and deadline only ever get tighter."""
    if order is None:
        due_at = now + _time_allowed(referrals, priority, deadlines)
        return e.WorkOrderRaised(at=now, order_id=new_id, priority=priority, referrals=referrals, due_at=due_at)
    referrals = tuple(dict.fromkeys((*order.referrals, *referrals)))
    priority = min(order.priority, priority)
    became_blocking = strongest(referrals) is Oversight.DECIDES and not order.blocking
    became_urgent = priority is Priority.P1 and order.priority is not Priority.P1
    return e.WorkOrderRaised(
        at=now,
        order_id=order.order_id,
        priority=priority,
        referrals=referrals,
        due_at=min(order.due_at, now + _time_allowed(referrals, priority, deadlines)),
        is_news=became_blocking or became_urgent,
    )


def worked_on(subject: Subject, command: c.Assign | c.Snooze | c.Comment, now: datetime) -> list[e.Event]:
    match command:
        case c.Assign():
            return _assigned(subject, command, now)
        case c.Snooze():
            return _snoozed(subject, command, now)
        case c.Comment():
            return _commented(subject, command, now)
        case _:
            assert_never(command)


def _assigned(subject: Subject, command: c.Assign, now: datetime) -> list[e.Event]:
    order = open_order(subject)
    if command.only_if_free and order.assignee not in (None, command.assignee):
        raise c.StaleError(f"{order.assignee} has already claimed this work order.")
    if order.assignee == command.assignee:
        return []
    return [e.WorkOrderAssigned(at=now, by=command.by, assignee=command.assignee)]


def _snoozed(subject: Subject, command: c.Snooze, now: datetime) -> list[e.Event]:
    order_as_shown(subject, command.revision)
    return [e.WorkOrderSnoozed(at=now, by=command.by, until=command.until)]


def _commented(subject: Subject, command: c.Comment, now: datetime) -> list[e.Event]:
    if not subject.version:
        raise c.RefusedError("There is no such shipment.")
    text = command.text.strip()
    if not 0 < len(text) <= MAX_COMMENT_LENGTH:
        raise c.RefusedError(f"A comment takes 1 to {MAX_COMMENT_LENGTH:,} characters.")
    return [e.Commented(at=now, by=command.by, texts={"comment": text})]


def open_order(subject: Subject) -> WorkOrder:
    if subject.open_order:
        return subject.open_order
    if subject.order and subject.order.closed_by:
        raise c.StaleError(f"{subject.order.closed_by} has already closed this work order.")
    raise c.StaleError("No work order is open.")


def order_as_shown(subject: Subject, revision: int) -> WorkOrder:
    order = open_order(subject)
    if revision != subject.revision:
        raise c.StaleError("The case has changed since this was shown. Look at it again.")
    return order


def _time_allowed(referrals: tuple[Referral, ...], priority: Priority, deadlines: Deadlines) -> timedelta:
    if priority is Priority.P1:
        return timedelta(minutes=deadlines.urgent_minutes)
    if strongest(referrals) is Oversight.DECIDES:
        return timedelta(minutes=deadlines.blocking_minutes)
    return timedelta(hours=deadlines.notice_hours)
