"""The days on which a depot is closed: a region's public holidays, or dates of its own."""

import re
from collections.abc import Mapping
from datetime import date

from playbook.calendar import public_holidays
from rules.normalise.columns import column_key
from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.limits import MAX_CLOSED_DATES, MAX_NOTE_CHARS
from rules.normalise.text import word
from rules.normalise.times import Times

_A_DATE = re.compile(r"[0-9]{4}|[0-9][-/.][0-9]")
# A comma parts two dates, but not the day from the year in "July 4, 2026".
_BETWEEN_DATES = re.compile(r"""[;|\[\]"']|,(?! ?[0-9]{4}(?![-/.0-9]))|(?<=[0-9]{2}) (?=[0-9]{1,4}[-/.])""")


def region(column: str, value: object) -> str | None:
    text = word(column, value)
    if not text:
        return None
    code = re.sub("[ _]", "-", text.upper())
    try:
        public_holidays(code)
    except NotImplementedError:
        raise unreadable(
            column, text, "is not a holiday calendar; write it as in US or GB-SCT, or list dates"
        ) from None
    return code


def dates(column: str, value: object, times: Times) -> tuple[date, ...]:
    parts = _parts(column, value)
    if len(parts) > MAX_CLOSED_DATES:
        raise UnreadableError(f"{column} lists more than the limit of {MAX_CLOSED_DATES} dates; list fewer.")
    days = {times.day(column, part) for part in parts}
    return tuple(sorted(day for day in days if day))


def sorted_into_columns(fields: Mapping[str, object]) -> Mapping[str, object]:
    """People put either a region or dates under `holidays`. Dates are read as `closed_dates`."""
    headings = {column_key(heading): heading for heading in fields}
    heading = headings.get("holidays")
    if heading is None or not _A_DATE.search(str(fields[heading])):
        return fields
    closed = headings.get("closeddates", "closed_dates")
    both = [*_parts("holidays", fields[heading]), *_parts("closed_dates", fields.get(closed))]
    return {**fields, heading: None, closed: both}


def _parts(column: str, value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    return [part for part in _BETWEEN_DATES.split(word(column, value, MAX_NOTE_CHARS)) if part.strip()]
