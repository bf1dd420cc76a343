"""Put a file's scans on the scans topic, as a carrier's own producer would."""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from itertools import islice

from pydantic_core import to_json

from rules.inputs import Rejection, Scan
from streams.kafka.cluster import BrokerError, Cluster, Topic
from streams.kafka.sender import Outgoing, Sender
from streams.kafka.topics import require_topics

_BATCH = 2_000


def feed(cluster: Cluster, rows: Iterable[Scan | Rejection]) -> int:
    """Returns how many were rejections, which go as they came."""
    asyncio.run(require_topics(cluster, [Topic.SCANS]))
    rows, unreadable = iter(rows), 0
    with closing(Sender(cluster)) as sender:
        while batch := list(islice(rows, _BATCH)):
            if not all(sender.send(Topic.SCANS, [_outgoing(row) for row in batch])):
                raise BrokerError(
                    f"Kafka at {cluster} did not take every row. Send the file again: repeats are dropped."
                )
            unreadable += sum(isinstance(row, Rejection) for row in batch)
    return unreadable


def _outgoing(row: Scan | Rejection) -> Outgoing:
    return Outgoing(row.shipment_id, row.content.encode() if isinstance(row, Rejection) else to_json(row.as_fields()))
