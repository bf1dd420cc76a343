"""What a batch's decisions need from beyond their shipments, kept true as the batch adds cases and reservations."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta

from sqlalchemy import select

from ledger.core.bulk import among, locked
from ledger.core.kind import Head, Scope
from ledger.core.places import Places, lockers_serving
from ledger.privacy.access_details import remembered_for
from ledger.privacy.texts import texts_of
from ledger.queries.reference import on_file, opt_out_switch, switches_on
from ledger.tables.projections import cases, customers, lockers
from playbook.reasons import INSTRUCTION
from rules import commands as c
from rules import events as e
from rules.cases.state import Shipment
from rules.commands import Context
from rules.inputs import Customer, Scan
from rules.instructions import Directions
from rules.terms import Ending, Parcel

# These only start timers, which run by the depot's calendar.
_START_A_TIMER = (c.ReportAction, c.ReportMessage, c.DescribeParcel)
# Any other command may set a course, and so reserve a slot and write to the customer.
_SET_NO_COURSE = (*_START_A_TIMER, c.Assign, c.Snooze, c.Comment, c.ReferToPerson, c.AskWhich, c.EraseShipment)

Heads = Mapping[str, Head[Shipment]]


def load_surroundings(scope: Scope, commands: Sequence[c.Command], heads: Heads, locks: ExitStack) -> "ContextLoader":
    """Locks the customers whose histories are counted, and then the lockers whose slots are."""
    loader = ContextLoader(scope)
    scans = [each for each in commands if type(each) is c.RecordScan]
    troubled = [each.scan for each in scans if each.reports_trouble]
    in_a_case = {scan.shipment_id for scan in troubled}
    in_a_case.update(shipment_id for shipment_id, head in heads.items() if head.state.case)
    # An earlier scan of the same batch may be the one that names the customer or the depot.
    telling = [each.scan for each in scans if each.shipment_id in in_a_case]
    scanned = [heads[scan.shipment_id].state for scan in telling]

    others = [each for each in commands if type(each) is not c.RecordScan]
    setting = [heads[each.shipment_id].state for each in others if not isinstance(each, _SET_NO_COURSE)]
    timing = [heads[each.shipment_id].state.parcel for each in others if isinstance(each, _START_A_TIMER)]

    parcels: list[Parcel | Scan] = [*telling, *(state.parcel for state in scanned)]
    if troubled:
        counted = _known(parcel.customer_id for parcel in parcels)
        locks.enter_context(locked(scope.connection, customers, counted))
        loader.load_histories(counted, min(scan.at for scan in troubled))
    parcels += [state.parcel for state in setting]
    loader.load_customers(_known(parcel.customer_id for parcel in parcels))
    loader.load_texts([*scanned, *setting])
    loader.places.load_depots([*parcels, *timing])
    if setting:
        loader.places.load_incidents()

    zip_codes = _known(state.parcel.zip_code for state in setting)
    zip_codes |= _known(state.parcel.zip_code for state in scanned if state.slot)
    serving = lockers_serving(scope.connection, zip_codes)
    if scarce := [locker.locker_id for locker in serving if locker.free_slots is not None]:
        locks.enter_context(locked(scope.connection, lockers, scarce))
        serving = lockers_serving(scope.connection, zip_codes)  # an import may have come before the lock
    loader.places.load_lockers(serving)
    return loader


def load_without_locks(scope: Scope, states: Collection[Shipment]) -> "ContextLoader":
    loader = ContextLoader(scope)
    parcels = [state.parcel for state in states]
    loader.load_customers(_known(parcel.customer_id for parcel in parcels))
    loader.load_texts(states)
    loader.places.load_depots(parcels)
    loader.places.load_incidents()
    loader.places.load_lockers(lockers_serving(scope.connection, _known(parcel.zip_code for parcel in parcels)))
    return loader


def _known(values: Iterable[str | None]) -> set[str]:
    return {value for value in values if value}


class ContextLoader:
    def __init__(self, scope: Scope) -> None:
        self.places = Places(scope)
        self._connection, self._now, self._digest = scope.connection, scope.now, scope.digest
        self._nothing_needed = Context(scope.now, scope.digest)
        self._window = timedelta(days=scope.policy.triage.history_days)
        self._customers: dict[str, Customer] = {}
        self._opted_out: set[str] = set()
        self._case_times: defaultdict[str, list[datetime]] = defaultdict(list)
        self._access: dict[tuple[str | None, str | None], str] = {}
        self._directions: dict[str, Directions] = {}
        self._pickup_points: dict[str, str] = {}

    def load_customers(self, ids: Collection[str]) -> None:
        if not ids:
            return
        self._customers = {key: filed.customer for key, (_, filed) in on_file(self._connection, ids).items()}
        switches = {
            key: opt_out_switch(each.phone, self._digest) for key, each in self._customers.items() if each.phone
        }
        turned_on = switches_on(self._connection, set(switches.values()))
        self._opted_out = {customer_id for customer_id, switch in switches.items() if switch in turned_on}
        for each in remembered_for(self._connection, ids):
            self._access[each.customer_id, each.address_digest] = each.details

    def load_histories(self, ids: Collection[str], earliest: datetime) -> None:
        query = select(cases.c.customer_id, cases.c.opened_at).where(
            among(self._connection, cases.c.customer_id, ids),
            cases.c.opened_at >= earliest - self._window,
            cases.c.ending.is_distinct_from(Ending.DISMISSED) | cases.c.write_off.is_not(None),
            cases.c.reason.is_distinct_from(INSTRUCTION),
        )
        for customer_id, opened_at in self._connection.execute(query.order_by(cases.c.opened_at)):
            self._case_times[customer_id].append(opened_at)

    def load_texts(self, states: Collection[Shipment]) -> None:
        wanted = {state.shipment_id: state for state in states if state.instructed_at or state.parcel.pickup_digest}
        for shipment_id, by_version in texts_of(self._connection, wanted).items():
            self._directions[shipment_id] = Directions.kept_in(
                by_version.get(wanted[shipment_id].instructed_at or 0, {})
            )
            for written in by_version.values():
                self._note_pickup_point(shipment_id, written)

    def context_for(self, state: Shipment, command: c.Command) -> Context:
        if type(command) is not c.RecordScan:
            return self.context(state)
        if state.case is None and not command.reports_trouble:
            return self._nothing_needed
        return self.context(state, command.scan)

    def context(self, state: Shipment, scan: Scan | None = None) -> Context:
        """A scan that is being recorded may say more of the parcel than its state yet does."""
        parcel, shipment_id = state.parcel, state.shipment_id
        customer_id, zip_code, depot_id, at = parcel.customer_id, parcel.zip_code, parcel.depot_id, self._now
        pickup_point = self._pickup_points.get(shipment_id)
        if scan:
            customer_id, zip_code = scan.customer_id or customer_id, scan.zip_code or zip_code
            depot_id, at = scan.depot_id or depot_id, scan.at
            pickup_point = scan.pickup_point or pickup_point
        depot = self.places.depot(depot_id, zip_code)
        return Context(
            now=self._now,
            digest=self._digest,
            customer=self._customers.get(customer_id or ""),
            history=self._history(customer_id, at) if customer_id else 0,
            opted_out=customer_id in self._opted_out,
            lockers=self.places.lockers(zip_code),
            depot=depot,
            incident=self.places.incident(zip_code, depot.depot_id if depot else depot_id, parcel.carrier),
            directions=self._directions.get(shipment_id, _NO_DIRECTIONS),
            remembered_details=self._access.get((customer_id, parcel.address_digest)),
            pickup_point=pickup_point,
        )

    def note(self, state: Shipment, event: e.Event) -> None:
        if type(event) is e.ScanRecorded:
            if event.texts:
                self._note_pickup_point(state.shipment_id, event.texts)
            return
        match event:
            case e.CaseOpened() if state.parcel.customer_id:
                insort(self._case_times[state.parcel.customer_id], event.at)
            case e.SlotReserved():
                self.places.reserve(event.locker_id, state.shipment_id)
            case e.SlotReleased():
                self.places.release(event.locker_id, state.shipment_id)
            case e.InstructionGiven(waits=False):
                self._directions[state.shipment_id] = Directions.kept_in(event.texts or {})

    def _note_pickup_point(self, shipment_id: str, written: Mapping[str, str]) -> None:
        if "pickup_point" in written:
            self._pickup_points[shipment_id] = written["pickup_point"]

    def _history(self, customer_id: str, at: datetime) -> int:
        """The imported count, plus our own cases since it was taken."""
        customer, times = self._customers.get(customer_id), self._case_times[customer_id]
        first = bisect_left(times, at - self._window)
        if customer and customer.as_of:
            first = max(first, bisect_right(times, customer.as_of))
        imported = customer.exceptions_last_90d if customer else 0
        return imported + max(0, bisect_right(times, at) - first)


_NO_DIRECTIONS = Directions()
