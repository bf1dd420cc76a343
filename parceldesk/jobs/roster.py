"""Everything that a worker runs."""

from ledger.core.metadata import Mode
from parceldesk.jobs.alerting import alerting_lane
from parceldesk.jobs.dispatching import dispatching_lane
from parceldesk.jobs.heartbeat import heartbeat_chore
from parceldesk.jobs.inbound import reading_lane
from parceldesk.jobs.incidents import incident_lanes, patterns_chore
from parceldesk.jobs.lanes import Chore, Lane
from parceldesk.jobs.notifying import notifying_lane
from parceldesk.jobs.reconciling import reconciling_lane
from parceldesk.jobs.retention import retention_chore
from parceldesk.jobs.sending import sending_lane
from parceldesk.jobs.timers import timer_lane, watch_chores
from parceldesk.jobs.worker import Worker
from parceldesk.providers import Providers
from parceldesk.settings.kafka import KafkaSettings
from parceldesk.wiring import Runtime

_THROUGH_PROVIDERS = (dispatching_lane, notifying_lane, sending_lane, reconciling_lane)


def worker_for(runtime: Runtime) -> Worker:
    lanes: list[Lane] = [runtime.advising, reading_lane(runtime.ledger, runtime.settings)]
    lanes += incident_lanes(runtime.ledger)
    chores: list[Chore] = [chore(runtime.ledger) for chore in (heartbeat_chore, retention_chore, patterns_chore)]
    if runtime.mode is Mode.LIVE:
        lanes += _publishing(runtime)
        lanes.append(alerting_lane(runtime.ledger))
        providers = Providers()
        lanes += [lane(runtime.ledger, providers) for lane in _THROUGH_PROVIDERS]
        lanes.append(timer_lane(runtime.ledger))
        chores += watch_chores(runtime.ledger)
    return Worker(runtime.ledger, lanes, chores)


def _publishing(runtime: Runtime) -> list[Lane]:
    """With no brokers named, the records wait in the outbox for a worker that has some."""
    kafka = KafkaSettings.load()
    if not kafka.brokers:
        return []
    from parceldesk.jobs.publishing import publishing_lanes

    return publishing_lanes(runtime.ledger, kafka.cluster())
