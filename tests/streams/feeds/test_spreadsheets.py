import io
from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from streams.feeds.catalogue import Catalogue, ProfileError
from streams.feeds.reader import Feed
from streams.files import FileError

EXPECTED = ("1Z77", "2026-03-04T20:05:00+00:00", "UPS", "ATTEMPTED", "business_closed")


def only(found):
    assert not found.rejected
    [scan] = found.scans
    return scan.shipment_id, scan.at.isoformat(), scan.carrier, scan.status, scan.reason


def profile(tmp_path, text):
    path = tmp_path / "ours.yaml"
    path.write_text(text)
    return Feed(profile=Catalogue().profile(str(path)))


@pytest.mark.parametrize(
    "table",
    [
        "Tracking Number,Carrier,Event Time,Event Code,Event Description\n1Z77,ups,2026-03-04 14:05,G3,Shut\n",
        "Report\n\nTracking #;Courier;Scan Date;Scan Time;Status Type;Description\n"
        "1Z77;UPS;March 4, 2026;3:05 PM EST;X;The business was closed.\n",
        "AWB\tSCAC\tDate\tTime\tTime Zone\tType\tCode\n1Z77\tUPSN\t20260304\t120500\tPT\tX\t55\n",
        "Waybill,Carrier,Event Date,Event Time,GMT Offset,Event Code,Reason Code\n1Z77,UPS,46085,0.62847222,-5,X,55\n",
        "Tracking ID,Carrier,Date/Time,Activity\n1Z77,UPS,2026-03-04 21:05 Europe/Paris,The business was closed\n",
        "Tracking No.,Carrier,Event Date,Event Time,Event Code\n1Z77,UPS,2026-03-04,2026-03-04T20:05:00Z,G3\n",
    ],
    ids=lambda _: "",
)
def test_a_carriers_own_headings_load_as_they_are(read, table):
    assert only(read(table)) == EXPECTED


def test_a_workbook_with_a_date_cell_and_a_time_cell(read):
    book, out = Workbook(), io.BytesIO()
    book.active.append(["Tracking Number", "Carrier", "Event Date", "Event Time", "Event Code"])
    book.active.append(["1Z77", "UPS", date(2026, 3, 4), time(14, 5), 55])
    book.save(out)
    assert only(read(out.getvalue())) == EXPECTED


@pytest.mark.parametrize("header", ["Tracking Number,Event Time,Event Code", "shipment_id,timestamp,status_code"])
def test_a_carrier_can_be_named_for_a_file_that_names_none(read, header):
    table = f"{header}\n1Z77,2026-03-04 14:05,G3\n"
    assert "--carrier" in read(table).rejected[0].cause
    assert only(read(table, Feed(carrier="ups"))) == EXPECTED


@pytest.mark.parametrize(
    ("one", "other"), [("Event Time", "Scan Time"), ("Timestamp", "Event Time"), ("Event Code", "Status Code")]
)
def test_two_candidates_for_one_field_are_both_named(read, one, other):
    rest = "Event Code" if "Time" in one else "Event Time"
    with pytest.raises(FileError, match=f'Both "{one}" and "{other}"'):
        read(f"Tracking Number,{one},{other},{rest}\n1,2,3,4\n")


def test_a_weaker_candidate_is_passed_over_with_a_note(read):
    found = read(
        "Tracking Number,Carrier,Event Time,Event Code,Status,Description\n1Z77,UPS,2026-03-04 14:05,G3,Late,x\n"
    )
    assert only(found) == EXPECTED
    assert '"Status"' in found.notes[0]


def test_a_file_in_our_own_columns_reads_no_other_heading(read):
    [scan] = read("shipment_id,timestamp,status_code,Description\nS1,2026-03-04 14:05,LOST,Books\n").scans
    assert scan.note == ""


def test_a_date_that_can_be_read_one_way_settles_the_others(read):
    table = "Tracking Number,Event Date,Event Time,Status\nA,03/04/2026,9:00,Delivered\n"
    assert "more than one date" in read(table).rejected[0].cause
    assert read(table + "B,03/14/2026,9:00,Delivered\n").scans[0].at.date() == date(2026, 3, 4)
    assert len(read(table + "B,03/14/2026,9:00,Delivered\nC,14/03/2026,9:00,Delivered\n").rejected) == 1


@pytest.mark.parametrize(
    "written", ["19991231", "1999-12-31T10:00:00", "12/31/1999 10:00", "0001-01-01", "Dec 31, 2101"]
)
def test_a_date_outside_the_years_allowed_names_the_limit(read, written):
    [rejected] = read(f'Tracking Number,Event Time,Status\nA,"{written}",Delivered\n').rejected
    assert "2000 to 2099" in rejected.cause


def test_a_profile_maps_any_other_heading_and_settles_a_conflict(read, tmp_path):
    feed = profile(tmp_path, "carrier: UPS\ntimezone: Europe/Berlin\ncolumns: {shipment_id: Paket, time: Scan Time}")
    assert only(read("Paket,Event Time,Scan Time,Code\n1Z77,,2026-03-04 21:05,G3\n", feed)) == EXPECTED


def test_a_profile_reads_any_other_payload(read, tmp_path):
    paths = "parcel: {shipment_id: box.no}, scans: box.steps, scan: {timestamp: at, status_code: what}"
    feed = profile(tmp_path, f"carrier: UPS\npayloads: [{{recognise: box, {paths}}}]")
    steps = [{"at": datetime.fromisoformat(EXPECTED[1]).timestamp(), "what": "G3"}]
    assert only(read({"box": {"no": "1Z77", "steps": steps}}, feed)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("colums: {}", "colums: no such key"),
        ("columns: {parcel: A}", "columns.parcel: no such field"),
        ("payloads: [{recognise: 'a['}]", "not a JMESPath expression"),
        ("payloads: [{recognise: 'upper(a)'}]", "no function upper"),
        ("webhook: [{header: A, hmac_sha256: hex, signs: [method]}]", "list body"),
    ],
)
def test_a_faulty_profile_names_its_key(tmp_path, text, cause):
    with pytest.raises(ProfileError, match=cause):
        profile(tmp_path, text)
