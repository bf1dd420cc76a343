"""Find shipments by what a caller knows: an id, an order, a name, a phone, an email or an address."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, or_, select

from ledger.core.bulk import among
from ledger.privacy.texts import texts_of
from ledger.search import engines
from ledger.search.entries import shipments_with
from ledger.tables.personal import contacts, search_entries
from ledger.tables.projections import cases, shipments
from rules.search_words import Reading, Term, fragments_of, readings_of

# A word that is common fills a page from the latest entries, sooner than an index could list every one that has it.
_LATEST = 10_000
# No index finds a part of a word, so it is looked for only this far back.
LATEST_FOR_PARTS = 100_000
_MOST_FROM_THE_INDEX = 3_000

_entry = search_entries.c


class Found(NamedTuple):
    shipment_id: str
    status: str | None
    attempts: int | None
    customer_id: str | None
    last_scan_at: datetime | None
    merchant_id: str | None
    order_id: str | None
    customer_name: str | None
    address: str | None


def mentions(column: ColumnElement[Any], text: str) -> ColumnElement[bool]:
    """SQLite folds only ASCII's case, so other text is also tried as it is usually written."""
    spellings = {text} if text.isascii() else {text, text.lower(), text.title(), text.upper()}
    return or_(*(column.icontains(spelling, autoescape=True) for spelling in sorted(spellings)))


def find_shipments(connection: Connection, text: str, limit: int) -> list[Found]:
    """The shipment with exactly that id comes first, then the latest scanned."""
    ids = {text, *matching_ids(connection, text, limit)}
    ranking = (shipments.c.shipment_id != text, shipments.c.last_scan_at.desc().nulls_last(), shipments.c.shipment_id)
    query = select(shipments.c.shipment_id).where(among(connection, shipments.c.shipment_id, ids))
    return _found(connection, connection.scalars(query.order_by(*ranking).limit(limit)).all())


def matching_ids(connection: Connection, text: str, enough: int) -> list[str]:
    """By whole words or, if no shipment has those, by parts of words."""
    readings = readings_of(text)
    if not readings:
        return []
    latest = _among_the_latest(connection, _LATEST, or_(*map(_has_all, readings)), enough)
    if len(latest) == enough:
        return latest
    if indexed := indexed_ids(connection, text):
        return latest + indexed
    has_the_parts = and_(*(_entry.words.contains(fragment) for fragment in fragments_of(text)))
    return _among_the_latest(connection, LATEST_FOR_PARTS, has_the_parts, enough)


def indexed_ids(connection: Connection, text: str) -> list[str]:
    readings = readings_of(text)
    entries = engines.matching(connection, readings, _MOST_FROM_THE_INDEX) if readings else []
    return [shipment_id for _, shipment_id in entries]


def latest_exceptions(connection: Connection, limit: int) -> list[Found]:
    latest = connection.scalars(select(cases.c.shipment_id).order_by(cases.c.opened_at.desc()).limit(limit))
    return _found(connection, list(dict.fromkeys(latest)))


def parcels_of_order(
    connection: Connection, order_id: str, merchant_id: str | None, customer_id: str | None
) -> list[str]:
    """Two merchants may use the same number."""
    shipment = shipments.c
    query = select(shipment.shipment_id).where(
        among(connection, shipment.shipment_id, shipments_with(connection, "order_id", [order_id])),
        shipment.merchant_id.is_not_distinct_from(merchant_id),
        shipment.customer_id.is_not_distinct_from(customer_id),
    )
    return sorted(connection.scalars(query))


def _has_all(reading: Reading) -> ColumnElement[bool]:
    return and_(*map(_has, reading))


def _has(term: Term) -> ColumnElement[bool]:
    return _entry.words.contains(f" {term.word}" if term.is_a_start else f" {term.word} ")


def _among_the_latest(connection: Connection, count: int, fits: ColumnElement[bool], limit: int) -> list[str]:
    newest = connection.scalar(select(func.max(_entry.entry_id))) or 0
    query = select(_entry.shipment_id).where(_entry.entry_id > newest - count, fits)
    return list(connection.scalars(query.order_by(_entry.entry_id.desc()).limit(limit)))


def _found(connection: Connection, ids: Sequence[str]) -> list[Found]:
    query = (
        select(*(shipments.c[field] for field in Found._fields[:-2]), contacts.c.name)
        .outerjoin(contacts, contacts.c.customer_id == shipments.c.customer_id)
        .where(among(connection, shipments.c.shipment_id, ids))
    )
    addresses = _addresses(connection, ids)
    found = {row.shipment_id: Found._make((*row, addresses.get(row.shipment_id))) for row in connection.execute(query)}
    return [found[shipment_id] for shipment_id in ids if shipment_id in found]


def _addresses(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """The latest of each."""
    return {
        shipment_id: written["address"]
        for shipment_id, texts in texts_of(connection, ids).items()
        for written in texts.values()
        if "address" in written
    }
