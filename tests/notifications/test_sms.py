"""The real SDK against the fake."""

import logging
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest

from notifications.channel import Outgoing
from notifications.sms.sender import TwilioSender
from notifications.sms.webhooks import is_signed, receipt_in
from rules.messages.handover import Remedy
from rules.terms import Attempt
from tests.fakes.stalling import ENDLESS_HEADERS, Stalling
from tests.fakes.twilio import ACCOUNT, OUR_NUMBER, TOKEN
from tests.loop import PHONE

REMEDIES = {
    Remedy.RETRY: [20429, 30036],
    Remedy.RETRY_SLOWLY: [21611, 30001, 30610],
    Remedy.RETRY_ONCE: [30003, 30008],
    Remedy.OTHER_CHANNEL: [21211, 21612, 30004, 30005, 30450, 39999],
    Remedy.SUPPRESS: [21610, 21614, 21635, 30006],
    Remedy.REPORT: [21408, 21602, 21608, 21617, 30007],
    Remedy.PAUSE: [20003, 20005, 20404, 21212, 21606, 21609, 30002, 30032, 30033, 30034, 30037],
    Remedy.OVER_LIMIT: [30022, 30023, 30027, 30035, 30454, 63038],
}


@pytest.fixture
def sender(twilio):
    return TwilioSender(
        ACCOUNT, TOKEN, "https://parcels.example.com/status", OUR_NUMBER, base_url=twilio.url, timeout=60
    )


def send(sender):
    return sender.send(text("Hello"))


def text(body):
    return Outgoing(Attempt("msg_1", 1), PHONE, "", body, timedelta(days=2))


@pytest.mark.parametrize("remedy", Remedy)
def test_each_error_code_has_one_outcome_whether_it_comes_at_once_or_in_a_receipt(sender, twilio, remedy):
    for code in REMEDIES[remedy]:
        twilio.mishaps.append(code)
        at_once, later = (
            send(sender),
            receipt_in({"MessageSid": "SM1", "MessageStatus": "failed", "ErrorCode": str(code)}),
        )
        assert (at_once.status, at_once.remedy, later.remedy) == ("failed", remedy, remedy), code
        assert str(code) in at_once.reason
        assert PHONE not in at_once.reason  # Twilio's own words quote it


def test_a_timeout_leaves_the_outcome_unknown(sender, twilio):
    gave_up = Event()
    twilio.mishaps.append(lambda _: gave_up.wait(60))
    handover = send(replace(sender, timeout=1))
    gave_up.set()
    assert handover.status == "unknown"


def test_headers_that_never_end_leave_the_outcome_unknown_at_the_deadline(sender):
    with Stalling(ENDLESS_HEADERS) as server:
        assert send(replace(sender, base_url=f"http://{server.address}", timeout=1)).status == "unknown"


def test_a_refused_connection_is_safe_to_retry(sender, twilio):
    twilio.close()
    assert send(sender).remedy is Remedy.RETRY
    assert "cannot be reached" in sender.check()


def test_a_wrong_token_pauses_and_is_found_by_the_check_which_sends_nothing(sender, twilio):
    wrong = replace(sender, auth_token="wrong")
    assert send(wrong).remedy is Remedy.PAUSE
    assert "TWILIO_AUTH_TOKEN" in wrong.check()
    assert (sender.check(), twilio.messages) == (None, [])


def test_a_search_finds_only_a_recent_text_with_those_words_and_logs_no_number(sender, twilio, clock, caplog):
    caplog.set_level(logging.INFO)
    sid = send(sender).provider_id
    assert sender.find(text("Hello"), clock(), known=[]).provider_id == sid
    assert sender.find(text("Hello"), clock(), known=[sid]) is None
    assert sender.find(text("Goodbye"), clock(), known=[]) is None
    assert sender.find(text("Hello"), clock() + timedelta(minutes=3), known=[]) is None
    assert PHONE[1:] not in caplog.text


def test_a_signature_covers_blank_and_untrimmed_values():
    url, signature = "https://app.example/sms?o=1", "E5oyyBojJagassD7WcDRtqrnYfQ="
    form = {"Body": "hi ", "From": "+15005550010", "FromCity": "", "MessageSid": "SM1"}
    assert is_signed("tok", url, form, signature)
    assert not is_signed("tok", url, form | {"Body": "hi"}, signature)
