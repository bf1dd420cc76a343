"""Send messages and wait until the brokers have them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from streams.kafka.clients import plain_errors
from streams.kafka.cluster import REQUEST_SECONDS, BrokerError, Cluster, Topic


class Outgoing(NamedTuple):
    key: str | None
    value: bytes
    content_type: str = "application/json"


class Sender:
    """It connects on first use. One thread at a time may call it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._loop: asyncio.AbstractEventLoop | None = None
        self._producer: AIOKafkaProducer | None = None

    def send(self, topic: Topic, messages: Sequence[Outgoing]) -> list[bool]:
        """Whether every in-sync replica has each one. If none was confirmed, the cause is raised."""
        self._loop = self._loop or asyncio.new_event_loop()
        try:
            with plain_errors(self._cluster):
                sending = self._send(self._cluster.names[topic], messages)
                confirmed = self._loop.run_until_complete(asyncio.wait_for(sending, 2 * REQUEST_SECONDS))
        except BrokerError:
            self.close()
            raise
        if not all(confirmed):
            self.close()
        return confirmed

    def close(self) -> None:
        """Drops whatever is unconfirmed, which could otherwise arrive after a shipment's later records."""
        loop, producer = self._loop, self._producer
        self._loop = self._producer = None
        if loop:
            loop.run_until_complete(_shut(producer))
            loop.close()

    async def _send(self, topic: str, messages: Sequence[Outgoing]) -> list[bool]:
        if not self._producer:
            self._producer = AIOKafkaProducer(**self._cluster.client_options(), acks="all", max_batch_size=256 * 1024)
            await self._producer.start()
        # `send` only queues. The future that it returns is the broker's answer.
        queued = [
            await self._producer.send(
                topic, value, key.encode() if key else None, headers=[("content-type", kind.encode())]
            )
            for key, value, kind in messages
        ]
        answers = await asyncio.gather(*queued, return_exceptions=True)
        if answers and all(isinstance(answer, BaseException) for answer in answers):
            raise answers[0]
        return [not isinstance(answer, BaseException) for answer in answers]


async def _shut(producer: AIOKafkaProducer | None) -> None:
    if producer:
        with suppress(KafkaError, TimeoutError):
            await asyncio.wait_for(producer.stop(), 1)
        await producer.client.close()
    left = asyncio.all_tasks() - {asyncio.current_task()}
    for task in left:
        task.cancel()
    await asyncio.gather(*left, return_exceptions=True)
