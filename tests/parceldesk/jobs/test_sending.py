"""The last look before a message goes, and what holds the outbox back."""

import pytest

from ledger.core.metadata import Mode
from parceldesk.jobs.inbound import take_text
from parceldesk.sending_control import resume_sending, stop_sending
from rules.cases.react import JobKind
from rules.messages.sms import is_gsm
from tests.loop import PHONE, Loop


def test_until_a_provider_is_configured_a_message_is_recorded_as_not_sent(depot):
    depot.customer()
    depot.scan("ATTEMPTED", "Nobody home")
    depot.work()
    message = depot.state().message
    assert (message.status, message.reason) == ("not_sent", "no SMS provider is configured")
    assert depot.state().order is None


def test_a_question_that_was_never_sent_starts_no_deadline(depot):
    depot.customer()
    depot.scan("ADDRESS_ISSUE", "Address not found")
    depot.work()
    assert [call.trigger for call in depot.state().open_order.referrals] == ["message_not_sent"]
    assert not depot.state().timers


def test_a_text_goes_to_an_e164_number_in_gsm7_and_explains_stop(loop, twilio):
    loop.customer(name="Zoë O’Neil", phone="(312) 555-0142")
    loop.missed()
    (message,) = twilio.messages
    assert message["to"] == PHONE
    assert is_gsm(message["body"])
    assert int(message["num_segments"]) <= 2
    assert message["body"].endswith("Reply STOP to opt out.")


def test_a_messaging_service_can_stand_in_for_the_number(loop, twilio, monkeypatch):
    monkeypatch.delenv("TWILIO_FROM")
    monkeypatch.setenv("TWILIO_MESSAGING_SERVICE_SID", "MG" + "1" * 32)
    loop.missed()
    assert (twilio.messages[0]["messaging_service_sid"], loop.message().status) == ("MG" + "1" * 32, "sent")


def test_a_vip_is_told_by_email(loop, twilio, smtp):
    loop.customer(tier="VIP")
    loop.missed()
    (email,) = smtp.emails
    assert (email["To"], email["Subject"]) == ("ada@example.com", "Parceldesk: an update on parcel S1")
    assert not twilio.messages


@pytest.mark.parametrize(
    ("zone", "scanned", "goes"),
    [
        (None, "2026-03-03 20:00", "2026-03-04 09:00"),
        (None, "2026-03-07 23:00", "2026-03-08 09:00"),  # the night that the clocks go forward
        ("America/Los_Angeles", "2026-03-03 10:00", "2026-03-03 11:00"),
        ("America/New_York", "2026-03-03 19:30", "2026-03-04 08:00"),
    ],
)
def test_a_text_waits_for_nine_on_the_customers_own_clock(loop, twilio, zone, scanned, goes):
    loop.customer(timezone=zone)
    loop.clock.set(scanned)
    loop.missed()
    loop.clock.set(goes)
    loop.wait(seconds=-1)
    assert not twilio.messages
    loop.wait(seconds=1)
    assert len(twilio.messages) == 1


def test_twilio_may_not_queue_a_text_into_the_night(loop, twilio):
    loop.clock.set("2026-03-03 19:30")
    loop.missed()
    assert [form["ValidityPeriod"] for form in twilio.forms.values()] == ["1800"]


def test_a_fourth_text_in_a_day_goes_by_email(any_loop, twilio, smtp):
    for number in range(4):
        any_loop.missed(shipment_id=f"S{number}")
    assert (len(twilio.messages), len(smtp.emails)) == (3, 1)


def test_with_no_email_the_fourth_text_waits_for_tomorrow(loop, twilio):
    loop.customer("C2", email=None)
    for number in range(4):
        loop.missed(shipment_id=f"S{number}", customer_id="C2")
    loop.wait_until("2026-03-04 08:59")
    assert len(twilio.messages) == 3
    loop.wait(minutes=1)
    assert len(twilio.messages) == 4


@pytest.mark.parametrize("consent", [False, None])
def test_no_text_goes_without_consent(loop, twilio, smtp, consent):
    loop.customer("C2", sms_consent=consent)
    loop.missed(customer_id="C2")
    assert (len(twilio.messages), len(smtp.emails)) == (0, 1)


