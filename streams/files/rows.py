"""Open a file, see what kind of table it holds, and stream its rows."""

import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from rules.normalise import UnreadableError
from rules.normalise.limits import MAX_ROW_CHARS
from streams.feeds.x12 import is_x12, parse_x12
from streams.files.database import database_rows
from streams.files.delimited import delimited_rows
from streams.files.documents import Document, as_rows, is_json, json_documents, whole_text
from streams.files.lines import as_text, numbered_lines
from streams.files.table import FileError, Layout, Row, TableError
from streams.files.workbook import workbook_rows

_SQLITE = b"SQLite format 3\x00"
_ZIP = b"PK\x03\x04"
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file; save it as xlsx or CSV with no password",
    b"\x1f\x8b": "is compressed; unpack it first",
    b"%PDF-": "is a PDF, not a table; export the rows as CSV or xlsx",
}
_XML = re.compile(r"\s*<[?!A-Za-z][^<>]*>\s*<")
_HEAD_CHARS = 2 * MAX_ROW_CHARS


def read_rows(path: Path, required: Collection[str], table: str | None = None) -> Iterator[Row]:
    """The kind of file is told by its content. `table` names a SQLite table, or a sheet where several fit."""
    return rows_in(path, Layout(required), table)


def rows_in(path: Path, layout: Layout, table: str | None) -> Iterator[Row]:
    with opened(path, layout, table) as content:
        yield from content.rows
        yield from as_rows(content.documents, layout)


class Content(NamedTuple):
    """A file has one or the other."""

    rows: Iterable[Row] = ()
    documents: Iterable[Document] = ()


@contextmanager
def opened(path: Path, layout: Layout, table: str | None = None) -> Iterator[Content]:
    """Any fault in reading it becomes a FileError."""
    try:
        with _rereadable(path) as file, _content(path, file, layout, table) as content:
            yield content
    except TableError as error:
        raise FileError(f"{path} {error}.", error.headings) from None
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


@contextmanager
def _content(path: Path, file: IO[bytes], layout: Layout, table: str | None) -> Iterator[Content]:
    start = file.read(len(_SQLITE))
    file.seek(0)
    for signature, problem in _NOT_TABLES.items():
        if start.startswith(signature):
            raise TableError(problem)
    if start == _SQLITE:
        yield Content(database_rows(path, layout, table))
    elif start.startswith(_ZIP):
        yield Content(workbook_rows(file, layout, table))
    else:
        with as_text(file) as text:
            yield _text_content(text, layout)


def _text_content(text: IO[str], layout: Layout) -> Content:
    head = text.read(_HEAD_CHARS)
    text.seek(0)
    if is_x12(head):
        return Content(documents=[Document(1, _interchange(text), "The file is X12, which holds only scans.")])
    if is_json(head):
        return Content(documents=json_documents(text, head))
    if _XML.match(head):
        raise TableError("is XML or HTML, which is not read; export it as CSV, xlsx or JSON")
    return Content(delimited_rows(numbered_lines(text, MAX_ROW_CHARS), layout))


def _interchange(text: IO[str]) -> object:
    try:
        return parse_x12(whole_text(text))
    except UnreadableError as error:
        raise TableError(str(error).removeprefix("The message ").rstrip(".")) from None
