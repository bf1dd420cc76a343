"""Cut a sorted file into transactions, so that each exception is decided before its shipment's next row.

A routine scan of a parcel with no case touches nothing that another parcel shares. All of those in one stretch of
the file go first, in one transaction. The other rows keep their order.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from rules.commands import RecordScan
from rules.inputs import Rejection

FIRST_STRETCH = 1_000
MOST_EXCEPTIONS = 5_000  # in one batch

Row = TypeVar("Row")


def stretches_of(rows: Iterable[Row], longest: int) -> Iterator[list[Row]]:
    """Short ones first, so that the first results are seen at once."""
    unread, length = iter(rows), FIRST_STRETCH
    while stretch := list(islice(unread, min(length, longest))):
        yield stretch
        length *= 2


def batches_of(rows: Sequence[RecordScan | Rejection], in_a_case: set[str]) -> Iterator[list[int]]:
    """Each is a list of places in `rows`. `in_a_case` gains the shipments that report trouble.

    Where batches end depends on the file alone, so a run that is killed and run again decides as an unbroken one.
    """
    routine: list[int] = []
    others: list[int] = []
    for place, row in enumerate(rows):
        if type(row) is RecordScan and row.reports_trouble:
            in_a_case.add(row.shipment_id)
        (others if row.shipment_id in in_a_case else routine).append(place)
    if routine:
        yield routine
    yield from _up_to_each_decision(rows, others)


def in_their_order(batches: Iterable[dict[int, Row]]) -> Iterator[list[Row]]:
    """Results by their places in a stretch, each given out as soon as all before it have been."""
    held: dict[int, Row] = {}
    place = 0
    for batch in batches:
        held |= batch
        ready = []
        while place in held:
            ready.append(held.pop(place))
            place += 1
        if ready:
            yield ready


def _up_to_each_decision(rows: Sequence[RecordScan | Rejection], places: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    waiting: set[str] = set()
    for place in places:
        row = rows[place]
        if row.shipment_id in waiting or len(waiting) == MOST_EXCEPTIONS:
            yield batch
            batch, waiting = [], set()
        batch.append(place)
        if type(row) is RecordScan and row.reports_trouble:
            waiting.add(row.shipment_id)
    if batch:
        yield batch
