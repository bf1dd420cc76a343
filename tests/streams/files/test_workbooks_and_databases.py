import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import pytest
from openpyxl import Workbook

from playbook.loader import default_policy
from rules.inputs import Customer
from rules.normalise import Normaliser
from rules.normalise.limits import MAX_SQLITE_VALUE_BYTES, MAX_XLSX_BYTES, MAX_XLSX_ROWS
from streams.files import FileError, Row, read_reference, read_rows
from tests.fakes.clock import TUESDAY

REQUIRED = ["customer_id"]
TABLE = [["Customer ID", "name"], ["C1", "Ann"]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "list #1?.data"


def save(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def edit_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[SHEET]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new) if name == SHEET else content)
    return path


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def read(path, table=None):
    return list(read_rows(path, REQUIRED, table))


def test_a_workbook_keeps_its_types_and_row_numbers_under_a_title_and_a_cover_sheet(path):
    day = datetime.fromisoformat("2026-03-04T15:30")
    save(path, cover=[["Read me"]], data=[["Customers"], [], ["Customer ID", "As of"], [17, day], [], ["C2"]])
    assert read(path) == [Row(4, {"customer_id": 17, "as_of": day}), Row(6, {"customer_id": "C2", "as_of": None})]


def test_of_two_sheets_that_fit_neither_is_dropped_in_silence(path):
    save(path, March=TABLE, Customers=[*TABLE, ["C2", "Bo"]])
    assert len(read(path, "customers")) == 2
    with pytest.raises(FileError, match="sheets 'March' and 'Customers'"):
        read(path)


def test_rows_beyond_a_sheets_declared_size_are_read(path):
    assert len(read(edit_sheet(save(path, data=TABLE), b'ref="A1:B2"', b'ref="A1"'))) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"</sheetData>", b"<broken", "is damaged"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', "is damaged"),
        (b"</sheetData>", b" " * 5_000_000 + b"</sheetData>", "times its size"),
        (b'<row r="2"', b'<row r="%d"' % (MAX_XLSX_ROWS + 1), "limit of 1,048,576 rows"),
        (b'<row r="1"', b'<row r="999999999"', "is empty"),
    ],
    ids=["broken", "entities", "ratio", "rows", "gap"],
)
def test_a_workbook_that_is_damaged_or_past_a_limit_is_refused(path, old, new, cause):
    with pytest.raises(FileError, match=cause):
        read(edit_sheet(save(path, data=TABLE), old, new))


def test_a_workbook_is_refused_on_its_declared_size_before_it_is_unpacked(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(SHEET, "")
        archive.getinfo(SHEET).file_size = MAX_XLSX_BYTES + 1
    with pytest.raises(FileError, match="limit of 256 MiB"):
        read(path)


def test_customers_come_from_their_table_and_a_bad_one_does_not_stop_the_rest(path):
    database(path, "CREATE TABLE Customers (customer_id, Tier); INSERT INTO Customers VALUES (1, 'gold'), (2, NULL)")
    before = path.read_bytes()
    (first, rejected), (second, parsed) = read_reference(path, "customers", Normaliser(default_policy()), TUESDAY)
    assert (first, rejected.customer_id, second, parsed.value) == (1, "1", 2, Customer(customer_id="2"))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("script", "table", "cause"),
    [
        ("CREATE TABLE lockers (a)", "customers", "has no table named customers"),
        ("CREATE TABLE customers (name)", "customers", "lacks the column customer_id"),
        ("CREATE TABLE customers (customer_id)", None, "is a SQLite database; export"),
    ],
)
def test_a_database_without_the_rows_gets_one_sentence(path, script, table, cause):
    with pytest.raises(FileError, match=cause):
        read(database(path, script), table)


def test_a_damaged_database_gets_one_sentence(path):
    path.write_bytes(b"SQLite format 3\x00" + b"x" * 200)
    with pytest.raises(FileError, match="cannot be read as a SQLite database"):
        read(path, "customers")


def test_a_database_value_past_the_limit_is_refused(path):
    database(path, f"CREATE TABLE customers AS SELECT 1 AS customer_id, zeroblob({MAX_SQLITE_VALUE_BYTES + 1}) AS name")
    with pytest.raises(FileError, match="too big"):
        read(path, "customers")
