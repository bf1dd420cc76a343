"""A shipment's one open work order."""

from datetime import timedelta

from playbook.schema import Deadlines
from playbook.vocabulary import ActionKind, Oversight, Priority
from rules import commands as c
from rules import events as e
from rules.cases.effects import is_in_our_hands, request, stand_down
from rules.cases.state import WorkOrder
from rules.cases.update import CaseUpdate
from rules.policy.escalation import STILL_BLOCKED
from rules.policy.plan import Referral, strongest
from rules.terms import Verdict

MAX_COMMENT_LENGTH = 2_000


def refer_to_person(
    update: CaseUpdate, *referrals: Referral, priority: Priority | None = None, hold: bool = True
) -> None:
    """A blocking call also stops the parcel and anything about to be said of it."""
    priority = priority or _priority_so_far(update)
    raise_order(update, tuple(referral for referral in referrals if referral != STILL_BLOCKED), priority)
    if strongest(referrals) is Oversight.DECIDES:
        stand_down(update, "a person has to decide first")
        if hold and is_in_our_hands(update):
            request(update, ActionKind.HOLD, priority)


def raise_order(update: CaseUpdate, referrals: tuple[Referral, ...], priority: Priority) -> None:
    order = update.state.open_order
    if order:
        referrals, priority = tuple(dict.fromkeys((*order.referrals, *referrals))), min(order.priority, priority)
    blocking = strongest(referrals) is Oversight.DECIDES
    due_at = update.context.now + _time_allowed(blocking, priority, update.policy.deadlines)
    became_urgent = order and ((blocking and not order.blocking) or priority is Priority.P1 is not order.priority)
    update.record(
        e.WorkOrderRaised(
            at=update.context.now,
            order_id=order.order_id if order else update.new_id("wo"),
            priority=priority,
            referrals=referrals,
            due_at=min(order.due_at, due_at) if order else due_at,
            is_news=order is None or bool(became_urgent),
        )
    )


def refer_with_note(update: CaseUpdate, command: c.ReferToPerson) -> None:
    order = update.state.open_order
    if not order or command.referral not in order.referrals:
        refer_to_person(update, command.referral)
    if command.note:
        update.record(e.Commented(at=update.at, by="parceldesk", texts={"comment": command.note}))


def close_notice(update: CaseUpdate, _: c.CloseNotice) -> None:
    if order := update.state.open_order:
        update.record(e.WorkOrderClosed(at=update.at, order_id=order.order_id, verdict=Verdict.OVERTAKEN))


def assign(update: CaseUpdate, command: c.Assign) -> None:
    order = open_order(update)
    if command.only_if_free and order.assignee not in (None, command.assignee):
        raise c.StaleError(f"{order.assignee} has already claimed this work order.")
    if order.assignee != command.assignee:
        update.record(e.WorkOrderAssigned(at=update.at, by=command.by, assignee=command.assignee))


def snooze(update: CaseUpdate, command: c.Snooze) -> None:
    order_as_shown(update, command.revision)
    update.record(e.WorkOrderSnoozed(at=update.at, by=command.by, until=command.until))


def comment(update: CaseUpdate, command: c.Comment) -> None:
    if not update.state.version:
        raise c.RefusedError("There is no such shipment.")
    if not 0 < len(command.text.strip()) <= MAX_COMMENT_LENGTH:
        raise c.RefusedError(f"A comment takes 1 to {MAX_COMMENT_LENGTH:,} characters.")
    update.record(e.Commented(at=update.at, by=command.by, texts={"comment": command.text.strip()}))


def open_order(update: CaseUpdate) -> WorkOrder:
    if order := update.state.open_order:
        return order
    closed_by = update.state.order and update.state.order.closed_by
    raise c.StaleError(f"{closed_by} has already closed this work order." if closed_by else "No work order is open.")


def order_as_shown(update: CaseUpdate, revision: int) -> WorkOrder:
    order = open_order(update)
    if revision != update.state.revision:
        raise c.StaleError("The case has changed since this was shown. Look at it again.")
    return order


def _priority_so_far(update: CaseUpdate) -> Priority:
    if update.state.awaiting:
        return update.state.awaiting.priority
    decision = update.state.case and update.state.case.decision
    return decision.plan.priority if decision else Priority.P4


def _time_allowed(blocking: bool, priority: Priority, deadlines: Deadlines) -> timedelta:
    if priority is Priority.P1:
        return timedelta(minutes=deadlines.urgent_minutes)
    return timedelta(minutes=deadlines.blocking_minutes) if blocking else timedelta(hours=deadlines.notice_hours)
