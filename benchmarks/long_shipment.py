"""One shipment with as many scans as it may have, sent a few at a time: oldest first, and then newest first."""

import argparse
import time
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.feed import START
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from parceldesk.settings import load_settings
from parceldesk.wiring import open_runtime
from playbook.vocabulary import Status
from rules.inputs import Scan
from rules.tracking.history import MAX_SCANS_PER_SHIPMENT

BATCH_ROWS = 20
# One in ten is trouble.
_STATUSES = (
    *[Status.IN_TRANSIT, Status.SCANNED] * 8,
    Status.DELAYED,
    Status.IN_TRANSIT,
    Status.OUT_FOR_DELIVERY,
    Status.ATTEMPTED,
)


def seconds_to_take(scans: list[Scan]) -> float:
    with (
        TemporaryDirectory(prefix="parceldesk-") as folder,
        open_runtime(load_settings(db=str(Path(folder, "desk.db"))), Mode.REHEARSAL) as runtime,
    ):
        rows = [(Origin("benchmark", ""), runtime.intake.prepare(scan)) for scan in scans]
        began = time.perf_counter()
        for start in range(0, len(rows), BATCH_ROWS):
            runtime.intake.take_scans(rows[start : start + BATCH_ROWS])
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=MAX_SCANS_PER_SHIPMENT)
    numbered = zip(range(parser.parse_args().scans), cycle(_STATUSES), strict=False)
    scans = [Scan("S1", START + timedelta(minutes=20 * number), status) for number, status in numbered]
    oldest_first, newest_first = seconds_to_take(scans), seconds_to_take(scans[::-1])
    print(
        f"{len(scans):,} scans of one shipment: {oldest_first:.1f} s oldest first, "
        f"and {newest_first / oldest_first:.2f} times that newest first (target: 2)"
    )


if __name__ == "__main__":
    main()
