import csv
import gzip
import io
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.normalise.limits import MAX_ROW_CHARS, MAX_ROW_LINES, MAX_ROWS_TO_HEADER
from streams.files import FileError, Row, read_rows
from streams.files.delimited import delimited_rows
from streams.files.table import Layout

REQUIRED = ("shipment_id", "status_code")
HEADER = "shipment_id,status_code,note,zip\n"
CLEAN = HEADER + 'S1,LOST,"Café shut, €5 due",60601\nS2,DELAYED,,60602\n'
FIELDS = [
    {"shipment_id": "S1", "status_code": "LOST", "note": "Café shut, €5 due", "zip": "60601"},
    {"shipment_id": "S2", "status_code": "DELAYED", "note": "", "zip": "60602"},
]


@pytest.fixture
def read(tmp_path):
    def read(content, required=REQUIRED):
        path = tmp_path / "day.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, required))

    return read


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"shut{separator}", "shut,")


def faults(rows):
    return [(row.line, bool(row.fault)) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r")),
        *map(separated, ";\t|"),
        "sep=~\n" + separated("~"),
        json.dumps(FIELDS),
        "```json\n" + json.dumps(FIELDS, indent=2) + "\n```",
        "\n".join(json.dumps(fields, indent=1) for fields in FIELDS),
        CLEAN.rstrip(),
        CLEAN + "\n ,,,\n,,,,,,\n  \n\x1a",
        'Scans, "north" depot\nshipment_id: all\n\n' + CLEAN,
        CLEAN.replace("shipment_id,status_code", '"Shipment\nID", STATUSCODE '),
        CLEAN.replace("S2", f"\ufeff{HEADER.upper()}S2"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("01\n", "01,\n").replace("02\n", "02,\n"),
    ],
    ids=lambda _: "",
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert [row[1:] for row in read(content)] == [(fields, None) for fields in FIELDS]


def test_a_line_is_where_the_row_starts_in_the_file(read):
    rows = read("Title\n\n" + HEADER + 'S1,LOST,"one\r\n\r\ntwo",1\n\nS2,LOST,,2\n')
    assert [(row.line, row.fields["note"]) for row in rows] == [(4, "one\n\ntwo"), (8, "")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("note", ["é", "™", "€5", "driver’s"])
def test_one_accent_late_in_a_large_file_is_read_right(read, encoding, note):
    content = HEADER + f"S1,LOST,{'x' * 1000},1\n" * 400 + f"S2,LOST,{note},1\n"
    assert read(content.encode(encoding))[-1].fields["note"] == note


@pytest.mark.parametrize("shift", range(3))
def test_a_character_on_the_edge_of_the_sample_does_not_change_the_encoding(read, shift):
    rows = read(" " * shift + HEADER + f"S1,LOST,{'€' * 3000},1\n" * 30)
    assert {row.fields["note"] for row in rows} == {"€" * 3000}


@pytest.mark.parametrize(
    "later", ["S3,LOST,fine,3", 'S3,LOST,"fine, too",3', 'S3,LOST,box is 12",3'], ids=["none", "quoted", "stray"]
)
def test_an_unclosed_quote_costs_only_its_own_row(read, later):
    rows = read(HEADER + f'S1,LOST,"never closed,1\nS2,LOST,fine,2\n{later}\n')
    assert faults(rows) == [(2, True), (3, False), (4, False)]
    assert "not closed" in rows[0].fault
    assert rows[0].fields["shipment_id"] == "S1"


def test_an_unclosed_quote_does_not_borrow_the_next_cells(read):
    assert faults(read(HEADER + 'S1,LOST,"never closed,"606,01"\n')) == [(2, True)]


def test_quotes_inside_a_typed_note_are_harmless(read):
    rows = read(HEADER + 'S1,LOST,12" box,1\nS2,LOST,"Fragile" on box,2\n')
    assert [(row.fields["note"], row.fault) for row in rows] == [('12" box', None), ("Fragile on box", None)]


@pytest.mark.parametrize("zip_code", ["60601", ""])
def test_an_unquoted_comma_does_not_shift_a_row_in_silence(read, zip_code):
    rows = read(HEADER + f"S1,LOST,no answer, card left,{zip_code}\nS2,LOST,,2\n")
    assert faults(rows) == [(2, True), (3, False)]
    assert "5 cells and the header 4" in rows[0].fault


def test_a_row_may_leave_out_its_last_cells_but_a_cut_file_is_noticed(read):
    short, cut = read(HEADER + "S1,LOST\nS2,DAMAGED,box is not")
    assert short == Row(2, {"shipment_id": "S1", "status_code": "LOST", "note": "", "zip": ""})
    assert "ends in the middle" in cut.fault


def test_a_row_of_totals_is_not_taken_for_data(read):
    assert faults(read("customer_id,active_credit\nC1,5\nTotal,5\n", ["customer_id"])) == [(2, False), (3, True)]


def test_a_repeated_heading_does_not_hide_a_column(read):
    (row,) = read("shipment_id,status_code,note,Note\nS1,LOST,a,b\n")
    assert list(row.fields.values()) == ["S1", "LOST", "a", "b"]


def test_a_row_past_the_size_limit_is_refused_and_the_next_is_read(read):
    at_limit = f"S1,LOST,{'x' * (MAX_ROW_CHARS - 11)},1\n"
    rows = read(HEADER + at_limit + "x" + at_limit + "x" * 5 * MAX_ROW_CHARS + "\nS4,LOST,,4\n")
    assert faults(rows) == [(2, False), (3, True), (4, True), (5, False)]
    assert "longer than the limit" in rows[1].fault


@pytest.mark.parametrize(("lines", "refused"), [(MAX_ROW_LINES, False), (MAX_ROW_LINES + 1, True)])
def test_a_row_may_span_only_so_many_lines(read, lines, refused):
    rows = read(HEADER + 'S1,LOST,"' + "\n" * (lines - 1) + '",1\n')
    assert faults(rows)[0] == (2, refused)


def test_the_header_must_lie_near_the_top(read):
    assert len(read("title\n" * (MAX_ROWS_TO_HEADER - 1) + CLEAN)) == 2
    with pytest.raises(FileError, match="has no header with the columns shipment_id and status_code"):
        read("title\n" * MAX_ROWS_TO_HEADER + CLEAN)


def test_a_header_alone_is_a_quiet_day(read):
    assert read(HEADER) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff\n \n", "is empty"),
        ("shipment_id;status\nS1;LOST\n", "lacks the column status_code"),
        ('{"shipment_id": "S1"}\n', "lacks the column status_code"),
        ('[\n {"shipment_id": "S1"}\n]', "lacks the column status_code"),
        ('[\n {"shipment_id": "S1"},\n {"ship', "is not valid JSON at line 3"),
        ('<?xml version="1.0"?>\n<TrackResponse/>', "is XML"),
        (gzip.compress(CLEAN.encode()), "is compressed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old or password-protected Excel"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "binary",
)
def test_a_file_that_cannot_be_read_gets_one_sentence(read, content, cause):
    with pytest.raises(FileError, match=f"day.csv .*{cause}"):
        read(content)


@pytest.mark.parametrize(("name", "cause"), [("absent.csv", "No such file"), ("", "Is a directory")])
def test_a_path_that_is_no_file_gets_one_sentence(tmp_path, name, cause):
    with pytest.raises(FileError, match=cause):
        list(read_rows(tmp_path / name, REQUIRED))


def test_a_pipe_reads_like_a_file():
    out, into = os.pipe()
    with os.fdopen(into, "wb") as feed:
        feed.write(CLEAN.encode("cp1252"))
    with os.fdopen(out, "rb"):
        assert [row.fields for row in read_rows(Path(f"/dev/fd/{out}"), REQUIRED)] == FIELDS


def test_json_lines_count_from_one_and_a_bad_line_costs_only_itself(read):
    rows = read('{"Shipment ID": 1, "statusCode": "LOST"}\r\n\n{"shipment_id":\n[1]\n{"shipment_id": 2}')
    assert rows[0] == Row(1, {"shipment_id": 1, "status_code": "LOST"})
    assert faults(rows) == [(1, False), (3, True), (4, True), (5, False)]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text('ab ,;"\n\t', max_size=12).map(str.strip), max_size=6), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_is_read_back(notes, separator):
    # The notes have no digits, because a line in one that looks like a whole row is refused on purpose.
    out = io.StringIO()
    table = [(f"S{number}", "LOST", note, "60601") for number, note in enumerate(notes)]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows([HEADER.strip().split(","), *table])
    rows = delimited_rows(enumerate(io.StringIO(out.getvalue()), 1), Layout(REQUIRED))
    assert [tuple(row.fields.values()) for row in rows] == table


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.text('a 1,"\x00', max_size=6), max_size=6))
def test_however_notes_are_misquoted_no_row_goes_missing(notes):
    lines = [HEADER, *(f"S{number},LOST,{note},60601\n" for number, note in enumerate(notes))]
    assert [row.line for row in delimited_rows(enumerate(lines, 1), Layout(REQUIRED))] == list(range(2, len(lines) + 1))
