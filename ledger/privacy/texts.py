"""Find and delete events' texts. They are stored in the order of writing, so they are reached through the log."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, delete, select, tuple_

from ledger.core.bulk import among
from ledger.tables.columns import microseconds
from ledger.tables.log import Stream, events, scans
from ledger.tables.personal import scan_texts, texts

# Only these have texts. No two of them share an id, since all but a shipment's start with `desk:`.
WITH_WORK_ORDERS = (Stream.SHIPMENT, Stream.NOTICE, Stream.INCIDENT)
_OF_A_SCAN = ("note", "address", "pickup_point")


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
    its_event = (log.c.stream_kind.in_(WITH_WORK_ORDERS), log.c.stream_id == shipment_id, log.c.version == version)
    return select(texts.c.data).join_from(log, texts, beside(log)).where(*its_event).scalar_subquery()


def texts_of(connection: Connection, shipment_ids: Collection[str]) -> dict[str, dict[int, dict[str, str]]]:
    """Each shipment's texts, by the version of their event, oldest first."""
    found: dict[str, dict[int, dict[str, str]]] = {shipment_id: {} for shipment_id in shipment_ids}
    if not found:
        return found
    of_events = _event_keys(connection, shipment_ids).add_columns(texts.c.data).join(texts, beside())
    for _, shipment_id, version, data in connection.execute(of_events):
        found[shipment_id][version] = from_json(data)

    its_texts = and_(*(scan_texts.c[key.name] == scans.c[key.name] for key in scan_texts.primary_key))
    of_scans = _scan_keys(connection, shipment_ids).add_columns(*(scan_texts.c[name] for name in _OF_A_SCAN))
    for _, shipment_id, version, *written in connection.execute(of_scans.join(scan_texts, its_texts)):
        found[shipment_id][version] = {name: text for name, text in zip(_OF_A_SCAN, written, strict=True) if text}
    return {shipment_id: dict(sorted(by_version.items())) for shipment_id, by_version in found.items()}


def forget_texts(
    connection: Connection,
    shipment_ids: Collection[str],
    *,
    before_version: int | None = None,
    recorded_before: datetime | None = None,
) -> int:
    """Returns how many events lost theirs."""
    if not shipment_ids:
        return 0
    of_events = delete(texts).where(tuple_(*texts.primary_key).in_(_event_keys(connection, shipment_ids)))
    of_scans = delete(scan_texts).where(tuple_(*scan_texts.primary_key).in_(_scan_keys(connection, shipment_ids)))
    if before_version is not None:
        of_events = of_events.where(texts.c.version < before_version)
        of_scans = of_scans.where(scan_texts.c.version < before_version)
    if recorded_before is not None:
        of_events = of_events.where(texts.c.recorded_at < recorded_before)
        of_scans = of_scans.where(scan_texts.c.recorded < microseconds(recorded_before))
    return connection.execute(of_events).rowcount + connection.execute(of_scans).rowcount


def _event_keys(connection: Connection, shipment_ids: Collection[str]) -> Select[*tuple[Any, ...]]:
    query = select(events.c.recorded_at, events.c.stream_id, events.c.version)
    return query.where(events.c.stream_kind.in_(WITH_WORK_ORDERS), among(connection, events.c.stream_id, shipment_ids))


def _scan_keys(connection: Connection, shipment_ids: Collection[str]) -> Select[*tuple[Any, ...]]:
    query = select(scans.c.recorded, scans.c.shipment_id, scans.c.version)
    return query.where(among(connection, scans.c.shipment_id, shipment_ids))
