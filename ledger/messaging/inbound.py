"""Customers' texts, kept from the moment they come until they have been read."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, Connection, Row, select, union, update
from sqlalchemy.dialects import postgresql, sqlite

from ledger.core.bulk import among
from ledger.core.jobs import enqueue, job_row
from ledger.core.transaction import Transaction
from ledger.privacy.texts import forget_texts
from ledger.tables.messaging import inbound_texts, sends
from ledger.tables.operations import jobs
from ledger.tables.projections import cases, customers, messages, shipments
from playbook.vocabulary import Priority, Status
from rules.cases.react import Job, JobKind
from rules.terms import DESK

MOST_OPEN_PARCELS = 20  # a text from a mail room goes to its newest

_ENDED = (Status.DELIVERED, Status.RETURNED)


class Merchants(NamedTuple):
    """Whose parcels a text can be about, by the number that it was sent to."""

    listed: tuple[str, ...] = ()
    are_left_out: bool = True  # so it is all the others, and parcels with no merchant

    def include(self, merchant_id: ColumnElement[Any]) -> ColumnElement[bool]:
        if self.are_left_out:
            return merchant_id.is_(None) | merchant_id.not_in(self.listed)
        return merchant_id.in_(self.listed)


ANY_MERCHANT = Merchants()


class InboundText(NamedTuple):
    reply_id: str
    phone_digest: str
    recorded_at: datetime
    phone: str
    text: str
    asked_which: list[str]
    merchants: Merchants = ANY_MERCHANT


def stranger_stream(phone_digest: str) -> str:
    """Where a text that belongs to no parcel is put before a person."""
    return f"{DESK}text:{phone_digest}"


def note_arrival(transaction: Transaction, reply_id: str, phone: str) -> bool:
    """False for a replay."""
    connection = transaction.connection
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    row = {"reply_id": reply_id, "phone_digest": transaction.digest(phone), "recorded_at": transaction.now}
    added = insert(inbound_texts).values(row).on_conflict_do_nothing().returning(inbound_texts.c.reply_id)
    return connection.scalar(added) is not None


def keep_to_read(transaction: Transaction, reply_id: str, phone: str, text: str, merchants: Merchants) -> None:
    kept = update(inbound_texts).values(phone=phone, text=text, merchants=_as_stored(merchants))
    transaction.connection.execute(kept.where(_is(reply_id)))
    job = Job(JobKind.READ_TEXT, reply_id, Priority.P1)
    enqueue(transaction.connection, [job_row(job, f"{DESK}{reply_id}", 0, transaction.now)], transaction.now)


def unread_text(connection: Connection, reply_id: str) -> InboundText | None:
    return _as_text(connection.execute(select(inbound_texts).where(_is(reply_id), _UNREAD)).first())


def awaiting_which(connection: Connection, phone_digest: str, merchants: Merchants) -> InboundText | None:
    """The text that this phone has been asked about, if any."""
    asked = (inbound_texts.c.phone_digest == phone_digest) & inbound_texts.c.asked_which.is_not(None)
    same_number = inbound_texts.c.merchants == _as_stored(merchants)
    return _as_text(connection.execute(select(inbound_texts).where(asked, same_number, _UNREAD)).first())


def note_question(connection: Connection, reply_id: str, shipment_ids: Sequence[str]) -> None:
    connection.execute(update(inbound_texts).where(_is(reply_id)).values(asked_which=to_json(shipment_ids).decode()))


def mark_read(connection: Connection, reply_ids: Collection[str]) -> bool:
    """False if another worker has read one of them first."""
    return _blank(connection, among(connection, inbound_texts.c.reply_id, reply_ids)) == len(reply_ids)


def forget_texts_from(connection: Connection, phone_digest: str) -> None:
    _blank(connection, inbound_texts.c.phone_digest == phone_digest)
    forget_texts(connection, [stranger_stream(phone_digest)])


def forget_texts_before(connection: Connection, moment: datetime) -> None:
    _blank(connection, inbound_texts.c.recorded_at < moment)


def parcels_of(connection: Connection, phone_digest: str, merchants: Merchants) -> list[str]:
    """Those with an open case, newest first; or else those on their way; or else the last that ended."""
    with_a_case = (
        select(cases.c.shipment_id)
        .join(shipments, shipments.c.shipment_id == cases.c.shipment_id)
        .where(cases.c.customer_id.in_(_owners(phone_digest)), cases.c.closed_at.is_(None))
        .where(merchants.include(shipments.c.merchant_id))
        .order_by(cases.c.opened_at.desc(), cases.c.shipment_id)
    )
    if still_open := connection.scalars(with_a_case.limit(MOST_OPEN_PARCELS)).all():
        return list(dict.fromkeys(still_open))
    latest = _latest_parcels(connection, phone_digest, merchants.include(shipments.c.merchant_id))
    on_their_way = [shipment_id for shipment_id, status in latest.items() if status not in _ENDED]
    return on_their_way or list(latest)[:1]


def delivered_to(connection: Connection, phone_digest: str, merchants: Merchants) -> list[str]:
    """The last delivered comes first."""
    theirs = merchants.include(shipments.c.merchant_id)
    return list(_latest_parcels(connection, phone_digest, theirs, shipments.c.status == Status.DELIVERED))


def messages_before(connection: Connection, text: InboundText) -> set[str]:
    """Those that its sender may have had when they wrote. One message for an order stands for each of its parcels'."""
    owners = _owners(text.phone_digest)
    sent = select(sends.c.message_id).where(
        sends.c.customer_id.in_(owners), sends.c.started_at <= text.recorded_at, ~sends.c.failed
    )
    groups = select(messages.c.group_key).where(messages.c.message_id.in_(sent))
    alike = select(messages.c.message_id).where(messages.c.customer_id.in_(owners), messages.c.group_key.in_(groups))
    return set(connection.scalars(union(sent, alike)))


