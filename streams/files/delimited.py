"""CSV and its relatives. A broken row costs that row alone."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from rules.normalise.limits import MAX_ROW_CHARS, MAX_ROW_LINES, MAX_ROWS_TO_HEADER
from streams.files.lines import Line
from streams.files.table import Cells, Header, Row, checked, is_blank, likeliest_header, rows_under

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\n ])', re.IGNORECASE)
_ASIDE = re.compile(r"```|# |\x1a")
_ROWS_TO_SET_WIDTH = 20

_TOO_LONG = f"The row is longer than the limit of {MAX_ROW_CHARS:,} characters; shorten it."
_UNCLOSED = f'The row has a quote (") that is not closed within {MAX_ROW_LINES} lines; close or remove it.'
_CUT_OFF = "The file ends in the middle of this row; export it again."


def delimited_rows(lines: Iterator[Line], required: Collection[str]) -> Iterator[Row]:
    top = list(islice(lines, MAX_ROWS_TO_HEADER))
    separator, found = _find_header(top, required)
    header = checked(found, required)
    records = _Splitter(chain(top[header.line - 1 :], lines), separator, len(header.headings)).records()
    next(records)
    return rows_under(header, _within_width(records, len(header.headings), separator), required)


def _find_header(top: list[Line], required: Collection[str]) -> tuple[str, Header | None]:
    declared = _SEPARATOR_LINE.match(top[0][1]) if top else None
    body = top[1:] if declared else top
    headers = {
        separator: header
        for separator in (declared[1] if declared else "") + _SEPARATORS
        if (header := likeliest_header(_Splitter(body, separator).records(), required))
    }
    return min(headers.items(), key=lambda pair: (len(pair[1].lacks), -len(pair[1].headings)), default=(",", None))


def _within_width(records: Iterator[Cells], columns: int, separator: str) -> Iterator[Cells]:
    """A cell too many means that the rest have shifted, unless every row ends in a spare separator."""
    first = list(islice(records, _ROWS_TO_SET_WIDTH))
    width = max(columns, min((len(row.values) for row in first if any(row.values)), default=0))
    for row in chain(first, records):
        cells = row.values
        if len(cells) > columns and not row.fault and any(cells) and (len(cells) > width or _has_any(cells[columns:])):
            fault = f"The row has {len(cells)} cells and the header {columns}; quote any text with a separator in it."
            yield Cells(row.line, cells, fault, separator.join(map(str, cells)))
        else:
            yield row


def _has_any(cells: Iterable[object]) -> bool:
    return not all(map(is_blank, cells))


class _Splitter:
    """Splits a line at a time. The csv module alone would let an unclosed quote swallow the rows after it."""

    def __init__(self, lines: Iterable[Line], separator: str, width: int = 0) -> None:
        self._lines = iter(lines)
        self._ahead: deque[Line] = deque()
        self._separator = separator
        self._width = width
        self._strict = csv.reader((), delimiter=separator, skipinitialspace=True, strict=True).dialect

    def records(self) -> Iterator[Cells]:
        while line := (self._ahead.popleft() if self._ahead else next(self._lines, None)):
            number, text = line
            if len(text) > MAX_ROW_CHARS:
                yield Cells(number, self._loosely(text)[:-1], _TOO_LONG, text)
                continue
            record = self._quoted(number, text) if '"' in text else Cells(number, self._plainly(text))
            if len(record.values) >= self._width:
                yield record
            elif not _ASIDE.match(text):
                yield self._short(record, text)

    def _plainly(self, text: str) -> list[str]:
        return text.removesuffix("\n").split(self._separator)

    def _loosely(self, text: str) -> list[str]:
        return next(csv.reader((text,), self._strict, strict=False), [])

    def _short(self, record: Cells, text: str) -> Cells:
        """Some programs leave out the empty cells that end a row, but they do end the line."""
        if record.fault or text.endswith("\n") or not _has_any(record.values):
            return record
        return record._replace(fault=_CUT_OFF, text=text)

    def _quoted(self, number: int, text: str) -> Cells:
        try:
            return Cells(number, next(csv.reader((text,), self._strict)))
        except csv.Error:
            cells = self._loosely(text.removesuffix("\n") + "\n")
        if cells[-1].endswith("\n"):
            return self._spanning(number, text) or Cells(number, cells[:-1], _UNCLOSED, text)
        # Text after a closing quote is harmless, unless that quote was meant to open another cell.
        return Cells(number, cells, _UNCLOSED, text) if text.count('"') % 2 else Cells(number, cells)

    def _spanning(self, number: int, text: str) -> Cells | None:
        """The row that begins here, if its open quote holds line breaks and nothing worse."""
        self._ahead.extend(islice(self._lines, max(0, MAX_ROW_LINES - 1 - len(self._ahead))))
        reader = csv.reader(chain((text,), (line for _, line in self._ahead)), self._strict)
        try:
            cells = next(reader)
        except csv.Error:
            return None
        taken = [line for _, line in islice(self._ahead, reader.line_num - 1)]
        if self._swallows_rows(text, taken):
            return None
        for _ in taken:
            self._ahead.popleft()
        whole = text + "".join(taken)
        return Cells(number, cells, _TOO_LONG, whole) if len(whole) > MAX_ROW_CHARS else Cells(number, cells)

    def _swallows_rows(self, text: str, taken: list[str]) -> bool:
        """Two stray quotes pair up as valid CSV. The sign is a full first line, and another that begins like it."""
        if not self._width or len(self._plainly(text)) < self._width:
            return False
        start = _shape(self._loosely(text)[:-1])
        rows = map(self._plainly, taken)
        return any(len(cells) >= self._width and _shape(cells[: len(start)]) == start for cells in rows)


def _shape(cells: Sequence[str]) -> list[bool]:
    return [any(map(str.isdigit, cell)) for cell in cells]
