"""Remove one customer's personal data. Each step is safe to repeat, so one that was cut short is run again."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, select

from ledger.core.bulk import among
from ledger.core.rejections import StoredRejection, forget_rejections, stored_rejections
from ledger.core.scan_rows import start_of_parcel
from ledger.core.store import Ledger
from ledger.core.transaction import Transaction
from ledger.messaging.inbound import forget_texts_from
from ledger.privacy.access_details import forget_access
from ledger.privacy.late_input import remember_erasure
from ledger.privacy.texts import forget_texts, texts_of
from ledger.queries.reference import on_file
from ledger.search import engines
from ledger.search.entries import index_again
from ledger.tables.log import Stream, events, scans
from ledger.tables.messaging import inbound_texts
from ledger.tables.personal import access_details, contacts, rejections, scan_texts, search_entries, texts
from ledger.tables.projections import customers, shipments
from rules.commands import EraseShipment
from rules.events import CustomerImported, ParcelDescribed, ScanRecorded, revive
from rules.inputs import Customer
from rules.reference.customers import EraseContact

PERSONAL_TABLES = (contacts, texts, scan_texts, access_details, search_entries, rejections, inbound_texts)

_SHIPMENTS_PER_TRANSACTION = 500
_PHONE_DIGITS = 9  # those that stay the same with or without a country code


class Erasure(NamedTuple):
    shipments: int
    rejections: int


def erase_customer(ledger: Ledger, customer_id: str) -> Erasure | None:
    """None, with nothing changed, if the customer has never been heard of."""
    with ledger.reading() as connection:
        filed = on_file(connection, [customer_id]).get(customer_id)
        shipment_ids = _shipments_ever_of(connection, customer_id)
        customer = filed[1].customer if filed else Customer(customer_id=customer_id)
        rejected = _rejections_of(connection, customer, shipment_ids)
    if not (filed or shipment_ids or rejected):
        return None
    # The contact goes first, so that no message drafted from here on can hold the name.
    with ledger.transaction() as transaction:
        for phone_digest in _phones_of(transaction.connection, customer_id):
            forget_texts_from(transaction.connection, phone_digest)
        transaction.execute(EraseContact(customer_id))
        _erase_rejections(transaction, rejected)
    # Look again, for whatever came in before the customer was marked as erased.
    with ledger.reading() as connection:
        shipment_ids = _shipments_ever_of(connection, customer_id)
        late = _rejections_of(connection, customer, shipment_ids)
    with ledger.transaction() as transaction:
        _erase_rejections(transaction, late)
    for start in range(0, len(shipment_ids), _SHIPMENTS_PER_TRANSACTION):
        _erase_shipments(ledger, customer_id, shipment_ids[start : start + _SHIPMENTS_PER_TRANSACTION])
    with ledger.transaction() as transaction:  # last, since an erased shipment adds no more
        forget_access(transaction.connection, customer_id)
        engines.write_afresh(transaction.connection)
    ledger.database.forget_deleted(PERSONAL_TABLES)
    return Erasure(len(shipment_ids), len(rejected) + len(late))


def _shipments_ever_of(connection: Connection, customer_id: str) -> list[str]:
    """From the log, because a later scan may have given a shipment to someone else."""
    mention = f'"customer_id":{to_json(customer_id).decode()}'
    query = select(events.c.stream_id, events.c.data).where(
        events.c.name.in_([ScanRecorded.name, ParcelDescribed.name]),
        events.c.data.contains(mention, autoescape=True),
    )
    start = start_of_parcel(customer_id)
    in_scans = select(scans.c.shipment_id, scans.c.parcel).where(scans.c.parcel.startswith(start, autoescape=True))
    # SQLite's LIKE ignores case, and ids do not.
    found = {shipment_id for shipment_id, data in connection.execute(query) if mention in data}
    found |= {shipment_id for shipment_id, parcel in connection.execute(in_scans) if parcel.startswith(start)}
    return sorted(found)


def _phones_of(connection: Connection, customer_id: str) -> list[str]:
    """As digests: their number, and each earlier one that has not since become another customer's."""
    stream = select(events.c.name, events.c.schema_version, events.c.data).where(
        events.c.stream_kind == Stream.CUSTOMER, events.c.stream_id == customer_id
    )
    imports = [revive(*row) for row in connection.execute(stream.order_by(events.c.version))]
    phones = [each.phone_digest for each in imports if isinstance(each, CustomerImported)]
    column = customers.c.phone_digest
    taken = set(connection.scalars(select(column).where(among(connection, column, phones))))
    return sorted({phone for phone in phones if phone and (phone == phones[-1] or phone not in taken)})


