"""One notice, as its events leave it."""

from typing import NamedTuple

from rules import events as e
from rules.terms import DESK
from rules.work_orders.state import WorkOrder, order_after


class Notice(NamedTuple):
    notice_id: str
    version: int = 0  # events so far
    revision: int = 0  # rises when something changes that a person closing it should have seen
    order: WorkOrder | None = None  # the latest

    @property
    def open_order(self) -> WorkOrder | None:
        if self.order and self.order.verdict is None:
            return self.order
        return None


def is_notice_id(stream_id: str) -> bool:
    return stream_id.startswith(DESK)


def evolve(notice: Notice, event: e.Event) -> Notice:
    revision = notice.revision
    if isinstance(event, e.WorkOrderRaised | e.WorkOrderClosed):
        revision += 1
    return Notice(notice.notice_id, notice.version + 1, revision, order_after(notice.order, event))
