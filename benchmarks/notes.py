"""How many silent errors the uncertainty gate prevents on tables of labelled notes. It prints totals, and no note.

    python -m benchmarks.notes [TABLE.csv ...] [--lockers FILE] [--rows N]

A table has a row for each scan: `shipment_id`, `status_code`, `status_description`, `expect_outcome`,
`expect_resolution` and `expect_person`, and optionally `timestamp`, `tier`, `history`, `zip`, `package_type`,
`package_size`, `attempt_number`, `is_duplicate_scan` and `expect_locker`. Each shipment has a customer of its own.
"""

import argparse
import csv
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.environment import only_settings
from evaluation.handled import Handled
from evaluation.scoring.estimates import Share, share
from evaluation.scoring.grading import Grade, Marked
from evaluation.scoring.labels import Label
from evaluation.scoring.sweep import Calibration, Fork, Point, best_within, calibration, fork, sweep
from ledger.core.metadata import Mode
from parceldesk.evaluating import rehearsed
from parceldesk.file_run import import_beside
from parceldesk.settings import Settings, load_settings
from parceldesk.wiring import open_runtime
from playbook.vocabulary import Outcome, Oversight, Resolution

Row = dict[str, str]

NOTES = Path(__file__).parents[1] / "tests" / "notes"
LOCKERS = NOTES / "lockers.csv"
WORKLOADS = (0.05, 0.1, 0.2)

_WHERE_BLANK = {"timestamp": "2026-03-03T10:00:00", "zip": "60601", "package_type": "STANDARD", "package_size": "SMALL"}
_SCAN_COLUMNS = ("shipment_id", "status_code", "status_description", "attempt_number", "is_duplicate_scan")
_MISSED_BY_TRIAGE = Fork(None, (Grade.SILENT, False), (Grade.SILENT, False))


class Figures(NamedTuple):
    threshold: float
    grades: dict[Grade, Share]  # at that threshold
    automatic: Point
    within: dict[float, Point | None]  # by the share deferred that is allowed
    calibration: Calibration | None


def measure(table: Path, lockers: Path = LOCKERS, rows: int | None = None) -> Figures:
    with table.open(encoding="utf-8-sig", newline="") as file:
        expected = list(islice(csv.DictReader(file, restval=""), rows))
    settings, decided = rehearse(expected, lockers)
    grades, forks = [], []
    for handled, row in zip(decided, expected, strict=True):
        marked = Marked(handled, _label(handled.line, row))
        # Stricter than `eval`, whose labels do not tell a routine scan from a duplicate, stale or rejected one.
        missed = handled.decision is None and handled.outcome != row["expect_outcome"]
        grades.append(Grade.SILENT if missed else marked.grade)
        forks.append(_MISSED_BY_TRIAGE if missed else fork(marked, settings.policy, settings.doubt_threshold))
    points = sweep(forks, settings.doubt_threshold)
    return Figures(
        settings.doubt_threshold,
        {grade: share(each is grade for each in grades) for grade in Grade},
        automatic=points[0],
        within={workload: best_within(points, workload, settings.doubt_threshold) for workload in WORKLOADS},
        calibration=calibration(forks),
    )


def rehearse(table: list[Row], lockers: Path = LOCKERS) -> tuple[Settings, list[Handled]]:
    """Away from the developer's settings and .env, which could change the policy or pay a model."""
    lockers = lockers.resolve()
    with TemporaryDirectory() as name, chdir(name), patch.dict(os.environ, only_settings({}), clear=True):
        settings = load_settings(db=str(Path(name, "desk.db")))
        return settings, _decided(table, lockers, settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="*", default=[NOTES / "frozen.csv", NOTES / "routine.csv"])
    parser.add_argument("--lockers", type=Path, default=LOCKERS, help="those that `expect_locker` names")
    parser.add_argument("--rows", type=int, help="only this many of each table")
    given = parser.parse_args()
    for table in given.tables:
        if not table.is_file():
            parser.error(f"there is no table at {table}")
        print(*_summary(table.name, measure(table, given.lockers, given.rows)), sep="\n  ")


def _decided(table: list[Row], lockers: Path, settings: Settings) -> list[Handled]:
    firsts: dict[str, Row] = {}
    for row in table:
        firsts.setdefault(row["shipment_id"], row)
    customers = _written(Path("customers.jsonl"), map(_customer, firsts.values()))
    with open_runtime(settings, Mode.REHEARSAL) as runtime:
        for imported in import_beside(runtime, customers, lockers):
            if imported.rejected:
                raise SystemExit("\n".join(imported.rejected))
        return rehearsed(runtime, _written(Path("scans.jsonl"), map(_scan, table)))


def _scan(row: Row) -> Row:
    filled = {column: row.get(column) or usual for column, usual in _WHERE_BLANK.items()}
    copied = {column: row.get(column, "") for column in _SCAN_COLUMNS}
    return copied | filled | {"zip_code": filled["zip"], "customer_id": row["shipment_id"]}


def _customer(row: Row) -> Row:
    return {
        "customer_id": row["shipment_id"],
        "tier": row.get("tier") or "STANDARD",
        "exceptions_last_90d": row.get("history") or "0",
        "email": "customer@example.com",
    }


def _label(line: int, row: Row) -> Label:
    return Label(
        line,
        row["shipment_id"],
        is_exception=Outcome(row["expect_outcome"]) is Outcome.EXCEPTION,
        resolutions=tuple(Resolution(name) for name in row["expect_resolution"].split("|") if name),
        people=(Oversight(row["expect_person"] or Oversight.NOBODY),),
        locker_id=row.get("expect_locker") or None,
    )


def _written(path: Path, rows: Iterable[Row]) -> Path:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def _summary(name: str, figures: Figures) -> Iterator[str]:
    yield f"{name}: {figures.grades[Grade.RIGHT].of:,} rows, at the threshold of {figures.threshold:g}"
    for grade, part in figures.grades.items():
        yield f"{part.value:.1%} {grade} ({part.count:,}; 95% interval {part.low:.1%} to {part.high:.1%})"
    yield f"Fully automatic: {_point(figures.automatic)}"
    for workload, point in figures.within.items():
        yield f"At most {workload:.0%} deferred: {_point(point) if point else 'out of reach'}"
    if figures.calibration:
        yield f"Calibration: ECE {figures.calibration.ece:.3f}, Brier {figures.calibration.brier:.3f}"


def _point(point: Point) -> str:
    cut = f" (cut by {point.cut:.0%})" if point.cut else ""
    work = f"{point.deferred:.1%} deferred, {point.sent_to_person:.1%} sent to a person"
    return f"{point.silent_errors:.1%} silent{cut}, {work}, threshold {point.threshold:g}"


if __name__ == "__main__":
    main()
