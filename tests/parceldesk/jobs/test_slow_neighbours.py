"""A provider or database that is slow or away costs only its own work, and nobody is told twice."""

import signal
import sys

from benchmarks.environment import ROOT, only_settings
from benchmarks.rig import Process, until
from ledger.core.database import StoreUnavailableError
from ledger.core.holds import hold
from ledger.tables.operations import jobs
from notifications.email.sender import SmtpSender
from tests.fakes.dispatch import SECRET
from tests.fakes.stalling import ENDLESS_HEADERS, Stalling


def test_texts_go_while_the_mail_relay_says_nothing(loop, twilio, monkeypatch):
    loop.customer("C2", sms_consent=False)
    for number in range(6):
        loop.scan("ATTEMPTED", "Nobody home", f"E{number}", customer_id="C2", package_type="FRAGILE")
    relay = Stalling().__enter__()
    monkeypatch.setenv("PARCELDESK_SMTP_URL", f"smtp://{relay.address}")
    monkeypatch.setattr(SmtpSender.__init__, "__defaults__", (None, 250))

    with loop.worker.running():
        try:
            assert relay.called.wait(60)
            loop.clock.advance(seconds=1)
            loop.scan("ATTEMPTED", "Nobody home")
            until(lambda: twilio.messages, "the text")
        finally:
            relay.__exit__()


def test_an_email_is_not_followed_by_a_text_when_the_database_blips_just_after_it(any_loop, twilio, smtp, monkeypatch):
    database, outage = any_loop.ledger.database, []
    writing = database.writing

    def writing_unless_away():
        if outage:
            raise outage.pop()
        return writing()

    monkeypatch.setattr(database, "writing", writing_unless_away)
    smtp.on_email = lambda: outage.append(StoreUnavailableError("The database is away."))
    any_loop.customer(tier="VIP")
    any_loop.missed()
    any_loop.wait(minutes=5)
    assert (len(smtp.emails), twilio.messages, any_loop.message().status) == (1, [], "sent")


def test_sending_goes_on_when_the_clock_is_put_back(any_loop, twilio, dispatch, monkeypatch):
    monkeypatch.setenv("PARCELDESK_SENDS_PER_MINUTE", "2")
    for number in range(5):
        any_loop.customer(f"C{number}x")
    any_loop.clock.set("2026-03-03 15:00")
    for number in range(3):
        any_loop.clock.advance(minutes=2)
        any_loop.missed(shipment_id=f"S{number}", customer_id=f"C{number}x")
    any_loop.clock.advance(minutes=2)
    dispatch.answers.append(503)
    any_loop.missed(shipment_id="S3", customer_id="C3x")

    any_loop.clock.advance(hours=-3)
    any_loop.missed(shipment_id="S4", customer_id="C4x")
    assert len(twilio.messages) == 5


def test_a_backlog_holds_sending_no_longer_because_the_clock_was_put_back(loop, twilio):
    loop.wait_until("2026-03-03 15:00")
    hold(loop.ledger, "a loader that dies")
    loop.clock.advance(hours=-3)
    loop.missed()
    assert not twilio.messages
    loop.wait(minutes=11)
    assert len(twilio.messages) == 1


def test_sigterm_ends_a_worker_whose_dispatch_never_finishes_its_answer(depot, tmp_path):
    depot.scan("ATTEMPTED", "Nobody home")
    with Stalling(ENDLESS_HEADERS) as dispatch:
        settings = {"PARCELDESK_DISPATCH_URL": f"http://{dispatch.address}", "PARCELDESK_DISPATCH_SECRET": SECRET}
        command = [sys.executable, "-m", "parceldesk", "worker", "--db", str(tmp_path / "desk.db")]
        worker = Process(command, only_settings({"PYTHONPATH": str(ROOT), **settings}), tmp_path / "worker.log")
        try:
            assert dispatch.called.wait(120)
            assert worker.stop() == 0
        finally:
            worker.stop(signal.SIGKILL)
    assert [job.in_doubt for job in depot.rows(jobs) if job.kind == "dispatch"] == [True]
