"""A database of every released format opens, whole, and carries on."""

import json
import shutil
from pathlib import Path

import pytest

from inbox.logins import Logins
from ledger.migrations import known_revisions
from ledger.tables.log import events, scans
from rules.events import Event, ScanRecorded
from tests.depot import parceldesk
from tests.inbox.staff import PASSWORD

FOLDER = Path(__file__).parent / "formats"


@pytest.fixture(params=sorted(FOLDER.glob("*.sqlite")), ids=lambda path: path.stem)
def released(request):
    shutil.copy(request.param, "desk.db")
    return request.param


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_it_exports_what_it_did_and_rebuilds_to_the_same(released, open_depot):
    depot = open_depot()
    projections = depot.projections()

    assert parceldesk("rebuild", "--db", "desk.db").returncode == 0

    assert depot.projections() == projections
    now = records(parceldesk("export", "--db", "desk.db", "--format", "jsonl").stdout)
    for before, after in zip(records(released.with_suffix(".jsonl").read_text()), now, strict=True):
        assert before == {field: after[field] for field in before}


@pytest.mark.usefixtures("released")
def test_it_knows_its_scans_logins_and_stops_and_finishes_its_jobs(twilio, smtp, open_depot):
    depot = open_depot()
    version = depot.state().version
    depot.take(depot.row("ATTEMPTED", "Nobody home", attempt_number=2))
    assert depot.state().version == version
    assert Logins(depot.ledger).log_in("maya", PASSWORD, "127.0.0.1")

    depot.clock.set("2026-03-05 16:00")
    depot.work()
    depot.work()

    assert [depot.state(each).standing.resolution for each in ("S4", "S6")] == ["RETURN_TO_SENDER"] * 2
    assert ([email["To"] for email in smtp.emails], twilio.messages) == (["ada@example.com"], [])


def test_the_present_format_has_a_database_with_every_kind_of_event(open_depot):
    shutil.copy(FOLDER / f"{known_revisions()[-1]}.sqlite", "desk.db")

    depot = open_depot()
    stored = {row.name for row in depot.rows(events)} | {ScanRecorded.name for _ in depot.rows(scans)}
    assert stored >= {kind.name for kind in Event.__subclasses__()}
