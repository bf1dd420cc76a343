"""Loading an old file live, with a worker running beside it."""

import csv
from datetime import timedelta

import pytest

from ledger.messaging.outbox import is_catching_up
from parceldesk import backlog
from parceldesk.file_run import run_file
from streams.files import FileError
from tests.api import client_for, eventually


def write_scans(path, loop, *scans):
    """Each scan is a time, a shipment, a status and a note."""
    rows = [loop.row(status, note, shipment_id, timestamp=at) for at, shipment_id, status, note in scans]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def load_beside_a_worker(loop, path):
    loop.worker.lanes = [lane for lane in loop.worker.lanes if lane is not loop.runtime.advising]
    for _ in run_file(loop.runtime, path, lambda *_: loop.work()):
        pass
    loop.work()


def held(loop):
    with loop.ledger.reading() as connection:
        return is_catching_up(connection, loop.clock())


def test_last_weeks_file_returns_no_parcel_and_tells_no_one_of_a_case_that_it_settles(
    any_loop, twilio, smtp, dispatch, tmp_path
):
    path = write_scans(
        tmp_path / "week.csv",
        any_loop,
        ("2026-02-23 10:00", "HELD", "ADDRESS_ISSUE", "Address not found"),
        ("2026-02-23 11:00", "REFUSED", "REFUSED", "Customer refused the parcel"),
        ("2026-02-24 11:00", "OPEN", "ADDRESS_ISSUE", "Address not found"),
        ("2026-02-27 10:00", "HELD", "DELIVERED", ""),
        ("2026-02-27 11:00", "REFUSED", "DELIVERED", ""),
        ("2026-03-03 09:00", "TODAY", "ATTEMPTED", "Nobody home"),
        ("2026-03-03 09:10", "FRESH", "ATTEMPTED", "Nobody home"),
        ("2026-03-03 09:50", "TODAY", "DELIVERED", ""),
    )
    load_beside_a_worker(any_loop, path)
    any_loop.wait(days=3)
    posted = {post["data"]["shipment_id"]: post["data"]["action"] for post in dispatch.posts}
    assert (posted, len(dispatch.posts)) == ({"OPEN": "hold", "FRESH": "redeliver"}, 2)
    # Its second text owns up to the day that passed with no visit.
    assert (["FRESH" in body for body in twilio.bodies], smtp.emails) == ([True, True], [])
    assert "promise_missed" in any_loop.triggers("FRESH")
    assert any_loop.triggers("HELD") == any_loop.triggers("REFUSED") == []
    assert sorted(any_loop.triggers("OPEN")) == ["customer_unreachable", "stalled"]


def test_a_deadline_that_is_due_waits_for_the_file_that_settles_it(loop, dispatch, tmp_path):
    loop.no_address()
    loop.clock.advance(days=3)
    path = write_scans(tmp_path / "scans.csv", loop, ("2026-03-04 10:00", "S1", "DELIVERED", ""))
    with backlog.loading(loop.ledger, path):
        loop.work()
    load_beside_a_worker(loop, path)
    assert (dispatch.actions, loop.state().case.ending) == (["hold"], "delivered")


def test_the_hold_is_taken_before_the_file_is_even_read(loop, tmp_path, monkeypatch):
    def unreadable(*_):
        assert held(loop)
        raise FileError("unreadable")

    monkeypatch.setattr("parceldesk.file_run.sorted_scans", unreadable)
    with pytest.raises(FileError):
        list(run_file(loop.runtime, tmp_path / "scans.csv"))
    assert not held(loop)


def test_one_loader_that_finishes_does_not_end_anothers_hold(any_loop, tmp_path):
    with backlog.loading(any_loop.ledger, tmp_path / "long.csv"):
        with backlog.loading(any_loop.ledger, tmp_path / "short.csv"):
            any_loop.runtime.intake.caught_up()
        assert held(any_loop)
    assert not held(any_loop)


def test_a_slow_load_keeps_its_hold_and_one_that_dies_loses_it_after_ten_minutes(loop, tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "RENEW_EVERY", timedelta(milliseconds=20))
    with pytest.raises(KeyboardInterrupt), backlog.loading(loop.ledger, tmp_path / "scans.csv"):
        loop.clock.advance(hours=1)
        eventually(lambda: held(loop))
        raise KeyboardInterrupt
    assert held(loop)
    loop.clock.advance(minutes=10)
    assert not held(loop)


def test_a_backlog_posted_to_the_api_sends_nothing_of_a_case_that_a_later_request_settles(loop, twilio, dispatch):
    api = client_for(loop)
    api.post("/scans?catching_up=true", json=loop.row("ATTEMPTED", "Nobody home", timestamp="2026-03-03 08:00"))
    loop.work()
    api.post("/scans?catching_up=false", json=loop.row("DELIVERED"))
    assert not held(loop)
    loop.work()
    assert (twilio.messages, dispatch.posts, loop.state().case.ending) == ([], [], "delivered")


def test_an_api_hold_is_ended_only_by_its_own_token_saying_so_or_by_ten_minutes_of_silence(any_loop):
    loader, other = client_for(any_loop, "loader"), client_for(any_loop, "other")
    for api, query in ((loader, "?catching_up=true"), (loader, ""), (other, "?catching_up=false")):
        assert api.post(f"/scans{query}", json=[]).status_code == 200
        assert held(any_loop)
    any_loop.clock.advance(minutes=10)
    assert not held(any_loop)
