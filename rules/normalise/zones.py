"""Time zones by name, abbreviation or offset."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

_US_ZONES = {
    "eastern": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
}
_HOURS = {
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "MEZ": 1,
    "MESZ": 2,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "NST": -3.5,
    "NDT": -2.5,
    "AST": -4,
    "ADT": -3,
    "AKST": -9,
    "AKDT": -8,
    "HST": -10,
    "HNE": -5,
    "HAE": -4,
    "HNC": -6,
    "HAC": -5,
    "HNR": -7,
    "HAR": -6,
    "HNP": -8,
    "HAP": -7,  # French Canada's
}
_HOURS_AND_MINUTES = re.compile(r"(?:GMT|UTC)? ?([+-])(2[0-3]|[01]?[0-9])(?:[:.]([0-5][0-9]))?")
_FOUR_DIGITS = re.compile(r"(?:GMT|UTC)? ?([+-])(2[0-3]|[01][0-9])([0-5][0-9])")
_MINUTES = re.compile(r"[+-][0-9]{3}")


def zone_key(text: str) -> str | None:
    """The name of a place's zone, as in America/Chicago."""
    return _keys().get(text.lower().replace(" ", "_"))


@lru_cache(maxsize=256)
def zone_named(text: str, home: ZoneInfo) -> tzinfo | None:
    """An abbreviation is first looked for in the home zone, since `CST` is also China's."""
    name = text.strip().upper()
    for month in (1, 7):
        season = datetime(2025, month, 1, tzinfo=home)
        if season.tzname() == name:
            return timezone(season.utcoffset() or timedelta())
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    if found := _HOURS_AND_MINUTES.fullmatch(name) or _FOUR_DIGITS.fullmatch(name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    if _MINUTES.fullmatch(name):
        return timezone(timedelta(minutes=int(name)))
    key = zone_key(name)
    return ZoneInfo(key) if key else None


@cache
def _keys() -> dict[str, str]:
    keys = {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
    for name, key in _US_ZONES.items():
        spellings = (name, f"{name}_time", f"{name}_standard_time", f"{name[0]}t", f"{name[0]}st", f"{name[0]}dt")
        keys |= dict.fromkeys(spellings, key)
    return keys
