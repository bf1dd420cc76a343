"""Rehearsal and live, on a database that has no stamp when a process opens it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.core.metadata import Mode, ModeError
from ledger.core.rejections import keep_rejections
from rules.inputs import Rejection
from tests.api import eventually
from tests.depot import ORIGIN, parceldesk
from tests.inbox.staff import at_the_desk


def test_a_live_run_whose_rows_were_all_rejected_is_still_live_when_they_are_retried(open_depot):
    Path("scans.csv").write_text("shipment_id,timestamp,status_code\nS1,2026-03-03T10:00,ZZ9\n")
    Path("ours.yaml").write_text("status_codes: {ZZ9: REFUSED}\n")
    assert parceldesk("run", "scans.csv", "--live", "--db", "desk.db").returncode == 2
    assert parceldesk("rejected", "retry", "--playbook", "ours.yaml", "--db", "desk.db").returncode == 0
    depot = open_depot(mode=None)
    assert (depot.ledger.mode, bool(depot.state().awaiting)) == (Mode.LIVE, True)


def test_a_retry_never_chooses_the_mode(depot):
    with depot.ledger.transaction() as transaction:
        keep_rejections(transaction, "scans", [(ORIGIN, Rejection("Unreadable.", json.dumps(depot.row("LOST"))))])
    done = parceldesk("rejected", "retry", "--db", "desk.db")
    assert (done.returncode, "neither live nor a rehearsal" in done.stderr, depot.ledger.mode) == (2, True, None)


def test_a_live_worker_fires_no_timer_once_the_database_is_a_rehearsal(any_depot, open_depot, db_url, clock):
    any_depot.work()
    assert any_depot.ledger.mode is None
    rehearsal = open_depot(db_url, Mode.REHEARSAL)
    rehearsal.scan("IN_TRANSIT")
    rehearsal.ledger.database.close()
    clock.advance(days=7)
    with pytest.raises(ModeError, match="is a rehearsal"):
        any_depot.work()
    assert any_depot.state().order is None


def test_a_rehearsal_inbox_takes_no_ruling_once_the_database_is_live(open_depot):
    maya, live = at_the_desk(open_depot(mode=Mode.REHEARSAL)), open_depot()
    live.scan("LOST")
    refused = maya.rule(maya.case(), "approved")
    assert (refused.status, "This database is live" in refused.text, live.state().blocked) == (409, True, True)


@pytest.mark.parametrize(
    ("arguments", "stamp"),
    [(["worker"], Mode.REHEARSAL), (["serve", "--rehearsal"], Mode.LIVE)],
    ids=["worker", "serve"],
)
def test_a_process_stops_and_says_why_when_the_database_is_stamped_the_other_way(open_depot, arguments, stamp):
    log, command = Path("log"), [sys.executable, "-m", "parceldesk", *arguments, "--port", "0", "--db", "desk.db"]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            eventually(lambda: "http://127.0.0.1" in log.read_text(), 120)
            open_depot(mode=stamp).take({})
            assert process.wait(60) == 2
        finally:
            process.kill()
    assert log.read_text().splitlines()[-1].startswith("This database is")
