"""A depot, as its imports leave it."""

from collections.abc import Sequence

from ledger.core.bulk import Row
from ledger.core.kind import Change, StreamKind
from ledger.core.writes import Writes
from ledger.tables.log import Stream
from ledger.tables.projections import depot_zips, depots
from playbook.schema import Policy
from rules.commands import Context
from rules.events import Event
from rules.inputs import Depot
from rules.reference.depots import ImportDepot, decide, evolve


class Depots(StreamKind[Depot | None, ImportDepot]):
    name = Stream.DEPOT
    commands = ImportDepot
    heads = depots
    projections = (depot_zips,)

    def initial(self, stream_id: str) -> None:
        return None

    def decide(self, state: Depot | None, command: ImportDepot, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context)

    def evolve(self, state: Depot | None, event: Event) -> Depot:
        return evolve(event)

    def head_row(self, stream_id: str, version: int, state: Depot | None) -> Row:
        assert state
        return {"depot_id": stream_id, "version": version, "data": state.model_dump_json()}

    def project(self, writes: Writes, change: Change[Depot | None]) -> None:
        assert change.after
        for zip_code in change.after.serves_zips:
            writes.put(depot_zips, {"zip_code": zip_code, "depot_id": change.stream_id})
