"""A file of scans, in the order in which they are applied."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from playbook.vocabulary import Package, Size, Status
from rules.inputs import Rejection, Scan
from rules.normalise import Normaliser, UnreadableError, rejection
from rules.normalise.columns import REQUIRED
from streams.files.disk_sort import DiskSort, Item
from streams.files.rows import read_rows
from streams.files.table import FileError, Row

_PROGRESS_ROWS = 5_000
_REJECTED = -1.0  # in place of a time, so that rejections come first
_STATUSES = tuple(Status)
_PACKAGES = (None, *Package)
_SIZES = (None, *Size)
_AT, _STATUS, _PACKAGE, _SIZE = map(Scan._fields.index, ("at", "status", "package", "size"))
_DAYS = tuple(map(Scan._fields.index, ("estimated_delivery", "pickup_by")))


@dataclass(frozen=True)
class SortedScans:
    """Rejections by line, then scans by time, status rank and line."""

    total: int
    _items: Iterable[Item]

    def __iter__(self) -> Iterator[tuple[int, Scan | Rejection]]:
        return map(_unpack, self._items)


@contextmanager
def sorted_scans(
    path: Path, normaliser: Normaliser, now: datetime, progress: Callable[[int], None] | None = None
) -> Iterator[SortedScans]:
    """Reads the whole file on entry. `progress` is given the number of rows read so far."""
    # The file is made on the first spill. It has no name, so not even a killed run leaves personal data behind.
    file = SpooledTemporaryFile(max_size=1, prefix="parceldesk-")  # noqa: SIM115
    try:
        items = DiskSort(file)
        total = _fill(items, read_rows(path, REQUIRED["scans"]), normaliser, now, progress or (lambda _: None))
        yield SortedScans(total, items)
    finally:
        # On a full disk, closing fails again over what is still buffered.
        with suppress(OSError):
            file.close()


def _fill(
    items: DiskSort, rows: Iterable[Row], normaliser: Normaliser, now: datetime, progress: Callable[[int], None]
) -> int:
    total = 0
    for total, (line, fields, fault) in enumerate(rows, 1):
        try:
            if fault:
                raise UnreadableError(fault)
            scan = normaliser.scan(fields, now)
            item, chars = _pack(line, scan), len(scan.note)
        except UnreadableError as error:
            rejected = rejection(error, fields)
            item, chars = (_REJECTED, 0, line, *rejected), len(rejected.content)
        try:
            items.add(item, chars)
        except OSError as error:
            raise FileError(f"Cannot sort the scans on disk: {error.strerror}; free space or set TMPDIR.") from None
        if total % _PROGRESS_ROWS == 0:
            progress(total)
    progress(total)
    return total


def _pack(line: int, scan: Scan) -> Item:
    """Plain values, the sort key first. A float holds any time in the accepted years to the microsecond."""
    values: list[Any] = list(scan)
    values[_AT] = values[_STATUS] = None  # the sort key has them
    values[_PACKAGE] = _PACKAGES.index(scan.package)
    values[_SIZE] = _SIZES.index(scan.size)
    for place in _DAYS:
        values[place] = values[place] and values[place].toordinal()
    return scan.at.timestamp(), scan.status.rank, line, values


def _unpack(item: Item) -> tuple[int, Scan | Rejection]:
    if item[0] == _REJECTED:
        return item[2], Rejection(*item[3:])
    seconds, rank, line, packed = item
    values = list(packed)
    values[_AT] = datetime.fromtimestamp(seconds, UTC)
    values[_STATUS] = _STATUSES[rank]
    values[_PACKAGE] = _PACKAGES[values[_PACKAGE]]
    values[_SIZE] = _SIZES[values[_SIZE]]
    for place in _DAYS:
        values[place] = values[place] and date.fromordinal(values[place])
    return line, Scan._make(values)
