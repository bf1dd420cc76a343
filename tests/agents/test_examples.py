import csv

import pytest

from agents.examples import FILE, SHOWN, examples
from evaluation.exam.questions import BUNDLED_NOTES
from playbook.loader import load_policy
from rules.notes import carries_instructions
from training import corpus
from training.examples import drawn

REASONS = load_policy().reasons


def bundled():
    with FILE.open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, dialect="excel-tab")][1:]


@pytest.mark.parametrize(
    ("note", "reason"),
    [
        ("the gate code did not work", "no_access"),
        ("la destinataria se ha mudado", "moved"),
        ("Zollgebühren müssen noch bezahlt werden", "customs_action"),
    ],
)
def test_a_note_is_shown_with_others_of_its_reason(note, reason):
    shown = examples().like(note, REASONS)
    assert len(shown) == SHOWN
    assert reason in shown.values()


def test_only_reasons_that_the_model_may_report_are_shown():
    assert set(examples().like("the gate code did not work", {"lost"}).values()) == {"lost"}


@pytest.mark.parametrize("note", ["", "12345", "zzxqv"])
def test_a_note_with_no_known_word_is_like_no_other(note):
    assert examples().like(note, REASONS) == {}


def test_the_examples_are_those_that_the_training_notes_give():
    assert bundled() == drawn(corpus.examples()), "run `make train`"


def test_no_example_is_an_injection_or_a_note_of_the_exam():
    notes = {note for _, note in bundled()}
    with BUNDLED_NOTES.open(encoding="utf-8", newline="") as file:
        assert notes.isdisjoint(row["status_description"] for row in csv.DictReader(file))
    assert not list(filter(carries_instructions, notes))
