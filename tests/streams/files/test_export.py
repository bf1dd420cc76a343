import csv
import io
from datetime import UTC, datetime

import pytest

from playbook.vocabulary import Step
from streams.files.export import csv_cell, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t1", "\r1", " =1", "＝1"])
def test_no_cell_starts_a_formula(text):
    assert csv_cell(text) == csv_cell([text]) == f"'{text}"


def test_no_formula_starts_where_a_spreadsheet_splits_on_semicolons():
    assert csv_cell("a;=1+1") == "a;'=1+1"


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (None, ""),
        (True, "true"),
        (-2.5, "-2.5"),
        ("5 - 3 = 2", "5 - 3 = 2"),
        ((Step.INSPECT, Step.TRACE), "INSPECT; TRACE"),
        ({"hours": 4, "place": "café"}, '{"hours": 4, "place": "café"}'),
        (datetime(2026, 3, 4, tzinfo=UTC), "2026-03-04T00:00:00+00:00"),
    ],
)
def test_other_values_are_written_plainly(value, cell):
    assert csv_cell(value) == cell


def test_records_are_written_under_their_columns():
    out = io.StringIO(newline="")
    write_csv([{"message": 'Say "hi",\nthen go', "line": 2, "extra": 1}, {"line": 3}], ["line", "message"], out)
    out.seek(0)
    assert list(csv.reader(out)) == [["line", "message"], ["2", 'Say "hi",\nthen go'], ["3", ""]]
