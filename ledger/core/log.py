"""Events to rows and back. A scan has a compact row of its own, in its place in its shipment's stream."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, select, union

from ledger.core.bulk import Row, among
from ledger.core.scan_rows import stored_scans
from ledger.privacy.texts import texts_of
from ledger.tables.log import Stream, events, scans
from rules.events import Event, revive


class Entry(NamedTuple):
    """An event as stored, with its texts if they have not been erased."""

    version: int
    recorded_at: datetime
    event: Event


class Stored(NamedTuple):
    """An event of any stream, without its texts."""

    stream_id: str
    version: int
    recorded_at: datetime
    event: Event


def event_row(kind: Stream, stream_id: str, version: int, event: Event, now: datetime) -> Row:
    return {
        "stream_kind": kind,
        "stream_id": stream_id,
        "version": version,
        "name": event.name,
        "schema_version": event.schema_version(),
        "occurred_at": event.at,
        "recorded_at": now,
        "data": event.__pydantic_serializer__.to_json(event, exclude_defaults=True).decode(),
    }


def texts_row(stream_id: str, version: int, written: Mapping[str, str], now: datetime) -> Row:
    return {"recorded_at": now, "shipment_id": stream_id, "version": version, "data": to_json(written).decode()}


def stored_events(connection: Connection, kind: Stream, ids: Collection[str]) -> list[Stored]:
    """Stream by stream, oldest first."""
    found = list(_in_the_events_table(connection, kind, ids))
    if kind is Stream.SHIPMENT:
        found += map(Stored._make, stored_scans(connection, ids))
    return sorted(found, key=itemgetter(0, 1))


def stream_ids(connection: Connection, kind: Stream, after: str, limit: int) -> list[str]:
    """A page of the streams that have events, in key order."""
    key = events.c.stream_id
    query = select(key).distinct().where(events.c.stream_kind == kind, key > after).order_by(key).limit(limit)
    if kind is not Stream.SHIPMENT:
        return list(connection.scalars(query))
    key = scans.c.shipment_id
    scanned = select(key).distinct().where(key > after).order_by(key).limit(limit)
    both = union(query.subquery().select(), scanned.subquery().select()).subquery()
    return list(connection.scalars(select(both.c.stream_id).order_by(both.c.stream_id).limit(limit)))


def history_of(connection: Connection, stream_id: str, kind: Stream = Stream.SHIPMENT) -> list[Entry]:
    stored = unbroken(stored_events(connection, kind, [stream_id]))
    written = texts_of(connection, [stream_id])[stream_id]
    return [
        Entry(version, recorded_at, event.but(texts=written[version]) if version in written else event)
        for _, version, recorded_at, event in stored
    ]


def unbroken(stored: Iterable[Stored]) -> Iterator[Stored]:
    """Each stream up to its first gap. Without a lock, a commit can fall between the reads of the two tables."""
    last_id, last_version = None, 0
    for each in stored:
        if each.stream_id != last_id:
            last_id, last_version = each.stream_id, 0
        if each.version == last_version + 1:
            last_version = each.version
            yield each


def _in_the_events_table(connection: Connection, kind: Stream, ids: Collection[str]) -> Iterator[Stored]:
    column = events.c
    query = select(
        column.stream_id, column.version, column.recorded_at, column.name, column.schema_version, column.data
    ).where(column.stream_kind == kind, among(connection, column.stream_id, ids))
    for stream_id, version, recorded_at, name, schema_version, data in connection.execute(query).all():
        yield Stored(stream_id, version, recorded_at, revive(name, schema_version, data))
