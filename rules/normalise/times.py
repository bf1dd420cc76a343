"""Dates and times as feeds and spreadsheets write them, turned into instants."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo

from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.limits import YEARS
from rules.normalise.text import word
from rules.normalise.zones import zone_named

DateOrder = Literal["day-first", "month-first"]

_SETTING = "--date-order day-first|month-first or PARCELDESK_DATE_ORDER"
_ISO_LENGTHS = range(len("2026-03-04T10:00"), len("2026-03-04T10:00:00.123456789+00:00") + 1)
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_COMPACT = re.compile(
    r"((?:19|2[0-9])[0-9]{2}[01][0-9][0-3][0-9])(?:[T _]?([0-9]{4}(?:[0-9]{2})?(?:Z|[+-][0-9:]{2,5})?))?"
)
_NUMERIC_DATE = re.compile(r"(?:[A-Z]{3,9},? )?([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{1,4})(?:[T ,_.]+(.*))?")
_MONTH_NAME = re.compile("JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC")
_PLAIN_CLOCK = re.compile(
    r"(?:(?P<of_12>0?[1-9]|1[0-2])(?=.*M)|(?P<of_24>[0-9]{1,2})(?!.*M))"
    r":(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}))?(?: ?[AP]M)?"
)
_TIME_OF_DAY = re.compile(r"[0-9]:[0-9]{2}|[0-9] ?[AP]M")
_DOTTED_AM_PM = re.compile(r"([AP])\. ?M\b\.?")
# dateutil reads GMT+2 as two hours west, and trips on the zone's name that some programs add after an offset.
_AROUND_AN_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-])|(?<=[+-][0-9]{4}) ?[(\[].*|(?<=[+-][0-9]{2}:[0-9]{2}) ?[(\[].*")
_ZONE_AT_THE_END = re.compile(r"(.*?) ?(?:\[([^\[\]]+)\]|(?<= )([A-Za-z]+/[A-Za-z_/+-]+))")
_SERIAL_ZERO = datetime.combine(date(1899, 12, 30), time())
_SERIAL_DIGITS = 5
_EPOCH_DIGITS = {9: 1, 10: 1, 12: 1_000, 13: 1_000}


class _OrderError(ValueError):
    """The fix lies in the date-order setting."""


class Times:
    def __init__(self, zone: ZoneInfo, order: DateOrder | None) -> None:
        self._zone = zone
        self._order = order
        self._steady_offset = lru_cache(maxsize=1024)(self._offset_all_day)

    def instant(self, column: str, value: object, warnings: list[str]) -> datetime | None:
        """In UTC. A time with no offset is in the policy's zone."""
        moment = _iso(value) or self._read(column, value, warnings)
        if moment is None:
            return None
        _check_year(column, moment.year)
        if moment.tzinfo:
            return moment.astimezone(UTC)
        day = moment.date()
        if (offset := self._steady_offset(day)) is not None:
            return datetime.combine(day, moment.time(), UTC) - offset
        return self._as_clocks_change(column, moment, warnings)

    def day(self, column: str, value: object) -> date | None:
        """The day as written. Only a time in UTC is moved to the policy's zone, and its midnight stands for a date."""
        moment = _iso(value) or self._read(column, value, [])
        if moment is None:
            return None
        _check_year(column, moment.year)
        if moment.utcoffset() == timedelta() and moment.time() != time():
            return moment.astimezone(self._zone).date()
        return moment.date()

    def _offset_all_day(self, day: date) -> timedelta | None:
        first = self._zone.utcoffset(datetime.combine(day, time.min))
        last = self._zone.utcoffset(datetime.combine(day, time.max).replace(fold=1))
        return first if first == last else None

    def _as_clocks_change(self, column: str, moment: datetime, warnings: list[str]) -> datetime:
        before, after = (moment.replace(tzinfo=self._zone, fold=fold).astimezone(UTC) for fold in (0, 1))
        if before != after:
            warnings.append(f"{column} has no offset and falls in a clock change; read by the clock before it.")
        return before

    def _read(self, column: str, value: object, warnings: list[str]) -> datetime | None:
        if isinstance(value, datetime):
            return value
        if not (text := word(column, value)):
            return None
        if zoned := _ZONE_AT_THE_END.fullmatch(text):
            return self._in_zone(column, zoned[1], zoned[2] or zoned[3], warnings)
        try:
            moment = self._parse(_DOTTED_AM_PM.sub(r"\1M", _AROUND_AN_OFFSET.sub("", text.upper())))
        except _OrderError as error:
            raise unreadable(column, text, str(error)) from None
        except (ValueError, ArithmeticError):
            raise unreadable(column, text, "is not a date and time; write it as in 2026-03-04T15:30:00") from None
        if isinstance(moment, datetime):
            return moment
        warnings.append(f"{column} has no time of day; read as midnight.")
        return datetime.combine(moment, time())

    def _in_zone(self, column: str, text: str, name: str, warnings: list[str]) -> datetime | None:
        """`2026-03-04 15:30 [ET]`. An offset in the time itself outranks the zone."""
        moment = _iso(text) or self._read(column, text, warnings)
        if moment is None or moment.tzinfo:
            return moment
        zone = zone_named(name, self._zone)
        if zone is None:
            raise unreadable(column, name, "is not a time zone; write it as in America/Chicago, CST or -06:00")
        return moment.replace(tzinfo=zone)

    def _parse(self, text: str) -> date:
        if compact := _COMPACT.fullmatch(text):
            return datetime.fromisoformat(f"{compact[1]}T{compact[2]}") if compact[2] else date.fromisoformat(text)
        if _NUMBER.fullmatch(text):
            return _from_number(text.replace(",", "."))
        if found := _NUMERIC_DATE.fullmatch(text):
            day = self._day(found[1], found[3], found[4])
            return datetime.combine(day, self._time_of_day(found[5])) if found[5] else day
        return self._with_month_name(text)

    def _day(self, first: str, second: str, third: str) -> date:
        if len(first) == 4:
            return date(int(first), int(second), int(third))
        if len(third) not in (2, 4):
            raise ValueError
        year, one, two = int(third) + (2000 if len(third) == 2 else 0), int(first), int(second)
        if min(one, two) > 12:
            raise ValueError
        day, month = (one, two) if self._day_is_first(one, two, len(third) == 2) else (two, one)
        if month > 12:
            raise _OrderError(f"is not a {self._order} date; correct it, or change {_SETTING}")
        return date(year, month, day)

    def _day_is_first(self, one: int, two: int, short_year: bool) -> bool:
        if self._order:
            return self._order == "day-first"
        # 26/03/04 may also begin with its year.
        if (one != two and max(one, two) <= 12) or (short_year and one > 12):
            raise _OrderError(f"can be read as more than one date; say which with {_SETTING}")
        return one > 12

    def _time_of_day(self, text: str) -> time:
        # dateutil takes ten times as long over the clock that nearly every spreadsheet writes.
        if clock := _PLAIN_CLOCK.fullmatch(text):
            hour = int(clock["of_24"] or int(clock["of_12"]) % 12 + (12 if text.endswith("PM") else 0))
            return time(hour, int(clock["minute"]), int(clock["second"] or 0))
        if not _TIME_OF_DAY.search(text):
            raise ValueError
        return self._dateutil(f"2000-01-01 {text}", date(2000, 1, 1)).timetz()

    def _with_month_name(self, text: str) -> date:
        if not _MONTH_NAME.search(text):
            raise ValueError
        # dateutil fills what is missing from a default, so two defaults show whether anything is.
        moment, again = (self._dateutil(text, day) for day in (date(2000, 1, 1), date(2004, 3, 3)))
        if moment != again:
            raise ValueError
        return moment if _TIME_OF_DAY.search(text) or moment.time() != time() else moment.date()

    def _dateutil(self, text: str, default: date) -> datetime:
        from dateutil import parser

        moment = parser.parse(text, default=datetime.combine(default, time()), tzinfos=self._named_zone)
        assert isinstance(moment, datetime)
        return moment

    def _named_zone(self, name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        if name is None:
            return None
        zone = zone_named(name, self._zone)
        if zone is None:
            raise ValueError
        return zone


def _check_year(column: str, year: int) -> None:
    if year not in YEARS:
        raise UnreadableError(
            f"{column} is in the year {year}, outside the limit; give one from {YEARS[0]} to {YEARS[-1]}."
        )


def _iso(value: object) -> datetime | None:
    # fromisoformat takes any character between date and time, and so would take some epoch times for dates.
    if type(value) is str and len(value) in _ISO_LENGTHS and value[10] in "T " and value[13] == ":":
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            return None
    return None


def _from_number(text: str) -> date:
    whole, point, _ = text.partition(".")
    if len(whole) == _SERIAL_DIGITS:
        moment = _SERIAL_ZERO + timedelta(seconds=round(float(text) * 86_400))
        return moment if point else moment.date()
    if len(whole) not in _EPOCH_DIGITS:
        raise ValueError
    return datetime.fromtimestamp(float(text) / _EPOCH_DIGITS[len(whole)], UTC)
