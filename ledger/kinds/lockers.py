"""A locker, as its imports leave it."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from ledger.core.bulk import Row
from ledger.core.kind import Change, Head, StreamKind
from ledger.core.writes import Writes
from ledger.queries.reference import lockers_by_id
from ledger.tables.log import Stream
from ledger.tables.projections import locker_zips, lockers
from playbook.schema import Policy
from rules.commands import Context
from rules.events import Event
from rules.inputs import Locker
from rules.reference.lockers import ImportLocker, decide, evolve


class Lockers(StreamKind[Locker | None, ImportLocker]):
    name = Stream.LOCKER
    commands = ImportLocker
    heads = lockers
    projections = (locker_zips,)

    def initial(self, stream_id: str) -> None:
        return None

    def decide(self, state: Locker | None, command: ImportLocker, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context)

    def evolve(self, state: Locker | None, event: Event) -> Locker:
        return evolve(event)

    def head_row(self, stream_id: str, version: int, state: Locker | None) -> Row:
        assert state
        return {"locker_id": stream_id, "version": version, "data": state.model_dump_json()}

    def project(self, writes: Writes, change: Change[Locker | None]) -> None:
        assert change.after
        for zip_code in (change.after.zip_code, *change.after.serves_zips):
            writes.put(locker_zips, {"zip_code": zip_code, "locker_id": change.stream_id})

    def load(self, connection: Connection, ids: Collection[str]) -> dict[str, Head[Locker | None]]:
        """From its row, since a locker that is counted every hour has a long stream."""
        known = lockers_by_id(connection, ids)
        return {locker_id: Head(*known.get(locker_id, (0, None))) for locker_id in ids}
