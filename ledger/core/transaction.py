"""One transaction: lock, load, decide, append, project, enqueue. No network call happens inside it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection

from ledger.core import metadata
from ledger.core.bulk import Row, locked, write
from ledger.core.context import ContextLoader, lockers_serving
from ledger.core.jobs import enqueue, job_row
from ledger.core.log import RecentShipments, event_row, load_shipments
from ledger.projections.project import Projector
from ledger.tables.log import Stream, events
from ledger.tables.personal import texts
from ledger.tables.projections import customers, lockers, shipments
from playbook.schema import Policy
from rules import commands as c
from rules.cases.decide import decide
from rules.cases.evolve import evolve
from rules.cases.react import JobKind, react
from rules.cases.state import Case, Shipment
from rules.events import Event, ScanRecorded

# These can set a course, and so reserve a slot and write to the customer.
_SET_A_DISPOSITION = (c.TakeAdvice, c.RuleOnWorkOrder, c.TakeReply, c.FireTimer)


class Applied(NamedTuple):
    """What one command did. One that failed changed nothing, and the rest of its batch went on."""

    shipment_id: str
    case: Case | None  # and not the whole state: thousands of versions of a long trail would not fit in memory
    events: Sequence[Event] = ()
    error: Exception | None = None


class Transaction:
    def __init__(
        self, connection: Connection, now: datetime, policy: Policy, digest: c.Digest, recent: RecentShipments
    ) -> None:
        self.connection, self.now, self.policy, self.digest = connection, now, policy, digest
        self.changed: dict[str, Shipment] = {}
        self._recent = recent

    def apply(self, commands: Sequence[c.Command]) -> list[Applied]:
        """Call it once in a transaction: locks go shipments, customers, lockers, each in key order."""
        ids = {command.shipment_id for command in commands}
        if not ids:
            return []
        with ExitStack() as locks:
            unwritten = locks.enter_context(locked(self.connection, shipments, ids))
            states = load_shipments(self.connection, ids, self._recent)
            batch = _Batch(self, states, self._context_loader(commands, states, locks))
            results = list(map(batch.decide, commands))
            batch.write()
            unwritten.difference_update(self.changed)
        return results

    def _context_loader(
        self, commands: Sequence[c.Command], states: Mapping[str, Shipment], locks: ExitStack
    ) -> ContextLoader:
        near = ContextLoader(self.connection, self.now, self.digest, self.policy.triage.history_days)
        troubled = [each for each in commands if type(each) is c.RecordScan and each.reports_trouble]
        setting = [states[each.shipment_id].parcel for each in commands if isinstance(each, _SET_A_DISPOSITION)]
        if troubled:
            counted = _customers_of({each.shipment_id for each in troubled}, commands, states)
            locks.enter_context(locked(self.connection, customers, counted))
            near.load_histories(counted, min(each.scan.at for each in troubled))
        else:
            counted = set()
        near.load_customers(counted | _known(parcel.customer_id for parcel in setting))
        zip_codes = _known(parcel.zip_code for parcel in setting)
        serving = lockers_serving(self.connection, zip_codes)
        if scarce := [locker.locker_id for locker in serving if locker.free_slots is not None]:
            locks.enter_context(locked(self.connection, lockers, scarce))
            serving = lockers_serving(self.connection, zip_codes)  # an import may have come before the lock
        near.load_lockers(serving)
        return near


def _known(values: Iterable[str | None]) -> set[str]:
    return {value for value in values if value}


def _customers_of(ids: set[str], commands: Sequence[c.Command], states: Mapping[str, Shipment]) -> set[str]:
    """An earlier scan of the same batch may be the one that names the customer."""
    named = (each.scan.customer_id for each in commands if type(each) is c.RecordScan and each.shipment_id in ids)
    return _known(named) | _known(states[shipment_id].parcel.customer_id for shipment_id in ids)


class _Batch:
    def __init__(self, transaction: Transaction, states: dict[str, Shipment], near: ContextLoader) -> None:
        self._transaction, self._states, self._near = transaction, states, near
        self._now, self._policy = transaction.now, transaction.policy
        self._nothing_needed = c.Context(self._now, transaction.digest)
        self._projector = Projector()
        self._events: list[Row] = []
        self._texts: list[Row] = []
        self._jobs: list[Row] = []

    def decide(self, command: c.Command) -> Applied:
        state = self._states[command.shipment_id]
        try:
            new_events = decide(state, command, self._context(command, state), self._policy)
        except Exception as error:  # a fault in the rules must cost one command, not the batch
            return Applied(command.shipment_id, state.case, error=error)
        for event in new_events:
            state = self._append(state, event)
        self._states[command.shipment_id] = state
        return Applied(command.shipment_id, state.case, new_events)

    def write(self) -> None:
        connection = self._transaction.connection
        write(connection, events, self._events)
        write(connection, texts, self._texts)
        if self._jobs and metadata.mode_of(connection) is not metadata.Mode.LIVE:
            self._jobs = [job for job in self._jobs if job["kind"] is JobKind.ADVISE]
        enqueue(connection, self._jobs)
        self._projector.flush(connection)
        self._transaction.changed |= self._projector.shipments

    def _context(self, command: c.Command, state: Shipment) -> c.Context:
        if type(command) is not c.RecordScan:
            return self._near.context(state.parcel.customer_id, state.parcel.zip_code, self._now)
        if command.reports_trouble:
            return self._near.context(command.scan.customer_id or state.parcel.customer_id, None, command.scan.at)
        return self._nothing_needed

    def _append(self, before: Shipment, event: Event) -> Shipment:
        shipment_id, version, now = before.shipment_id, before.version + 1, self._now
        if event.texts and not before.erased:
            data = to_json(event.texts).decode()
            self._texts.append({"shipment_id": shipment_id, "version": version, "recorded_at": now, "data": data})
        if type(event) is not ScanRecorded:
            event = event.but(texts=None) if event.texts else event  # state keeps some events, and must keep no text
            self._jobs += [job_row(job, shipment_id, version, now) for job in react(event)]
            self._near.note(before, event)
        state = evolve(before, event)
        self._events.append(event_row(Stream.SHIPMENT, shipment_id, version, event, now))
        self._projector.shipment_event(before, event, state, now)
        return state
