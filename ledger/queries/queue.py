"""Work orders as the desk works through them."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exists, false, func, or_, select

from ledger.core.bulk import among
from ledger.queries.scope import Scope
from ledger.queries.search import indexed_ids, mentions
from ledger.tables.personal import contacts
from ledger.tables.projections import work_orders

CLOSED_IN_FACETS = 10_000

_order = work_orders.c


class Tray(StrEnum):
    DECISIONS = "decisions"
    NOTICES = "notices"
    SNOOZED = "snoozed"
    CLOSED = "closed"


class QueueFilter(NamedTuple):
    """An empty field lets everything through."""

    assignee: str = ""
    reason: str = ""  # or a trigger, or a situation
    tier: str = ""
    zip_code: str = ""  # or its first digits
    carrier: str = ""
    text: str = ""  # whatever finds a shipment
    merchant_id: str = ""
    depot_id: str = ""


class Listed(NamedTuple):
    order_id: str
    shipment_id: str
    customer_id: str | None
    revision: int
    blocking: bool
    priority: str
    triggers: str
    situation: str | None
    recommended: str | None
    tier: str | None
    zip_code: str | None
    carrier: str | None
    due_at: datetime
    assignee: str | None
    snoozed_until: datetime | None
    verdict: str | None
    ruled: str | None
    closed_by: str | None
    closed_at: datetime | None
    reason: str | None
    merchant_id: str | None
    depot_id: str | None
    parcel_order_id: str | None
    snoozed_by: str | None
    recommends_hold: bool | None
    ruled_hold: bool | None
    customer_name: str | None

    @property
    def group(self) -> tuple[str | None, ...]:
        """The same for the parcels of one order."""
        if self.parcel_order_id is None:
            return (self.order_id,)
        return self.parcel_order_id, self.merchant_id, self.customer_id


class Load(NamedTuple):
    """How much is open in one tray."""

    orders: int = 0
    overdue: int = 0


def loads(connection: Connection, queue_filter: QueueFilter, now: datetime) -> dict[Tray, Load]:
    trays = (Tray.DECISIONS, Tray.NOTICES, Tray.SNOOZED)
    counts = [
        func.count().filter(*conditions)
        for tray in trays
        for conditions in ([_in_tray(tray, now)], [_in_tray(tray, now), _order.due_at <= now])
    ]
    passing = _passing(connection, queue_filter, closed=False)
    row = connection.execute(select(*counts).where(_order.closed_at.is_(None), *passing)).one()
    return {tray: Load(*row[2 * place : 2 * place + 2]) for place, tray in enumerate(trays)}


def in_tray(
    connection: Connection, tray: Tray, queue_filter: QueueFilter, now: datetime, limit: int, offset: int = 0
) -> list[Listed]:
    """The most urgent first; closed ones, the latest first."""
    closed = tray is Tray.CLOSED
    ranking = (_order.closed_at.desc(),) if closed else (_order.priority, _order.due_at)
    query = select(_order.order_id).where(_in_tray(tray, now), *_passing(connection, queue_filter, closed))
    return by_id(
        connection, connection.scalars(query.order_by(*ranking, _order.order_id).limit(limit).offset(offset)).all()
    )


def by_id(connection: Connection, order_ids: Collection[str]) -> list[Listed]:
    """In the order asked for, less any that do not exist."""
    columns: list[Any] = [_order[field] for field in Listed._fields[:-1]]
    query = select(*columns, contacts.c.name).outerjoin(contacts, contacts.c.customer_id == _order.customer_id)
    rows = connection.execute(query.where(among(connection, _order.order_id, order_ids)))
    found = {row.order_id: Listed._make(row) for row in rows}
    return [found[order_id] for order_id in order_ids if order_id in found]


def facets(connection: Connection, tray: Tray) -> dict[str, set[str]]:
    """What the open work orders can be filtered by or, in their own tray, the latest closed ones."""
    orders = select(_order.triggers, _order.reason, _order.merchant_id, _order.depot_id, _order.carrier)
    if tray is Tray.CLOSED:
        orders = orders.where(_order.closed_at.is_not(None)).order_by(_order.closed_at.desc()).limit(CLOSED_IN_FACETS)
    else:
        orders = orders.where(_order.closed_at.is_(None))
    rows = connection.execute(select(orders.subquery()).distinct()).all()
    return {
        "reason": {reason for row in rows for reason in (*row.triggers.split(), row.reason)},
        "merchant": {row.merchant_id for row in rows},
        "depot": {row.depot_id for row in rows},
        "carrier": {row.carrier for row in rows},
    }


def _in_tray(tray: Tray, now: datetime) -> ColumnElement[bool]:
    if tray is Tray.CLOSED:
        return _order.closed_at.is_not(None)
    if tray is Tray.SNOOZED:
        return and_(_order.closed_at.is_(None), _order.snoozed_until > now)
    awake = or_(_order.snoozed_until.is_(None), _order.snoozed_until <= now)
    return and_(_order.closed_at.is_(None), _order.blocking if tray is Tray.DECISIONS else ~_order.blocking, awake)


def _passing(connection: Connection, queue_filter: QueueFilter, closed: bool) -> list[ColumnElement[bool]]:
    triggered = _order.triggers.contains(f" {queue_filter.reason} ", autoescape=True)
    mine = or_(
        _order.assignee == queue_filter.assignee, _order.closed_by == queue_filter.assignee if closed else false()
    )
    conditions = [
        (queue_filter.assignee, mine),
        (
            queue_filter.reason,
            or_(triggered, _order.situation == queue_filter.reason, _order.reason == queue_filter.reason),
        ),
        (queue_filter.tier, _order.tier == queue_filter.tier),
        (queue_filter.zip_code, _order.zip_code.istartswith(queue_filter.zip_code, autoescape=True)),
    ]
    scope = Scope(merchant_id=queue_filter.merchant_id, depot_id=queue_filter.depot_id, carrier=queue_filter.carrier)
    passing = [condition for wanted, condition in conditions if wanted] + scope.rows_of(work_orders)
    if queue_filter.text:
        passing.append(_mentioning(connection, queue_filter.text))
    return passing


def _mentioning(connection: Connection, text: str) -> ColumnElement[bool]:
    """Any part of an id or a name, or the words that find a shipment."""
    named = exists().where(contacts.c.customer_id == _order.customer_id, mentions(contacts.c.name, text))
    ids = (mentions(column, text) for column in (_order.shipment_id, _order.customer_id, _order.parcel_order_id))
    return or_(*ids, named, among(connection, _order.shipment_id, indexed_ids(connection, text)))
