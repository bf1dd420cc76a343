"""Remove personal data that has grown old. Each batch is a short transaction, and is chosen outside any lock."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import chain

from sqlalchemy import ColumnElement, Connection, Table, delete, except_, select, tuple_

from ledger.core.bulk import among
from ledger.core.rejections import forget_rejections
from ledger.core.store import Ledger
from ledger.kinds.shipments import Shipments
from ledger.messaging.inbound import forget_texts_before
from ledger.privacy.access_details import forget_access_before
from ledger.privacy.texts import forget_texts
from ledger.search import engines
from ledger.search.entries import index_again, index_customers_again
from ledger.tables.columns import microseconds
from ledger.tables.personal import contacts, rejections, scan_texts, texts
from ledger.tables.projections import cases, shipments, work_orders
from rules.cases.state import Shipment
from rules.notices.state import is_notice_id

BATCH = 500


def expire_rejections(ledger: Ledger, before: datetime) -> Iterator[int]:
    """Yields the rows removed by each batch, as the others here do."""
    old = select(rejections.c.rejection_id).where(rejections.c.recorded_at < before).limit(BATCH)
    while True:
        with ledger.reading() as connection:
            ids = connection.scalars(old).all()
        if not ids:
            return
        with ledger.transaction() as transaction:
            forget_rejections(transaction.connection, ids)
        yield len(ids)


def expire_texts(ledger: Ledger, before: datetime) -> Iterator[int]:
    with ledger.transaction() as transaction:
        forget_texts_before(transaction.connection, before)  # customers' texts that no worker ever read
        forget_access_before(transaction.connection, before)
    of_events = _with_old_texts(ledger, texts, texts.c.recorded_at < before)
    of_scans = _with_old_texts(ledger, scan_texts, scan_texts.c.recorded < microseconds(before))
    for states in chain(of_events, of_scans):
        if ids := [state.shipment_id for state in states if not _needs_its_texts(ledger, state, before)]:
            with ledger.transaction() as transaction:
                removed = forget_texts(transaction.connection, ids, recorded_before=before)
                index_again(transaction.connection, ids)
            yield removed


def expire_contacts(ledger: Ledger, before: datetime) -> Iterator[int]:
    with ledger.reading() as connection:
        idle = _idle_customers(connection, before)
    for start in range(0, len(idle), BATCH):
        with ledger.transaction() as transaction:
            chosen = among(transaction.connection, contacts.c.customer_id, idle[start : start + BATCH])
            still_old = delete(contacts).where(chosen, contacts.c.imported_at < before)
            removed = transaction.connection.execute(still_old).rowcount
            index_customers_again(transaction.connection, idle[start : start + BATCH])
        yield removed


def forget_expired(ledger: Ledger) -> None:
    """Remove the copies that the search index and the write-ahead log still hold."""
    with ledger.transaction() as transaction:
        engines.merge_away_removed(transaction.connection)
    ledger.database.empty_wal()


def _with_old_texts(ledger: Ledger, table: Table, is_old: ColumnElement[bool]) -> Iterator[Collection[Shipment]]:
    key = tuple(table.primary_key)
    query = oldest = select(*key).where(is_old).order_by(*key).limit(BATCH)
    while True:
        with ledger.reading() as connection:
            rows = connection.execute(query).all()
            heads = Shipments().load(connection, {row.shipment_id for row in rows})
        if not rows:
            return
        yield [head.state for head in heads.values()]
        query = oldest.where(tuple_(*key) > tuple(rows[-1]))


def _needs_its_texts(ledger: Ledger, state: Shipment, before: datetime) -> bool:
    if is_notice_id(state.shipment_id):
        return ledger.notice(state.shipment_id).open_order is not None
    scans, progress = state.tracking.scans, state.tracking.progress
    under_way = not progress.ended and bool(scans) and scans[-1].at >= before
    unsent = any(message.unsent for message in state.messages.values())
    return bool(under_way or unsent or state.open_case or state.open_order or state.unanswered_actions)


def _idle_customers(connection: Connection, before: datetime) -> list[str]:
    idle = except_(
        select(contacts.c.customer_id).where(contacts.c.imported_at < before),
        select(shipments.c.customer_id).where(shipments.c.last_scan_at >= before),
        select(cases.c.customer_id).where(cases.c.closed_at.is_(None) | (cases.c.closed_at >= before)),
        select(work_orders.c.customer_id).where(work_orders.c.closed_at.is_(None)),
    )
    return list(connection.scalars(idle))
