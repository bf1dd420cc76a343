"""The rows of a batch, gathered so that each table takes one statement."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Table

from ledger.core.bulk import IfPresent, Row, write
from ledger.projections.outcomes import ParcelTallies
from ledger.search.entries import SearchChanges
from ledger.tables.projections import tallies

_DAY = timedelta(days=1)


class Writes:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone  # of the days that reports count by
        self.parcels = ParcelTallies(zone)
        self.search = SearchChanges()
        self._added: defaultdict[Table, list[Row]] = defaultdict(list)
        self._put: defaultdict[Table, dict[object, Row]] = defaultdict(dict)
        self._tallies: Counter[tuple[date, str]] = Counter()
        self._day = date.min
        self._day_begins = self._day_ends = datetime.min.replace(tzinfo=UTC)

    def add(self, table: Table, row: Row) -> None:
        """A row that must be new."""
        self._added[table].append(row)

    def put(self, table: Table, row: Row) -> None:
        """A row that replaces any other with its key."""
        self._put[table][_key_of(table)(row)] = row

    def drop_added(self, table: Table, shipment_id: str) -> None:
        self._added[table] = [row for row in self._added[table] if row["shipment_id"] != shipment_id]

    def tally(self, at: datetime, outcome: str) -> None:
        if not self._day_begins <= at < self._day_ends:  # scans come in order of time, so this is seldom
            self._day = at.astimezone(self.zone).date()
            self._day_begins, self._day_ends = (_midnight(self._day + _DAY * days, self.zone) for days in (0, 1))
        self._tallies[self._day, outcome] += 1

    def flush(self, connection: Connection, writer: int = 0) -> None:
        for table, added in self._added.items():
            if table.dialect_options["sqlite"]["with_rowid"] is False:
                added.sort(key=_key_of(table))  # as it is stored, so that each page is visited once
            write(connection, table, added)
        for table, put in self._put.items():
            write(connection, table, list(put.values()), IfPresent.REPLACE)
        self.search.flush(connection)
        self.parcels.flush(connection, writer)
        counts = sorted(self._tallies.items())
        rows = [
            {"day": day.isoformat(), "outcome": outcome, "writer": writer, "scans": scans}
            for (day, outcome), scans in counts
        ]
        write(connection, tallies, rows, IfPresent.ADD)


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


@cache
def _key_of(table: Table) -> Callable[[Row], Any]:
    return itemgetter(*(column.name for column in table.primary_key))
