"""Find shipments by what a caller knows: part of an id, or a name."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, or_, select

from ledger.core.bulk import among
from ledger.tables.personal import contacts
from ledger.tables.projections import cases, shipments
from rules.terms import DESK


class Found(NamedTuple):
    shipment_id: str
    status: str | None
    attempts: int | None
    customer_id: str | None
    last_scan_at: datetime | None
    customer_name: str | None


def mentions(column: ColumnElement[Any], text: str) -> ColumnElement[bool]:
    """SQLite folds only ASCII's case, so other text is also tried as it is usually written."""
    spellings = {text} if text.isascii() else {text, text.lower(), text.title(), text.upper()}
    return or_(*(column.icontains(spelling, autoescape=True) for spelling in sorted(spellings)))


def find_shipments(connection: Connection, text: str, limit: int) -> list[Found]:
    """The shipment with exactly that id comes first, then the latest scanned."""
    shipment = shipments.c
    named = select(contacts.c.customer_id).where(mentions(contacts.c.name, text))
    matches = or_(mentions(shipment.shipment_id, text), shipment.customer_id == text, shipment.customer_id.in_(named))
    ranking = (shipment.shipment_id != text, shipment.last_scan_at.desc().nulls_last())
    query = select(shipment.shipment_id).where(matches, ~shipment.shipment_id.startswith(DESK))
    return _found(connection, list(connection.scalars(query.order_by(*ranking).limit(limit))))


def latest_exceptions(connection: Connection, limit: int) -> list[Found]:
    latest = connection.scalars(select(cases.c.shipment_id).order_by(cases.c.opened_at.desc()).limit(limit))
    return _found(connection, list(dict.fromkeys(latest)))


def _found(connection: Connection, ids: list[str]) -> list[Found]:
    query = (
        select(*(shipments.c[field] for field in Found._fields[:-1]), contacts.c.name)
        .outerjoin(contacts, contacts.c.customer_id == shipments.c.customer_id)
        .where(among(connection, shipments.c.shipment_id, ids))
    )
    found = {row.shipment_id: Found._make(row) for row in connection.execute(query)}
    return [found[shipment_id] for shipment_id in ids if shipment_id in found]
