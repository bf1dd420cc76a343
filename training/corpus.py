"""The labelled notes in training/notes/."""

from pathlib import Path
from typing import NamedTuple

from playbook.vocabulary import Status
from rules.notes.labels import LABELS

FOLDER = Path(__file__).with_name("notes")


class Example(NamedTuple):
    status: Status
    labels: frozenset[str]
    hours: float | None
    note: str


def examples() -> list[Example]:
    files = sorted(FOLDER.glob("*.tsv"))
    return [_example(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()[1:]]


def _example(line: str) -> Example:
    status, written, note = line.split("\t")
    # A refusal is "because of damage" whenever damage is reported with it, so it needs no score of its own.
    labels = set(written.replace("refused:damaged", "refused:other").split()) - {"-"}
    hours = {label for label in labels if label.startswith("hours:")}
    if unknown := labels - hours - set(LABELS):
        raise ValueError(f"unknown label {min(unknown)} in: {line}")
    length = float(min(hours).removeprefix("hours:")) if hours else None
    return Example(Status(status), frozenset(labels - hours), length, note)
