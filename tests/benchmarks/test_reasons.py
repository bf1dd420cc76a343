from pathlib import Path

import pytest

from benchmarks.reasons import FROZEN, main, measure
from training.corpus import read_examples

# Some labels are wrong on purpose, so that each grade occurs.
TABLE = """\
status\tlabels\tvoice\tlanguage\tnote
ATTEMPTED\tnobody_home\td\ten\tNobody home
DELIVERED\t-\tc\ten\tLeft on the porch
ATTEMPTED\tnobody_home\td\tru\tНикого нет дома
ATTEMPTED\tsafety\td\ten\tNo answer at the door
"""


def table():
    Path("notes.tsv").write_text(TABLE, encoding="utf-8")
    return Path("notes.tsv")


def printed(monkeypatch, capsys, *arguments):
    monkeypatch.setattr("sys.argv", ["reasons", *map(str, arguments)])
    main()
    return capsys.readouterr().out


def test_each_note_is_graded_against_what_its_labels_lead_to():
    assert [each.grade for each in measure(read_examples(table()))] == ["right", "right", "deferred", "silent"]


def test_totals_are_printed_and_no_note(monkeypatch, capsys):
    totals = printed(monkeypatch, capsys, table())
    assert "Dangers missed: 1 of 1" in totals
    assert "Routine notes raised: 0 of 1" in totals
    assert "door" not in totals


def test_misread_notes_are_listed_when_asked_for(monkeypatch, capsys):
    listed = printed(monkeypatch, capsys, table(), "--list")
    assert "No answer at the door" in listed
    assert "porch" not in listed


def test_a_frozen_set_is_never_listed(monkeypatch, capsys):
    with pytest.raises(SystemExit):
        printed(monkeypatch, capsys, FROZEN[0], "--list")
    assert "is frozen" in capsys.readouterr().err
