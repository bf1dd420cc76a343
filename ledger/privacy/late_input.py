"""Keep input that arrives again, or late, from bringing an erased customer's data back."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, select

from ledger.core import metadata
from ledger.core.bulk import IfPresent, among, write
from ledger.core.transaction import Transaction
from ledger.queries.reference import owners_of
from ledger.tables.erasure import erased_inputs
from ledger.tables.projections import customers
from rules.commands import RecordScan
from rules.inputs import Rejection


def remember_erasure(transaction: Transaction, contents: Iterable[str]) -> None:
    rows = [{"digest": digest} for digest in sorted(set(map(transaction.digest, contents)))]
    write(transaction.connection, erased_inputs, rows, IfPresent.KEEP)
    metadata.note_time(transaction.connection, metadata.Noted.LAST_ERASURE, transaction.now)


def erased_rejections(transaction: Transaction, rejected: Collection[Rejection]) -> set[Rejection]:
    """Those that were erased before, or that name an erased customer or one of their shipments."""
    connection = transaction.connection
    if not rejected or metadata.time_of(connection, metadata.Noted.LAST_ERASURE) is None:
        return set()
    digests = {each: transaction.digest(each.content) for each in rejected}
    column = erased_inputs.c.digest
    seen = set(connection.scalars(select(column).where(among(connection, column, digests.values()))))
    owners = owners_of(connection, {each.shipment_id for each in rejected if each.shipment_id})
    gone = _erased_at(connection, {*owners.values(), *(each.customer_id for each in rejected if each.customer_id)})
    return {
        each
        for each in rejected
        if digests[each] in seen or each.customer_id in gone or owners.get(each.shipment_id or "") in gone
    }


def missed_by_erasure(connection: Connection, commands: Sequence[RecordScan]) -> list[str]:
    """Shipments that an erasure would have covered, had these scans from before it arrived in time."""
    last = metadata.time_of(connection, metadata.Noted.LAST_ERASURE)
    old = [each.scan for each in commands if each.scan.customer_id and each.scan.at <= last] if last else []
    gone = _erased_at(connection, {scan.customer_id for scan in old if scan.customer_id})
    late = [scan for scan in old if (when := gone.get(scan.customer_id or "")) and scan.at <= when]
    # One that is already theirs was either erased then, or is a parcel that they have been sent since.
    owners = owners_of(connection, {scan.shipment_id for scan in late})
    return sorted({scan.shipment_id for scan in late if owners.get(scan.shipment_id) != scan.customer_id})


def _erased_at(connection: Connection, customer_ids: Collection[str]) -> dict[str, datetime]:
    if not customer_ids:
        return {}
    query = select(customers.c.customer_id, customers.c.erased_at).where(customers.c.erased_at.is_not(None))
    return dict(connection.execute(query.where(among(connection, customers.c.customer_id, customer_ids))).all())
