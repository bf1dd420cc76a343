"""Pass records through Faust a chunk at a time, and commit up to the end of the last chunk that was stored.

One by one, each record costs Faust more than it costs us to store. And Faust commits only a run of consecutive offsets,
so it falls behind a transactional producer, whose markers and aborted records leave gaps that no consumer is shown.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from faust.transport.drivers import aiokafka as stock
from faust.types import TP, ConsumerMessage, Message

from streams.kafka import driver

CHUNK_RECORDS = 500
_WHILE_HELD_SECONDS = 0.01


class Chunk(NamedTuple):
    """Every record of one partition from `start` up to `end`. A chunk that covers only a gap has none."""

    start: int  # 0 for the first after a seek, since the group has committed all that comes before it
    end: int
    records: Sequence[ConsumerRecord]


class ChunkMessage(ConsumerMessage):
    chunk: Chunk


class App(driver.App):
    buffered_messages = 64

    def _new_transport(self) -> stock.Transport:
        return _Transport(self.conf.broker_consumer, self)


def in_chunks(records: Sequence[Any], start: int, end: int) -> Iterator[Chunk]:
    while len(records) > CHUNK_RECORDS:
        taken, records = records[:CHUNK_RECORDS], records[CHUNK_RECORDS:]
        yield Chunk(start, records[0].offset, taken)
        start = records[0].offset
    if records or end > start:
        yield Chunk(start, end, records)


class _ConsumerThread(driver.ConsumerThread):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._fetched_to: dict[TP, int] = {}

    async def seek_to_committed(self) -> Mapping[TP, int]:
        committed: Mapping[TP, int] = await self.call_thread(self._seek_to_committed)
        return committed

    async def _seek_to_committed(self) -> Any:
        committed = await self._ensure_consumer().seek_to_committed()
        self._fetched_to.clear()
        return committed

    async def _fetch_records(self, consumer: AIOKafkaConsumer, *arguments: Any, **options: Any) -> Any:
        """It must not wait between the fetch and reading the positions, or a seek could come in between."""
        fetched = await super()._fetch_records(consumer, *arguments, **options)
        if not (fetched or self.consumer.flow_active):
            return {}
        positions = _positions(consumer)
        for partition, records in fetched.items():
            positions.setdefault(partition, records[-1].offset + 1)

        chunks = {}
        for partition, position in positions.items():
            start = self._fetched_to.get(partition, 0)
            self._fetched_to[partition] = position
            if made := list(in_chunks(fetched.get(partition, ()), start, position)):
                chunks[partition] = made
        return chunks


def _positions(consumer: AIOKafkaConsumer) -> dict[TP, int]:
    """Where the next fetch begins, which is past any gap. aiokafka's own `position` may wait."""
    subscription = consumer._subscription.subscription
    if subscription is None or subscription.assignment is None:
        return {}
    states = {partition: subscription.assignment.state_value(partition) for partition in subscription.assignment.tps}
    return {partition: state.position for partition, state in states.items() if state.has_valid_position}


class _Consumer(driver.Consumer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._stored_to: dict[TP, int] = {}

    def ack(self, message: Message) -> bool:
        """The commit stays behind any chunk that was skipped, which is read again after the rebalance."""
        assert isinstance(message, ChunkMessage)
        if message.tracked:
            reached = max(self._stored_to.get(message.tp, 0), self._committed_offset[message.tp] or 0)
            if message.chunk.start <= reached:
                self._stored_to[message.tp] = max(reached, message.chunk.end)
        return super().ack(message)

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        """Faust leaves a busy partition out while its buffer is full, and would then wait a second on the idle ones."""
        if self._buffered_partitions:
            timeout = _WHILE_HELD_SECONDS
        return await super()._getmany(active_partitions, timeout)

    def _new_offset(self, tp: TP) -> int | None:
        self._acked[tp].clear()
        self._acked_index[tp].clear()
        return self._stored_to.get(tp)

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """Chunks account for their own."""

    def _to_message(self, tp: TP, record: Any) -> ConsumerMessage:
        message = ChunkMessage(
            topic=tp.topic,
            partition=tp.partition,
            offset=record.end - 1,
            timestamp=0,
            timestamp_type=0,
            headers=[],
            key=None,
            value=b"chunk",
            checksum=None,
            generation_id=self.app.consumer_generation_id,
        )
        message.chunk = record
        return message

    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)


class _Transport(stock.Transport):
    Consumer = _Consumer
