"""The lockers, depots and incidents that bear on one batch."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import Connection, select

from ledger.core.bulk import among
from ledger.core.kind import Scope
from ledger.queries.incidents import standing_incidents
from ledger.queries.reference import depots_by_id, lockers_by_id
from ledger.tables.projections import depot_zips, depots, locker_zips, reservations
from playbook.calendar import local_day
from rules.incidents import scope as incident
from rules.inputs import Depot, Locker, Scan
from rules.normalise.postcodes import areas_of
from rules.policy.plan import Closure
from rules.terms import Parcel

_ANY_DEPOT = select(depots.c.depot_id).limit(1)


def lockers_serving(connection: Connection, zip_codes: Collection[str]) -> list[Locker]:
    if not zip_codes:
        return []
    query = select(locker_zips.c.locker_id).where(among(connection, locker_zips.c.zip_code, _areas(zip_codes)))
    return [locker for _, locker in lockers_by_id(connection, set(connection.scalars(query))).values()]


def _areas(zip_codes: Iterable[str | None]) -> set[str]:
    return {area for zip_code in set(zip_codes) for area in areas_of(zip_code)}


class Places:
    def __init__(self, scope: Scope) -> None:
        self._connection, self._now, self._policy = scope.connection, scope.now, scope.policy
        self._lockers: defaultdict[str, dict[str, Locker]] = defaultdict(dict)  # by area, then by id
        self._filled_at: defaultdict[str, dict[str, datetime | None]] = defaultdict(dict)  # by locker, then shipment
        self._depots: dict[str, Depot] = {}
        self._depot_of_area: dict[str, str] = {}
        self._incidents: list[tuple[incident.Scope, Closure]] = []

    def load_lockers(self, serving: list[Locker]) -> None:
        for locker in serving:
            for area in {locker.zip_code, *locker.serves_zips}:
                self._lockers[area][locker.locker_id] = locker
        if counted := [locker.locker_id for locker in serving if locker.free_slots is not None]:
            query = select(reservations).where(among(self._connection, reservations.c.locker_id, counted))
            for row in self._connection.execute(query):
                self._filled_at[row.locker_id][row.shipment_id] = row.filled_at

    def load_depots(self, parcels: Collection[Parcel | Scan]) -> None:
        if not parcels or self._connection.scalar(_ANY_DEPOT) is None:
            return
        ids = {parcel.depot_id for parcel in parcels if parcel.depot_id}
        areas = _areas(parcel.zip_code for parcel in parcels if not parcel.depot_id)
        serving = select(depot_zips.c.depot_id).where(among(self._connection, depot_zips.c.zip_code, areas))
        ids.update(self._connection.scalars(serving))
        for depot in depots_by_id(self._connection, ids):
            self._depots[depot.depot_id] = depot.but(serves_zips=(), as_of=None)  # each decision stores it
            for area in depot.serves_zips:
                self._depot_of_area.setdefault(area, depot.depot_id)

    def load_incidents(self) -> None:
        self._incidents = standing_incidents(self._connection, local_day(self._policy.calendar, self._now))

    def lockers(self, zip_code: str | None) -> tuple[Locker, ...]:
        if not self._lockers:
            return ()
        near: dict[str, Locker] = {}
        for area in areas_of(zip_code):
            near |= self._lockers.get(area, {})
        return tuple(map(self._as_it_stands, near.values()))

    def depot(self, depot_id: str | None, zip_code: str | None) -> Depot | None:
        if depot_id is None and self._depot_of_area:
            by_area = (self._depot_of_area[area] for area in areas_of(zip_code) if area in self._depot_of_area)
            depot_id = next(by_area, None)
        return self._depots.get(depot_id or "")

    def incident(self, zip_code: str | None, depot_id: str | None, carrier: str | None) -> Closure | None:
        """Of several, the one that lasts longest."""
        for scope, closure in self._incidents:
            if scope.covers(zip_code, depot_id, carrier):
                return closure
        return None

    def reserve(self, locker_id: str, shipment_id: str) -> None:
        self._filled_at[locker_id][shipment_id] = None

    def release(self, locker_id: str, shipment_id: str) -> None:
        self._filled_at[locker_id].pop(shipment_id, None)

    def _as_it_stands(self, locker: Locker) -> Locker:
        """Its count, less every reservation whose parcel had not arrived when it was counted."""
        if locker.free_slots is None:
            return locker
        # A count dated ahead cannot have seen anything, so then every reservation is taken off it.
        counted_at = locker.as_of if locker.as_of and locker.as_of <= self._now else None
        arrivals = self._filled_at[locker.locker_id].values()
        unseen = sum(counted_at is None or filled_at is None or filled_at >= counted_at for filled_at in arrivals)
        return locker.but(free_slots=locker.free_slots - unseen)
