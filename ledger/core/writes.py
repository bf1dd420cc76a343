"""The rows of a batch, gathered so that each table takes one statement."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from functools import cache
from operator import itemgetter

from sqlalchemy import Connection, Table

from ledger.core.bulk import IfPresent, Row, write
from ledger.projections.outcomes import ParcelTallies
from ledger.search.entries import SearchChanges
from ledger.tables.projections import tallies


class Writes:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone  # of the days that reports count by
        self.parcels = ParcelTallies(zone)
        self.search = SearchChanges()
        self._added: defaultdict[Table, list[Row]] = defaultdict(list)
        self._put: defaultdict[Table, dict[object, Row]] = defaultdict(dict)
        self._tallies: Counter[tuple[date, str]] = Counter()

    def add(self, table: Table, row: Row) -> None:
        """A row that must be new."""
        self._added[table].append(row)

    def put(self, table: Table, row: Row) -> None:
        """A row that replaces any other with its key."""
        self._put[table][_key_of(table)(row)] = row

    def tally(self, at: datetime, outcome: str) -> None:
        self._tallies[at.astimezone(self.zone).date(), outcome] += 1

    def flush(self, connection: Connection, writer: int = 0) -> None:
        for table, added in self._added.items():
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


@cache
def _key_of(table: Table) -> Callable[[Row], object]:
    return itemgetter(*(column.name for column in table.primary_key))
