"""Business days and working hours, in the policy's zone."""

from collections.abc import Container
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import get_args

from playbook.schema import Calendar, Weekday

_WEEKDAYS: tuple[str, ...] = get_args(Weekday)


@cache
def public_holidays(region: str | None) -> Container[date]:
    """Raises NotImplementedError for a region that has no calendar."""
    if region is None:
        return ()
    import holidays  # slow to import, and `--help` has no use for it

    country, _, subdivision = region.partition("-")
    return holidays.country_holidays(country, subdiv=subdivision or None)


def local_day(calendar: Calendar, moment: datetime) -> date:
    return moment.astimezone(calendar.timezone).date()


def is_business_day(calendar: Calendar, day: date) -> bool:
    return (
        _WEEKDAYS[day.weekday()] in calendar.working_days
        and day not in calendar.closed_dates
        and day not in public_holidays(calendar.holidays)
    )


def business_day_from(calendar: Calendar, day: date) -> date:
    """That day, or the next that is worked."""
    return day if is_business_day(calendar, day) else add_business_days(calendar, day, 1)


def add_business_days(calendar: Calendar, start: date | datetime, days: int) -> date:
    day = local_day(calendar, start) if isinstance(start, datetime) else start
    while days:
        day += timedelta(days=1)
        days -= is_business_day(calendar, day)
    return day


def end_of_day(calendar: Calendar, day: date) -> datetime:
    """Midnight, since a customer who is told "by Friday" may come on Friday evening."""
    return _at(calendar, day + timedelta(days=1), time.min)


def add_working_hours(calendar: Calendar, moment: datetime, hours: float) -> datetime:
    left, day = timedelta(hours=hours), local_day(calendar, moment)
    while True:
        start, closes = max(moment, _at(calendar, day, calendar.opens)), _at(calendar, day, calendar.closes)
        if is_business_day(calendar, day) and start < closes:
            if start + left <= closes:
                return start + left
            left -= closes - start
        day += timedelta(days=1)


def _at(calendar: Calendar, day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, calendar.timezone).astimezone(UTC)
