"""Refill the projections from the log. Only `evolve` runs: no model is called and nothing is sent."""

from collections.abc import Callable, Iterable, Iterator
from datetime import tzinfo
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, delete

from ledger.core.kind import Change, StreamKind
from ledger.core.log import Stored
from ledger.core.writes import Writes
from ledger.kinds import KINDS, PROJECTIONS
from ledger.kinds.shipments import Shipments
from ledger.search.entries import index_everything


def rebuild(connection: Connection, zone: tzinfo, progress: Callable[[int], None] = lambda _: None) -> int:
    """Returns how many events were replayed. Writers wait until it commits."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(table.name for table in PROJECTIONS)} IN EXCLUSIVE MODE")
    for table in PROJECTIONS:
        connection.execute(delete(table))
    replayed = 0
    for kind in sorted(KINDS, key=lambda kind: kind is Shipments):  # last, as they are counted by their depots
        for count in _refill(connection, kind(), zone):
            replayed += count
            progress(replayed)
    index_everything(connection)
    return replayed


def _refill(connection: Connection, kind: StreamKind[Any, Any], zone: tzinfo) -> Iterator[int]:
    """Yields the number of events in each page of streams."""
    for page in kind.pages(connection):
        writes, count = Writes(zone), 0
        for stream_id, stored in groupby(page, key=attrgetter("stream_id")):
            count += _replay(writes, kind, stream_id, stored)
        writes.flush(connection)
        yield count


def _replay(writes: Writes, kind: StreamKind[Any, Any], stream_id: str, stored: Iterable[Stored]) -> int:
    state, version = kind.initial(stream_id), 0
    for _, version, recorded_at, event in stored:
        before, state = state, kind.evolve(state, event)
        kind.project(writes, Change(stream_id, version, recorded_at, before, event, state))
    writes.put(kind.heads, kind.head_row(stream_id, version, state))
    return version
