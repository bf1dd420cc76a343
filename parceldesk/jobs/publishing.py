"""Publish the outbox to Kafka: at least once, in order for each shipment, and without ever giving up."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from prometheus_client import Counter

from ledger.core.jobs import Claim
from ledger.core.rejections import stored_rejections
from ledger.core.store import Ledger
from ledger.messaging.publishing import events_behind
from parceldesk.jobs.lanes import Done, Failed, Lane, Later, Result
from rules.cases.react import JobKind
from streams.kafka.announcing import Announcement, announce_event, announce_rejection
from streams.kafka.cluster import BrokerError, BrokerUnavailableError, Cluster, Topic
from streams.kafka.sender import Outgoing, Sender

BATCH = 500
PAUSE_SECONDS = 2

PUBLISHED = Counter("parceldesk_published", "Records that the brokers confirmed to this process", ["topic"])

Announce = Callable[[Sequence[Claim]], dict[Claim, Announcement]]

log = logging.getLogger(__name__)


def publishing_lanes(ledger: Ledger, cluster: Cluster) -> list[Lane]:
    source = f"/parceldesk/{ledger.digest('published source')[:12]}"
    return [
        _lane(JobKind.PUBLISH, _Publisher(Sender(cluster), partial(_events, ledger, source))),
        # Apart, because a deployment may be older than this topic, and its absence must hold up nothing else.
        _lane(JobKind.PUBLISH_INCIDENT, _Publisher(Sender(cluster), partial(_events, ledger, source))),
        _lane(JobKind.PUBLISH_REJECTION, _Publisher(Sender(cluster), partial(_rejections, ledger, source))),
    ]


class _Publisher:
    def __init__(self, sender: Sender, announce: Announce) -> None:
        self.sender, self._announce = sender, announce
        self._paused_until = 0.0

    def is_open(self) -> bool:
        return time.monotonic() >= self._paused_until

    def publish(self, claims: Sequence[Claim]) -> list[Result]:
        announcements = self._announce(claims)
        by_topic: defaultdict[Topic, dict[Claim, Outgoing]] = defaultdict(dict)
        for claim, (topic, message) in announcements.items():
            by_topic[topic][claim] = message
        gone = [Done(claim) for claim in claims if claim not in announcements]
        return [*gone, *(result for topic, batch in by_topic.items() for result in self._send(topic, batch))]

    def _send(self, topic: Topic, batch: dict[Claim, Outgoing]) -> Sequence[Result]:
        """In an outage the lane waits and each job keeps its place. A refused job backs off, so that others pass."""
        if not self.is_open():
            return [Later(claim, claim.due_at) for claim in batch]
        try:
            confirmed = self.sender.send(topic, list(batch.values()))
        except BrokerError as error:
            log.warning("%d records for %s have to wait. %s", len(batch), topic, str(error))
            if not isinstance(error, BrokerUnavailableError):
                return [Failed(claim) for claim in batch]
            self._paused_until = time.monotonic() + PAUSE_SECONDS
            return [Later(claim, claim.due_at) for claim in batch]
        PUBLISHED.labels(topic).inc(sum(confirmed))
        return [Done(claim) if sent else Failed(claim) for claim, sent in zip(batch, confirmed, strict=True)]


def _lane(kind: JobKind, publisher: _Publisher) -> Lane:
    return Lane(
        kind, publisher.publish, BATCH, max_attempts=None, is_open=publisher.is_open, close=publisher.sender.close
    )


def _events(ledger: Ledger, source: str, claims: Sequence[Claim]) -> dict[Claim, Announcement]:
    with ledger.reading() as connection:
        events = events_behind(connection, claims)
    waiting = (claim for claim in claims if claim.job_id in events)
    return {claim: announce_event(source, claim.shipment_id, claim.version, events[claim.job_id]) for claim in waiting}


def _rejections(ledger: Ledger, source: str, claims: Sequence[Claim]) -> dict[Claim, Announcement]:
    """One that has since been retried or erased is no longer news."""
    by_id = {claim.subject: claim for claim in claims}
    with ledger.reading() as connection:
        stored = stored_rejections(connection, by_id)
    return {by_id[each.rejection_id]: announce_rejection(source, each) for each in stored}