def _erase_shipments(ledger: Ledger, customer_id: str, ids: Collection[str]) -> None:
    passed_on = {each: version for each in ids if (version := _passed_on_at(ledger, customer_id, each))}
    theirs = [each for each in ids if each not in passed_on]
    with ledger.transaction() as transaction:
        for applied in transaction.apply([EraseShipment(each) for each in theirs]):
            if applied.error:
                raise applied.error
        forget_texts(transaction.connection, theirs)
        for shipment_id, version in passed_on.items():
            forget_texts(transaction.connection, [shipment_id], before_version=version)
        index_again(transaction.connection, ids)


def _passed_on_at(ledger: Ledger, customer_id: str, shipment_id: str) -> int | None:
    """The version from which the shipment has been someone else's. What was written since is theirs, and stays."""
    since = None
    for version, _, event in ledger.history(shipment_id):
        if isinstance(event, ScanRecorded | ParcelDescribed) and event.parcel and event.parcel.customer_id:
            since = None if event.parcel.customer_id == customer_id else since or version
    return since


def _erase_rejections(transaction: Transaction, rejected: Collection[StoredRejection]) -> None:
    remember_erasure(transaction, (each.content for each in rejected))
    forget_rejections(transaction.connection, [each.rejection_id for each in rejected])


def _rejections_of(connection: Connection, customer: Customer, shipment_ids: list[str]) -> list[StoredRejection]:
    """A row too broken to give its ids is searched, unless it is plainly another customer's."""
    stored = stored_rejections(connection)
    others = _known(connection, {each.customer_id for each in stored if each.customer_id} - {customer.customer_id})
    named = {each.shipment_id for each in stored if each.shipment_id and each.customer_id == customer.customer_id}
    mentions = _mentions(customer, {*shipment_ids, *named}, _addresses(connection, shipment_ids))
    return [each for each in stored if each.customer_id not in others and _is_about(each, customer, mentions)]


def _known(connection: Connection, ids: set[str]) -> set[str]:
    """Those that are customers' ids, and not whatever a broken row had in that column."""
    if not ids:
        return set()
    shipped_to = select(shipments.c.customer_id).distinct().where(among(connection, shipments.c.customer_id, ids))
    return {*on_file(connection, ids), *connection.scalars(shipped_to)}


def _is_about(rejection: StoredRejection, customer: Customer, mentions: re.Pattern[str]) -> bool:
    return rejection.customer_id == customer.customer_id or bool(mentions.search(rejection.content))


def _addresses(connection: Connection, shipment_ids: Collection[str]) -> set[str]:
    written = (each for shipment in texts_of(connection, shipment_ids).values() for each in shipment.values())
    return {each["address"] for each in written if "address" in each}


def _mentions(customer: Customer, shipment_ids: set[str], addresses: set[str]) -> re.Pattern[str]:
    words = filter(None, (customer.customer_id, customer.name, customer.email, *shipment_ids, *addresses))
    patterns = [rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)"]
    if customer.phone:
        patterns.append(r"[ ().-]{0,3}".join(customer.phone[-_PHONE_DIGITS:].lstrip("+")))
    return re.compile("|".join(patterns), re.IGNORECASE)
