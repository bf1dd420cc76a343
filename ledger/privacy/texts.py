"""Find and delete events' texts. They are stored in the order of writing, so they are reached through the log."""

from collections.abc import Collection
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, delete, select, tuple_

from ledger.core.bulk import among
from ledger.tables.log import Stream, events
from ledger.tables.personal import texts


def beside(log: FromClause = events) -> ColumnElement[bool]:
    """Joins events to their texts."""
    return and_(
        texts.c.recorded_at == log.c.recorded_at,
        texts.c.shipment_id == log.c.stream_id,
        texts.c.version == log.c.version,
    )


def written_at(shipment_id: ColumnElement[str], version: ColumnElement[int]) -> ColumnElement[str]:
    """A column: the stored texts of that event, or null."""
    log = events.alias()
    its_event = (log.c.stream_kind == Stream.SHIPMENT, log.c.stream_id == shipment_id, log.c.version == version)
    return select(texts.c.data).join_from(log, texts, beside(log)).where(*its_event).scalar_subquery()


def texts_of(connection: Connection, shipment_ids: Collection[str]) -> dict[str, dict[int, dict[str, str]]]:
    """Each shipment's texts, by the version of their event, oldest first."""
    found: dict[str, dict[int, dict[str, str]]] = {shipment_id: {} for shipment_id in shipment_ids}
    query = _keys(connection, shipment_ids).add_columns(texts.c.data).join(texts, beside())
    for _, shipment_id, version, data in connection.execute(query.order_by(events.c.stream_id, events.c.version)):
        found[shipment_id][version] = from_json(data)
    return found


def forget_texts(connection: Connection, shipment_ids: Collection[str], *only: ColumnElement[bool]) -> int:
    """Returns how many events lost theirs."""
    if not shipment_ids:
        return 0
    theirs = tuple_(*texts.primary_key).in_(_keys(connection, shipment_ids))
    return connection.execute(delete(texts).where(theirs, *only)).rowcount


def _keys(connection: Connection, shipment_ids: Collection[str]) -> Select[*tuple[Any, ...]]:
    query = select(events.c.recorded_at, events.c.stream_id, events.c.version)
    return query.where(events.c.stream_kind == Stream.SHIPMENT, among(connection, events.c.stream_id, shipment_ids))
