import asyncio
from unittest.mock import AsyncMock

import pytest

from ledger.messaging.outbox import is_held_back
from parceldesk.settings.kafka import KafkaSettings
from streams.kafka.backlog import WAITED_SECONDS, WELL_BEHIND, Backlog, Lookout, Position
from streams.kafka.cluster import BrokerUnavailableError
from streams.kafka.receiving import Receiver


def at(done, end):
    return Position({"partition": done}, {"partition": end})


def test_a_backlog_found_at_start_up_counts_at_once_and_ends_when_it_is_consumed():
    backlog = Backlog()
    assert backlog.is_well_behind(at(0, WELL_BEHIND + 1), now=0)
    assert not backlog.is_well_behind(at(WELL_BEHIND, 9_000), now=2)


def test_a_busy_group_that_keeps_up_is_never_behind():
    backlog = Backlog()
    positions = [at(max(0, second - 2) * 5_000, second * 5_000) for second in range(100)]
    assert not any(backlog.is_well_behind(position, now) for now, position in enumerate(positions))


def test_a_group_is_behind_once_many_messages_have_waited():
    backlog = Backlog()
    seen = [backlog.is_well_behind(at(0, 9_000 if now else 0), now) for now in range(2 * WAITED_SECONDS)]
    assert seen.index(True) == 1 + WAITED_SECONDS


def test_senders_wait_while_a_backlog_is_consumed_even_if_its_consumer_is_replaced(depot):
    def held_back():
        with depot.ledger.reading() as connection:
            return is_held_back(connection, depot.clock())

    cluster = KafkaSettings(brokers="127.0.0.1").cluster()
    dying = Receiver(depot.runtime.intake, cluster)
    dying.note_backlog(behind=True)
    dying.store(dying.read([("parceldesk.scans", 0, 0, b"{}")]))
    assert held_back()
    Receiver(depot.runtime.intake, cluster).note_backlog(behind=False)
    assert not held_back()


def test_a_broker_that_has_just_restarted_and_lists_no_offsets_is_waited_for():
    admin = AsyncMock()
    admin.describe_topics.return_value = [{"topic": "scans", "partitions": [{"partition": 0}]}]
    admin.list_consumer_group_offsets.return_value = {}
    with pytest.raises(BrokerUnavailableError, match="still loading"):
        asyncio.run(Lookout(KafkaSettings(brokers="127.0.0.1").cluster(), admin, AsyncMock()).position())
