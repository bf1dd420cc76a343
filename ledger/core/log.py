"""Events to rows and back."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from threading import Lock
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import Connection, select

from ledger.core.bulk import Row, among
from ledger.privacy.texts import beside
from ledger.tables.log import Stream, events
from ledger.tables.personal import texts
from ledger.tables.projections import shipments
from rules.cases.evolve import evolve
from rules.cases.state import Shipment
from rules.events import Event, revive


class Entry(NamedTuple):
    """An event as stored, with its texts if they have not been erased."""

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


class RecentShipments:
    """Saves replaying a stream for each scan. An entry is used only if the store is still at its version."""

    def __init__(self, size: int = 20_000) -> None:
        self._size = size
        self._states: OrderedDict[str, Shipment] = OrderedDict()
        self._lock = Lock()

    def get(self, shipment_id: str) -> Shipment | None:
        return self._states.get(shipment_id)

    def keep(self, committed: Iterable[Shipment]) -> None:
        with self._lock:
            for state in committed:
                self._states[state.shipment_id] = state
                # A parcel that has arrived is the least likely to be heard of again.
                self._states.move_to_end(state.shipment_id, last=not state.tracking.progress.ended)
            while len(self._states) > self._size:
                self._states.popitem(last=False)


def load_shipments(connection: Connection, ids: Collection[str], recent: RecentShipments) -> dict[str, Shipment]:
    """An unknown id gives a shipment with no events."""
    heads = select(shipments.c.shipment_id, shipments.c.version).where(among(connection, shipments.c.shipment_id, ids))
    versions: Mapping[str, int] = dict(connection.execute(heads).all())
    states, outdated = {}, []
    for shipment_id in ids:
        version, state = versions.get(shipment_id, 0), recent.get(shipment_id)
        if state is None or state.version != version:
            state = Shipment(shipment_id)
            outdated += [shipment_id] * bool(version)
        states[shipment_id] = state
    if outdated:
        stream = (
            select(events.c.stream_id, events.c.name, events.c.schema_version, events.c.data)
            .where(events.c.stream_kind == Stream.SHIPMENT, among(connection, events.c.stream_id, outdated))
            .order_by(events.c.stream_id, events.c.version)
        )
        for shipment_id, name, schema_version, data in connection.execute(stream).all():
            states[shipment_id] = evolve(states[shipment_id], revive(name, schema_version, data))
    return states


def history_of(connection: Connection, shipment_id: str) -> list[Entry]:
    query = (
        select(events, texts.c.data.label("texts"))
        .outerjoin(texts, beside())
        .where(events.c.stream_kind == Stream.SHIPMENT, events.c.stream_id == shipment_id)
        .order_by(events.c.version)
    )
    return [
        Entry(row.version, row.recorded_at, with_its_texts(revive(row.name, row.schema_version, row.data), row.texts))
        for row in connection.execute(query)
    ]


def with_its_texts(event: Event, stored: str | None) -> Event:
    return event.but(texts=from_json(stored)) if stored else event
