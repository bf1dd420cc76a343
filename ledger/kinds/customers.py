"""A customer. The log has their profile; their name, phone and email are kept in `contacts`, to be erasable."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from ledger.core.bulk import Row, among
from ledger.core.kind import Change, Head, Scope, StreamKind, Surroundings
from ledger.core.log import event_row
from ledger.core.writes import Writes
from ledger.queries.reference import on_file
from ledger.tables.log import Stream, events
from ledger.tables.personal import contacts
from ledger.tables.projections import customers
from playbook.schema import Policy
from rules.commands import Context
from rules.events import Event
from rules.reference.customers import CONTACT_FIELDS, CustomerCommand, OnFile, decide, evolve

Filed = OnFile | None

_NOT_IN_THE_PROFILE = set(CONTACT_FIELDS)


class Customers(StreamKind[Filed, CustomerCommand]):
    name = Stream.CUSTOMER
    commands = CustomerCommand
    heads = customers

    def initial(self, stream_id: str) -> None:
        return None

    def decide(self, state: Filed, command: CustomerCommand, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context)

    def evolve(self, state: Filed, event: Event) -> OnFile:
        return evolve(event)

    def head_row(self, stream_id: str, version: int, state: Filed) -> Row:
        assert state
        return {
            "customer_id": stream_id,
            "version": version,
            "profile": state.customer.model_dump_json(exclude=_NOT_IN_THE_PROFILE, exclude_defaults=True),
            "phone_digest": state.phone_digest,
            "erased_at": state.erased_at,
        }

    def load(self, connection: Connection, ids: Collection[str]) -> dict[str, Head[Filed]]:
        """From their row and their contact details, which the log does not have."""
        known = on_file(connection, ids)
        return {customer_id: Head(*known.get(customer_id, (0, None))) for customer_id in ids}

    @contextmanager
    def batch(
        self, scope: Scope, commands: Sequence[CustomerCommand], heads: Mapping[str, Head[Filed]]
    ) -> Iterator[Surroundings[Filed, CustomerCommand]]:
        """Retention counts a contact's age from when an import last listed it, changed or not."""
        known = [customer_id for customer_id, head in heads.items() if head.version]
        listed = among(scope.connection, contacts.c.customer_id, known)
        scope.connection.execute(contacts.update().where(listed).values(imported_at=scope.now))
        with super().batch(scope, commands, heads) as surroundings:
            yield surroundings

    def store(self, writes: Writes, change: Change[Filed]) -> None:
        customer_id, version, now, _, event, _ = change
        writes.add(events, event_row(self.name, customer_id, version, event, now))
        given = event.texts or {}
        contact = {field: given.get(field) for field in CONTACT_FIELDS}
        writes.put(contacts, {"customer_id": customer_id, **contact, "imported_at": now})
        if contact != _contact_of(change.before):
            writes.search.customer_ids.add(customer_id)


def _contact_of(state: Filed) -> dict[str, str | None]:
    return {field: getattr(state.customer, field) if state else None for field in CONTACT_FIELDS}
