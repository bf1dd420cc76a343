"""A Faust application that only consumes, with the defaults that are wrong for us put right."""

import logging
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from faust.app.base import BootStrategy
from faust.transport.drivers import aiokafka as stock
from faust.types import Message

from streams.kafka.cluster import Cluster

REBALANCE_SECONDS = 60

# A subclass would log under this module's name, and so be trusted to keep messages' content out of the log.
_FAUSTS_LOG = logging.getLogger("faust")


class App(faust.App):
    logger = _FAUSTS_LOG
    buffered_messages = 8192

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        super().__init__(
            cluster.group,
            broker=[f"kafka://{broker}" for broker in cluster.brokers],
            broker_commit_interval=1,
            key_serializer="raw",
            value_serializer="raw",  # its JSON decoder stalls on a malformed message
            stream_buffer_maxsize=self.buffered_messages,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.boot_strategy = BootStrategy(self, enable_kafka_producer=False)

    async def on_first_start(self) -> None:
        """Faust would make folders for tables in the working directory. We have no tables."""

    def _new_transport(self) -> stock.Transport:
        return _Transport(self.conf.broker_consumer, self)


class ConsumerThread(stock.AIOKafkaConsumerThread):
    app: App
    logger = _FAUSTS_LOG

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        """Faust has no setting for the isolation level or the fetch wait."""
        cluster = self.app.cluster
        return AIOKafkaConsumer(
            # A request to join is answered only when the rebalance is over.
            **cluster.client_options() | {"request_timeout_ms": (REBALANCE_SECONDS + 5) * 1000},
            group_id=cluster.group,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",  # a producer's aborted scans never happened
            # One fetch is in flight to a broker at a time, so a wait on an idle partition holds up the busy ones.
            fetch_max_wait_ms=50,
            fetch_min_bytes=256 * 1024,  # or a steady trickle is fetched a few messages at a time, at great cost
            session_timeout_ms=int(cluster.session_seconds * 1000),
            heartbeat_interval_ms=int(cluster.session_seconds * 1000 / 5),
            rebalance_timeout_ms=REBALANCE_SECONDS * 1000,
        )


class Consumer(stock.Consumer):
    logger = _FAUSTS_LOG

    def ack(self, message: Message) -> bool:
        """Without its compiled stream, Faust also acknowledges what it skips in a rebalance, which we never saw."""
        return message.tracked and super().ack(message)

    def _new_consumer_thread(self) -> ConsumerThread:
        return ConsumerThread(self, loop=self.loop, beacon=self.beacon)


class _Transport(stock.Transport):
    Consumer = Consumer
