"""The ledger as the rest of the program sees it."""

import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection

from ledger.core import metadata
from ledger.core.context import load_without_locks
from ledger.core.database import Database, StoreError
from ledger.core.kind import Scope, State, StreamKind
from ledger.core.log import Entry, history_of
from ledger.core.transaction import Applied, Transaction
from ledger.kinds import KINDS
from ledger.kinds.incidents import Incidents
from ledger.kinds.notices import Notices
from ledger.kinds.shipments import Shipments
from ledger.migrations import Upgrading, migrate, unwatched
from ledger.privacy.texts import texts_of
from ledger.tables.log import Stream
from playbook.schema import Policy
from rules.cases.state import Shipment
from rules.commands import Context
from rules.incidents.state import is_incident_id
from rules.notices.state import Notice, is_notice_id
from rules.streams import StreamCommand

Clock = Callable[[], datetime]

_WRITERS = 256


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Dossier(NamedTuple):
    """A shipment with what surrounds it, read without locks. It may be out of date by the time it is used."""

    state: Shipment
    context: Context
    texts: dict[int, dict[str, str]]  # by the version of their event

    def all_texts(self, name: str) -> list[str]:
        """Oldest first."""
        return [texts[name] for texts in self.texts.values() if name in texts]

    def note_of(self, scan_version: int) -> str:
        return self.texts.get(scan_version, {}).get("note", "")

    @property
    def private(self) -> tuple[str, ...]:
        """What must be masked before a model sees any text."""
        customer = self.context.customer
        contact = (customer.name, customer.phone, customer.email) if customer else ()
        return (*filter(None, contact), *self.all_texts("address"))


class Ledger:
    def __init__(
        self,
        database: Database,
        policy: Policy,
        clock: Clock = wall_clock,
        mode: metadata.Mode | None = None,
        upgrading: Upgrading = unwatched,
    ) -> None:
        """With a `mode`, nothing is written once the database is stamped the other way."""
        self.database, self.policy, self.clock = database, policy, clock
        # Each process counts in rows of its own, so that one that is frozen holds up no other.
        self.writer = 0 if database.is_sqlite else secrets.randbelow(_WRITERS)
        self._kinds = {kind: kind() for kind in KINDS}
        self._unconfirmed_mode = mode
        migrate(database, policy.calendar.timezone, upgrading)
        self.digest = metadata.keyed_digest(self.secret("digest_key"))

    def reading(self) -> AbstractContextManager[Connection]:
        return self.database.reading()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.database.writing() as connection:
            self._confirm_mode(connection)
            scope = Scope(connection, self.clock(), self.policy, self.digest)
            transaction = Transaction(scope, list(self._kinds.values()), self.writer)
            yield transaction
        transaction.note_committed()

    def apply(self, commands: Sequence[StreamCommand]) -> list[Applied]:
        with self.transaction() as transaction:
            return transaction.apply(commands)

    def execute(self, command: StreamCommand) -> Applied:
        """One command, whose refusal is raised."""
        (applied,) = self.apply([command])
        if applied.error:
            raise applied.error
        return applied

    def state(self, kind: type[StreamKind[State, Any]], stream_id: str) -> State:
        """Read without a lock. An unknown stream gives the kind's initial state, at version 0."""
        with self.reading() as connection:
            found: State = self._kinds[kind].load(connection, [stream_id])[stream_id].state
        return found

    def shipment(self, shipment_id: str) -> Shipment:
        return self.state(Shipments, shipment_id)

    def notice(self, notice_id: str) -> Notice:
        if is_incident_id(notice_id):
            return self.state(Incidents, notice_id).notice
        return self.state(Notices, notice_id)

    def history(self, stream_id: str) -> list[Entry]:
        """Of a shipment, a notice or an incident."""
        kind = Stream.NOTICE if is_notice_id(stream_id) else Stream.SHIPMENT
        with self.reading() as connection:
            return history_of(connection, stream_id, Stream.INCIDENT if is_incident_id(stream_id) else kind)

    def dossiers(self, ids: Collection[str], with_texts: bool = True) -> dict[str, Dossier]:
        ids, shipments = set(ids), self._kinds[Shipments]
        with self.reading() as connection:
            heads = shipments.load(connection, ids)
            states: list[Shipment] = [head.state for head in heads.values()]
            texts = texts_of(connection, ids) if with_texts else {}
            loader = load_without_locks(Scope(connection, self.clock(), self.policy, self.digest), states)
        shipments.remember(head for head in heads.values() if head.version)
        return {
            state.shipment_id: Dossier(state, loader.context(state), texts.get(state.shipment_id, {}))
            for state in states
        }

    @property
    def mode(self) -> metadata.Mode | None:
        with self.reading() as connection:
            return metadata.mode_of(connection)

    def check_mode(self) -> None:
        if self._unconfirmed_mode:
            with self.reading() as connection:
                self._confirm_mode(connection)

    def is_answering(self) -> bool:
        try:
            _ = self.mode
        except StoreError:
            return False
        return True

    def secret(self, name: str) -> str:
        """A random key that is made once and kept in this database."""
        with self.reading() as connection:
            if known := metadata.recall(connection, name):
                return known
        with self.database.writing() as connection:
            return metadata.secret(connection, name)

    def _confirm_mode(self, connection: Connection) -> None:
        """Another process may be the one to stamp the database. A stamp never changes, so one sight of it is enough."""
        if (wanted := self._unconfirmed_mode) and (stamped := metadata.mode_of(connection)):
            metadata.check_mode(stamped, wanted)
            self._unconfirmed_mode = None
