"""Silent errors against deferrals on notes labelled with their reasons, by voice and language.

    python -m benchmarks.reasons [NOTES.tsv ...] [--list]

A table is laid out like those in training/notes/. It is rehearsed twice with no model: once with the readers, and once
with the labels in their place. A note is right when both give the same resolution and involve a person alike.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.notes import NOTES, Row, rehearse
from evaluation.handled import Handled
from evaluation.scoring.estimates import share
from evaluation.scoring.grading import Grade, Marked, person_in
from evaluation.scoring.labels import Label
from evaluation.scoring.sweep import Fork, fork
from playbook.vocabulary import Status
from rules.normalise import text
from rules.notes import Answer, likely_reasons
from rules.reading import reading_of
from training.corpus import VOICES, Example, read_examples

FROZEN = [NOTES / f"{name}.tsv" for name in ("rounds", "carrier_problems", "carrier_routine", "dangers")]
THRESHOLDS = (1, 0.4, 0.3, 0.2, 0.1, 0.05)
FEWEST_FOR_A_LANGUAGE = 10


class Graded(NamedTuple):
    example: Example
    grade: Grade
    fork: Fork
    read: frozenset[str]  # the reasons that were acted on
    meant: frozenset[str]  # those that the labels lead to
    to_a_person: bool

    def at(self, threshold: float) -> Grade:
        is_stopped = self.fork.doubt is not None and self.fork.doubt > threshold
        return (self.fork.stopped if is_stopped else self.fork.through)[0]


def measure(notes: list[Example]) -> list[Graded]:
    table = [_row(number, example) for number, example in enumerate(notes)]
    settings, decided = rehearse(table)
    graded = []
    for example, handled, meant in zip(notes, decided, _as_labelled(notes, table), strict=True):
        marked = Marked(handled, _label(meant))
        forked = fork(marked, settings.policy, settings.doubt_threshold)
        blocking = bool(marked.plan and marked.plan.blocking)
        graded.append(Graded(example, marked.grade, forked, _reasons(handled), _reasons(meant), blocking))
    return graded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="*", default=FROZEN)
    parser.add_argument("--list", action="store_true", help="show each note that is not right; never a frozen one")
    given = parser.parse_args()
    for table in given.tables:
        if not table.is_file():
            parser.error(f"there is no table at {table}")
        if given.list and table.resolve() in FROZEN:
            parser.error(f"{table.name} is frozen, so its notes are not listed")
        try:
            graded = measure(read_examples(table))
        except ValueError as error:
            parser.error(str(error))
        print(f"{table.name}: {len(graded):,} notes", *_summary(graded), sep="\n  ")
        if given.list:
            print(*map(_miss, (each for each in graded if each.grade is not Grade.RIGHT)), sep="\n")


def _as_labelled(notes: list[Example], table: list[Row]) -> list[Handled]:
    labelled = {(example.status, text.note("note", example.note)): example for example in notes}

    def from_labels(status: Status, note: str) -> tuple[Answer, ...]:
        example = labelled[status, note]
        hours = example.hours or likely_reasons(status, note)[0].hours
        return (Answer(example.reasons, hours, 1.0),)

    reading_of.cache_clear()
    try:
        with patch("rules.reading.likely_reasons", from_labels):
            return rehearse(table)[1]
    finally:
        reading_of.cache_clear()


def _row(number: int, example: Example) -> Row:
    return {
        "shipment_id": f"P{number}",
        "status_code": example.status,
        "status_description": example.note,
        # Failed cooling matters only to a perishable.
        "package_type": "PERISHABLE" if "cooling_failed" in example.reasons else "STANDARD",
    }


def _label(meant: Handled) -> Label:
    plan = meant.decision.plan if meant.decision else None
    resolutions = (plan.resolution,) if plan else ()
    return Label(
        meant.line, meant.shipment_id or "", is_exception=bool(plan), resolutions=resolutions, people=(person_in(plan),)
    )


def _reasons(handled: Handled) -> frozenset[str]:
    return frozenset(handled.decision.facts.reasons if handled.decision else ())


def _summary(graded: list[Graded]) -> Iterator[str]:
    for grade in Grade:
        part = share(each.grade is grade for each in graded)
        yield f"{part.value:.1%} {grade} ({part.count:,}; 95% interval {part.low:.1%} to {part.high:.1%})"
    misread = sum(each.read != each.meant and not each.to_a_person for each in graded)
    yield f"Acted on with other reasons than labelled, whatever the resolution: {misread} ({misread / len(graded):.1%})"
    if routine := [each for each in graded if not each.meant]:
        yield f"Routine notes raised: {sum(bool(each.read) for each in routine)} of {len(routine)}"
    if dangers := [each for each in graded if "safety" in each.meant]:
        unnamed = [each for each in dangers if "safety" not in each.read]
        missed = sum(not each.to_a_person for each in unnamed)
        yield f"Dangers missed: {missed} of {len(dangers)}; sent to a person but not as one: {len(unnamed) - missed}"
    yield f"{'Silent; deferred, at a threshold of':<36}" + "".join(f"{threshold:>14}" for threshold in THRESHOLDS)
    for name, part_of in _parts(graded).items():
        yield f"{f'{name} ({len(part_of)})':<36}" + "".join(f"{_rates(part_of, each):>14}" for each in THRESHOLDS)


def _parts(graded: list[Graded]) -> dict[str, list[Graded]]:
    parts = {"all": graded}
    for voice, name in VOICES.items():
        parts[name] = [each for each in graded if each.example.voice == voice]
    for language in sorted({each.example.language for each in graded}):
        spoken = [each for each in graded if each.example.language == language]
        parts.setdefault(language if len(spoken) >= FEWEST_FOR_A_LANGUAGE else "other languages", []).extend(spoken)
    return {name: part for name, part in parts.items() if part}


def _rates(graded: list[Graded], threshold: float) -> str:
    grades = [each.at(threshold) for each in graded]
    return "; ".join(f"{grades.count(grade) / len(grades):.1%}" for grade in (Grade.SILENT, Grade.DEFERRED))


def _miss(graded: Graded) -> str:
    meant, read = (" ".join(sorted(reasons)) or "-" for reasons in (graded.meant, graded.read))
    return f"{graded.grade}\t{graded.example.status}\t{meant} read as {read}\t{graded.example.note}"


if __name__ == "__main__":
    main()
