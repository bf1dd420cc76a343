"""Customers' histories and lockers' free slots for one batch, kept true as the batch adds cases and reservations."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from ledger.core.bulk import among
from ledger.queries.reference import lockers_by_id, on_file, opt_out_switch, switches_on
from ledger.tables.projections import cases, locker_zips, reservations
from rules.cases.state import Shipment
from rules.commands import Context, Digest
from rules.events import CaseOpened, Event, SlotReleased, SlotReserved
from rules.inputs import Customer, Locker
from rules.terms import Ending


def lockers_serving(connection: Connection, zip_codes: Collection[str]) -> list[Locker]:
    if not zip_codes:
        return []
    ids = connection.scalars(
        select(locker_zips.c.locker_id).where(among(connection, locker_zips.c.zip_code, zip_codes))
    )
    return [locker for _, locker in lockers_by_id(connection, set(ids)).values()]


class ContextLoader:
    def __init__(self, connection: Connection, now: datetime, digest: Digest, history_days: int) -> None:
        self._connection, self._now, self._digest = connection, now, digest
        self._window = timedelta(days=history_days)
        self._customers: dict[str, Customer] = {}
        self._opted_out: set[str] = set()
        self._case_times: defaultdict[str, list[datetime]] = defaultdict(list)
        self._lockers: defaultdict[str, list[Locker]] = defaultdict(list)
        self._reserved: defaultdict[str, dict[str, datetime]] = defaultdict(dict)

    def load_customers(self, ids: Collection[str]) -> None:
        if not ids:
            return
        self._customers = {key: filed.customer for key, (_, filed) in on_file(self._connection, ids).items()}
        switches = {
            key: opt_out_switch(each.phone, self._digest) for key, each in self._customers.items() if each.phone
        }
        turned_on = switches_on(self._connection, set(switches.values()))
        self._opted_out = {customer_id for customer_id, switch in switches.items() if switch in turned_on}

    def load_histories(self, ids: Collection[str], earliest: datetime) -> None:
        query = select(cases.c.customer_id, cases.c.opened_at).where(
            among(self._connection, cases.c.customer_id, ids),
            cases.c.opened_at >= earliest - self._window,
            cases.c.ending.is_distinct_from(Ending.DISMISSED),
        )
        for customer_id, opened_at in self._connection.execute(query.order_by(cases.c.opened_at)):
            self._case_times[customer_id].append(opened_at)

    def load_lockers(self, lockers: list[Locker]) -> None:
        for locker in lockers:
            for zip_code in {locker.zip_code, *locker.serves_zips}:
                self._lockers[zip_code].append(locker)
        if counted := [locker.locker_id for locker in lockers if locker.free_slots is not None]:
            query = select(reservations).where(among(self._connection, reservations.c.locker_id, counted))
            for row in self._connection.execute(query):
                self._reserved[row.locker_id][row.shipment_id] = row.recorded_at

    def context(self, customer_id: str | None, zip_code: str | None, at: datetime) -> Context:
        return Context(
            now=self._now,
            digest=self._digest,
            customer=self._customers.get(customer_id or ""),
            history=self._history(customer_id, at) if customer_id else 0,
            opted_out=customer_id in self._opted_out,
            lockers=tuple(map(self._as_it_stands, self._lockers.get(zip_code or "", ()))),
        )

    def note(self, state: Shipment, event: Event) -> None:
        match event:
            case CaseOpened() if state.parcel.customer_id:
                insort(self._case_times[state.parcel.customer_id], event.at)
            case SlotReserved():
                self._reserved[event.locker_id][state.shipment_id] = self._now
            case SlotReleased():
                self._reserved[event.locker_id].pop(state.shipment_id, None)

    def _history(self, customer_id: str, at: datetime) -> int:
        """The imported count, plus our own cases since it was taken."""
        customer, times = self._customers.get(customer_id), self._case_times[customer_id]
        first = bisect_left(times, at - self._window)
        if customer and customer.as_of:
            first = max(first, bisect_right(times, customer.as_of))
        return (customer.exceptions_last_90d if customer else 0) + max(0, bisect_right(times, at) - first)

    def _as_it_stands(self, locker: Locker) -> Locker:
        if locker.free_slots is None:
            return locker
        reserved_at = self._reserved[locker.locker_id].values()
        # A count dated ahead cannot have seen what we reserve today, so then every reservation is taken off it.
        counted_at = locker.as_of if locker.as_of and locker.as_of < self._now else None
        taken = sum(counted_at is None or moment >= counted_at for moment in reserved_at)
        return locker.but(free_slots=locker.free_slots - taken)
