"""What a spreadsheet does to an id."""

import zipfile
from datetime import UTC, datetime

import pytest
from openpyxl import Workbook

from playbook.loader import default_policy
from rules.normalise import Normaliser, UnreadableError, parse_object
from streams.files import sorted_scans

NOW = datetime(2026, 3, 20, tzinfo=UTC)
NORMALISER = Normaliser(default_policy())


@pytest.fixture
def read(tmp_path):
    def read(shipment_id, number_format="General", note="", saved=(b"", b"")):
        """`saved` changes the sheet's XML, as a spreadsheet does when it calculates."""
        book = Workbook()
        book.active.append(["shipment_id", "timestamp", "status_code", "status_description", "unused"])
        book.active.append([shipment_id, "2026-03-04 10:00", "LOST", note, "=1+1"])
        book.active["A2"].number_format = number_format
        book.save(tmp_path / "plain.xlsx")
        with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "day.xlsx", "w") as changed:
            for name in plain.namelist():
                changed.writestr(
                    name, plain.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>").replace(*saved)
                )
        with sorted_scans(tmp_path / "day.xlsx", NORMALISER, NOW) as rows:
            [(_, row)] = rows
        return row

    return read


def test_a_number_of_sixteen_digits_has_lost_some_and_is_rejected(read):
    assert read(123456789012345).shipment_id == "123456789012345"
    assert "damaged by a spreadsheet" in read(1234567890123450).cause
    assert read("1234567890123456").shipment_id == "1234567890123456"


def test_the_zeros_that_a_format_shows_belong_to_the_id(read):
    assert read(4471, "00000000").shipment_id == "00004471"


def test_a_formula_gives_its_saved_value(read):
    assert read("=40+2", saved=(b"40+2</f><v/>", b"40+2</f><v>42</v>")).shipment_id == "42"
    assert read("S1", note='=""', saved=(b'<c r="D2">', b'<c r="D2" t="str">')).note == ""


def test_a_formula_with_no_saved_value_is_named_and_a_retry_cannot_accept_it(read):
    rejected = read("=40+2")
    assert rejected.cause.startswith("shipment_id is a formula with no saved value")
    with pytest.raises(UnreadableError, match="formula"):
        NORMALISER.scan(parse_object(rejected.content), NOW)
