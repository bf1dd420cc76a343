"""The counts behind every report, for any scope and split in any one way. None reads the log."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Table, func, select

from ledger.projections.outcomes import COUNTS
from ledger.queries.scope import Scope
from ledger.tables.projections import cases, parcel_tallies
from playbook.reasons import INSTRUCTION
from rules.terms import Ending

_case, _tally = cases.c, parcel_tallies.c
# A case that was opened only to carry a request is no exception, though what it promised and paid still counts.
IS_AN_EXCEPTION = _case.reason.is_distinct_from(INSTRUCTION)


class Split(StrEnum):
    DAY = "day"
    REASON = "reason"
    MERCHANT = "merchant"
    DEPOT = "depot"
    CARRIER = "carrier"
    DRIVER = "driver"


_COLUMNS = {
    Split.REASON: "reason",
    Split.MERCHANT: "merchant_id",
    Split.DEPOT: "depot_id",
    Split.CARRIER: "carrier",
    Split.DRIVER: "driver_id",
}


class Counts(NamedTuple):
    """Each can be added up, so any two ways of splitting a scope have the same total."""

    parcels: int = 0
    first_trips: int = 0
    first_trips_delivered: int = 0
    dated_deliveries: int = 0
    dated_deliveries_on_time: int = 0
    exceptions: int = 0
    delivered: int = 0
    returned: int = 0
    replaced: int = 0
    dismissed: int = 0
    seconds_open: float = 0  # of the cases that have ended
    promises_kept: int = 0
    promises_missed: int = 0
    credited: float = 0

    @property
    def ended(self) -> int:
        return self.delivered + self.returned + self.replaced + self.dismissed

    @property
    def still_open(self) -> int:
        return self.exceptions - self.ended


def total_of(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def days_with_scans(connection: Connection) -> tuple[date, date] | None:
    """The first and the last on which a parcel was first seen, tried or in trouble."""
    ends = [
        connection.scalar(select(end(day))) for day in (_tally.day, _case.opened_on) for end in (func.min, func.max)
    ]
    days = [date.fromisoformat(day) for day in ends if day]
    return (min(days), max(days)) if days else None


def counts_by(connection: Connection, scope: Scope, split: Split, today: date) -> dict[str, Counts]:
    """By ISO day, reason or id. What has none is under "". A promise for a day before `today` has been missed."""
    found: dict[str, dict[str, Any]] = {}
    names: dict[str, str] = {}
    queries = [_case_counts(scope, split, today)]
    if split is not Split.REASON:
        queries.insert(0, _parcel_counts(scope, split))
    for query in queries:
        for row in connection.execute(query).mappings():
            counts = dict(row)
            name = counts.pop("name") or ""
            if split is Split.CARRIER:  # feeds spell one carrier in several cases
                name = names.setdefault(name.lower(), name)
            sums = found.setdefault(name, dict.fromkeys(Counts._fields, 0))
            for field, count in counts.items():
                sums[field] += count or 0
    return {name: Counts(**sums) for name, sums in found.items() if any(sums.values())}


def values_on_file(connection: Connection, scope: Scope) -> dict[str, set[str]]:
    """The merchants, depots and carriers that the scope's days could be narrowed to."""
    columns = (_tally.merchant_id, _tally.depot_id, _tally.carrier)
    rows = connection.execute(select(*columns).distinct().where(scope.on_its_days(_tally.day))).all()
    return {
        "merchant": {row.merchant_id for row in rows},
        "depot": {row.depot_id for row in rows},
        "carrier": {row.carrier for row in rows},
    }


def _parcel_counts(scope: Scope, split: Split) -> Select[*tuple[Any, ...]]:
    name = _column(parcel_tallies, split)
    sums = (func.sum(_tally[count]).label(count) for count in COUNTS)
    query = select(name.label("name"), *sums).where(scope.on_its_days(_tally.day), *scope.rows_of(parcel_tallies))
    return query.group_by(name).order_by(func.sum(_tally.parcels).desc())


def _case_counts(scope: Scope, split: Split, today: date) -> Select[*tuple[Any, ...]]:
    name = _column(cases, split)
    endings = (func.count().filter(_case.ending == ending, IS_AN_EXCEPTION).label(ending.value) for ending in Ending)
    overdue = func.count().filter(_case.promise_due < today.isoformat())
    query = select(
        name.label("name"),
        func.count().filter(IS_AN_EXCEPTION).label("exceptions"),
        *endings,
        func.sum(_case.seconds_open).filter(IS_AN_EXCEPTION).label("seconds_open"),
        func.sum(_case.promises_kept).label("promises_kept"),
        (func.sum(_case.promises_missed) + overdue).label("promises_missed"),
        func.sum(_case.credited).label("credited"),
    )
    return query.where(scope.on_its_days(_case.opened_on), *scope.rows_of(cases)).group_by(name)


def _column(table: Table, split: Split) -> ColumnElement[str]:
    if split is Split.DAY:
        return _case.opened_on if table is cases else _tally.day
    return table.c[_COLUMNS[split]]
