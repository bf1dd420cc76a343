"""The Faust worker. Its steps are numbered as in docs/guarantees.md.

Faust's `take` acknowledges a batch even when handling it fails, and a crashed agent is restarted without going
back. So we acknowledge by hand, and answer any fault by ending the process: the next one starts from the last commit.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from threading import Event, Timer
from typing import Any, NoReturn

from faust.types import EventT, StreamT
from prometheus_client import Gauge

from ledger.core.database import StoreUnavailableError
from ledger.core.intake import Intake
from streams.kafka.backlog import Backlog, Lookout, lookout_on
from streams.kafka.batching import batches
from streams.kafka.chunks import App, ChunkMessage
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.driver import REBALANCE_SECONDS
from streams.kafka.receiving import Message, Receiver
from streams.kafka.registry import RegistryUnavailableError
from streams.kafka.stalls import Stalls
from streams.kafka.topics import ready_to_consume

BATCH_MESSAGES = 2_000
BATCH_SECONDS = 0.005  # for the rest of one fetch
LOOK_SECONDS = 2
JOIN_SECONDS = 2 * REBALANCE_SECONDS
STOP_SECONDS = 20

LAG = Gauge("parceldesk_consumer_lag", "Messages that the group has yet to commit", ["topic", "partition"])

log = logging.getLogger(__name__)


class Consumer:
    def __init__(self, intake: Intake, cluster: Cluster, stopping: Event) -> None:
        self.is_in_group = self.sees_brokers = False
        self._intake, self._cluster, self._stopping = intake, cluster, stopping
        self._receiver, self._backlog = Receiver(intake, cluster), Backlog()
        self._stalls = Stalls()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="writer")

    def run(self) -> None:
        """Until `stopping` is set. It may end the process, so give it one of its own."""
        with self._writer:
            asyncio.run(self._run())

    def broker_fault(self) -> str | None:
        return None if self.sees_brokers else "The brokers do not answer."

    def group_fault(self) -> str | None:
        return None if self.is_in_group else "This consumer is joining its group."

    async def _run(self) -> None:
        self._cluster = await ready_to_consume(self._cluster)
        self._intake.stamp()  # or rejections that come before the first good scan would not be published
        async with lookout_on(self._cluster) as lookout:
            await self._look(lookout)
            app = App(self._cluster)
            app.agent(app.topic(*self._cluster.consumed), name="intake")(self._agent)
            app.on_partitions_assigned.connect(self._on_assigned)
            starting, looking = asyncio.create_task(app.start()), asyncio.create_task(self._keep_looking(lookout))
            await self._supervise(app, [starting, looking])
            looking.cancel()
            await _leave(app, starting)

    async def _agent(self, source: Any) -> None:
        try:
            stream = source.noack()
            # Step 1: fetch.
            async with aclosing(batches(stream.events(), BATCH_MESSAGES, BATCH_SECONDS, _size_of)) as fetched:
                async for events in fetched:
                    self._stalls.begin_batch()
                    if messages := [_message(record) for event in events for record in _records_of(event)]:
                        rows = await self._in_writer(self._receiver.read, messages)
                        await self._in_writer(self._receiver.store, rows)
                    await acknowledge(stream, events)
                    self._stalls.end_batch({event.message.tp: event.message.offset + 1 for event in events})
        except BaseException as error:
            if isinstance(error, asyncio.CancelledError) and self._stopping.is_set():
                raise
            _end_process("a batch could not be stored", error)

    async def _in_writer(self, work: Callable[[Any], Any], argument: Any) -> Any:
        """Off the event loop, and again for as long as the database or the Schema Registry is away."""
        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._writer, work, argument)
            except (StoreUnavailableError, RegistryUnavailableError) as error:
                if self._stopping.is_set():
                    raise
                log.warning("%s Trying again.", str(error))
                await asyncio.sleep(1)

    async def _supervise(self, app: App, tasks: Sequence[asyncio.Task[None]]) -> None:
        last_in_group = time.monotonic()
        while not self._stopping.is_set():
            await asyncio.sleep(0.1)
            fault = next((task.exception() for task in tasks if task.done() and task.exception()), None)
            if fault or app.crashed or app.consumer.crashed:
                _end_process("Faust or the watch on the backlog crashed", fault or app.crash_reason)
            self.is_in_group = app.rebalancing_count > 0 and not app.rebalancing
            self._stalls.hold(app.consumer.assignment() if self.is_in_group else ())
            if self.is_in_group:
                last_in_group = time.monotonic()
            elif time.monotonic() - last_in_group > JOIN_SECONDS:
                _end_process("joining the group took too long")

    async def _keep_looking(self, lookout: Lookout) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            await self._look(lookout)

    async def _look(self, lookout: Lookout) -> None:
        try:
            position = await lookout.position()
        except BrokerError as error:
            self.sees_brokers = False
            log.warning("%s", str(error))
            return
        self.sees_brokers = True
        for (topic, partition), lag in position.lag.items():
            LAG.labels(topic, partition).set(lag)
        if self._stalls.is_stalled(position):
            _end_process("a partition's commits have stopped")
        await self._in_writer(self._receiver.note_backlog, self._backlog.is_well_behind(position, time.monotonic()))

    async def _on_assigned(self, app: Any, /, *_: Any, **__: Any) -> None:
        log.info("consuming %d partitions as a member of %s", len(app.consumer.assignment()), self._cluster.group)


async def acknowledge(stream: StreamT[Any], events: Sequence[EventT[Any]]) -> None:
    # Step 4: acknowledge. Faust commits acknowledged offsets every second, at a rebalance and when it stops.
    for event in events:
        await stream.ack(event)


def _records_of(event: EventT[Any]) -> Sequence[Any]:
    assert isinstance(event.message, ChunkMessage)
    return event.message.chunk.records


def _size_of(event: EventT[Any]) -> int:
    return len(_records_of(event))


def _message(record: Any) -> Message:
    return Message(record.topic, record.partition, record.offset, record.value)


async def _leave(app: App, starting: asyncio.Task[None]) -> None:
    """Finish the batch in hand, commit and leave the group. The deadline is a thread, in case the loop is stuck."""
    deadline = Timer(STOP_SECONDS, _end_process, ["stopping took too long"])
    deadline.daemon = True
    deadline.start()
    await starting
    await app.stop()


def _end_process(reason: str, error: BaseException | None = None) -> NoReturn:
    log.critical("%s; ending the process, so that the next one starts from the last commit", reason, exc_info=error)
    os._exit(1)
