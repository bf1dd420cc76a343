"""Put a file's scans on the scans topic, as a carrier's own producer would."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from pydantic_core import to_json

from rules.inputs import Rejection, Scan, ShipmentDetails
from streams.kafka.cluster import BrokerError, Cluster, Topic
from streams.kafka.sender import Outgoing, Sender
from streams.kafka.topics import require_topics

_BATCH = 2_000


class History(NamedTuple):
    """One parcel of a payload."""

    shipment_id: str
    details: ShipmentDetails | None
    scans: list[Scan]


def by_parcel(details: Iterable[ShipmentDetails], rows: Iterable[Scan | Rejection]) -> Iterator[Rejection | History]:
    histories = {each.shipment_id: History(each.shipment_id, each, []) for each in details}
    for row in rows:
        if isinstance(row, Rejection):
            yield row
        else:
            histories.setdefault(row.shipment_id, History(row.shipment_id, None, [])).scans.append(row)
    yield from histories.values()


def feed(cluster: Cluster, rows: Iterable[Scan | Rejection | History]) -> int:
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


def _outgoing(row: Scan | Rejection | History) -> Outgoing:
    if isinstance(row, Rejection):
        return Outgoing(row.shipment_id, row.content.encode())
    if isinstance(row, Scan):
        return Outgoing(row.shipment_id, to_json(row.as_fields()))
    # In one message, so that the consumer acts on none of it before it has seen how it ends.
    details = row.details.model_dump(exclude_none=True) if row.details else None
    scans = [scan.as_fields() for scan in row.scans]
    return Outgoing(row.shipment_id, to_json({"shipment": details, "scans": scans}))
