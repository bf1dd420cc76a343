"""A text whose fate is unknown is looked for, and never sent again on a guess."""

import pytest

from notifications.sms.sender import TwilioSender
from tests.loop import Loop


class Killed(BaseException):
    """Nothing catches it, so the job is left as a dead worker leaves it."""


@pytest.mark.parametrize("mishap", ["drop", "500", "garble"])
def test_a_text_whose_answer_was_lost_is_found_in_the_listing(loop, twilio, mishap):
    twilio.mishaps.append(mishap)
    loop.no_address()
    assert (loop.message().status, loop.state().timers) == ("unknown", {})
    loop.wait(seconds=15)
    (message,) = twilio.messages
    assert (loop.message().status, loop.message().provider_id) == ("sent", message["sid"])
    assert list(loop.state().timers) == ["answer"]


def test_a_receipt_settles_it_even_while_the_listing_lags(any_loop, twilio, smtp):
    twilio.mishaps.append("drop")
    twilio.lists_messages = False
    any_loop.missed()
    any_loop.wait(minutes=10)
    any_loop.receipt("delivered")
    any_loop.wait(hours=1)
    assert (any_loop.message().status, len(twilio.messages), smtp.emails) == ("delivered", 1, [])


def test_an_earlier_try_with_the_same_words_is_not_taken_for_it(loop, twilio):
    loop.missed()
    loop.receipt("failed", 30036)
    twilio.mishaps.append("lose")
    loop.wait(seconds=30)
    loop.wait(seconds=15)
    assert (loop.message().attempt, loop.message().status) == (2, "unknown")


def test_one_that_is_never_found_goes_by_email_and_not_by_text(loop, twilio, smtp):
    twilio.mishaps.append("lose")
    loop.missed()
    loop.wait(minutes=29)
    assert not smtp.emails
    loop.wait(minutes=2)
    assert (twilio.messages, len(smtp.emails), loop.message().status) == ([], 1, "sent")


def test_with_no_email_it_goes_to_a_person(loop, twilio):
    loop.customer("C2", email=None)
    twilio.mishaps.append("lose")
    loop.missed(customer_id="C2")
    loop.wait(minutes=31)
    assert (twilio.messages, loop.message().status, loop.triggers()) == ([], "failed", ["message_unconfirmed"])


def test_a_worker_that_dies_after_twilio_accepts_causes_no_second_text(loop, open_depot, twilio, monkeypatch):
    def send_and_die(*arguments, send=TwilioSender.send):
        send(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(TwilioSender, "send", send_and_die)
        loop.missed()
    restarted = Loop(open_depot(), twilio)
    restarted.wait(seconds=30)
    assert restarted.message().status == "unknown"
    restarted.wait(seconds=15)
    assert (restarted.message().status, len(twilio.messages)) == ("sent", 1)


def test_a_failure_whose_receipt_never_came_is_fetched(loop, twilio, smtp):
    loop.no_address()
    twilio.receipt("undelivered", 30005)
    loop.wait(hours=1)
    assert len(smtp.emails) == 1


def test_an_email_whose_answer_was_lost_is_not_emailed_again(loop, twilio, smtp):
    loop.customer(tier="VIP")
    smtp.mishaps.append("drop")
    loop.missed()
    loop.wait(minutes=1)
    assert (len(smtp.emails), len(twilio.messages)) == (1, 1)
