"""The ledger as the rest of the program sees it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from ledger.core import metadata
from ledger.core.context import ContextLoader, lockers_serving
from ledger.core.database import Database, StoreError
from ledger.core.log import Entry, RecentShipments, history_of, load_shipments
from ledger.core.transaction import Applied, Transaction
from ledger.migrations import migrate
from ledger.privacy.texts import texts_of
from playbook.schema import Policy
from rules.cases.state import Shipment
from rules.commands import Command, Context

Clock = Callable[[], datetime]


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
        self, database: Database, policy: Policy, clock: Clock = wall_clock, mode: metadata.Mode | None = None
    ) -> None:
        """With a `mode`, nothing is written once the database is stamped the other way."""
        self.database, self.policy, self.clock = database, policy, clock
        self._recent = RecentShipments()
        self._unconfirmed_mode = mode
        migrate(database)
        self.digest = metadata.keyed_digest(self.secret("digest_key"))

    def reading(self) -> AbstractContextManager[Connection]:
        return self.database.reading()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.database.writing() as connection:
            self._confirm_mode(connection)
            transaction = Transaction(connection, self.clock(), self.policy, self.digest, self._recent)
            yield transaction
        self._recent.keep(transaction.changed.values())

    def apply(self, commands: Sequence[Command]) -> list[Applied]:
        with self.transaction() as transaction:
            return transaction.apply(commands)

    def execute(self, command: Command) -> Applied:
        """One command, whose refusal is raised."""
        (applied,) = self.apply([command])
        if applied.error:
            raise applied.error
        return applied

    def shipment(self, shipment_id: str) -> Shipment:
        """Its version is 0 if it is unknown."""
        with self.reading() as connection:
            return load_shipments(connection, [shipment_id], self._recent)[shipment_id]

    def history(self, shipment_id: str) -> list[Entry]:
        with self.reading() as connection:
            return history_of(connection, shipment_id)

    def dossiers(self, ids: Collection[str], with_texts: bool = True) -> dict[str, Dossier]:
        now, ids = self.clock(), set(ids)
        with self.reading() as connection:
            states = load_shipments(connection, ids, self._recent)
            texts = texts_of(connection, ids) if with_texts else {key: {} for key in ids}
            parcels = [state.parcel for state in states.values()]
            near = ContextLoader(connection, now, self.digest, self.policy.triage.history_days)
            near.load_customers({parcel.customer_id for parcel in parcels if parcel.customer_id})
            near.load_lockers(lockers_serving(connection, {parcel.zip_code for parcel in parcels if parcel.zip_code}))
        self._recent.keep(state for state in states.values() if state.version)
        return {
            key: Dossier(state, near.context(state.parcel.customer_id, state.parcel.zip_code, now), texts[key])
            for key, state in states.items()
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
