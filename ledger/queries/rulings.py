"""Read back what people have ruled on, for evaluation."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, select

from ledger.core.bulk import among
from ledger.core.log import history_of
from ledger.tables.projections import shipments, work_orders
from rules.events import Event


def ruled_histories(connection: Connection) -> Iterator[tuple[str, dict[int, Event]]]:
    """Each shipment with a work order that a person closed, and its events by version."""
    ruled = select(work_orders.c.shipment_id).where(work_orders.c.closed_by.is_not(None)).distinct()
    for shipment_id in sorted(connection.scalars(ruled)):
        yield shipment_id, {entry.version: entry.event for entry in history_of(connection, shipment_id)}


def first_scanned(connection: Connection, ids: Collection[str]) -> str | None:
    """One of these shipments that the log already holds a scan of."""
    scanned = select(shipments.c.shipment_id).where(shipments.c.last_scan_at.is_not(None))
    return connection.scalars(scanned.where(among(connection, shipments.c.shipment_id, ids)).limit(1)).first()
