"""Keep one entry for each shipment, with the words of its ids, its address and its customer.

An entry is only ever made from what the database holds, so whatever is erased there goes from it too.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from ledger.core.bulk import Row, among
from ledger.privacy.texts import texts_of
from ledger.search import engines
from ledger.tables.personal import contacts, search_entries
from ledger.tables.projections import shipments
from rules.search_words import Term, contact_words, key_of, parcel_words

_AT_ONCE = 500


class Findable(NamedTuple):
    shipment_id: str
    order_id: str | None
    customer_id: str | None
    address: str | None


class SearchChanges:
    """What one batch changes."""

    def __init__(self) -> None:
        self.new: dict[str, Findable] = {}
        self.shipment_ids: set[str] = set()
        self.customer_ids: set[str] = set()

    def flush(self, connection: Connection) -> None:
        """After the batch's other rows are written."""
        _add(connection, [each for each in self.new.values() if each.shipment_id not in self.shipment_ids])
        index_again(connection, self.shipment_ids)
        index_customers_again(connection, self.customer_ids)


def index_again(connection: Connection, shipment_ids: Collection[str]) -> None:
    for ids in _in_batches(shipment_ids):
        wanted = set(ids)
        entries = _entries_with(connection, ids)
        engines.remove(connection, [entry_id for entry_id, shipment_id in entries if shipment_id in wanted])
        _add(connection, _as_stored(connection, ids))


def index_customers_again(connection: Connection, customer_ids: Collection[str]) -> None:
    if customer_ids and connection.scalar(select(search_entries.c.entry_id).limit(1)):
        index_again(connection, shipments_with(connection, "customer_id", customer_ids))


def index_everything(connection: Connection) -> None:
    engines.remove_all(connection)
    in_order = select(shipments.c.shipment_id).order_by(shipments.c.last_scan_at.nulls_first())
    with connection.execute(in_order.execution_options(yield_per=2_000)) as rows:
        for ids in rows.scalars().partitions():
            _add(connection, _as_stored(connection, ids))


def shipments_with(connection: Connection, column: str, values: Collection[str]) -> list[str]:
    """By `customer_id` or `order_id`, on which `shipments` has no index."""
    found: list[str] = []
    for some in _in_batches(values):
        likely = {shipment_id for _, shipment_id in _entries_with(connection, some)}
        rows = select(shipments.c.shipment_id, shipments.c[column]).where(
            among(connection, shipments.c.shipment_id, likely)
        )
        wanted = set(some)
        found += [shipment_id for shipment_id, value in connection.execute(rows) if value in wanted]
    return found


def _entries_with(connection: Connection, identifiers: Iterable[str]) -> Sequence[tuple[int, str]]:
    """And others, where an id is also a word of an address or has the same key as another."""
    return engines.matching(connection, [(Term(key),) for key in set(map(key_of, identifiers))])


def _as_stored(connection: Connection, shipment_ids: Sequence[str]) -> list[Findable]:
    query = select(shipments.c.shipment_id, shipments.c.order_id, shipments.c.customer_id)
    rows = connection.execute(query.where(among(connection, shipments.c.shipment_id, shipment_ids)))
    by_id = {row.shipment_id: row for row in rows}
    findable = []
    for shipment_id, texts in texts_of(connection, shipment_ids).items():
        addresses = dict.fromkeys(each["address"] for each in texts.values() if "address" in each)
        if row := by_id.get(shipment_id):  # a caller may know it by its old address or its new one
            findable.append(Findable(shipment_id, row.order_id, row.customer_id, " ".join(addresses)))
    return findable


def _add(connection: Connection, parcels: Sequence[Findable]) -> None:
    if not parcels:
        return
    theirs = among(connection, contacts.c.customer_id, {each.customer_id for each in parcels if each.customer_id})
    on_file = select(contacts.c.customer_id, contacts.c.name, contacts.c.phone, contacts.c.email).where(theirs)
    of_customer = {customer_id: contact_words(*contact) for customer_id, *contact in connection.execute(on_file)}
    rows: list[Row] = []
    for parcel in parcels:
        words = dict.fromkeys(parcel_words(*parcel) + of_customer.get(parcel.customer_id, []))
        rows.append({"shipment_id": parcel.shipment_id, "words": f" {' '.join(words)} "})
    engines.add(connection, rows)


def _in_batches(values: Collection[str]) -> Iterable[list[str]]:
    in_order = sorted(values)
    return (in_order[start : start + _AT_ONCE] for start in range(0, len(in_order), _AT_ONCE))
