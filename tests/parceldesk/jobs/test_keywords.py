"""What Twilio's own keywords, channels and error codes mean for texting a number."""

import pytest

from ledger.messaging.inbound import stranger_stream
from parceldesk import ParceldeskError
from parceldesk.sending_control import allow_texts
from tests.depot import parceldesk
from tests.loop import PHONE


def is_texted(loop, twilio, shipment_id="NEXT"):
    before = len(twilio.messages)
    loop.missed(shipment_id=shipment_id)
    return len(twilio.messages) > before


def test_a_reply_over_rcs_is_its_customers(loop, twilio, dispatch):
    loop.no_address()
    loop.reply("Apt 4B", phone=f"rcs:{PHONE}")
    assert dispatch.actions == ["hold", "redeliver"]
    loop.reply("STOP", phone=f"rcs:{PHONE}")
    assert not is_texted(loop, twilio)


@pytest.mark.parametrize("word", ["STOP", "Cancel", "quit"])
def test_a_stop_with_an_attachment_is_a_stop_and_a_person_sees_it(loop, twilio, word):
    loop.no_address()
    loop.reply(word, NumMedia="1")
    assert loop.triggers()
    assert not is_texted(loop, twilio)


@pytest.mark.parametrize(("word", "fields"), [("help", {}), ("AYUDA", {"OptOutType": "HELP"})])
def test_a_call_for_help_is_a_notice_and_leaves_the_question_open(loop, word, fields):
    loop.no_address()
    timers = loop.state().timers
    loop.reply(word, **fields)
    assert (loop.triggers(), loop.state().timers) == ([], timers)
    assert loop.triggers(stranger_stream(loop.ledger.digest(PHONE))) == ["customer_wrote"]


def test_a_number_wrongly_taken_for_a_landline_can_be_allowed_again(loop, twilio, tmp_path):
    loop.missed()
    loop.receipt("undelivered", 30006)
    assert not is_texted(loop, twilio, "S2")
    done = parceldesk("sending", "allow", "(312) 555-0142", "--db", tmp_path / "desk.db")
    assert (done.returncode, done.stdout) == (0, "That number may be texted again.\n")
    assert is_texted(loop, twilio, "S3")
    assert not allow_texts(loop.ledger, PHONE)


@pytest.mark.parametrize(("code", "reply"), [(30006, "STOP"), (21610, None)])
def test_a_customers_own_stop_cannot_be_undone_for_them(any_loop, twilio, code, reply):
    any_loop.missed()
    any_loop.receipt("undelivered", code)
    if reply:
        any_loop.reply(reply)
    with pytest.raises(ParceldeskError, match="texting START"):
        allow_texts(any_loop.ledger, PHONE)
    assert not is_texted(any_loop, twilio)


@pytest.mark.parametrize("number", ["", "soon", "555"])
def test_what_is_no_phone_number_is_refused(depot, number):
    with pytest.raises(ParceldeskError, match="phone number"):
        allow_texts(depot.ledger, number)
