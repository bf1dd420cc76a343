"""How many silent errors the uncertainty gate prevents on a table of labelled notes, by the real `parceldesk eval`.

    python -m benchmarks.notes [TABLE.csv] [--lockers FILE] [--html REPORT.html]

The table has a row for each scan: `shipment_id`, `status_code`, `status_description`, `expect_outcome`,
`expect_resolution` and `expect_person`, and optionally `timestamp`, `tier`, `history`, `zip`, `package_type`,
`package_size`, `attempt_number`, `is_duplicate_scan` and `expect_locker`. Each shipment has a customer of its own.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.scoring.scorecard import Scorecard
from evaluation.scoring.sweep import best_within

Row = dict[str, str]

FROZEN = Path(__file__).parents[1] / "tests" / "notes" / "frozen.csv"
WORKLOADS = (0.05, 0.1, 0.2)

_WHERE_BLANK = {"timestamp": "2026-03-03T10:00:00", "zip": "60601", "package_type": "STANDARD", "package_size": "SMALL"}
_SCAN_COLUMNS = ("shipment_id", "status_code", "status_description", "attempt_number", "is_duplicate_scan")
# One open locker in the usual zip. A table about other lockers brings its own file.
_LOCKER = {
    "locker_id": "L-OPEN",
    "address": "1 Exchange Place",
    "zip_code": _WHERE_BLANK["zip"],
    "capacity_status": "AVAILABLE",
    "operating_hours": "24 hours",
    "max_package_size": "LARGE",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path, nargs="?", default=FROZEN)
    parser.add_argument("--lockers", type=Path, help="in place of one open locker in 60601")
    parser.add_argument("--html", type=Path, help="also write the whole report here")
    given = parser.parse_args()
    if not given.table.is_file():
        parser.error(f"there is no table at {given.table}")
    with given.table.open(encoding="utf-8-sig", newline="") as file, TemporaryDirectory() as folder:
        arguments = _files(list(csv.DictReader(file, restval="")), Path(folder), given.lockers)
        print(*_summary(Scorecard.model_validate_json(_evaluate(arguments, "json"))), sep="\n")
        if given.html:
            given.html.write_bytes(_evaluate(arguments, "html"))


def _files(table: list[Row], folder: Path, lockers: Path | None) -> list[str]:
    firsts: dict[str, Row] = {}
    for row in table:
        firsts.setdefault(row["shipment_id"], row)
    return [
        _written(folder / "scans.jsonl", map(_scan, table)),
        *("--labels", _written(folder / "labels.jsonl", map(_label, table))),
        *("--customers", _written(folder / "customers.jsonl", map(_customer, firsts.values()))),
        *("--lockers", str(lockers) if lockers else _written(folder / "lockers.jsonl", [_LOCKER])),
    ]


def _scan(row: Row) -> Row:
    filled = {column: row.get(column) or usual for column, usual in _WHERE_BLANK.items()}
    copied = {column: row.get(column, "") for column in _SCAN_COLUMNS}
    return copied | filled | {"zip_code": filled["zip"], "customer_id": row["shipment_id"]}


def _customer(row: Row) -> Row:
    return {
        "customer_id": row["shipment_id"],
        "tier": row.get("tier", ""),
        "exceptions_last_90d": row.get("history", ""),
        "email": "customer@example.com",
    }


def _label(row: Row) -> Row:
    is_exception = row["expect_outcome"] == "exception"
    return {
        "shipment_id": row["shipment_id"],
        "is_exception": "YES" if is_exception else "NO",
        "expected_resolution": row["expect_resolution"] if is_exception else "N/A",
        "expected_tone": "N/A",
        "should_escalate": "YES" if row["expect_person"] else "NO",
        "expected_person": row["expect_person"],
        "expected_locker": row.get("expect_locker", ""),
    }


def _written(path: Path, rows: Iterable[Row]) -> str:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return str(path)


def _evaluate(arguments: list[str], output: str) -> bytes:
    command = [sys.executable, "-m", "parceldesk", "eval", *arguments, "--format", output]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def _summary(card: Scorecard) -> Iterator[str]:
    silent, deferred, automatic = card.figures.silent_errors, card.figures.deferred, card.sweep[0]
    yield f"{card.labelled:,} rows; exceptions decided by {', '.join(card.decided_by) or 'no one'}."
    yield f"At the threshold of {card.threshold:g}:"
    for name, share in (("silent", silent), ("deferred", deferred)):
        yield f"  {share.value:.1%} {name} ({share.count}; 95% interval {share.low:.1%} to {share.high:.1%})"
    yield f"Fully automatic: {automatic.silent_errors:.1%} silent, {automatic.deferred:.1%} deferred."
    for workload in WORKLOADS:
        yield f"At most {workload:.0%} deferred: {_best(card, workload)}."
    if card.calibration:
        yield f"Calibration: ECE {card.calibration.ece:.3f}, Brier {card.calibration.brier:.3f}."


def _best(card: Scorecard, workload: float) -> str:
    point = best_within(card.sweep, workload)
    if point is None:
        return "out of reach"
    cut = "none to cut" if point.cut is None else f"cut by {point.cut:.0%}"
    return (
        f"{point.silent_errors:.1%} silent, {cut}, with {point.deferred:.1%} deferred at threshold {point.threshold:g}"
    )


if __name__ == "__main__":
    main()
