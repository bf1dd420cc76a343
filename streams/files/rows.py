"""Open a file, see what kind of table it holds, and stream its rows."""

import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from rules.normalise.limits import MAX_ROWS_TO_HEADER
from streams.files.database import database_rows
from streams.files.delimited import delimited_rows
from streams.files.json_lines import json_rows
from streams.files.lines import numbered_lines
from streams.files.table import FileError, Row, TableError
from streams.files.workbook import workbook_rows

_SQLITE = b"SQLite format 3\x00"
_ZIP = b"PK\x03\x04"
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file; save it as xlsx or CSV with no password",
    b"\x1f\x8b": "is compressed; unpack it first",
    b"%PDF-": "is a PDF, not a table; export the rows as CSV or xlsx",
}
_JSON_DOCUMENT = re.compile(r"\[\s*(?:\{|\]|$)|\{$")


def read_rows(path: Path, required: Collection[str], table: str | None = None) -> Iterator[Row]:
    """The kind of file is told by its content. `table` names a SQLite table, or a sheet where several fit."""
    try:
        with _rereadable(path) as file:
            yield from _rows_in(path, file, required, table)
    except TableError as error:
        raise FileError(f"{path} {error}.") from None
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from None


@contextmanager
def _rereadable(path: Path) -> Iterator[IO[bytes]]:
    if path.is_char_device() or path.is_block_device():
        raise TableError("is a device, not a table; give a file or a pipe")
    with path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with TemporaryFile(prefix="parceldesk-") as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def _rows_in(path: Path, file: IO[bytes], required: Collection[str], table: str | None) -> Iterator[Row]:
    start = file.read(len(_SQLITE))
    file.seek(0)
    if start == _SQLITE:
        return database_rows(path, required, table)
    if start.startswith(_ZIP):
        return workbook_rows(file, required, table)
    for signature, problem in _NOT_TABLES.items():
        if start.startswith(signature):
            raise TableError(problem)
    return _text_rows(file, required)


def _text_rows(file: IO[bytes], required: Collection[str]) -> Iterator[Row]:
    lines = numbered_lines(file)
    top = list(islice(lines, MAX_ROWS_TO_HEADER))
    filled = [text.strip() for _, text in top if text.strip() and not text.startswith("```")]
    if filled and _JSON_DOCUMENT.match(filled[0]):
        raise TableError("is one JSON document; write it as JSON Lines, with one object on each line")
    # The second line counts too, so that one broken line on top does not cost the file.
    is_json = any(text.startswith(('{"', '{ "')) for text in filled[:2])
    return (json_rows if is_json else delimited_rows)(chain(top, lines), required)
