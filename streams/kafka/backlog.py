"""How far the whole consumer group is behind. Every member sees the same, whichever partitions it holds."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from streams.kafka.clients import administering, looking_on, plain_errors
from streams.kafka.cluster import REQUEST_SECONDS, BrokerUnavailableError, Cluster

# A busy group always has a second or two in flight, so a count alone would never let a timer fire.
WAITED_SECONDS = 30
WELL_BEHIND = 500

Offsets = Mapping[TopicPartition, int]


class Position(NamedTuple):
    done: Offsets
    ends: Offsets

    def short_of(self, ends: Offsets) -> dict[TopicPartition, int]:
        return {partition: max(0, ends.get(partition, 0) - done) for partition, done in self.done.items()}

    @property
    def lag(self) -> dict[TopicPartition, int]:
        return self.short_of(self.ends)


class Backlog:
    """The group is well behind while many messages have waited a while. What was there at start-up has waited."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, Offsets]] = deque()

    def is_well_behind(self, position: Position, now: float) -> bool:
        self._seen.append((now, position.ends))
        while len(self._seen) > 1 and self._seen[1][0] <= now - WAITED_SECONDS:
            self._seen.popleft()
        return sum(position.short_of(self._seen[0][1]).values()) > WELL_BEHIND


@dataclass(frozen=True)
class Lookout:
    cluster: Cluster
    admin: AIOKafkaAdminClient
    onlooker: AIOKafkaConsumer

    async def position(self) -> Position:
        with plain_errors(self.cluster):
            async with asyncio.timeout(REQUEST_SECONDS):
                partitions = await self._partitions()
                committed = await self.admin.list_consumer_group_offsets(self.cluster.group, partitions=partitions)
                firsts = await self.onlooker.beginning_offsets(partitions)
                ends = await self.onlooker.end_offsets(partitions)
        if not all(each in answer for answer in (committed, firsts, ends) for each in partitions):
            raise BrokerUnavailableError(f"Kafka at {self.cluster} is still loading the group's offsets.")
        return Position({each: max(firsts[each], committed[each].offset) for each in partitions}, ends)

    async def _partitions(self) -> list[TopicPartition]:
        topics = await self.admin.describe_topics(list(self.cluster.consumed))
        return [TopicPartition(topic["topic"], each["partition"]) for topic in topics for each in topic["partitions"]]


@asynccontextmanager
async def lookout_on(cluster: Cluster) -> AsyncIterator[Lookout]:
    async with administering(cluster) as admin, looking_on(cluster) as onlooker:
        yield Lookout(cluster, admin, onlooker)
