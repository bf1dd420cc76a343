import asyncio
import socket

import pytest

from benchmarks.rig import Rig
from ledger.tables.operations import jobs
from parceldesk.jobs.publishing import publishing_lanes
from parceldesk.jobs.worker import Worker
from parceldesk.settings.kafka import KafkaSettings
from rules.cases.react import JobKind
from scripts.services import HOST
from streams.kafka.topics import create_topics


@pytest.fixture
def no_broker():
    with socket.socket() as held:
        held.bind((HOST, 0))  # ours, and never listening
        yield f"{HOST}:{held.getsockname()[1]}"


def publish(depot, cluster):
    Worker(depot.ledger, publishing_lanes(depot.ledger, cluster)).drain()


def outbox(depot):
    return [row for row in depot.rows(jobs) if row.kind == JobKind.PUBLISH]


def test_with_the_broker_away_each_record_keeps_its_place_and_is_never_given_up(depot, no_broker):
    depot.scan("ATTEMPTED")
    waiting = outbox(depot)
    publish(depot, KafkaSettings(brokers=no_broker).cluster())
    assert len(waiting) == 2
    assert outbox(depot) == waiting


def test_a_record_sent_by_a_worker_that_died_before_finishing_is_sent_again_unchanged(depot, kafka_address, tmp_path):
    with Rig(kafka_address, "", tmp_path) as rig:
        cluster = KafkaSettings(brokers=kafka_address, topic_prefix=rig.name).cluster()
        asyncio.run(create_topics(cluster, partitions=1))
        depot.scan("ATTEMPTED")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("parceldesk.jobs.worker.settle", lambda *_: None)
            publish(depot, cluster)
        depot.clock.advance(minutes=1)
        publish(depot, cluster)
        first, again = rig.records("decisions")
    assert first == again
    assert outbox(depot) == []
