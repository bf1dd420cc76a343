"""What each parcel and case adds to the reports, worked out as it is written so that no report reads the log."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from itertools import zip_longest
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete

from ledger.core.bulk import IfPresent, Row, write
from ledger.queries.reference import depot_ids_by_zip
from ledger.tables.projections import parcel_tallies
from playbook.vocabulary import ActionKind, Status
from rules.cases.state import Action, Case, Shipment
from rules.terms import ActionStatus
from rules.tracking.history import Bearing, TrackedScan

COUNTS = ("parcels", "first_trips", "first_trips_delivered", "dated_deliveries", "dated_deliveries_on_time")
_PARCELS, _FIRST_TRIPS, _FIRST_TRIPS_DELIVERED, _DATED, _DATED_ON_TIME = range(len(COUNTS))

_tally = parcel_tallies.c
_REACHED_THE_DOOR = frozenset({Status.DELIVERED, Status.REFUSED, Status.ADDRESS_ISSUE})


class _Key(NamedTuple):
    """An id that is not known is empty, since a key cannot be null."""

    day: str
    merchant_id: str
    depot_id: str
    carrier: str
    driver_id: str


_DELETE_IF_EMPTY = delete(parcel_tallies).where(
    *(_tally[name] == bindparam(name) for name in (*_Key._fields, "writer")),
    *(_tally[name] == 0 for name in COUNTS),
)


class ParcelTallies:
    """A parcel is counted under the ids that it has now, so learning one moves its counts."""

    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._before: dict[str, Shipment] = {}
        self._after: dict[str, Shipment] = {}

    def note(self, before: Shipment, after: Shipment) -> None:
        self._before.setdefault(after.shipment_id, before)
        self._after[after.shipment_id] = after

    def flush(self, connection: Connection, writer: int) -> None:
        changes = self._changes(connection)
        rows = []
        for key, change in sorted(changes.items()):  # in key order, as writers may share a row
            if any(change):
                rows.append({**key._asdict(), "writer": writer, **dict(zip(COUNTS, change, strict=True))})
        write(connection, parcel_tallies, rows, IfPresent.ADD)
        # Only rows that this transaction holds already, since waiting for another could deadlock.
        if lowered := [{**key._asdict(), "writer": writer} for key, change in changes.items() if min(change) < 0]:
            connection.execute(_DELETE_IF_EMPTY, lowered)

    def _changes(self, connection: Connection) -> dict[_Key, list[int]]:
        signed = []
        for shipment_id, after in self._after.items():
            before = self._before[shipment_id]
            if not before.tracking.scans:
                signed.append((1, after))
            elif not _counts_the_same(before, after):
                signed += [(-1, before), (1, after)]
        by_zip = depot_ids_by_zip(connection, {state.parcel.zip_code for _, state in signed})
        changes: defaultdict[tuple[date, tuple[str, ...]], list[int]] = defaultdict(lambda: [0] * len(COUNTS))
        for sign, state in signed:
            parcel = state.parcel
            depot_id = parcel.depot_id or by_zip.get(parcel.zip_code)
            ids = (parcel.merchant_id or "", depot_id or "", parcel.carrier or "", driver_of(state) or "")
            for day, count in self._counts_of(state):
                changes[day, ids][count] += sign
        return {_Key(day.isoformat(), *ids): change for (day, ids), change in changes.items()}

    def _counts_of(self, state: Shipment) -> Iterator[tuple[date, int]]:
        """Each is counted on the day that it happened."""
        scans, promised_by = state.tracking.scans, state.parcel.promised_by
        if not scans:
            return
        yield self._day_of(scans[0]), _PARCELS

        if trip := next(filter(_is_a_visit, scans), None):
            day = self._day_of(trip)
            yield day, _FIRST_TRIPS
            if trip.status is Status.DELIVERED:
                yield day, _FIRST_TRIPS_DELIVERED

        if promised_by and (delivery := next((scan for scan in scans if scan.status is Status.DELIVERED), None)):
            day = self._day_of(delivery)
            yield day, _DATED
            if day <= promised_by:
                yield day, _DATED_ON_TIME

    def _day_of(self, scan: TrackedScan) -> date:
        return scan.at.astimezone(self._zone).date()


def driver_of(state: Shipment) -> str | None:
    """Trouble is put down to whoever had the parcel then, and not to whoever delivered it in the end."""
    if state.case and state.case.driver_id:
        return state.case.driver_id
    return state.parcel.driver_id


def case_outcome(state: Shipment, case: Case, zone: tzinfo) -> Row:
    """The columns of a case's row that reports add up."""
    actions = [action for action in state.actions.values() if action.case_id == case.case_id]
    return {
        "opened_on": _local_day(case.opened_at, zone).isoformat(),
        "seconds_open": case.closed_at and max(0, (case.closed_at - case.opened_at).total_seconds()),
        "credited": sum(action.request.amount for action in actions if action.stands),
        **_promises(state, case, actions, zone),
    }


def _promises(state: Shipment, case: Case, actions: list[Action], zone: tzinfo) -> Row:
    """A day promised is kept by a visit on or before it. One that is changed in time counts as neither."""
    agreed = (action.request for action in actions if action.status is not ActionStatus.REFUSED)
    moves = [request for request in agreed if request.kind is not ActionKind.CREDIT]
    visits = [scan.at for scan in state.tracking.scans if _is_a_visit(scan)]
    kept, missed, due = 0, 0, None
    for move, next_move in zip_longest(moves, moves[1:]):
        if move.kind is not ActionKind.REDELIVER or move.by is None:
            continue
        visited_at = next((at for at in visits if at > move.at), None)
        changed_at = next_move.at if next_move else None
        ended_at = min((at for at in (visited_at, changed_at, case.closed_at) if at), default=None)
        if ended_at is None:
            due = move.by.isoformat()
        elif _local_day(ended_at, zone) > move.by:
            missed += 1
        elif ended_at == visited_at:
            kept += 1
    return {"promises_kept": kept, "promises_missed": missed, "promise_due": due}


def _counts_the_same(before: Shipment, after: Shipment) -> bool:
    """True of most scans: one more in the middle of a journey."""
    old, new = before.tracking.scans, after.tracking.scans
    if before.parcel is not after.parcel or before.case is not after.case:
        return False
    return new[len(old) - 1] is old[-1] and not any(map(_is_a_visit, new[len(old) :]))


def _is_a_visit(scan: TrackedScan) -> bool:
    return scan.bearing is Bearing.ATTEMPT or (scan.status in _REACHED_THE_DOOR and scan.bearing is Bearing.PLAIN)


def _local_day(at: datetime, zone: tzinfo) -> date:
    return at.astimezone(zone).date()
