from datetime import UTC, datetime

import pytest

from playbook.loader import default_policy, policy_with
from playbook.vocabulary import Package, Size, Status
from rules.inputs import Scan
from rules.normalise import Normaliser, UnreadableError
from rules.normalise.limits import MAX_ATTEMPT, MAX_ID_CHARS, MAX_NOTE_CHARS, MAX_TEXT_CHARS

NOW = datetime(2026, 3, 20, 12, tzinfo=UTC)
AT = datetime(2026, 3, 4, 16, tzinfo=UTC)
ROW = {"shipment_id": "S1", "timestamp": "2026-03-04T10:00:00", "status_code": "ATTEMPTED"}
NORMALISER = Normaliser(default_policy())


def scan(**changes):
    return NORMALISER.scan(ROW | changes, NOW)


def refusal(**changes):
    with pytest.raises(UnreadableError) as caught:
        scan(**changes)
    return str(caught.value)


def test_three_columns_make_a_scan_and_others_are_ignored():
    assert scan(driver={"name": "Al"}) == Scan("S1", AT, Status.ATTEMPTED)


def test_every_column_reaches_its_field_whatever_its_case_or_spacing():
    row = {
        " Shipment ID ": "S1",
        "TIMESTAMP": "2026-03-04 10:00",
        "statusCode": "out for delivery",
        "status-description": " On van 12 ",
        "CUSTOMERID": 17.0,
        "Delivery Address": "14 Alder Way",
        "Zip Code": 2134,
        "package_type": "fragile",
        "package_size": "m",
        "attempt_number": "3.0",
        "is_duplicate_scan": "Y",
        "event_id": "e-1",
        "carrier": "Swift",
    }
    parcel = ("17", "14 Alder Way", "02134", Package.FRAGILE, Size.MEDIUM)
    assert NORMALISER.scan(row, NOW) == Scan(
        "S1", AT, Status.OUT_FOR_DELIVERY, "On van 12", *parcel, 3, True, "e-1", "Swift"
    )


@pytest.mark.parametrize("column", ROW)
@pytest.mark.parametrize("blank", ["", "  ", None, "NULL", float("nan")])
def test_a_required_value_that_is_blank_is_named(column, blank):
    assert refusal(**{column: blank}).startswith(f"{column} is missing")


def test_a_column_given_twice_is_not_guessed_at():
    assert "status_code is given twice" in refusal(StatusCode="DELIVERED")


@pytest.mark.parametrize("code", ["ofd", "Out-For-Delivery", "OutForDelivery", "out for delivery.", "ＯＦＤ"])
def test_a_status_may_be_spelled_loosely(code):
    assert scan(status_code=code).status is Status.OUT_FOR_DELIVERY


def test_an_unmapped_status_is_rejected_by_name_until_the_policy_maps_it():
    assert 'status_code "41" is not known' in refusal(status_code=41.0)
    mapped = Normaliser(policy_with({"status_codes": {41: "LOST"}}))
    assert mapped.scan(ROW | {"status_code": "41.0"}, NOW).status is Status.LOST


def test_an_unknown_package_type_is_rejected_because_it_may_be_perishable():
    assert refusal(package_type="FROZEN") == (
        'package_type "FROZEN" is not known; use STANDARD, FRAGILE or PERISHABLE, '
        "or map it under package_codes in the playbook."
    )


def test_an_unknown_size_is_left_unknown_with_a_warning():
    read = scan(package_size="XL")
    assert read.size is None
    assert 'package_size "XL" is not known' in read.warnings[0]


def test_a_scan_may_be_a_day_ahead_and_no_more():
    assert scan(timestamp="2026-03-21T12:00:00Z").at.day == 21
    assert "more than a day ahead" in refusal(timestamp="2026-03-21T12:00:01Z")


@pytest.mark.parametrize(
    ("written", "number"), [("0", 0), (2, 2), (2.0, 2), ("2,0", 2), ("2nd", 2), ("02", 2), ("2E+00", 2), ("n/a", None)]
)
def test_attempt_numbers(written, number):
    assert scan(attempt_number=written).attempt_number == number


@pytest.mark.parametrize("written", ["-1", "1.5", "two", True, "inf", MAX_ATTEMPT + 1, [1]])
def test_an_attempt_number_that_is_no_count_is_rejected(written):
    assert refusal(attempt_number=written).startswith("attempt_number")


