"""A file of scans in any feed's form, read in the order in which it was written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import DateOrder, Normaliser, UnreadableError, rejection
from rules.normalise.columns import REQUIRED, UNREAD
from streams.feeds.headings import AmbiguousHeadingsError
from streams.feeds.profile import Payload
from streams.feeds.reader import Feed, FeedReader, Received, has_our_columns
from streams.files.documents import Document
from streams.files.rows import opened
from streams.files.table import FileError, Layout, Row, TableError, missing_columns

Item = tuple[int, Scan | Rejection | ShipmentDetails]

_ROWS_TO_SETTLE_DATES = 5_000
_DAY_AND_MONTH = re.compile(r"\s*([0-9]{1,2})[-/.]([0-9]{1,2})[-/.][0-9]{4}")


class FeedFile:
    def __init__(self, path: Path, normaliser: Normaliser, feed: Feed, now: datetime) -> None:
        self.reader = FeedReader(normaliser, feed)
        self.layout = Layout(REQUIRED["scans"], self.reader.headings.for_required_columns())
        self.notes: Counter[str] = Counter()
        self.shapes: dict[str, Payload] = {}  # of the payloads seen, by their feed's name
        self.first_row: Mapping[str, object] = {}
        self._path = path
        self._now = now

    def __iter__(self) -> Iterator[Item]:
        for line, read in self.parts():
            if not isinstance(read, Received):
                yield line, read
                continue
            for item in (*read.details, *read.scans):
                yield line, item

    def parts(self) -> Iterator[tuple[int, Scan | Rejection | Received]]:
        """A payload comes whole."""
        with opened(self._path, self.layout) as content:
            yield from self._table(iter(content.rows))
            yield from self._documents(content.documents)

    def _table(self, rows: Iterator[Row]) -> Iterator[tuple[int, Scan | Rejection]]:
        first = next(rows, None)
        if first is None:
            return iter(())
        self.first_row = first.fields
        rows = chain([first], rows)
        if has_our_columns(first.fields) and self.reader.adds_nothing:
            return self._our_rows(rows)
        top = list(islice(rows, _ROWS_TO_SETTLE_DATES))
        self._check_headings(first.fields)
        self._settle_date_order(top)
        return ((row.line, self._their_row(row)) for row in chain(top, rows))

    def _our_rows(self, rows: Iterable[Row]) -> Iterator[tuple[int, Scan | Rejection]]:
        read, now = self.reader.normaliser.scan, self._now
        for line, fields, fault in rows:
            try:
                if fault:
                    raise UnreadableError(fault)
                yield line, read(fields, now)
            except UnreadableError as error:
                yield line, rejection(error, fields)

    def _their_row(self, row: Row) -> Scan | Rejection:
        if row.fault:
            return rejection(row.fault, self.reader.in_our_columns(row.fields))
        return self.reader.scan(row.fields, self._now)

    def _check_headings(self, headings: Mapping[str, object]) -> None:
        if self.reader.takes_as_it_is(headings):
            return
        try:
            mapped = self.reader.headings.mapped(tuple(heading for heading in headings if heading != UNREAD))
        except AmbiguousHeadingsError as error:
            raise FileError(f"{self._path}: {error}", headings) from None
        self.notes.update(note for note in mapped.notes if note not in self.notes)

    def _settle_date_order(self, rows: list[Row]) -> None:
        """A carrier writes all its dates one way, so `03/14/2026` says how to read `03/04/2026`."""
        normaliser = self.reader.normaliser
        if normaliser.date_order or has_our_columns(rows[0].fields):
            return
        times = (str(self.reader.in_our_columns(row.fields)["timestamp"]) for row in rows)
        orders = set(map(_order_of, times)) - {None}
        if len(orders) == 1:
            order = orders.pop()
            self.reader = FeedReader(Normaliser(normaliser.policy, order, normaliser.lessons), self.reader.feed)
            self.notes[f"Dates are read as {order}, since some in the file can be read no other way."] = 1

    def _documents(self, documents: Iterable[Document]) -> Iterator[tuple[int, Scan | Rejection | Received]]:
        # With no header, a column is missing only if no object has it.
        unseen: list[str] | None = None
        is_any_kept = is_any_test = False
        for document in documents:
            value = document.value
            if self.reader.is_a_payload(value):
                received = self._payload(document)
                is_any_test |= bool(received.tests_left_out)
                is_any_kept |= bool(received.scans)
                unseen = []
                yield document.line, received
            elif document.not_a_row or not isinstance(value, dict):
                _, fields, fault = document.unusable()
                yield document.line, rejection(fault or "", fields)
            else:
                if unseen != []:
                    unseen = [each for each in self.layout.lacking(value) if unseen is None or each in unseen]
                is_any_kept = True
                self.first_row = self.first_row or value
                yield document.line, self.reader.scan(value, self._now)
        if unseen:
            raise TableError(f"is no payload that a feed profile recognises, and as rows it {missing_columns(unseen)}")
        if is_any_test and not is_any_kept:
            raise TableError("holds only test-mode payloads, which a live database does not take")

    def _payload(self, document: Document) -> Received:
        received = self.reader.read(document.value, self._now)
        self.notes.update(received.notes)
        self.shapes |= received.shapes
        return received


def _order_of(timestamp: str) -> DateOrder | None:
    found = _DAY_AND_MONTH.match(timestamp)
    if found is None:
        return None
    first, second = map(int, found.groups())
    if first <= 12 < second:
        return "month-first"
    if second <= 12 < first:
        return "day-first"
    return None
