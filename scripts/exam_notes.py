"""Draw the exam's bundled notes from the frozen tables. It shows none of them, so that they stay unseen."""

import csv
from pathlib import Path

from evaluation.exam.questions import BUNDLED_NOTES
from rules.reading import PLAIN_READING
from training.corpus import Example, read_examples

FROZEN = Path(__file__).parents[1] / "tests" / "notes"
TABLES = ("rounds.tsv", "carrier_problems.tsv")
SCANNED_AT = "2026-03-03T10:00:00"


def _only_reason(example: Example) -> str | None:
    """None for a note with two, besides what its status says. A label holds one."""
    reasons = example.reasons
    if len(reasons) > 1:
        reasons -= {PLAIN_READING.get(example.status)}
    if not reasons:
        return PLAIN_READING.get(example.status, "informational")
    return min(reasons) if len(reasons) == 1 else None


def main() -> None:
    examples = [example for table in TABLES for example in read_examples(FROZEN / table)]
    labelled = [(example, reason) for example in examples if (reason := _only_reason(example))]
    with BUNDLED_NOTES.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["shipment_id", "timestamp", "status_code", "status_description", "expected_reason"])
        for number, (example, reason) in enumerate(labelled, start=1):
            writer.writerow([f"EXAM-{number}", SCANNED_AT, example.status, example.note, reason])
    print(f"Wrote {len(labelled)} of {len(examples)} notes to {BUNDLED_NOTES}")


if __name__ == "__main__":
    main()
