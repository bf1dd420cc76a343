"""Excel workbooks, read a row at a time."""

import os
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any

from rules.normalise.columns import column_key
from rules.normalise.limits import MAX_ROWS_TO_HEADER, MAX_XLSX_BYTES, MAX_XLSX_RATIO, MAX_XLSX_ROWS
from streams.files.table import Cells, Header, Row, TableError, checked, is_blank, likeliest_header, rows_under

_ROWS_AT_ONCE = 100


def workbook_rows(file: IO[bytes], required: Collection[str], table: str | None) -> Iterator[Row]:
    from openpyxl import load_workbook

    with _openpyxl():
        _check_size(file)
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheet, header = _choose(book.worksheets, required, table)
        width = max(place for place, heading in enumerate(header.headings, 1) if not is_blank(heading))
        body = islice(_cells(sheet, width), header.line, None)
        yield from rows_under(header._replace(headings=header.headings[:width]), body, required)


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


def _choose(sheets: list[Any], required: Collection[str], table: str | None) -> tuple[Any, Header]:
    """The sheet named after the table, else the only visible one with the required columns."""
    headers = [
        (sheet, header)
        for sheet in sheets
        if sheet.sheet_state == "visible"
        and (header := likeliest_header(islice(_cells(sheet), MAX_ROWS_TO_HEADER), required))
    ]
    checked(min((header for _, header in headers), key=lambda header: len(header.lacks), default=None), required)
    complete = [pair for pair in headers if not pair[1].lacks]
    chosen = [pair for pair in complete if table and column_key(pair[0].title) == column_key(table)] or complete
    if len(chosen) > 1:
        one, other = (sheet.title for sheet, _ in chosen[:2])
        raise TableError(f"has the same columns on the sheets {one!r} and {other!r}; save each as a file of its own")
    return chosen[0]


def _cells(sheet: Any, width: int | None = None) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs declare fewer rows than they write
    rows = enumerate(sheet.iter_rows(max_col=width, values_only=True), 1)
    while True:
        with _openpyxl():
            batch = [Cells(line, values) for line, values in islice(rows, _ROWS_AT_ONCE)]
        if not batch:
            return
        if batch[-1].line > MAX_XLSX_ROWS:
            raise TableError(f"has more than the limit of {MAX_XLSX_ROWS:,} rows; save it as CSV")
        yield from batch
