"""Everything that a worker runs."""

from ledger.desk import Mode
from parceldesk.jobs.lanes import Chore, Lane
from parceldesk.jobs.worker import Worker
from parceldesk.wiring import Desk


def worker_for(desk: Desk) -> Worker:
    lanes: list[Lane] = [desk.advising]
    chores: list[Chore] = []
    if desk.mode is Mode.LIVE:
        pass
    return Worker(desk.ledger, lanes, chores)
