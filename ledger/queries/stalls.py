"""Find the shipments that have gone quiet."""

from datetime import datetime

from sqlalchemy import Connection, select

from ledger.tables.projections import shipments


def unscanned_since(connection: Connection, moment: datetime, after: str, limit: int) -> list[str]:
    """A page of those that should be moving, in key order."""
    key = shipments.c.shipment_id
    query = select(key).where(key > after, shipments.c.quiet_since < moment)
    return list(connection.scalars(query.order_by(key).limit(limit)))
