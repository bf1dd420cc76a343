"""A full disk or a locked database: a clear error, and nothing lost that was acknowledged."""

import json
import os
import resource
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import httpx
import pytest
from sqlalchemy import select

from ledger.core.database import Database
from ledger.tables.projections import shipments
from tests.api import bearer, client_for, serving
from tests.depot import parceldesk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a limit on file size stands in for a full disk")


def scan(number, status="IN_TRANSIT", second=0):
    at = f"2026-03-03T{9 + number // 60:02}:{number % 60:02}:{second:02}Z"
    return {"shipment_id": f"S{number}", "timestamp": at, "status_code": status, "status_description": "x " * 200}


def feed(shipment_count):
    """Each exception ends a batch, so the file is many transactions."""
    rows = [row for number in range(shipment_count) for row in (scan(number, "ATTEMPTED"), scan(number, second=1))]
    Path("scans.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "scans.jsonl"


def stored(db):
    with closing(Database(str(db))) as database, database.reading() as connection:
        if database.is_sqlite:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        return set(connection.scalars(select(shipments.c.shipment_id)))


def impatient(db_url):
    return f"{db_url}?timeout=0.2"


@contextmanager
def locked(depot):
    with depot.ledger.database.writing() as connection:
        if not depot.ledger.database.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE events, scans IN EXCLUSIVE MODE")
        yield


def test_run_on_a_disk_that_fills_keeps_every_row_it_printed_and_finishes_when_run_again():
    command = ("run", feed(60), "--db", "desk.db", "--format", "jsonl")
    full = parceldesk(*command, preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2**21, 2**21)))
    (error,) = full.stderr.splitlines()
    assert (full.returncode, "free space" in error) == (2, True), error
    printed = [json.loads(line) for line in full.stdout.splitlines()]
    assert 0 < len(printed) < 120
    assert {record["shipment_id"] for record in printed} <= stored("desk.db")

    assert parceldesk(*command).returncode == 0
    decided = [json.loads(line) for line in parceldesk("export", "--db", "desk.db").stdout.splitlines()]
    assert [record["shipment_id"] for record in decided] == [f"S{number}" for number in range(60)]
    assert {record["case_id"] for record in printed} <= {record["case_id"] for record in decided}


def test_run_whose_output_has_no_room_says_so():
    command = [sys.executable, "-m", "parceldesk", "run", feed(1), "--db", "desk.db", "--format", "jsonl"]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=buffered, check=False)
    assert done.returncode == 2, done.stderr
    assert done.stderr.splitlines()[-1].startswith("Cannot write the output: No space left"), done.stderr


def test_run_on_a_locked_database_says_so_and_acknowledges_nothing(any_depot, db_url):
    with locked(any_depot):
        done = parceldesk("run", feed(2), "--live", "--db", impatient(db_url), "--format", "jsonl")
    (error,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, stored(db_url)) == (2, "", set())
    assert "Another program is holding it" in error


def test_the_api_on_a_disk_that_fills_keeps_all_it_accepted_and_recovers_unaided(depot, tmp_path):
    headers, db, accepted = bearer(depot), depot.ledger.database, set()
    db.close()
    with serving(db, tmp_path / "log") as server, httpx.Client(base_url=server.url, headers=headers) as api:
        most = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (2**19, most[1]))
        for number in count():
            answer = api.post("/scans", json=scan(number), timeout=60)
            if answer.status_code != 200:
                break
            accepted.add(f"S{number}")
        assert (answer.status_code, answer.headers["Retry-After"], bool(accepted)) == (503, "5", True)
        health = api.get(server.url.replace("/api/v1", "/healthz"), timeout=60)
        assert (health.status_code, health.json()["causes"]) == (503, {"database": "The database's disk is full."})
        assert {each["shipment_id"] for each in api.get("/shipments", timeout=60).json()["items"]} == accepted
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, most)
        assert api.post("/scans", json=scan(number), timeout=60).json()["results"][0]["outcome"] == "routine"
    assert stored(db) == accepted | {f"S{number}"}
    assert "free space" in (tmp_path / "log").read_text()


def test_the_api_on_a_locked_database_still_reads_and_asks_for_the_write_again(any_depot, db_url, open_depot):
    served = open_depot(impatient(db_url))
    api = client_for(served)
    api.post("/scans", json=scan(1))
    with locked(any_depot):
        answer = api.post("/scans", json=[scan(2), scan(3, "BEAMED_UP")])
        assert api.get("/shipments/S1").status_code == 200
        assert "locked" in api.get("http://testserver/healthz").json()["causes"]["database"]
    assert (answer.status_code, answer.headers["Retry-After"], stored(db_url)) == (503, "5", {"S1"})
    assert any_depot.ledger.database.url.database not in answer.text
    assert api.post("/scans", json=scan(2)).json()["results"][0]["outcome"] == "routine"
    served.ledger.database.close()


@pytest.mark.parametrize(
    ("condition", "mend"),
    [("disk_full", "free space"), ("read_only_sql_transaction", "primary"), ("insufficient_privilege", "must own")],
)
def test_a_postgresql_that_cannot_commit_acknowledges_nothing(postgres_url, open_depot, caplog, condition, mend):
    depot = open_depot(postgres_url)
    with depot.ledger.database.writing() as connection:  # a trigger raises the server's own error, at the last moment
        connection.exec_driver_sql(
            f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {condition}; END'; "
            "CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON scans INITIALLY DEFERRED "
            "FOR EACH ROW EXECUTE FUNCTION fail()"
        )
    api = client_for(depot)
    assert (api.post("/scans", json=scan(1)).status_code, stored(postgres_url)) == (503, set())
    assert mend in caplog.text
    with depot.ledger.database.writing() as connection:
        connection.exec_driver_sql("DROP TRIGGER fail ON scans")
    assert api.post("/scans", json=scan(1)).json()["results"][0]["outcome"] == "routine"
    depot.ledger.database.close()
