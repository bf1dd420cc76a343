"""One work order, as its events leave it."""

from datetime import datetime
from typing import NamedTuple

from playbook.vocabulary import Oversight, Priority, Resolution, Situation
from rules import events as e
from rules.policy.escalation import STALLED
from rules.policy.plan import Referral, strongest
from rules.terms import Timer, Verdict


class WorkOrder(NamedTuple):
    order_id: str
    case_id: str | None
    opened_at: datetime
    due_at: datetime
    priority: Priority
    referrals: tuple[Referral, ...]
    situation: Situation | None = None
    recommended: Resolution | None = None
    recommends_hold: bool = False
    assignee: str | None = None
    snoozed_until: datetime | None = None
    snoozed_by: str | None = None
    overdue: bool = False
    acknowledged: bool = False  # the customer has been told that a person will look
    verdict: Verdict | None = None
    ruled: Resolution | None = None
    ruled_hold: bool = False
    closed_by: str | None = None
    closed_at: datetime | None = None
    closed_in: int | None = None  # the version of the event that closed a shipment's

    @property
    def blocking(self) -> bool:
        return strongest(self.referrals) is Oversight.DECIDES

    @property
    def is_a_stall(self) -> bool:
        return STALLED in self.referrals


def order_after(order: WorkOrder | None, event: e.Event) -> WorkOrder | None:
    """An event that is not about a work order leaves it as it is."""
    if isinstance(event, e.WorkOrderRaised):
        return _raised(order, event)
    if order is None:
        return None
    match event:
        case e.WorkOrderAssigned():
            return order._replace(assignee=event.assignee)
        case e.WorkOrderSnoozed():
            return order._replace(snoozed_until=event.until, snoozed_by=event.by)
        case e.TimerFired(timer=Timer.WORK_ORDER):
            return order._replace(overdue=True)
        case e.WorkOrderClosed():
            return order._replace(verdict=event.verdict, ruled=event.resolution, closed_by=event.by, closed_at=event.at)
    return order


def _raised(order: WorkOrder | None, event: e.WorkOrderRaised) -> WorkOrder:
    if order is None or order.verdict is not None:
        return WorkOrder(event.order_id, None, event.at, event.due_at, event.priority, event.referrals)
    if event.is_news:
        order = order._replace(snoozed_until=None)
    return order._replace(due_at=event.due_at, priority=event.priority, referrals=event.referrals)
