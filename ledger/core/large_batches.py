"""Take a large batch of scans in a few transactions, two at a time.

While one waits for PostgreSQL, the other is being decided. SQLite has one writer, so there a batch stays whole.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

from ledger.core.intake import Intake, Taken
from ledger.core.rejections import Origin
from rules.commands import RecordScan
from rules.inputs import Rejection

SMALLEST_PART = 1_000
_MOST_PARTS = 4
_AT_ONCE = 2

Rows = Sequence[tuple[Origin, RecordScan | Rejection]]


def take_in_parts(intake: Intake, rows: Rows, catching_up: bool = False) -> list[Taken]:
    """A result for each row in the order given. If it raises, some parts may be stored, and would be repeats."""
    count = min(len(rows) // SMALLEST_PART, _MOST_PARTS)
    if intake.ledger.database.is_sqlite or count < _AT_ONCE:
        return intake.take_scans(rows, catching_up)

    def take(places: list[int]) -> dict[int, Taken]:
        taken = intake.take_scans([rows[place] for place in places], catching_up)
        return dict(zip(places, taken, strict=True))

    results: dict[int, Taken] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for part in pool.map(take, _parts(rows, count)):
            results |= part
    return [results[place] for place in range(len(rows))]


def _parts(rows: Rows, count: int) -> list[list[int]]:
    """A shipment's rows stay together. So does all trouble, since one case counts towards its customer's next."""
    troubled = {row.shipment_id for _, row in rows if isinstance(row, Rejection) or row.reports_trouble}
    parts: list[list[int]] = [[] for _ in range(count)]
    for place, (_, row) in enumerate(rows):
        if row.shipment_id is None or row.shipment_id in troubled:
            parts[0].append(place)
        else:
            parts[crc32(row.shipment_id.encode()) % count].append(place)
    return [places for places in parts if places]
