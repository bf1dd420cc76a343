"""Draw the labelled notes that the resolution agent may be shown: `python -m training.examples`."""

import csv
from collections import defaultdict
from hashlib import sha256

from agents.examples import FILE
from evaluation.exam.questions import BUNDLED_NOTES
from training.corpus import Example, examples

FOR_EACH_REASON = 100
LONGEST = 100  # characters, each of which is paid for


def drawn(notes: list[Example]) -> list[tuple[str, str]]:
    """Each has one reason. No model may be shown an injection, or the answer to a note of its exam."""
    in_the_exam = _notes_of_the_exam()
    by_reason: dict[str, set[str]] = defaultdict(set)
    for each in notes:
        if "injection" in each.reasons or each.note.casefold() in in_the_exam:
            continue
        if len(each.reasons) == 1 and 0 < len(each.note) <= LONGEST:
            by_reason[min(each.reasons)].add(each.note)
    return [
        (reason, note)
        for reason, its_notes in sorted(by_reason.items())
        for note in sorted(its_notes, key=lambda note: sha256(note.encode()).digest())[:FOR_EACH_REASON]
    ]


def _notes_of_the_exam() -> set[str]:
    with BUNDLED_NOTES.open(encoding="utf-8", newline="") as file:
        return {row["status_description"].casefold() for row in csv.DictReader(file)}


def main() -> None:
    with FILE.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, dialect="excel-tab", lineterminator="\n").writerows([("reason", "note"), *drawn(examples())])


if __name__ == "__main__":
    main()
