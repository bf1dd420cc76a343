"""Tables of labelled notes. Those in training/notes/ are learnt from."""

from pathlib import Path
from typing import NamedTuple

from playbook.vocabulary import Status

FOLDER = Path(__file__).with_name("notes")
VOICES = {"c": "carriers' texts", "d": "drivers' notes", "p": "call-centre prose"}


class Example(NamedTuple):
    status: Status
    reasons: frozenset[str]
    hours: float | None
    voice: str
    language: str
    note: str


def examples() -> list[Example]:
    return [example for file in sorted(FOLDER.glob("*.tsv")) for example in read_examples(file)]


def read_examples(file: Path) -> list[Example]:
    found = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()[1:], start=2):
        try:
            found.append(_example(line))
        except ValueError as error:
            raise ValueError(f"{file.name}, line {number}: {error}") from error
    return found


def _example(line: str) -> Example:
    status, written, voice, language, note = line.split("\t")
    if voice not in VOICES:
        raise ValueError(f"the voice must be one of {', '.join(VOICES)}")
    labels = set(written.split()) - {"-"}
    hours = {label for label in labels if label.startswith("hours:")}
    length = float(min(hours).removeprefix("hours:")) if hours else None
    return Example(Status(status), frozenset(labels - hours), length, voice, language, note)
