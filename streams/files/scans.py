"""A file of scans, in the order in which they are applied."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from playbook.vocabulary import Package, Size, Status
from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import Normaliser
from streams.feeds.reader import Feed
from streams.files.disk_sort import DiskSort, Item
from streams.files.feed_file import FeedFile
from streams.files.table import FileError

_PROGRESS_ROWS = 5_000
_REJECTED = -1.0  # in place of a time, so that rejections come first
_STATUSES = tuple(Status)
_PACKAGES = (None, *Package)
_SIZES = (None, *Size)
_PACKAGE_NUMBERS = {package: number for number, package in enumerate(_PACKAGES)}
_SIZE_NUMBERS = {size: number for number, size in enumerate(_SIZES)}
_AT, _STATUS, _PACKAGE, _SIZE = map(Scan._fields.index, ("at", "status", "package", "size"))
_DAYS = tuple(map(Scan._fields.index, ("estimated_delivery", "pickup_by")))


@dataclass(frozen=True)
class SortedScans:
    """Rejections by line, then scans by time, status rank and place in the file."""

    total: int
    notes: Counter[str]  # what was assumed or left out
    has_payloads: bool
    _items: Iterable[Item]
    _details: Iterable[Item]

    def __iter__(self) -> Iterator[tuple[int, Scan | Rejection]]:
        return map(_unpack, self._items)

    def details(self) -> Iterator[tuple[int, ShipmentDetails]]:
        """What payloads say of their parcels, to be taken before the scans."""
        return ((line, ShipmentDetails.model_validate_json(text)) for _, line, text in self._details)


@contextmanager
def sorted_scans(
    path: Path,
    normaliser: Normaliser,
    now: datetime,
    progress: Callable[[int], None] | None = None,
    feed: Feed | None = None,
) -> Iterator[SortedScans]:
    """Reads the whole file on entry. `progress` is given the number of rows read so far."""
    file = FeedFile(path, normaliser, feed or Feed(), now)
    with _disk_sort() as items, _disk_sort() as details:
        try:
            total = _fill(items, details, file, progress or (lambda _: None))
        except OSError as error:
            raise FileError(f"Cannot sort the scans on disk: {error.strerror}; free space or set TMPDIR.") from None
        yield SortedScans(total, file.notes, bool(file.shapes), items, details)


@contextmanager
def _disk_sort() -> Iterator[DiskSort]:
    # The file is made on the first spill. It has no name, so not even a killed run leaves personal data behind.
    file = SpooledTemporaryFile(max_size=1, prefix="parceldesk-")  # noqa: SIM115
    try:
        yield DiskSort(file)
    finally:
        # On a full disk, closing fails again over what is still buffered.
        with suppress(OSError):
            file.close()


def _fill(items: DiskSort, details: DiskSort, file: FeedFile, progress: Callable[[int], None]) -> int:
    total = 0
    for line, row in file:
        if isinstance(row, Scan):
            items.add(_pack(line, total, row), len(row.note))
        elif isinstance(row, Rejection):
            items.add((_REJECTED, total, line, *row), len(row.content))
        else:
            text = row.model_dump_json(exclude_none=True)
            details.add((total, line, text), len(text))
            continue
        total += 1
        if total % _PROGRESS_ROWS == 0:
            progress(total)
    progress(total)
    return total


def _pack(line: int, place: int, scan: Scan) -> Item:
    """Plain values, the sort key first. A float holds any time in the accepted years to the microsecond."""
    values: list[Any] = list(scan)
    values[_AT] = values[_STATUS] = None  # the sort key has them
    values[_PACKAGE] = _PACKAGE_NUMBERS[scan.package]
    values[_SIZE] = _SIZE_NUMBERS[scan.size]
    for day in _DAYS:
        values[day] = values[day] and values[day].toordinal()
    return scan.at.timestamp(), scan.status.rank, place, line, values


def _unpack(item: Item) -> tuple[int, Scan | Rejection]:
    if item[0] == _REJECTED:
        return item[2], Rejection(*item[3:])
    seconds, rank, _, line, packed = item
    values = list(packed)
    values[_AT] = datetime.fromtimestamp(seconds, UTC)
    values[_STATUS] = _STATUSES[rank]
    values[_PACKAGE] = _PACKAGES[values[_PACKAGE]]
    values[_SIZE] = _SIZES[values[_SIZE]]
    for day in _DAYS:
        values[day] = values[day] and date.fromordinal(values[day])
    return line, Scan._make(values)
