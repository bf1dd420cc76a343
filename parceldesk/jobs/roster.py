"""Everything that a worker runs."""

from ledger.desk import Mode
from parceldesk.jobs.alerting import alerting_lane
from parceldesk.jobs.dispatching import dispatching_lane
from parceldesk.jobs.inbound import reading_lane
from parceldesk.jobs.lanes import Chore, Lane
from parceldesk.jobs.reconciling import reconciling_lane
from parceldesk.jobs.retention import retention_chore
from parceldesk.jobs.sending import sending_lane
from parceldesk.jobs.timers import timer_lane, watch_chores
from parceldesk.jobs.worker import Worker
from parceldesk.settings.kafka import KafkaSettings
from parceldesk.settings.messaging import MessagingSettings
from parceldesk.wiring import Desk


def worker_for(desk: Desk) -> Worker:
    lanes: list[Lane] = [desk.advising, reading_lane(desk.ledger)]
    chores: list[Chore] = [retention_chore(desk.ledger)]
    if desk.mode is Mode.LIVE:
        lanes += _publishing(desk)
        lanes.append(alerting_lane(desk.ledger))
        messaging = MessagingSettings.load()
        lanes += [lane(desk.ledger, messaging) for lane in (dispatching_lane, sending_lane, reconciling_lane)]
        lanes.append(timer_lane(desk.ledger))
        chores += watch_chores(desk.ledger)
    return Worker(desk.ledger, lanes, chores)


def _publishing(desk: Desk) -> list[Lane]:
    """With no brokers named, the records wait in the outbox for a worker that has some."""
    kafka = KafkaSettings.load()
    if not kafka.brokers:
        return []
    from parceldesk.jobs.publishing import publishing_lanes

    return publishing_lanes(desk.ledger, kafka.cluster())
