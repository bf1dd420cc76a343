"""CSV and its relatives. A broken row costs that row alone."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rules.normalise.limits import MAX_ROW_CHARS, MAX_ROW_LINES, MAX_ROWS_TO_HEADER
from streams.files.lines import Line
from streams.files.table import Cells, Header, Layout, Row, checked, is_blank, likeliest_header, rows_under

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\n ])', re.IGNORECASE)
_ASIDE = re.compile(r"```|# |\x1a")
_ROWS_TO_SET_WIDTH = 20

_TOO_LONG = f"The row is longer than the limit of {MAX_ROW_CHARS:,} characters; shorten it."
_UNCLOSED = f'The row has a quote (") that is not closed within {MAX_ROW_LINES} lines; close or remove it.'
_CUT_OFF = "The file ends in the middle of this row; export it again."


def delimited_rows(lines: Iterator[Line], layout: Layout) -> Iterator[Row]:
    top = list(islice(lines, MAX_ROWS_TO_HEADER))
    separator, found = _find_header(top, layout)
    header = checked(found, layout)
    records = iter(_Records(chain(top[header.line - 1 :], lines), separator, len(header.headings)))
    next(records)
    return rows_under(header, _within_width(records, len(header.headings)), layout)


def _find_header(top: list[Line], layout: Layout) -> tuple[str, Header | None]:
    declared = _SEPARATOR_LINE.match(top[0][1]) if top else None
    body = top[1:] if declared else top
    headers = {
        separator: header
        for separator in (declared[1] if declared else "") + _SEPARATORS
        if (header := likeliest_header(_Records(body, separator), layout))
    }
    return min(headers.items(), key=lambda pair: (len(pair[1].lacks), -len(pair[1].headings)), default=(",", None))


def _within_width(records: Iterator[Cells], columns: int) -> Iterator[Cells]:
    """A cell too many means that the rest have shifted, unless every row ends in a spare separator."""
    first = list(islice(records, _ROWS_TO_SET_WIDTH))
    width = max(columns, min((len(row.values) for row in first if any(row.values)), default=0))
    for row in chain(first, records):
        cells = row.values
        if len(cells) > columns and not row.fault and any(cells) and (len(cells) > width or _has_any(cells[columns:])):
            fault = f"The row has {len(cells)} cells and the header {columns}; quote any text with a separator in it."
            yield row._replace(fault=fault)
        else:
            yield row


def _has_any(cells: Iterable[object]) -> bool:
    return not all(map(is_blank, cells))


class _Records:
    """The csv module splits the rows. This takes back the lines that an unclosed quote would make it swallow."""

    def __init__(self, lines: Iterable[Line], separator: str, width: int = 0) -> None:
        self._lines = iter(lines)
        self._given_back: deque[Line] = deque()
        self._taken: list[Line] = []  # for the row being read
        self._width = width
        self._dialect = csv.reader((), delimiter=separator, skipinitialspace=True, strict=True).dialect

    def __iter__(self) -> Iterator[Cells]:
        for record in self._split():
            if len(record.values) >= self._width:
                yield record
            elif not _ASIDE.match(record.text):
                yield _short(record)

    def _split(self) -> Iterator[Cells]:
        taken = self._taken
        while True:
            try:
                for cells in csv.reader(self._feed(), self._dialect):
                    number, text = taken[0]
                    record = Cells(number, cells, None, text) if len(taken) == 1 else self._spanning(cells)
                    taken.clear()
                    yield record
                return
            except csv.Error:
                number, text = taken[0]
                self._given_back.extendleft(reversed(taken[1:]))
                taken.clear()
                yield self._broken(number, text)

    def _feed(self) -> Iterator[str]:
        while line := (self._given_back.popleft() if self._given_back else next(self._lines, None)):
            self._taken.append(line)
            if len(line[1]) > MAX_ROW_CHARS or len(self._taken) > MAX_ROW_LINES:
                raise csv.Error
            yield line[1]

    def _spanning(self, cells: list[str]) -> Cells:
        """A row with line breaks within its quotes."""
        number, lines = self._taken[0][0], [text for _, text in self._taken]
        if self._swallows_rows(lines[0], lines[1:]):
            raise csv.Error
        whole = "".join(lines)
        if len(whole) > MAX_ROW_CHARS:
            return Cells(number, cells, _TOO_LONG, whole)
        return Cells(number, cells, None, whole)

    def _broken(self, number: int, text: str) -> Cells:
        if len(text) > MAX_ROW_CHARS:
            return Cells(number, self._loosely(text)[:-1], _TOO_LONG, text)
        cells = self._loosely(text.removesuffix("\n") + "\n")
        if cells[-1].endswith("\n"):
            return Cells(number, cells[:-1], _UNCLOSED, text)
        # Text after a closing quote is harmless, unless that quote was meant to open another cell.
        if text.count('"') % 2:
            return Cells(number, cells, _UNCLOSED, text)
        return Cells(number, cells, None, text)

    def _loosely(self, text: str) -> list[str]:
        return next(csv.reader((text,), self._dialect, strict=False), [])

    def _swallows_rows(self, first: str, later: list[str]) -> bool:
        """Two stray quotes pair up as valid CSV. The sign is a full first line, and another that begins like it."""
        own, *others = csv.reader((first, *later), self._dialect, quoting=csv.QUOTE_NONE)
        if not self._width or len(own) < self._width:
            return False
        start = _shape(self._loosely(first)[:-1])
        return any(len(cells) >= self._width and _shape(cells[: len(start)]) == start for cells in others)


def _short(record: Cells) -> Cells:
    """Some programs leave out the empty cells that end a row, but they do end the line."""
    if record.fault or "\n" in record.text or not _has_any(record.values):
        return record
    return record._replace(fault=_CUT_OFF)


def _shape(cells: Sequence[str]) -> list[bool]:
    return [any(map(str.isdigit, cell)) for cell in cells]