def test_consent_is_checked_again_when_the_text_is_due(loop, twilio, smtp):
    loop.clock.set("2026-03-03 21:30")
    loop.missed()
    loop.customer(sms_consent=False)
    loop.wait_until("2026-03-04 09:00")
    assert (len(twilio.messages), len(smtp.emails)) == (0, 1)


def test_only_the_newer_of_two_decisions_is_told(loop, twilio):
    loop.clock.set("2026-03-03 21:30")
    loop.missed()
    loop.wait(hours=1)
    loop.tell("REFUSED", "Customer refused the parcel")
    loop.wait_until("2026-03-04 09:00")
    first, _ = loop.state().messages.values()
    assert (first.status, first.reason) == ("dropped", "overtaken by a newer decision")
    assert ["returning it" in body for body in twilio.bodies] == [True]


def test_a_message_more_than_a_day_old_is_dropped(loop, twilio):
    loop.scan("ATTEMPTED", "Nobody home")
    loop.wait(hours=24, minutes=1)
    assert (loop.message().status, loop.message().reason, twilio.messages) == ("dropped", "too old to send", [])


def test_a_customer_who_must_be_asked_and_cannot_be_reached_goes_to_a_person(loop, dispatch):
    loop.customer("C2", phone=None, email=None)
    loop.no_address(customer_id="C2")
    assert (loop.message().reason, loop.triggers()) == ("no phone or email is on file", ["customer_unreachable"])
    loop.wait(days=5)
    assert dispatch.actions == ["hold"]


def test_messages_go_most_urgent_first_within_the_send_rate(any_loop, twilio, monkeypatch):
    monkeypatch.setenv("PARCELDESK_SENDS_PER_MINUTE", "2")
    urgencies = {
        "P4": {},
        "P3": {"attempt_number": 2},
        "P2": {"attempt_number": 3},
        "P1": {"package_type": "PERISHABLE"},
    }
    for name, fields in urgencies.items():
        any_loop.customer(name)
        any_loop.scan("ATTEMPTED", "Nobody home", name, customer_id=name, **fields)
    any_loop.work()
    any_loop.wait(seconds=59)
    assert len(twilio.messages) == 2
    any_loop.wait(seconds=1)
    assert [name for body in twilio.bodies for name in urgencies if f"parcel {name}" in body] == sorted(urgencies)


def test_a_stop_holds_messages_and_actions_until_sending_resumes(any_loop, twilio, dispatch):
    stop_sending(any_loop.ledger)
    any_loop.missed()
    any_loop.wait(hours=1)
    assert (twilio.messages, dispatch.posts) == ([], [])
    assert resume_sending(any_loop.ledger)
    any_loop.work()
    assert (len(twilio.messages), len(dispatch.posts)) == (1, 1)


def test_a_stop_takes_effect_between_one_text_and_the_next(loop, twilio):
    twilio.mishaps.append(lambda _: stop_sending(loop.ledger))
    loop.scan("ATTEMPTED", "Nobody home", "S1")
    loop.scan("ATTEMPTED", "Nobody home", "S2")
    loop.work()
    assert len(twilio.messages) == 1


def test_a_rehearsal_decides_and_sends_nothing_though_every_provider_is_configured(open_depot, twilio, smtp, dispatch):
    rehearsal = Loop(open_depot(mode=Mode.REHEARSAL), twilio)
    rehearsal.customer()
    rehearsal.no_address()
    rehearsal.wait(days=10)
    assert rehearsal.state().case.decision.plan.holds
    assert (twilio.messages, smtp.emails, dispatch.posts, rehearsal.state().order) == ([], [], [], None)


def test_a_stop_that_comes_while_a_text_is_being_readied_still_stops_it(any_loop, twilio, smtp, monkeypatch):
    ledger, lanes, read = any_loop.ledger, any_loop.worker.lanes, any_loop.ledger.dossiers

    def read_then_stop(*arguments):
        dossiers = read(*arguments)
        take_text(ledger, "SM1", PHONE, "STOP")
        return dossiers

    any_loop.worker.lanes = [lane for lane in lanes if lane.kind is not JobKind.SEND]
    any_loop.missed()
    monkeypatch.setattr(ledger, "dossiers", read_then_stop)
    any_loop.worker.lanes = [lane for lane in lanes if lane.kind is JobKind.SEND]
    any_loop.work()
    assert (twilio.messages, len(smtp.emails)) == ([], 1)
