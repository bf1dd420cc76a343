"""Refill the projections from the log. Only `evolve` runs: no model is called and nothing is sent."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Row, delete, select

from ledger.projections.project import Projector
from ledger.tables.log import Stream, events
from ledger.tables.projections import PROJECTIONS
from rules.cases.evolve import evolve
from rules.cases.state import Shipment
from rules.events import revive

_EVENTS_PER_FLUSH = 20_000


def rebuild(connection: Connection, progress: Callable[[int], None] = lambda _: None) -> int:
    """Returns how many events were replayed. Writers wait until it commits."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(table.name for table in PROJECTIONS)} IN EXCLUSIVE MODE")
    for table in PROJECTIONS:
        connection.execute(delete(table))
    projector, replayed, flushed = Projector(), 0, 0
    for (kind, stream_id), rows in groupby(_by_stream(connection), key=itemgetter(0, 1)):
        replayed += _replay(projector, kind, stream_id, rows)
        if replayed - flushed >= _EVENTS_PER_FLUSH:
            projector.flush(connection)
            projector, flushed = Projector(), replayed
            progress(replayed)
    projector.flush(connection)
    return replayed


def _by_stream(connection: Connection) -> Iterator[Row[*tuple[Any, ...]]]:
    column = events.c
    query = select(
        column.stream_kind, column.stream_id, column.name, column.schema_version, column.recorded_at, column.data
    )
    ordered = query.order_by(column.stream_kind, column.stream_id, column.version)
    yield from connection.execute(ordered.execution_options(yield_per=5_000))


def _replay(projector: Projector, kind: str, stream_id: str, rows: Iterator[Row[*tuple[Any, ...]]]) -> int:
    state, version = Shipment(stream_id), 0
    for version, (_, _, name, schema_version, recorded_at, data) in enumerate(rows, start=1):
        event = revive(name, schema_version, data)
        if kind == Stream.SHIPMENT:
            before, state = state, evolve(state, event)
            projector.shipment_event(before, event, state, recorded_at)
        else:
            projector.reference_event(stream_id, version, event)
    return version
