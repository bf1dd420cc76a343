"""Which parcels and days a report, an export or a list is about."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, func

from rules.normalise.limits import YEARS

FIRST_DAY, LAST_DAY = date(YEARS.start - 1, 1, 1), date(YEARS.stop + 1, 1, 1)


class Scope(NamedTuple):
    """An empty field lets everything through. Both days are included, and are local to the policy's zone."""

    first_day: date | None = None
    last_day: date | None = None
    merchant_id: str | None = None
    depot_id: str | None = None
    carrier: str | None = None
    reason: str | None = None

    @property
    def is_whole_desk(self) -> bool:
        return not (self.merchant_id or self.depot_id or self.carrier or self.reason)

    @property
    def is_backwards(self) -> bool:
        return bool(self.first_day and self.last_day and self.first_day > self.last_day)

    def rows_of(self, table: Table) -> list[ColumnElement[bool]]:
        """All but the days. A table with no reason, such as that of parcels, is not narrowed by one."""
        conditions = []
        if self.merchant_id:
            conditions.append(table.c.merchant_id == self.merchant_id)
        if self.depot_id:
            conditions.append(table.c.depot_id == self.depot_id)
        if self.carrier:
            conditions.append(func.lower(table.c.carrier) == func.lower(self.carrier))
        if self.reason and "reason" in table.c:
            conditions.append(table.c.reason == self.reason)
        return conditions

    def on_its_days(self, iso_day: ColumnElement[str]) -> ColumnElement[bool]:
        first, last = self._days
        return iso_day.between(first.isoformat(), last.isoformat())

    def in_its_time(self, moment: ColumnElement[Any], zone: tzinfo) -> ColumnElement[bool]:
        start, end = self.instants(zone)
        return (moment >= start) & (moment < end)

    def instants(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """Its start, and the first moment after it."""
        first, last = self._days
        start = datetime.combine(first, time(), zone)
        end = datetime.combine(last + timedelta(days=1), time(), zone)
        return start.astimezone(UTC), end.astimezone(UTC)

    @property
    def _days(self) -> tuple[date, date]:
        """The calendar's own first and last days would overflow in another zone."""
        first = min(max(self.first_day or FIRST_DAY, FIRST_DAY), LAST_DAY)
        last = min(max(self.last_day or LAST_DAY, FIRST_DAY), LAST_DAY)
        return first, last


EVERYTHING = Scope()
