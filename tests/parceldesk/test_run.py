import csv
import io
import json
import resource
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select
from sqlmodel import SQLModel

import parceldesk as api
from benchmarks import feed
from ledger.core.database import Database
from ledger.queries.records import COLUMNS
from ledger.tables.operations import desk, jobs
from ledger.tables.projections import parcel_tallies, tallies
from parceldesk.file_run import run_file
from parceldesk.jobs.lanes import LEASE
from playbook.loader import default_policy
from tests.api import eventually
from tests.depot import parceldesk

HEADER = "shipment_id,timestamp,status_code,status_description,customer_id,zip_code,package_size,attempt_number\n"
DAY = """\
A,2026-03-03T10:00,ATTEMPTED,Nobody home,C1,60601,SMALL,
A,2026-03-03T07:00,OUT_FOR_DELIVERY,,C1,60601,SMALL,
B,2026-03-03T09:00,LOST,,C2,60601,SMALL,
C,2026-03-03T09:00,ZZ9,,C2,60601,SMALL,
A,2026-03-03T16:00,DELIVERED,,C1,60601,SMALL,
"""


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def records_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def by_line(rows, db="desk.db", **files):
    return {record["line"]: record for record in api.run(write("scans.csv", HEADER + rows), db=db, **files)}


def sizes(db):
    with closing(Database(db)) as database, database.reading() as connection:
        tables = SQLModel.metadata.tables.items()
        counts = {name: connection.scalar(select(func.count()).select_from(table)) for name, table in tables}
        # On PostgreSQL each process has rows of its own in these, so it is their sums that must agree.
        sums = {
            "tallies": connection.scalar(select(func.sum(tallies.c.scans))),
            "parcel_tallies": connection.scalar(select(func.sum(parcel_tallies.c.parcels))),
            "desk": connection.scalar(select(func.count()).where(~desk.c.name.startswith("last_scan_at"))),
        }
        return counts | sums


def test_run_gives_a_record_for_each_row_and_exits_1_for_a_rejected_one():
    done = parceldesk("run", write("scans.csv", HEADER + DAY), "--db", "desk.db", "--format", "jsonl")
    records = {record["line"]: record for record in records_of(done)}
    outcomes = [records[line]["outcome"] for line in range(2, 7)]
    assert outcomes == ["exception", "routine", "exception", "rejected", "routine"]
    assert all(tuple(record) == COLUMNS for record in records.values())
    assert (records[2]["resolution"], records[2]["channel"], records[4]["work_order"]) == (
        "RESCHEDULE",
        "SMS",
        "blocking",
    )
    assert "customer is unknown" in records[2]["warnings"][0]
    assert records[2]["case_id"] == records[6]["case_id"]
    assert "ZZ9" in records[5]["error"]
    assert (done.returncode, "line 5" in done.stderr, "Work orders" in done.stderr) == (1, True, True)


def test_running_a_file_twice_changes_nothing(db_url):
    files = {"customers": write("customers.csv", "customer_id,tier\nC1,VIP\n")}
    by_line(DAY, db_url, **files)
    before = sizes(db_url)
    again = by_line(DAY, db_url, **files)
    assert [again[line]["outcome"] for line in range(2, 7)] == [*["duplicate"] * 3, "rejected", "duplicate"]
    assert sizes(db_url) == before


def test_a_later_file_with_an_attempt_before_a_known_delivery_is_stale():
    by_line(DAY)
    assert by_line("A,2026-03-03T13:00,ATTEMPTED,No answer,C1,60601,SMALL,\n")[2]["outcome"] == "stale"


def test_the_earlier_scan_gets_the_last_slot_though_a_later_one_is_more_urgent():
    columns = "locker_id,address,zip_code,capacity_status,operating_hours,max_package_size,free_slots,refrigerated\n"
    lockers = write("lockers.csv", columns + "L1,5 Market Square,60601,AVAILABLE,24 hours,LARGE,1,yes\n")
    shipments = write("shipments.csv", "shipment_id,package_type\nFRESH,PERISHABLE\n")
    assert parceldesk("import", "shipments", shipments, "--db", "desk.db").returncode == 0
    records = by_line(
        "FRESH,2026-03-03T11:00,ATTEMPTED,,C1,60601,SMALL,3\nPLAIN,2026-03-03T10:00,ATTEMPTED,,C2,60601,SMALL,3\n",
        lockers=lockers,
    )
    assert (records[3]["locker_id"], records[2]["resolution"], records[2]["priority"]) == ("L1", "REPLACE", "P1")


