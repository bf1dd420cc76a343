"""What applying an incident to many parcels costs intake and urgent work, with a real worker in another process."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.environment import ROOT, only_settings
from ledger.core import jobs
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from ledger.incidents import managing
from parceldesk.jobs.worker import Worker
from parceldesk.settings import load_settings
from parceldesk.wiring import Runtime, open_runtime
from rules.cases.react import JobKind
from rules.incidents.scope import Scope

BATCH_ROWS = 500
_APPLYING = (JobKind.APPLY_INCIDENT, JobKind.FOLLOW_INCIDENT)


class Pace(NamedTuple):
    scans_a_second: float
    urgent_seconds: float  # from taking a P1 scan to its decision


class Figures(NamedTuple):
    quiet: Pace
    applying: Pace
    seconds_to_apply: float


def measure(parcels: int = 20_000, seconds: float = 20) -> Figures:
    numbers = count()
    with TemporaryDirectory(prefix="parceldesk-") as folder:
        db = str(Path(folder, "desk.db"))
        with open_runtime(load_settings(db=db), Mode.REHEARSAL) as runtime:
            ledger = runtime.ledger
            for start in range(0, parcels, BATCH_ROWS):
                delayed = range(start, min(start + BATCH_ROWS, parcels))
                _take(runtime, (_row(runtime, f"W{each}", "WEATHER_DELAY", zip_code="60601") for each in delayed))
                Worker(ledger, [runtime.advising]).drain()
            with _worker(db, folder):
                _pace(runtime, numbers, seconds / 4)  # until the worker is warm
                quiet = _pace(runtime, numbers, seconds)
                began = time.perf_counter()
                until = managing.today(ledger) + timedelta(days=2)
                managing.declare(ledger, "weather", Scope(zips=("606",)), until, "benchmark")
                applying = _pace(runtime, numbers, seconds)
                while _is_applying(runtime):
                    time.sleep(0.2)
    return Figures(quiet, applying, time.perf_counter() - began)


def _pace(runtime: Runtime, numbers: Iterator[int], seconds: float) -> Pace:
    """Batches of routine scans, each followed by one urgent exception, whose decision is waited for."""
    taking, urgent, began = [], [], time.perf_counter()
    while time.perf_counter() - began < seconds:
        rows = [_row(runtime, f"R{number}", "IN_TRANSIT") for number in islice(numbers, BATCH_ROWS)]
        started = time.perf_counter()
        _take(runtime, rows)
        taking.append(time.perf_counter() - started)

        shipment_id, started = f"P{next(numbers)}", time.perf_counter()
        _take(runtime, [_row(runtime, shipment_id, "DAMAGED", package_type="PERISHABLE", reason="severe_damage")])
        while runtime.ledger.shipment(shipment_id).awaiting:
            time.sleep(0.005)
        urgent.append(time.perf_counter() - started)
    return Pace(BATCH_ROWS / mean(taking), mean(urgent))


def _row(runtime: Runtime, shipment_id: str, status: str, **fields: str) -> dict[str, str]:
    now = runtime.ledger.clock().isoformat()
    return {"shipment_id": shipment_id, "timestamp": now, "status_code": status, "customer_id": shipment_id, **fields}


def _take(runtime: Runtime, rows: Iterable[dict[str, str]]) -> None:
    intake, origin = runtime.intake, Origin("benchmark", "")
    intake.take_scans([(origin, intake.prepare(intake.read_scan(json.dumps(row)))) for row in rows])


def _is_applying(runtime: Runtime) -> bool:
    with runtime.ledger.reading() as connection:
        return any(depth.kind in _APPLYING for depth in jobs.depths(connection, runtime.ledger.clock()))


@contextmanager
def _worker(db: str, folder: str) -> Iterator[None]:
    command = [sys.executable, "-m", "parceldesk", "worker", "--rehearsal", "--db", db]
    env = only_settings({"PYTHONPATH": str(ROOT)})
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL) as worker:
        try:
            yield
        finally:
            worker.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parcels", type=int, default=20_000)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    quiet, applying, seconds = measure(options.parcels, options.seconds)
    print(
        f"Applied to {options.parcels:,} parcels in {seconds:.0f} s, the first {options.seconds:g} with scans coming in"
    )
    slower = 1 - applying.scans_a_second / quiet.scans_a_second
    print(f"Intake meanwhile: {applying.scans_a_second:,.0f} scans a second, {slower:.0%} slower (target: 20%)")
    longer = applying.urgent_seconds / quiet.urgent_seconds - 1
    print(f"A P1 decision meanwhile: {applying.urgent_seconds * 1000:.0f} ms, {longer:.0%} longer (target: 20%)")


if __name__ == "__main__":
    main()