def parcels_with_unread_texts(connection: Connection) -> set[str]:
    query = (
        select(cases.c.shipment_id)
        .select_from(jobs)
        .join(inbound_texts, inbound_texts.c.reply_id == jobs.c.subject)
        .join(customers, customers.c.phone_digest == inbound_texts.c.phone_digest)
        .join(cases, cases.c.customer_id == customers.c.customer_id)
        .where(jobs.c.kind == JobKind.READ_TEXT, _UNREAD, cases.c.closed_at.is_(None))
    )
    return set(connection.scalars(query))


_UNREAD = inbound_texts.c.text.is_not(None)


def _is(reply_id: str) -> ColumnElement[bool]:
    return inbound_texts.c.reply_id == reply_id


def _owners(phone_digest: str) -> Any:
    return select(customers.c.customer_id).where(customers.c.phone_digest == phone_digest)


def _latest_parcels(connection: Connection, phone_digest: str, *only: ColumnElement[bool]) -> dict[str, str | None]:
    """With their statuses. No index serves this, since one would slow every scan, and few texts need it."""
    owners = connection.scalars(_owners(phone_digest)).all()
    if not owners:
        return {}
    query = (
        select(shipments.c.shipment_id, shipments.c.status)
        .where(shipments.c.customer_id.in_(owners), *only)
        .order_by(shipments.c.last_scan_at.desc().nulls_last(), shipments.c.shipment_id)
    )
    return dict(connection.execute(query.limit(MOST_OPEN_PARCELS)).all())


def _blank(connection: Connection, which: ColumnElement[bool]) -> int:
    return connection.execute(update(inbound_texts).where(which, _UNREAD).values(phone=None, text=None)).rowcount


def _as_text(row: Row[*tuple[Any, ...]] | None) -> InboundText | None:
    if row is None:
        return None
    asked_which = from_json(row.asked_which or "[]")
    merchants = ANY_MERCHANT
    if row.merchants:
        listed, are_left_out = from_json(row.merchants)
        merchants = Merchants(tuple(listed), are_left_out)
    return InboundText(row.reply_id, row.phone_digest, row.recorded_at, row.phone, row.text, asked_which, merchants)


def _as_stored(merchants: Merchants) -> str | None:
    return None if merchants == ANY_MERCHANT else to_json(merchants).decode()
