"""What follows when a provider refuses a message, at once or in a later receipt."""

from itertools import permutations

import pytest

from parceldesk.sending_control import resume_sending
from tests.fakes.twilio import Webhook


@pytest.fixture(params=["at once", "in a receipt"])
def fail(request, loop, twilio):
    """Ask for an address by a text that fails with this code."""

    def fail_(code, shipment_id="S1"):
        if request.param == "at once":
            twilio.mishaps.append(code)
        loop.no_address(shipment_id)
        if request.param == "in a receipt":
            loop.receipt("undelivered", code)
        twilio.messages.clear()

    return fail_


@pytest.mark.parametrize(("code", "seconds"), [(20429, 30), (21611, 1800), (30003, 1800)])
def test_a_passing_fault_is_tried_again_later(loop, twilio, smtp, fail, code, seconds):
    fail(code)
    loop.wait(seconds=seconds - 1)
    assert not twilio.messages
    loop.wait(seconds=1)
    assert (len(twilio.messages), smtp.emails, loop.message().status) == (1, [], "sent")


def test_the_time_to_answer_runs_from_the_try_that_arrived(loop, dispatch, fail):
    fail(30003)
    loop.wait(minutes=30)
    loop.wait(hours=47, minutes=59)
    assert dispatch.actions == ["hold"]
    loop.wait(minutes=1)
    assert dispatch.actions == ["hold", "return"]


def test_a_phone_that_is_off_twice_gives_way_to_email(loop, smtp, fail):
    fail(30003)
    loop.wait(minutes=30)
    loop.receipt("undelivered", 30003)
    assert (len(smtp.emails), loop.message().channel) == (1, "EMAIL")


@pytest.mark.parametrize(("code", "texts_later"), [(21211, 1), (39999, 1), (21610, 0), (30006, 0)])
def test_a_bad_number_gives_way_to_email_and_some_are_never_texted_again(loop, twilio, smtp, fail, code, texts_later):
    fail(code)
    assert (len(smtp.emails), loop.triggers()) == (1, [])
    loop.missed(shipment_id="S2")
    assert len(twilio.messages) == texts_later


def test_a_fault_that_only_the_operator_can_mend_is_one_notice(loop, smtp, fail):
    fail(30007, "S1")
    fail(30007, "S2")
    assert (len(smtp.emails), loop.triggers("desk:provider")) == (2, ["provider_trouble"])
    assert loop.texts("comment", "desk:provider") == [
        "A message about S1 failed: the carrier filtered the text as spam (30007)."
    ]


def test_a_fault_of_the_account_pauses_texts_and_keeps_them(loop, twilio, smtp, fail):
    fail(30034)
    loop.missed(shipment_id="S2")
    loop.customer("VIP", tier="VIP")
    loop.missed(shipment_id="S3", customer_id="VIP")
    loop.wait(hours=1)
    assert (twilio.messages, len(smtp.emails), loop.triggers("desk:sms")) == ([], 1, ["sending_paused"])
    resume_sending(loop.ledger)
    loop.work()
    assert (len(twilio.messages), loop.triggers("desk:sms")) == (2, [])


def test_a_replayed_receipt_does_not_pause_texts_again(any_loop, twilio):
    any_loop.missed()
    suspended = twilio.receipt("failed", 30002)
    any_loop.post(suspended)
    resume_sending(any_loop.ledger)
    any_loop.post(suspended)
    any_loop.work()
    assert (len(twilio.messages), any_loop.triggers("desk:sms")) == (2, [])


def test_when_both_channels_fail_a_question_goes_to_a_person(loop, smtp, fail):
    smtp.mishaps.append("550 No such user")
    fail(30005)
    assert (loop.message().status, loop.triggers(), loop.state().timers) == ("failed", ["customer_unreachable"], {})


def test_an_email_that_is_put_off_is_tried_again_and_one_that_bounces_becomes_a_text(loop, twilio, smtp):
    loop.customer(tier="VIP")
    smtp.mishaps.extend(["451 Try later", "550 No such user"])
    loop.missed()
    assert not twilio.messages
    loop.wait(seconds=30)
    assert (smtp.emails, len(twilio.messages)) == ([], 1)


@pytest.mark.parametrize(
    ("last", "code", "status"), [("delivered", None, "delivered"), ("undelivered", 30005, "failed")]
)
def test_receipts_in_any_order_and_twice_over_leave_the_last_word(any_loop, twilio, last, code, status):
    for number, order in enumerate(permutations([("sending", None), ("sent", None), (last, code)])):
        any_loop.customer(f"C{number}x", email=None)
        any_loop.missed(shipment_id=f"S{number}", customer_id=f"C{number}x")
        for each in order * 2:
            any_loop.post(twilio.receipt(*each))
        assert any_loop.message(f"S{number}").status == status
    any_loop.wait(hours=2)
    assert len(twilio.messages) == 6


def test_a_delivered_text_is_not_sent_again_on_a_receipt_that_says_otherwise(loop, twilio, smtp, caplog):
    loop.missed()
    loop.receipt("delivered")
    loop.receipt("undelivered", 30008)
    loop.wait(hours=1)
    assert (loop.message().status, len(twilio.messages), smtp.emails) == ("delivered", 1, [])
    assert "both delivered and failed" in caplog.text


def test_a_receipt_may_beat_the_answer_to_the_send(any_loop, twilio):
    twilio.mishaps.append(lambda message: any_loop.post(twilio.receipt("delivered", message=message)))
    any_loop.missed()
    assert any_loop.message().status == "delivered"


def test_a_receipt_for_an_earlier_try_says_nothing_of_a_later_one(loop, twilio):
    loop.missed()
    loop.receipt("undelivered", 30003)
    loop.wait(minutes=30)
    loop.receipt("undelivered", 30003, twilio.messages[0])
    assert (loop.message().status, loop.message().provider_id) == ("sent", twilio.messages[1]["sid"])


@pytest.mark.parametrize("query", ["", "?attempt=nonsense", "?attempt=msg_0.99999999999999999999", "ours"])
def test_a_receipt_for_someone_elses_text_is_taken_and_ignored(loop, twilio, query):
    loop.missed()
    url, form = twilio.receipt("failed", 30002)
    loop.post(
        Webhook(url if query == "ours" else url.partition("?")[0] + query, {**form, "MessageSid": "SM" + "f" * 32})
    )
    assert (loop.message().status, loop.triggers("desk:sms")) == ("sent", [])


def test_an_account_over_its_limit_is_one_notice_and_a_text_waits_only_where_there_is_no_email(loop, twilio, smtp):
    loop.customer("C2", email=None)
    twilio.mishaps.extend([63038, 63038])
    loop.missed()
    loop.missed(shipment_id="S2", customer_id="C2")
    assert (len(smtp.emails), twilio.messages, loop.triggers("desk:provider")) == (1, [], ["provider_trouble"])
    loop.wait(minutes=30)
    assert loop.message("S2").status == "sent"
