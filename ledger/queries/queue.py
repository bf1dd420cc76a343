"""Work orders as the desk works through them."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exists, false, func, or_, select

from ledger.core.bulk import among
from ledger.queries.search import mentions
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
    reason: str = ""  # a trigger or a situation
    tier: str = ""
    zip_code: str = ""  # or its first digits
    carrier: str = ""
    text: str = ""  # part of a shipment's id, or of a customer's id or name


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
    customer_name: str | None


class Load(NamedTuple):
    """How much is open in one tray."""

    orders: int = 0
    overdue: int = 0


class Facets(NamedTuple):
    reasons: set[str]
    carriers: set[str]


def loads(connection: Connection, queue_filter: QueueFilter, now: datetime) -> dict[Tray, Load]:
    trays = (Tray.DECISIONS, Tray.NOTICES, Tray.SNOOZED)
    counts = [
        func.count().filter(*conditions)
        for tray in trays
        for conditions in ([_in_tray(tray, now)], [_in_tray(tray, now), _order.due_at <= now])
    ]
    row = connection.execute(select(*counts).where(_order.closed_at.is_(None), *_passing(queue_filter, False))).one()
    return {tray: Load(*row[2 * place : 2 * place + 2]) for place, tray in enumerate(trays)}


def in_tray(
    connection: Connection, tray: Tray, queue_filter: QueueFilter, now: datetime, limit: int, offset: int = 0
) -> list[Listed]:
    """The most urgent first; closed ones, the latest first."""
    closed = tray is Tray.CLOSED
    ranking = (_order.closed_at.desc(),) if closed else (_order.priority, _order.due_at)
    query = select(_order.order_id).where(_in_tray(tray, now), *_passing(queue_filter, closed))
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


def facets(connection: Connection, tray: Tray) -> Facets:
    """What the open work orders can be filtered by or, in their own tray, the latest closed ones."""
    orders = select(_order.triggers, _order.situation, _order.carrier)
    if tray is Tray.CLOSED:
        orders = orders.where(_order.closed_at.is_not(None)).order_by(_order.closed_at.desc()).limit(CLOSED_IN_FACETS)
    else:
        orders = orders.where(_order.closed_at.is_(None))
    rows = connection.execute(select(orders.subquery()).distinct()).all()
    reasons = {reason for row in rows for reason in (*row.triggers.split(), row.situation) if reason}
    return Facets(reasons, {row.carrier for row in rows if row.carrier})


def _in_tray(tray: Tray, now: datetime) -> ColumnElement[bool]:
    if tray is Tray.CLOSED:
        return _order.closed_at.is_not(None)
    if tray is Tray.SNOOZED:
        return and_(_order.closed_at.is_(None), _order.snoozed_until > now)
    awake = or_(_order.snoozed_until.is_(None), _order.snoozed_until <= now)
    return and_(_order.closed_at.is_(None), _order.blocking if tray is Tray.DECISIONS else ~_order.blocking, awake)


def _passing(queue_filter: QueueFilter, closed: bool) -> list[ColumnElement[bool]]:
    triggered = _order.triggers.contains(f" {queue_filter.reason} ", autoescape=True)
    mine = or_(
        _order.assignee == queue_filter.assignee, _order.closed_by == queue_filter.assignee if closed else false()
    )
    conditions = [
        (queue_filter.assignee, mine),
        (queue_filter.reason, or_(triggered, _order.situation == queue_filter.reason)),
        (queue_filter.tier, _order.tier == queue_filter.tier),
        (queue_filter.zip_code, _order.zip_code.istartswith(queue_filter.zip_code, autoescape=True)),
        (queue_filter.carrier, _order.carrier == queue_filter.carrier),
        (queue_filter.text, _mentioning(queue_filter.text)),
    ]
    return [condition for wanted, condition in conditions if wanted]


def _mentioning(text: str) -> ColumnElement[bool]:
    named = exists().where(contacts.c.customer_id == _order.customer_id, mentions(contacts.c.name, text))
    return or_(mentions(_order.shipment_id, text), mentions(_order.customer_id, text), named)
