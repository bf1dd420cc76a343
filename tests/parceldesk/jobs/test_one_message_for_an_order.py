"""Parcels of one order with the same outcome get one message, and each follows what becomes of it."""

import pytest

from benchmarks.rig import until
from notifications.sms.sender import TwilioSender
from rules.messages.sms import segments
from tests.loop import Loop

PARCELS = ["S1", "S2", "S3", "S4"]


class Killed(BaseException):
    """Nothing catches it, so the job is left as a dead worker leaves it."""


def order(loop, parcels=PARCELS):
    for name in parcels:
        loop.no_address(name, order_id="O1")


def statuses(loop, parcels=PARCELS):
    return {loop.message(name).status for name in parcels}


def test_one_text_names_them_all_and_starts_every_deadline(any_loop, twilio):
    order(any_loop)
    assert not twilio.messages
    any_loop.wait(minutes=1)
    (body,) = twilio.bodies
    assert "S1 (and S2, S3, and S4)" in body
    assert all("answer" in any_loop.state(name).timers for name in PARCELS)
    any_loop.receipt("delivered")
    assert statuses(any_loop) == {"delivered"}


def test_it_counts_once_against_the_daily_limit_and_the_send_rate(loop, twilio, smtp, monkeypatch):
    monkeypatch.setenv("PARCELDESK_SENDS_PER_MINUTE", "3")
    order(loop)
    loop.wait(minutes=1)
    loop.missed(shipment_id="T1")
    loop.missed(shipment_id="T2")
    assert (len(twilio.messages), smtp.emails) == (3, [])


def test_a_text_with_no_room_for_their_ids_counts_them(loop, twilio):
    order(loop, [f"PARCEL-{number:014}" for number in range(12)])
    loop.wait(minutes=1)
    (body,) = twilio.bodies
    assert ("(and 11 more)" in body, segments(body)) == (True, 2)


def test_a_parcel_that_is_delivered_meanwhile_is_left_out(loop, twilio):
    order(loop)
    loop.clock.advance(seconds=1)
    loop.tell("DELIVERED", shipment_id="S1")
    loop.wait(minutes=1)
    (body,) = twilio.bodies
    assert ("S1" in body, "S2 (and S3 and S4)" in body) == (False, True)


def test_a_text_that_fails_becomes_one_email(loop, twilio, smtp):
    order(loop)
    loop.wait(minutes=1)
    loop.receipt("undelivered", 30005)
    (email,) = smtp.emails
    assert "S1 (and 3 more)" in email["Subject"]
    assert "S1 (and S2, S3, and S4)" in email.get_content()
    assert statuses(loop) == {"sent"}


def test_a_lost_answer_is_settled_for_all_of_them(loop, twilio, smtp):
    twilio.mishaps.append("drop")
    order(loop)
    loop.wait(minutes=1)
    assert statuses(loop) == {"unknown"}
    loop.wait(seconds=15)
    loop.wait(hours=1)
    assert (statuses(loop), len(twilio.messages), smtp.emails) == ({"sent"}, 1, [])


def test_a_worker_that_dies_after_sending_causes_no_second_text(loop, open_depot, twilio, smtp, monkeypatch):
    def send_and_die(*arguments, send=TwilioSender.send):
        send(*arguments)
        raise Killed

    order(loop)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(TwilioSender, "send", send_and_die)
        loop.wait(minutes=1)
    restarted = Loop(open_depot(), twilio)
    for seconds in (1, 30, 15):
        restarted.wait(seconds=seconds)
    assert (statuses(restarted), len(twilio.messages), smtp.emails) == ({"sent"}, 1, [])


def test_senders_that_claim_its_parcels_at_once_send_one_text(any_loop, twilio, monkeypatch):
    monkeypatch.setenv("PARCELDESK_SENDS_PER_MINUTE", "1000")
    order(any_loop)
    any_loop.clock.advance(minutes=1)
    with any_loop.worker.running():
        until(lambda: statuses(any_loop) == {"sent"}, "every message")
    assert len(twilio.messages) == 1
