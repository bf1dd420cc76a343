"""The file commands beside their floor, each timed whole in a process of its own, with durable commits and no model."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from benchmarks import feed
from benchmarks.environment import ROOT, only_settings
from scripts.services import Postgres

_TRIES_OF_A_SHORT_COMMAND = 7


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # resident, at the peak


class Figures(NamedTuple):
    scans: int
    floor: Cost
    run: Cost
    tenth: Cost  # `run` on a tenth as many scans
    rebuild: Cost
    what_if: Cost
    postgres_floor: Cost
    postgres_run: Cost
    help_seconds: float
    ten_rows_seconds: float
    disk: "Disk"


class Disk(NamedTuple):
    """Bytes of the SQLite file."""

    whole: int
    lists: int  # of one that holds only the customers and lockers


def measure(scans: int = 1_000_000) -> Figures:
    with TemporaryDirectory(prefix="parceldesk-") as name:
        folder = Path(name)
        whole, tenth, ten_rows = (_day(folder, count) for count in (scans, scans // 10, 10))
        db, policy = folder / "desk.db", folder / "stricter.yaml"
        policy.write_text("version: stricter\ntriage: {perishable_delay_hours: 2}\n")
        floor = _cost("benchmarks.floor", whole[0], folder / "floor.db")
        run = _parceldesk("run", *whole, "--db", db)
        size = db.stat().st_size
        return Figures(
            scans,
            floor,
            run,
            _parceldesk("run", *tenth, "--db", folder / "tenth.db"),
            _parceldesk("rebuild", "--db", db),
            _parceldesk("what-if", "--playbook", policy, "--db", db),
            *_on_postgres(folder, whole),
            median(_parceldesk("--help").seconds for _ in range(_TRIES_OF_A_SHORT_COMMAND)),
            median(
                _parceldesk("run", *ten_rows, "--db", folder / f"{number}.db").seconds
                for number in range(_TRIES_OF_A_SHORT_COMMAND)
            ),
            Disk(size, _size_of_lists(folder, whole)),
        )


def _day(folder: Path, scans: int) -> list[object]:
    """`run`'s arguments, the scans first."""
    return [
        feed.write_csv(folder / f"scans-{scans}.csv", feed.scans(scans)),
        *("--customers", feed.write_csv(folder / f"customers-{scans}.csv", feed.customers(scans))),
        *("--lockers", feed.write_csv(folder / "lockers.csv", feed.lockers())),
    ]


def _size_of_lists(folder: Path, day: list[object]) -> int:
    _, _, customers, _, lockers = day
    for kind, path in {"customers": customers, "lockers": lockers}.items():
        _parceldesk("import", kind, path, "--db", folder / "lists.db")
    return (folder / "lists.db").stat().st_size


def _on_postgres(folder: Path, day: list[object]) -> tuple[Cost, Cost]:
    with _server(folder / "floor") as url:
        floor = _cost("benchmarks.floor", day[0], url)
    with _server(folder / "run") as url:
        return floor, _parceldesk("run", *day, "--db", url)


@contextmanager
def _server(folder: Path) -> Iterator[str]:
    """A new one for each side, so that neither pays for the other's checkpoints."""
    with Postgres(folder) as postgres:
        yield postgres.url


def _parceldesk(*arguments: object) -> Cost:
    return _cost("parceldesk", *arguments)


def _cost(module: str, *arguments: object) -> Cost:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with TemporaryDirectory() as no_dotenv, TemporaryFile("w+") as said:
        began = time.perf_counter()
        env = only_settings({"PYTHONPATH": str(ROOT)})
        process = subprocess.Popen(command, cwd=no_dotenv, env=env, stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            said.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{said.read()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=1_000_000)
    figures = measure(parser.parse_args().scans)
    scans, floor, run, tenth, rebuild, what_if, postgres_floor, postgres_run, help_seconds, ten_rows, disk = figures
    paths = {"SQLite": (floor, run, 0.35), "PostgreSQL": (postgres_floor, postgres_run, 0.8)}
    for database, (least, ours, target) in paths.items():
        print(
            f"run on {database}: {scans / ours.seconds:,.0f} scans a second, {least.seconds / ours.seconds:.2f} of "
            f"the floor's {scans / least.seconds:,.0f} (target: {target})"
        )
    print(
        f"On disk for a scan: {disk.whole / scans:.0f} bytes (target: 300), "
        f"of which the customers and lockers are {disk.lists / scans:.0f}"
    )
    print(f"Time per scan against a tenth as many: {run.seconds / tenth.seconds / 10:.2f} times (target: 1.3)")
    print(
        f"Peak memory: {run.megabytes:.0f} MB (target: 385), "
        f"{run.megabytes / tenth.megabytes:.2f} times that of a tenth as many (target: 1.5)"
    )
    for command, cost in {"rebuild": rebuild, "what-if": what_if}.items():
        print(f"{command}: {cost.seconds:.1f} s, {run.seconds / cost.seconds:.1f} times as fast as run (target: 2)")
    print(f"--help: {help_seconds:.2f} s (target: 0.3). run on ten rows: {ten_rows:.2f} s (target: 2)")


if __name__ == "__main__":
    main()
