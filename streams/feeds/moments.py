"""A date, a time of day and a zone, from separate cells or keys, as one text that the normaliser reads."""

import re
from datetime import date, datetime, time, timedelta

_COMPACT_DATE = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")
_COMPACT_CLOCK = re.compile(r"[0-9]{1,6}")
_SHARE_OF_A_DAY = re.compile(r"0?[.,][0-9]+")
_SERIAL_DAY = re.compile(r"[0-9]{5}(?:[.,]0+)?")
_HAS_A_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}[ T,]|[A-Za-z]{3}.*[0-9]{4}|^[0-9]{10,14}$")
_MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? ?AM)$")
_SERIAL_ZERO = date(1899, 12, 30)


def when(day: object, clock: object) -> object:
    """Either may be the whole timestamp already. A value that makes no sense is passed on, to be refused by name."""
    if isinstance(day, dict) or is_empty(clock):
        return day
    if isinstance(clock, dict) or is_empty(day):
        return clock
    clock_text = _clock(clock)
    if _HAS_A_DATE.search(clock_text):
        return clock
    return f"{_day(day)} {clock_text}"


def zoned(moment: object, zone: object) -> object:
    if is_empty(moment) or is_empty(zone) or isinstance(moment, dict):
        return moment
    if isinstance(zone, int | float):
        zone = f"{zone:+g}"
    return f"{moment} [{str(zone).strip()}]"


def is_empty(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


def _day(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    text = str(value).strip()
    if compact := _COMPACT_DATE.fullmatch(text):
        return "-".join(compact.groups())
    if _SERIAL_DAY.fullmatch(text):
        return str(_SERIAL_ZERO + timedelta(days=int(text[:5])))
    return _MIDNIGHT.sub("", text)


def _clock(value: object) -> str:
    if isinstance(value, datetime) and value.year <= 1904:  # a spreadsheet's day zero
        value = value.time()
    if isinstance(value, time):
        return f"{value:%H:%M:%S}"
    text = str(value).strip()
    if _SHARE_OF_A_DAY.fullmatch(text):
        return str(timedelta(seconds=min(86_399, round(float(text.replace(",", ".")) * 86_400))))
    if _COMPACT_CLOCK.fullmatch(text):
        # As a number, 084700 has lost its first zero.
        digits = text.zfill(4 if len(text) <= 4 else 6)
        return ":".join(re.findall("..", digits))
    return text
