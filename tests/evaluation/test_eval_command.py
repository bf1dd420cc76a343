import csv
import os
from hashlib import sha256
from pathlib import Path

import pytest
from openpyxl import Workbook

from parceldesk import ParceldeskError
from tests.depot import parceldesk
from tests.evaluation.commands import BESIDE, LABELS, SCANS, as_json, command, evaluated, saved

HEADER, *ROWS = csv.reader(LABELS.read_text(encoding="utf-8").splitlines())


def counts(card):
    return {name: (figure["count"], figure["of"]) for name, figure in card["figures"].items()}


def test_a_day_is_scored_against_its_labels_which_are_left_as_they_were():
    before = LABELS.read_bytes()
    card = evaluated()
    assert counts(card) == {
        "task_completion": (8, 9),
        "reason_accuracy": (0, 0),
        "escalation_accuracy": (7, 7),
        "tone_accuracy": (6, 6),
        "tool_accuracy": (9, 9),
        "adherence": (7, 7),
        "coherence": (7, 7),
        "silent_errors": (1, 9),
        "deferred": (0, 9),
        "sent_to_person": (1, 9),
        "bad_steps_recovered": (0, 1),
    }
    assert card["labels"] == {
        "name": LABELS.name,
        "sha256": sha256(before).hexdigest(),
        "proceed_counts_as_reschedule": True,
    }
    assert (LABELS.read_bytes(), list(Path().iterdir())) == (before, [])


def test_a_label_that_demands_a_full_locker_is_reported_with_its_clauses():
    card = evaluated()
    (conflict,) = card["label_conflicts"]
    assert (conflict["shipment_id"], conflict["label_line"], conflict["reasons"][0]) == (
        "PD-2",
        3,
        "Locker L3 is FULL.",
    )
    assert card["clauses"].keys() == set(conflict["clauses"]) == {"V1", "L1", "R4"}
    assert card["standings"]["follows_playbook_label_does_not"] == 1


@pytest.mark.parametrize("output", ["table", "html"])
def test_the_report_is_a_table_or_a_page_with_charts(output):
    printed = command("eval", SCANS, "--labels", LABELS, *BESIDE, "--format", output)
    for said in ("88.9%", "Locker L3 is FULL", "PROCEED counts as RESCHEDULE", "keep PARCELDESK_DOUBT_THRESHOLD=0.2"):
        assert said in printed
    assert printed.count("<svg") == 3 * (output == "html")


def test_a_limit_fails_the_build_after_the_report_even_on_a_terminal_with_few_characters():
    limits = ("--min", "task_completion=95%", "--max", "deferred=0")
    result = parceldesk(
        "eval", SCANS, "--labels", LABELS, *BESIDE, *limits, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (result.returncode, result.stderr) == (1, "task_completion is 88.89%, below the limit of 95.00%.\n")
    assert "About this run" in result.stdout


def as_text(rows, separator=","):
    return saved("labels.csv", "\r\n".join(separator.join(row) for row in rows))


def as_workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append([{"YES": True, "NO": False, "N/A": None}.get(cell, cell) for cell in row])
    book.save("labels.xlsx")
    return "labels.xlsx"


SAVED_AS = {
    "semicolons": lambda: as_text([HEADER, *ROWS], ";"),
    "tabs and a title": lambda: as_text([["March labels"], [], HEADER, *ROWS], "\t"),
    "other letter case": lambda: as_text(
        [[name.replace("_", " ").title() for name in HEADER], *([row[0], *map(str.lower, row[1:])] for row in ROWS)]
    ),
    "blank rows": lambda: as_text([HEADER, *ROWS[:3], [], [""] * 5, *ROWS[3:], []]),
    "extra columns in another order": lambda: as_text([["comment", *HEADER[::-1]], *(["ok", *r[::-1]] for r in ROWS)]),
    "shipments in another order": lambda: as_text([HEADER, *sorted(ROWS, key=lambda row: row[0], reverse=True)]),
    "a workbook": lambda: as_workbook([HEADER, *ROWS[:3], [], *ROWS[3:]]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_labels_score_the_same_however_they_were_saved(form):
    card = evaluated(labels=SAVED_AS[form]())
    assert (counts(card)["task_completion"], counts(card)["tone_accuracy"]) == ((8, 9), (6, 6))
    assert [miss["line"] for miss in card["misses"]] == [3]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([HEADER, *ROWS[1:]], "labels.csv line 3: shipment PD-1 has 2 label rows and 3 scan rows"),
        ([HEADER, ["PD-9", *ROWS[0][1:]]], "shipment PD-9 has no scan"),
        ([row[:1] for row in (HEADER, *ROWS)], "labels no scan"),
        ([HEADER], "labels.csv"),
    ],
)
def test_labels_that_cannot_be_used_are_refused_before_any_model_is_paid(server, rows, cause):
    with pytest.raises(ParceldeskError, match=cause):
        evaluated(labels=as_text(rows))
    assert server.requests == []


def test_a_database_is_used_only_when_named_and_never_twice(monkeypatch):
    monkeypatch.setenv("PARCELDESK_DB", "real.db")
    evaluated("--db", "kept.db")
    evaluated()
    assert not Path("real.db").exists()
    assert "Locker L3" in command("explain", "PD-2", "--db", "kept.db")
    with pytest.raises(ParceldeskError, match="would be scored as duplicates"):
        evaluated("--db", "kept.db")


@pytest.mark.parametrize(
    ("column", "values", "figure", "expected"),
    [
        ("expected_reason", ("Nobody home", "lost", "informational"), "reason_accuracy", (2, 3)),
        ("expected_reason", ("nobody_home", "lost|refused", ""), "task_completion", (2, 2)),
        ("expected_resolution", ("RESCHEDULE", "REPLACE", "N/A"), "task_completion", (2, 3)),
        ("is_exception", ("YES", "NO", "NO"), "task_completion", (2, 3)),
        ("should_escalate", ("NO", "YES", "NO"), "escalation_accuracy", (2, 3)),
        ("should_escalate", ("NO", "YES", "NO"), "task_completion", (0, 0)),
    ],
)
def test_one_label_column_is_enough(column, values, figure, expected):
    scans = ("A,ATTEMPTED,Nobody home", "B,REFUSED,Customer no longer wants it", "C,DELIVERED,Left at front door")
    rows = [f"2026-03-03T10:00,{scan},{value}" for scan, value in zip(scans, values, strict=True)]
    day = saved("day.csv", "\n".join([f"timestamp,shipment_id,status_code,status_description,{column}", *rows]))
    assert counts(as_json("eval", day, "--labels", day))[figure] == expected


def test_a_reason_that_the_policy_does_not_have_is_refused():
    rows = [["shipment_id", "expected_reason"], ["PD-2", "eaten"]]
    with pytest.raises(ParceldeskError, match="line 2: expected_reason is no reason of the policy"):
        evaluated(labels=as_text(rows))
