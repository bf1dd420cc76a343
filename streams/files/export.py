"""Records as CSV that is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TextIO

# Where a semicolon or a tab is the local separator, a spreadsheet starts a new cell after each.
_FORMULA_START = re.compile(r"""^(?=[\t\r\n]|[\s"\ufeff]*[-=+@－＝＋＠])|(?<=[;\t])(?=[ "]{0,8}[-=+@－＝＋＠])""")


def write_csv(records: Iterable[Mapping[str, object]], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(map(csv_cell, columns))
    writer.writerows([csv_cell(record.get(column)) for column in columns] for record in records)


def csv_cell(value: object) -> str:
    """An apostrophe goes before any text that a spreadsheet would run."""
    if type(value) in (int, float):
        return str(value)
    return _FORMULA_START.sub("'", _spell(value).replace("\x00", ""))


def _spell(value: object) -> str:
    match value:
        case str():
            return str(value)
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case date():
            return value.isoformat()
        case Mapping():
            return json.dumps(dict(value), ensure_ascii=False, default=_spell)
        case list() | tuple():
            return "; ".join(map(_spell, value))
    return str(value)
