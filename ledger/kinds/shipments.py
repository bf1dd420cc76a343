"""A shipment: its tracking, and its case if it has had trouble."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, select

from ledger.core.bulk import Row, among
from ledger.core.context import load_surroundings
from ledger.core.kind import Change, Head, Scope, StreamKind, Surroundings
from ledger.core.log import event_row, stored_events, texts_row, unbroken
from ledger.core.scan_rows import scan_row, scan_texts_row
from ledger.core.writes import Writes
from ledger.kinds.recent import RecentShipments
from ledger.projections import shipments as projection
from ledger.search.entries import Findable, SearchChanges
from ledger.tables.columns import microseconds_of_commit
from ledger.tables.log import Stream, events, scans
from ledger.tables.personal import access_details, scan_texts, texts
from ledger.tables.projections import shipments
from playbook.schema import Policy
from rules.cases.decide import decide
from rules.cases.evolve import evolve
from rules.cases.react import Job, react
from rules.cases.state import Case, Shipment
from rules.commands import Command, Context, RecordScan
from rules.events import Event, InstructionGiven, ScanRecorded, ShipmentErased
from rules.notices.decide import NoticeCommand
from rules.notices.state import is_notice_id
from rules.streams import StreamCommand
from rules.terms import Parcel


class Summary(NamedTuple):
    case: Case | None
    parcel: Parcel


class Shipments(StreamKind[Shipment, Command]):
    name = Stream.SHIPMENT
    heads = shipments
    projections = projection.TABLES

    def __init__(self) -> None:
        self._recent = RecentShipments()

    def takes(self, command: StreamCommand) -> bool:
        if type(command) is RecordScan:
            return True
        is_for_a_notice = isinstance(command, NoticeCommand) and is_notice_id(command.stream_id)
        return isinstance(command, Command) and not is_for_a_notice

    def initial(self, stream_id: str) -> Shipment:
        return Shipment(stream_id)

    def decide(self, state: Shipment, command: Command, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context, policy)

    def evolve(self, state: Shipment, event: Event) -> Shipment:
        if type(event) is not ScanRecorded and event.texts:
            event = event.but(texts=None)  # the state keeps some events, and must keep no text
        return evolve(state, event)

    def react(self, event: Event) -> Sequence[Job]:
        return () if type(event) is ScanRecorded else react(event)

    def head_row(self, stream_id: str, version: int, state: Shipment) -> Row:
        return projection.summary_row(state)

    def project(self, writes: Writes, change: Change[Shipment]) -> None:
        projection.project(writes, change)

    def summary(self, state: Shipment) -> Summary:
        return Summary(state.case, state.parcel)

    def load(self, connection: Connection, ids: Collection[str]) -> dict[str, Head[Shipment]]:
        """One that is still in memory is used if the store is still at its version."""
        query = select(shipments.c.shipment_id, shipments.c.version)
        versions = dict(connection.execute(query.where(among(connection, shipments.c.shipment_id, ids))).all())
        heads: dict[str, Head[Shipment]] = {}
        outdated = []
        for shipment_id in ids:
            version = versions.get(shipment_id, 0)
            head = self._recent.at_version(shipment_id, version)
            if head is None:
                head = Head(0, Shipment(shipment_id))
                if version:
                    outdated.append(shipment_id)
            heads[shipment_id] = head
        if outdated:
            for shipment_id, version, _, event in unbroken(stored_events(connection, self.name, outdated)):
                if version <= versions[shipment_id]:  # what was committed since may be there only in part
                    heads[shipment_id] = Head(version, evolve(heads[shipment_id].state, event))
        return heads

    def remember(self, heads: Iterable[Head[Shipment]]) -> None:
        self._recent.remember(heads)

    @contextmanager
    def batch(
        self, scope: Scope, commands: Sequence[Command], heads: Mapping[str, Head[Shipment]]
    ) -> Iterator[Surroundings[Shipment, Command]]:
        with ExitStack() as locks:
            loader = load_surroundings(scope, commands, heads, locks)
            yield Surroundings(loader.context_for, loader.note)

    def store(self, writes: Writes, change: Change[Shipment]) -> None:
        shipment_id, version, now, before, event, _ = change
        written = None if before.erased else event.texts
        if version == 1 or change.after.parcel is not before.parcel or (written and "address" in written):
            _note_for_search(writes.search, change, written or {})
        if type(event) is ScanRecorded:
            recorded = microseconds_of_commit(now)
            writes.add(scans, scan_row(shipment_id, version, event, recorded))
            if written:
                writes.add(scan_texts, scan_texts_row(shipment_id, version, written, recorded))
            return

        writes.add(events, event_row(self.name, shipment_id, version, event, now))
        if written:
            writes.add(texts, texts_row(shipment_id, version, written, now))
        if isinstance(event, ShipmentErased):
            _write_no_texts(writes, shipment_id)
        if written and isinstance(event, InstructionGiven) and "details" in event.asks_for:
            _remember_access(writes, change, written)


def _note_for_search(search: SearchChanges, change: Change[Shipment], written: Mapping[str, str]) -> None:
    shipment_id, was, now = change.stream_id, change.before.parcel, change.after.parcel
    if change.version == 1:
        search.new[shipment_id] = Findable(shipment_id, now.order_id, now.customer_id, written.get("address"))
    elif "address" in written or (was.order_id, was.customer_id) != (now.order_id, now.customer_id):
        search.shipment_ids.add(shipment_id)


def _write_no_texts(writes: Writes, shipment_id: str) -> None:
    """Of scans that came late, in the batch that erases them. Once written, they would leave traces in an index."""
    writes.drop_added(scan_texts, shipment_id)
    if new := writes.search.new.get(shipment_id):
        writes.search.new[shipment_id] = new._replace(address=None)


def _remember_access(writes: Writes, change: Change[Shipment], written: Mapping[str, str]) -> None:
    """Not for an instruction that waits, nor for one about another address."""
    parcel = change.after.parcel
    if "details" not in written or "new_address" in written or not (parcel.customer_id and parcel.address_digest):
        return
    whose = {"customer_id": parcel.customer_id, "address_digest": parcel.address_digest}
    writes.put(access_details, {**whose, "details": written["details"], "noted_at": change.recorded_at})
