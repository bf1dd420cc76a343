"""Excel workbooks, read a row at a time."""

import os
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any

from rules.normalise.columns import column_key
from rules.normalise.limits import MAX_ROWS_TO_HEADER, MAX_XLSX_BYTES, MAX_XLSX_RATIO, MAX_XLSX_ROWS
from rules.normalise.text import EXACT_DIGITS, UNCALCULATED
from streams.files.table import Cells, Header, Layout, Row, TableError, checked, is_blank, likeliest_header, rows_under

NumberedRows = Iterator[tuple[int, Sequence[Any]]]

_ROWS_AT_ONCE = 100
_ZERO_PADDED = re.compile("00+")


def workbook_rows(file: IO[bytes], layout: Layout, table: str | None) -> Iterator[Row]:
    with _openpyxl():
        _check_size(file)
    with closing(_open(file, data_only=False)) as book:
        sheet, header = _choose(file, book.worksheets, layout, table)
        width = max(place for place, heading in enumerate(header.headings, 1) if not is_blank(heading))
        body = islice(_cells(file, sheet, width), header.line, None)
        yield from rows_under(header._replace(headings=header.headings[:width]), body, layout)


def _open(file: IO[bytes], data_only: bool) -> Any:
    from openpyxl import load_workbook

    with _openpyxl():
        return load_workbook(file, read_only=True, data_only=data_only, keep_links=False)


@contextmanager
def _openpyxl() -> Iterator[None]:
    """It warns of styles that it skips, and a damaged file can make it raise nearly anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except TableError:
        raise
    except Exception as error:
        raise TableError("is damaged or is not an xlsx workbook; save it again as xlsx or CSV") from error


def _check_size(file: IO[bytes]) -> None:
    # zipfile never unpacks more than an entry declares.
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > MAX_XLSX_BYTES:
        raise TableError(f"unpacks to more than the limit of {MAX_XLSX_BYTES // 2**20} MiB; save it as CSV")
    if unpacked > MAX_XLSX_RATIO * file.seek(0, os.SEEK_END):
        raise TableError(f"unpacks to more than the limit of {MAX_XLSX_RATIO} times its size; save it as CSV")


def _choose(file: IO[bytes], sheets: list[Any], layout: Layout, table: str | None) -> tuple[Any, Header]:
    """The sheet named after the table, else the only visible one with the required columns."""
    headers = [
        (sheet, header)
        for sheet in sheets
        if sheet.sheet_state == "visible"
        and (header := likeliest_header(islice(_cells(file, sheet), MAX_ROWS_TO_HEADER), layout))
    ]
    checked(min((header for _, header in headers), key=lambda header: len(header.lacks), default=None), layout)
    complete = [pair for pair in headers if not pair[1].lacks]
    chosen = [pair for pair in complete if table and column_key(pair[0].title) == column_key(table)] or complete
    if len(chosen) > 1:
        one, other = (sheet.title for sheet, _ in chosen[:2])
        raise TableError(f"has the same columns on the sheets {one!r} and {other!r}; save each as a file of its own")
    return chosen[0]


def _cells(file: IO[bytes], sheet: Any, width: int | None = None) -> Iterator[Cells]:
    rows = _rows(sheet, width)
    saved_rows = _saved_rows(file, sheet.title, width)
    while True:
        with _openpyxl():
            batch = [Cells(line, _values(line, row, saved_rows)) for line, row in islice(rows, _ROWS_AT_ONCE)]
        if not batch:
            return
        if batch[-1].line > MAX_XLSX_ROWS:
            raise TableError(f"has more than the limit of {MAX_XLSX_ROWS:,} rows; save it as CSV")
        yield from batch


def _rows(sheet: Any, width: int | None) -> NumberedRows:
    sheet.reset_dimensions()  # some programs declare fewer rows than they write
    return enumerate(sheet.iter_rows(max_col=width), 1)


def _saved_rows(file: IO[bytes], title: str, width: int | None) -> NumberedRows:
    """openpyxl gives formulas or their saved values, never both. This second reading starts at the first formula."""
    with closing(_open(file, data_only=True)) as book:
        yield from _rows(book[title], width)


def _values(line: int, row: Sequence[Any], saved_rows: NumberedRows) -> list[object]:
    if all(cell.data_type != "f" for cell in row):
        return list(map(_value, row))
    saved = next(cells for number, cells in saved_rows if number == line)
    return list(map(_saved_value, row, saved))


def _saved_value(cell: Any, saved: Any) -> object:
    if cell.data_type == "f" and saved.value is None and saved.data_type == "n":
        return {UNCALCULATED: cell.coordinate}
    return _value(saved)


def _value(cell: Any) -> object:
    value = cell.value
    if type(value) is not int:
        return value
    # A spreadsheet keeps fifteen digits. As a float, a longer id is seen to have lost some.
    if abs(value) >= 10**EXACT_DIGITS:
        return float(value)
    if value >= 0 and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value