@pytest.mark.parametrize("written", [True, 1, 1.0, "TRUE", "yes", "t", "1.0"])
def test_spellings_of_yes(written):
    assert scan(is_duplicate_scan=written).flagged_duplicate is True


@pytest.mark.parametrize("written", [False, 0, "False", "No", "n", "", None])
def test_spellings_of_no(written):
    assert scan(is_duplicate_scan=written).flagged_duplicate is False


@pytest.mark.parametrize(
    ("written", "kept"),
    [(1001, "1001"), (1001.0, "1001"), ("1001.0", "1001"), ('="007"', "007"), ("'007", "007"), ("\u200bs-1 ", "s-1")],
)
def test_an_id_is_the_same_however_a_spreadsheet_held_it(written, kept):
    assert scan(shipment_id=written).shipment_id == kept


@pytest.mark.parametrize("written", ["9.40011E+21", 9.400111899223197e21, "#REF!"])
def test_an_id_that_lost_its_digits_is_rejected_rather_than_merged_with_others(written):
    assert "damaged by a spreadsheet" in refusal(shipment_id=written)


@pytest.mark.parametrize("written", ["NULL", "N/A", "-", "None"])
def test_a_placeholder_is_no_event_id_or_every_scan_would_be_a_duplicate(written):
    assert scan(event_id=written).event_id is None


@pytest.mark.parametrize("written", ["02134", "2134", 2134.0, "02134-0001", "02134 0001", "021340001", 21340001])
def test_a_zip_comes_out_as_five_digits(written):
    assert scan(zip_code=written, delivery_address="1 Elm St, IL 60601").zip_code == "02134"


@pytest.mark.parametrize(
    ("address", "zip_code"),
    [
        ("12345 Mill Road, Fairview, IL 60601", "60601"),
        ("12345 Mill Road, Fairview, il 60601-1234, USA", "60601"),
        ("12345 Mill Road\nFairview IL 60601, Apt 4", "60601"),
        ("14 Alder Way, 60601", "60601"),
        ("14 Alder Way, Boston, MA 2134", "02134"),
        ("12345 Mill Road", None),
        ("Apt 4, 12345 Mill Road", None),
        ("PO Box 12345", None),
        ("14 Alder Way, Suite 12345", None),
        ("14 Alder Way #12345", None),
        ("9 CR 12345", None),
        ("14 Alder Way, tel 3125550100", None),
    ],
)
def test_a_zip_is_taken_from_the_address_but_never_from_its_other_numbers(address, zip_code):
    assert scan(delivery_address=address).zip_code == zip_code


def test_an_unusable_zip_gives_way_to_the_address_with_a_warning():
    read = scan(zip_code="Fairview", delivery_address="1 Elm St, IL 60601")
    assert (read.zip_code, len(read.warnings)) == ("60601", 1)


@pytest.mark.parametrize(("region", "written", "kept"), [("GB", "sw1a 1aa", "SW1A1AA"), ("AU", "2000", "2000")])
def test_postcodes_elsewhere_are_not_padded(region, written, kept):
    abroad = Normaliser(policy_with({"phone_region": region}))
    assert abroad.scan(ROW | {"zip_code": written}, NOW).zip_code == kept


def test_a_note_keeps_its_words_and_lines_and_loses_what_cannot_be_seen():
    written = "\x1b[31mCafe\u0301\x1b[0m\xa0shut\r\n\r\ncard\tleft\x00"
    assert scan(status_description=written).note == "Café shut\ncard left"


def test_half_an_emoji_is_replaced_with_a_warning():
    read = scan(status_description="left \ud83d")
    assert (read.note, len(read.warnings)) == ("left \ufffd", 1)


@pytest.mark.parametrize(
    ("column", "limit"),
    [("status_description", MAX_NOTE_CHARS), ("delivery_address", MAX_TEXT_CHARS), ("shipment_id", MAX_ID_CHARS)],
)
def test_text_may_reach_its_limit_and_past_it_is_refused_without_being_quoted(column, limit):
    assert "x" * limit in scan(**{column: "x" * limit})
    assert refusal(**{column: "x" * (limit + 1)}) == (
        f"{column} is longer than the limit of {limit:,} characters; shorten it."
    )


def test_an_email_address_in_the_wrong_column_is_not_quoted():
    assert "ann@" not in refusal(status_code="ann@example.com")


def test_a_superscript_makes_another_id_and_a_full_width_digit_does_not():
    assert [scan(shipment_id=written).shipment_id for written in ("S²", "Ｓ２", "S2")] == ["S²", "S2", "S2"]
