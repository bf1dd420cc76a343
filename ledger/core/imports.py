"""Write to the streams that are not shipments: customers, lockers and switches."""

from collections.abc import Sequence

from sqlalchemy import select

from ledger.core.bulk import IfPresent, Row, among, locked, write
from ledger.core.log import event_row
from ledger.core.transaction import Transaction
from ledger.projections.project import Projector
from ledger.queries.reference import lockers_by_id, on_file
from ledger.tables import projections
from ledger.tables.log import Stream, events
from ledger.tables.personal import contacts
from rules.events import Event, LockerImported, SwitchSet
from rules.inputs import Customer, Locker
from rules.reference import CONTACT_FIELDS, OnFile, customer_event, erased, updated_customer, updated_locker

Appended = tuple[str, int, Event]


def import_customers(transaction: Transaction, updates: Sequence[Customer]) -> int:
    """Returns how many changed anything."""
    ids = {update.customer_id for update in updates}
    with locked(transaction.connection, projections.customers, ids):
        known = on_file(transaction.connection, ids)
        changes = []
        for update in updates:
            version, before = known.get(update.customer_id, (0, None))
            if (after := updated_customer(before, update)) != before:
                known[update.customer_id] = version + 1, after
                changes.append(known[update.customer_id])
        _write_customers(transaction, changes)
        _note_still_listed(transaction, ids - {each.customer.customer_id for _, each in changes})
    return len(changes)


def erase_contact(transaction: Transaction, customer_id: str) -> bool:
    """Returns whether the customer was on file. One who was not is remembered as erased all the same."""
    with locked(transaction.connection, projections.customers, [customer_id]):
        version, before = on_file(transaction.connection, [customer_id]).get(customer_id, (0, None))
        _write_customers(transaction, [(version + 1, erased(customer_id, before, transaction.now))])
    return before is not None


def import_lockers(transaction: Transaction, updates: Sequence[Locker]) -> int:
    ids = {update.locker_id for update in updates}
    with locked(transaction.connection, projections.lockers, ids):
        known = lockers_by_id(transaction.connection, ids)
        appended: list[Appended] = []
        for update in updates:
            version, before = known.get(update.locker_id, (0, None))
            if (after := updated_locker(before, update)) != before:
                known[update.locker_id] = version + 1, after
                appended.append((update.locker_id, version + 1, LockerImported(at=transaction.now, locker=after)))
        _append(transaction, Stream.LOCKER, appended)
    return len(appended)


def set_switch(transaction: Transaction, name: str, on: bool, reason: str) -> bool:
    """Returns whether that changed it."""
    table = projections.switches
    with locked(transaction.connection, table, [name]):
        row = transaction.connection.execute(select(table).where(table.c.name == name)).first()
        if on == bool(row and row.is_on):
            return False
        version = row.version + 1 if row else 1
        _append(transaction, Stream.SWITCH, [(name, version, SwitchSet(at=transaction.now, on=on, reason=reason))])
    return True


def _write_customers(transaction: Transaction, changes: Sequence[tuple[int, OnFile]]) -> None:
    now, digest = transaction.now, transaction.digest
    appended = [(each.customer.customer_id, version, customer_event(each, now, digest)) for version, each in changes]
    _append(transaction, Stream.CUSTOMER, appended)
    latest: dict[str, Row] = {
        each.customer.customer_id: each.customer.model_dump(include={"customer_id", *CONTACT_FIELDS})
        | {"imported_at": now}
        for _, each in changes
    }
    write(transaction.connection, contacts, list(latest.values()), IfPresent.REPLACE)


def _note_still_listed(transaction: Transaction, ids: set[str]) -> None:
    """Retention counts a contact's age from here."""
    listed = among(transaction.connection, contacts.c.customer_id, ids)
    transaction.connection.execute(contacts.update().where(listed).values(imported_at=transaction.now))


def _append(transaction: Transaction, kind: Stream, appended: Sequence[Appended]) -> None:
    write(transaction.connection, events, [event_row(kind, *each, transaction.now) for each in appended])
    projector = Projector()
    for each in appended:
        projector.reference_event(*each)
    projector.flush(transaction.connection)