def test_a_playbook_changes_the_decision_and_maps_a_carriers_code():
    playbook = write("ours.yaml", "company: Acme\nstatus_codes: {ZZ9: REFUSED}\n")
    record = by_line(DAY, playbook=playbook)[5]
    assert (record["resolution"], record["message"][:5]) == ("RETURN_TO_SENDER", "Acme:")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["run", "missing.csv"], "missing.csv"),
        (["run", "narrow.csv"], "status_code"),
        (["run", "scans.csv", "--playbook", "typo.yaml"], "triage.max_atempts"),
        (["run", "scans.csv", "--db", "mysql://x/y"], "postgresql://"),
        (["run", "scans.csv", "--db", "narrow.csv"], "not a database"),
        (["run", "scans.csv", "--db", "no/such/folder.db"], "no/such/folder.db"),
        (["explain", "A"], "no database"),
    ],
)
def test_a_mistake_gets_one_plain_sentence_and_exit_2(arguments, says):
    write("scans.csv", HEADER + DAY)
    write("narrow.csv", "shipment_id,timestamp\n" + "A,2026-03-03\n" * 20)
    write("typo.yaml", "triage: {max_atempts: 4}")
    done = parceldesk(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert says in done.stderr


def test_the_python_api_raises_its_one_error():
    with pytest.raises(api.ParceldeskError, match=r"missing\.csv"):
        list(api.run("missing.csv", db="desk.db"))


def test_the_python_api_warns_of_each_rejected_customer_and_locker():
    customers = write("customers.csv", "customer_id,tier\nC1,VIP\nC2,EMPEROR\n")
    columns = "locker_id,address,zip_code,capacity_status,operating_hours,max_package_size\n"
    lockers = write("lockers.csv", columns + "L1,5 Market Square,60601,AVAILABLE,24 hours,COLOSSAL\n")
    with pytest.warns(UserWarning, match="Rejected") as warned:
        assert len(by_line(DAY, customers=customers, lockers=lockers)) == 5
    places = [str(each.message).partition(":")[0] for each in warned]
    assert places == ["Rejected customers.csv line 3", "Rejected lockers.csv line 2"]


def test_users_text_stays_text_in_a_spreadsheet_and_a_terminal():
    scans = write("scans.csv", HEADER + "=1+1,2026-03-03T10:00,LOST,,,,,\n[red]x[/b],2026-03-03T10:00,LOST,,,,,\n")
    assert "[red]x[/b]" in parceldesk("run", scans, "--db", "desk.db").stdout
    rows = csv.DictReader(io.StringIO(parceldesk("export", "--db", "desk.db", "--format", "csv").stdout))
    assert sorted(row["shipment_id"] for row in rows) == ["'=1+1", "[red]x[/b]"]


def test_the_demo_shows_every_situation_and_trigger_and_explain_gives_the_reasons():
    done = parceldesk("demo", "--db", "desk.db", "--format", "jsonl")
    records, policy = records_of(done), default_policy()
    wanted = {rule.clause for rule in (*policy.situations.values(), *policy.triggers.values())}
    assert wanted - {clause for record in records for clause in record["clauses"]} == set()
    assert (done.returncode, len({record["shipment_id"] for record in records})) == (0, 330)

    rerouted = next(record for record in records if record["locker_id"] == "LK-MARKET")
    story = parceldesk("explain", rerouted["shipment_id"], "--db", "desk.db").stdout
    for reason in ("Third try", "R3: Delivery has failed", "Locker LK-MARKET: is in 60601", "Slot reserved"):
        assert reason in story


@pytest.fixture
def big_day():
    files = {
        "scans": feed.scans(7_000, on_their_way=300),
        "customers": feed.customers(7_000),
        "lockers": feed.lockers(),
    }
    scans, customers, lockers = (str(feed.write_csv(Path(f"{name}.csv"), rows)) for name, rows in files.items())
    return ["run", scans, "--customers", customers, "--lockers", lockers, "--format", "jsonl", "--db"]


def assert_as_an_unbroken_run(command, db):
    assert parceldesk(*command, db).returncode == 0
    assert parceldesk(*command, "unbroken.db").returncode == 0
    exported = parceldesk("export", "--db", db).stdout
    assert exported.count("\n") > 100
    assert exported == parceldesk("export", "--db", "unbroken.db").stdout
    assert sizes(db) == sizes("unbroken.db")


def test_a_run_killed_part_way_and_run_again_ends_as_an_unbroken_one(big_day, db_url):
    for records_seen in (1, 3_000):
        command = [sys.executable, "-m", "parceldesk", *big_day, db_url]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
            for _ in range(records_seen):
                run.stdout.readline()
            run.kill()
    assert_as_an_unbroken_run(big_day, db_url)


def test_a_run_that_died_between_taking_scans_and_deciding_them_is_finished_by_the_next(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("parceldesk.file_run.settle", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            by_line(DAY)
    by_line(DAY)
    assert [record["shipment_id"] for record in records_of(parceldesk("export", "--db", "desk.db"))] == ["B", "A"]


def run_live_with(depot, work):
    depot.runtime.advising, usual = replace(depot.runtime.advising, work=work), depot.runtime.advising
    try:
        return list(run_file(depot.runtime, Path(write("scans.csv", HEADER + "S1,2026-03-03T09:00,LOST,,,,,\n"))))
    finally:
        depot.runtime.advising = usual


def test_an_interrupted_run_leaves_its_exceptions_to_a_worker_at_once(any_depot):
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_live_with(any_depot, interrupted)
    any_depot.advise()
    assert any_depot.state().blocked


def test_a_slow_run_keeps_its_exceptions_on_a_lease_as_short_as_a_workers(depot, clock, monkeypatch):
    def slowly(claims, work=depot.runtime.advising.work):
        clock.advance(hours=1)
        eventually(lambda: [job.leased_until for job in depot.rows(jobs)] == [clock() + LEASE], 10)
        return work(claims)

    monkeypatch.setattr("parceldesk.file_run.RENEW_EVERY", timedelta(milliseconds=20))
    ((finished,),) = run_live_with(depot, slowly)
    assert finished.record["decided_by"] == "rules"


def test_a_full_disk_gives_a_plain_error_and_loses_nothing_acknowledged(big_day):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000))

    done = parceldesk(*big_day, "desk.db", preexec_fn=small_disk)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    acknowledged = {record["line"] for record in records_of(done)}
    again = {record["line"]: record["outcome"] for record in records_of(parceldesk(*big_day, "desk.db"))}
    assert {again[line] for line in acknowledged} == {"duplicate"}
    assert_as_an_unbroken_run(big_day, "desk.db")


def test_help_imports_nothing_heavy():
    probe = "import sys, parceldesk.cli; print(*sorted({'pydantic', 'sqlalchemy', 'rich', 'yaml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout == "\n"
