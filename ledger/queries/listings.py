"""Shipments and work orders for the API, a page at a time. A page starts after the last id of the one before."""

from datetime import tzinfo
from typing import Any

from sqlalchemy import Connection, Select, select, tuple_

from ledger.core.bulk import Row
from ledger.queries.scope import Scope
from ledger.tables.projections import shipments, work_orders


def shipment_rows(connection: Connection, scope: Scope, after: str | None, limit: int) -> list[Row]:
    key = shipments.c.shipment_id
    query = select(shipments).where(key > (after or ""), *scope.rows_of(shipments))
    return _rows(connection, query.order_by(key).limit(limit))


def order_row(connection: Connection, order_id: str) -> Row | None:
    return next(iter(_rows(connection, select(work_orders).where(work_orders.c.order_id == order_id))), None)


def order_rows(
    connection: Connection,
    scope: Scope,
    zone: tzinfo,
    closed: bool,
    blocking: bool | None,
    after: Row | None,
    limit: int,
) -> list[Row]:
    """Open ones as the desk would work them; closed ones as they were closed."""
    column = work_orders.c
    order = (column.closed_at, column.order_id) if closed else (column.priority, column.due_at, column.order_id)
    query = select(work_orders).where(column.closed_at.is_not(None) if closed else column.closed_at.is_(None))
    query = query.where(*scope.rows_of(work_orders), scope.in_its_time(column.opened_at, zone))
    if blocking is not None:
        query = query.where(column.blocking == blocking)
    if after:
        query = query.where(tuple_(*order) > tuple(after[each.name] for each in order))
    return _rows(connection, query.order_by(*order).limit(limit))


def _rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Row]:
    return [dict(row) for row in connection.execute(query).mappings()]
