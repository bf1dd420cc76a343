"""`run` and `feed`, as a person with a carrier's file uses them."""

import json
import shutil
from pathlib import Path

from benchmarks.environment import ROOT
from tests.depot import parceldesk
from tests.docs.pages import block, follow
from tests.streams.feeds import payloads
from tests.streams.feeds.payloads import WITH_HISTORY, as_bytes

SHEET = (
    "Tracking Number,Carrier,Event Time,Event Code,Event Description\n"
    "A,USPS,2026-03-02 09:00,Q7,Arrived at the plant\n"
    "B,Vans Ltd,2026-03-02 09:00,01,Delivered\n"
    "C,Vans Ltd,2026-03-02 09:00,01,Delivered\n"
    "D,Vans Ltd,2026-03-02 09:00,02,Notice left\n"
    "E,USPS,soon,01,Delivered\n"
    "F,USPS,later,01,Delivered\n"
)


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def pasted(report, name):
    Path(name).write_text(report.stdout[report.stdout.index("\n# ") :].replace("CHOOSE", "Paket"))
    return name


def test_payloads_are_decided_with_no_flags_and_a_second_run_adds_nothing():
    lines = [as_bytes(build()).replace(b"TRK4471", name.encode()) for name, build in WITH_HISTORY.items()]
    Path("day.jsonl").write_bytes(b"\n".join(line for line in lines if line.startswith(b"{")))
    first, again = (parceldesk("run", "day.jsonl", "--db", "desk.db", "--format", "jsonl") for _ in range(2))
    decided = [record for record in records(first) if record["outcome"] == "exception"]
    assert (first.returncode, len(decided)) == (0, 8)
    assert {(each["reason"], each["resolution"], each["work_order"]) for each in decided} == {
        ("business_closed", "RESCHEDULE", None)
    }
    assert {record["outcome"] for record in records(again)} == {"duplicate"}


def test_the_summary_groups_rejections_by_cause_and_code():
    Path("day.csv").write_text(SHEET)
    told = parceldesk("run", "day.csv", "--db", "desk.db").stderr
    assert 'Rejected 2 rows (line 3, line 4): status_code "01" is not known' in told
    assert 'Rejected line 5: status_code "02" is not known' in told
    assert "Rejected 2 rows (line 6, line 7): timestamp" in told
    assert 'Warning: line 2: status_code "Q7" is not in the table for USPS' in told


def test_inspect_stores_nothing_and_its_playbook_mends_the_unknown_codes(tmp_path):
    Path("day.csv").write_text(SHEET)
    report = parceldesk("feed", "inspect", "day.csv")
    lines = [" ".join(line.split()) for line in report.stdout.splitlines()]
    assert {"Profile: spreadsheet", "timestamp Event Time", "Vans Ltd 01 2 not known"} <= set(lines)
    assert "USPS Q7 1 IN_TRANSIT, by its text" in lines
    assert [path.name for path in tmp_path.iterdir()] == ["day.csv"]
    again = parceldesk("feed", "inspect", "day.csv", "--playbook", pasted(report, "codes.yaml"))
    assert "4 read, 2 rejected" in again.stdout
    assert "not known" not in again.stdout


def test_inspect_offers_a_profile_for_unknown_headings_and_for_an_unknown_payload():
    Path("day.csv").write_text("Tagesbericht\nPaket;Event Time;Scan Time;Status\nA;2026-03-02 09:00;;Delivered\n")
    steps = [{"dateTime": "2026-03-02T09:00:00Z", "status": "Delivered"}]
    Path("day.json").write_bytes(as_bytes({"reply": {"Paket": "A", "the steps": steps}}))
    for name in ("day.csv", "day.json"):
        profile = pasted(parceldesk("feed", "inspect", name), "ours.yaml")
        assert "1 read, 0 rejected" in parceldesk("feed", "inspect", name, "--feed", profile).stdout


def test_a_built_in_profile_is_the_same_kind_of_file_that_an_operator_writes():
    Path("mine.yaml").write_text(parceldesk("feed", "show", "usps").stdout)
    Path("reply.json").write_bytes(as_bytes(payloads.usps()))
    assert "Profile: mine\nScans: 3 read" in parceldesk("feed", "inspect", "reply.json", "--feed", "mine.yaml").stdout
    assert set(WITH_HISTORY) <= set(parceldesk("feed", "list").stdout.split())


def test_the_manuals_examples_work():
    shutil.copytree(ROOT / "parceldesk/sample", "parceldesk/sample")
    assert follow(block("feeds.md", "feed inspect"))[1] == []
    Path("acme.yaml").write_text(block("feeds.md", "Paketnummer", "yaml"))
    Path("codes.yaml").write_text(block("feeds.md", "0174", "yaml"))
    Path("day.csv").write_text("Paketnummer,Time,Code,Weight\nA,2026-03-02 09:00,0174,2 kg\n")
    report = parceldesk("feed", "inspect", "day.csv", "--feed", "acme.yaml", "--playbook", "codes.yaml").stdout
    assert "ATTEMPTED no_access" in report
    assert "not read: Weight." in report
