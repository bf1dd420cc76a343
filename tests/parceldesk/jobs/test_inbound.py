"""What a customer's text does to their parcels."""

import pytest

from ledger.messaging.inbound import stranger_stream
from ledger.privacy.erasure import erase_customer
from ledger.tables.messaging import inbound_texts
from ledger.tables.personal import texts
from rules.terms import Timer
from tests.loop import PHONE

CRUSHED = ("DAMAGED", "One corner crushed, contents shifting")
LOCKED_OUT = ("ATTEMPTED", "Gate locked, no access code")
NO_ADDRESS = ("ADDRESS_ISSUE", "Address not found")


@pytest.mark.parametrize(
    ("scan", "reply", "action", "details"),
    [
        (CRUSHED, "1", "redeliver", None),
        (CRUSHED, "2", "replace", None),
        (LOCKED_OUT, "Gate code is 4471#", "redeliver", "Gate code is 4471#"),
        (NO_ADDRESS, "14 Alder Way, apt 4B. Ada", "redeliver", "14 Alder Way, apt 4B. Ada"),
    ],
)
def test_an_answer_releases_the_hold_and_ends_the_wait(loop, twilio, dispatch, scan, reply, action, details):
    loop.tell(*scan)
    loop.reply(reply)
    assert twilio.bodies[1].count("for your reply") == 1
    assert Timer.ANSWER not in loop.state().timers
    assert dispatch.actions == ["hold", action]
    assert (dispatch.posts[1]["data"]["details"], loop.triggers()) == (details, [])


def test_a_customer_may_ask_for_a_fourth_attempt_and_so_free_the_slot(loop, dispatch):
    loop.locker(free_slots=1)
    loop.missed(attempt=3)
    loop.reply("1")
    assert (dispatch.actions, loop.state().slot) == (["reroute", "redeliver"], None)
    assert list(loop.state().timers) == [Timer.PROMISED_DAY]


@pytest.mark.parametrize(
    ("reply", "trigger"),
    [("I moved to 9 Pine Ct", "new_address"), ("who is this", "unclear_answer"), ("ok", "unclear_answer")],
)
def test_anything_else_goes_to_a_person_with_the_text_and_the_parcel_is_not_returned(loop, dispatch, reply, trigger):
    loop.no_address()
    loop.reply(reply)
    loop.wait(hours=72)
    assert (loop.triggers(), loop.texts("reply"), dispatch.actions) == ([trigger], [reply], ["hold"])


def test_a_digit_that_was_not_offered_changes_no_course(loop, dispatch):
    loop.locker()
    loop.missed()
    loop.reply("2")
    assert (loop.triggers(), loop.state().blocked, dispatch.actions) == (["customer_wrote"], False, ["redeliver"])


def test_thanks_trouble_no_one(loop):
    loop.missed()
    loop.reply("Thanks!")
    assert (loop.texts("reply"), loop.triggers()) == (["Thanks!"], [])


def test_a_locker_that_has_filled_since_it_was_offered_is_not_promised(loop, twilio):
    loop.locker()
    loop.missed(attempt=2)
    loop.locker(capacity_status="FULL")
    loop.reply("2")
    assert (loop.triggers(), loop.state().slot) == ([], None)
    assert "No nearby locker can take it" in twilio.bodies[1]


def test_a_choice_after_the_delivery_moves_nothing(loop, dispatch):
    loop.locker()
    loop.missed(attempt=2)
    loop.wait(hours=1)
    loop.tell("DELIVERED")
    loop.reply("2")
    assert (dispatch.actions, loop.triggers()) == (["redeliver"], ["customer_wrote"])


def test_a_digit_is_not_applied_to_a_question_that_the_customer_has_not_had(loop, dispatch):
    loop.locker()
    loop.missed(attempt=2)
    loop.clock.set("2026-03-03 21:00")
    loop.tell(*CRUSHED)
    loop.reply("2")
    assert (dispatch.actions, loop.triggers()) == (["redeliver", "hold"], ["unclear_answer"])


def test_a_replayed_text_acts_once(any_loop, twilio, dispatch):
    any_loop.tell(*CRUSHED)
    text = twilio.text_from(PHONE, "2")
    for _ in range(2):
        any_loop.post(text)
        any_loop.post(text)
        any_loop.work()
    assert (dispatch.actions, any_loop.texts("reply"), any_loop.triggers()) == (["hold", "replace"], ["2"], [])


def test_an_answer_in_the_last_second_beats_the_deadline(any_loop, twilio, dispatch):
    any_loop.no_address()
    any_loop.clock.advance(hours=48, seconds=-1)
    any_loop.post(twilio.text_from(PHONE, "apt 4B"))
    any_loop.worker.lanes = any_loop.worker.lanes[::-1]  # the timer's turn comes first
    any_loop.wait(minutes=5)
    any_loop.wait(minutes=5)
    assert dispatch.actions == ["hold", "redeliver"]


def test_a_stop_holds_before_any_worker_runs_and_no_import_undoes_it(loop, twilio, smtp):
    loop.scan("ATTEMPTED", "Nobody home")
    loop.post(twilio.text_from(PHONE, "stop please"))
    loop.customer(sms_consent=True, name="Ada O.")
    loop.work()
    assert (twilio.messages, len(smtp.emails)) == ([], 1)


@pytest.mark.parametrize("word", ["START", "yes"])
def test_start_restores_texts_and_a_replay_of_the_old_stop_does_not_end_them(loop, twilio, word):
    stop = twilio.text_from(PHONE, "STOP")
    loop.post(stop)
    loop.reply(word)
    loop.post(stop)
    loop.missed()
    assert (len(twilio.messages), loop.triggers()) == (1, [])


def test_a_keyword_that_only_twilio_knows_is_a_stop_too(loop, twilio):
    loop.reply("ARRETEZ", OptOutType="STOP")
    loop.missed()
    assert not twilio.messages


def test_yes_from_someone_who_never_stopped_is_read(loop):
    loop.tell(*CRUSHED)
    loop.reply("YES", OptOutType="START")
    assert loop.triggers() == ["unclear_answer"]


def test_a_stop_that_says_more_stops_texts_and_is_read(loop, twilio):
    loop.no_address()
    loop.reply("Stop texting me, I moved")
    loop.missed(shipment_id="S2")
    assert (len(twilio.messages), loop.triggers()) == (1, ["new_address"])


def test_a_strangers_text_is_a_notice(any_loop):
    any_loop.missed()
    any_loop.reply("where is my parcel", phone="+13125550199")
    stream = stranger_stream(any_loop.ledger.digest("+13125550199"))
    assert any_loop.texts("comment", stream) == ["From +13125550199: where is my parcel"]
    assert (any_loop.triggers(stream), any_loop.triggers()) == (["customer_wrote"], [])


def test_a_photo_goes_to_a_person_whatever_its_caption(loop):
    loop.tell(*CRUSHED)
    loop.reply("1", NumMedia="1")
    assert loop.triggers() == ["unclear_answer"]


def test_erasure_takes_a_customers_texts_whether_or_not_they_were_read(any_loop, twilio):
    any_loop.tell(*LOCKED_OUT)
    any_loop.reply("gate code 447199")
    any_loop.post(twilio.text_from(PHONE, "or try 552288"))
    erase_customer(any_loop.ledger, "C1")
    any_loop.work()
    kept = repr([any_loop.rows(inbound_texts), any_loop.rows(texts), any_loop.ledger.history("S1")])
    assert [secret for secret in ("447199", "552288", PHONE) if secret in kept] == []


@pytest.fixture
def two_parcels(any_loop):
    any_loop.locker()
    any_loop.missed(attempt=2, shipment_id="SHP-1041")
    any_loop.missed(attempt=2, shipment_id="SHP-1077")
    return any_loop


def slots(loop):
    return [loop.state(each).slot for each in ("SHP-1041", "SHP-1077")]


@pytest.mark.parametrize(("which", "reserved"), [("B", [None, "L1"]), ("both", ["L1", "L1"])])
def test_one_phone_with_two_parcels_is_asked_which(two_parcels, twilio, which, reserved):
    two_parcels.reply("2")
    assert "Reply A for SHP-1041, B for SHP-1077, or ALL." in twilio.bodies[2]
    assert slots(two_parcels) == [None, None]
    two_parcels.reply(which)
    two_parcels.wait(hours=3)
    assert slots(two_parcels) == reserved
    assert two_parcels.triggers("SHP-1041") == two_parcels.triggers("SHP-1077") == []


def test_if_they_never_say_which_a_person_gets_the_text(two_parcels):
    two_parcels.reply("2")
    two_parcels.wait(hours=2)
    assert (slots(two_parcels), two_parcels.triggers("SHP-1077")) == ([None, None], ["customer_wrote"])
    assert two_parcels.texts("reply", "SHP-1077") == ["2"]


def test_a_question_held_overnight_is_not_asked_once_they_have_said_which(two_parcels, twilio):
    two_parcels.clock.set("2026-03-03 22:00")
    two_parcels.reply("2")
    two_parcels.reply("2 for SHP-1077")
    two_parcels.wait_until("2026-03-04 09:00")
    assert slots(two_parcels) == [None, "L1"]
    assert not any("Which parcel" in body for body in twilio.bodies)


@pytest.mark.parametrize(
    ("language", "reply", "told"),
    [
        ("en", "can you bring it friday? leave it on the porch", "Fri Mar 6"),
        ("es", "El viernes, déjenlo en el porche", "viernes 6 mar"),
        ("fr", "Vendredi svp, laissez-le sous le porche", "vendredi 6 mars"),
        ("de", "Freitag bitte, einfach in die Garage legen", "Fr., 6. März"),
    ],
)
def test_a_day_and_a_place_reach_dispatch_and_are_confirmed(loop, twilio, dispatch, language, reply, told):
    loop.customer(language=language)
    loop.missed()
    loop.reply(reply)
    asked = dispatch.posts[-1]["data"]
    assert (asked["by"], loop.triggers()) == ("2026-03-06", [])
    assert reply.split()[-1] in asked["details"]
    assert told in twilio.bodies[-1]


def test_a_correction_goes_to_dispatch_again(loop, dispatch):
    loop.no_address()
    for reply in ("Apt 4B", "gate code 4471", "sorry, 4D not 4B"):
        loop.reply(reply)
    assert (dispatch.posts[-1]["data"]["details"], loop.triggers()) == ("Apt 4D; gate code 4471", [])


def test_a_parcel_with_no_case_takes_an_instruction(loop, dispatch):
    loop.tell("IN_TRANSIT")
    loop.reply("please leave it with my neighbour")
    assert dispatch.posts[-1]["data"]["details"] == "Leave with neighbour: leave it with my neighbour"


def test_what_is_understood_in_part_goes_to_a_person_filled_in_and_is_acknowledged_once(loop, twilio, dispatch):
    loop.no_address()
    loop.tell(*LOCKED_OUT, shipment_id="S2")
    loop.reply("Friday, but only after 5")
    loop.reply("hello??")
    assert [loop.texts("instruction", each) for each in ("S1", "S2")] == [['{"day":"2026-03-06"}']] * 2
    assert sum("looking into this" in body for body in twilio.bodies) == 1
    assert dispatch.actions == ["hold", "hold"]


@pytest.mark.parametrize("text", ["I'm driving", "Liked “Parceldesk: Sorry. Reply STOP to opt out.”"])
def test_an_automatic_reply_changes_nothing_and_the_deadline_keeps_running(loop, twilio, dispatch, text):
    loop.no_address()
    loop.reply(text)
    assert (loop.triggers(), len(twilio.messages)) == ([], 1)
    loop.wait(hours=49)
    assert dispatch.actions == ["hold", "return"]


def test_a_disputed_delivery_opens_a_case_on_the_parcel_last_delivered(any_loop, twilio):
    for shipment_id in ("S1", "S2"):
        any_loop.wait(hours=1)
        any_loop.tell("DELIVERED", "Front porch", shipment_id)
    any_loop.missed(shipment_id="S3")
    any_loop.reply("It says delivered but I don't have it")
    order = any_loop.state("S2").open_order
    assert (any_loop.state("S2").open_case.facts.reasons, order.priority, order.blocking) == (
        ("not_received",),
        "P2",
        True,
    )
    assert (any_loop.state("S1").case, any_loop.triggers("S3")) == (None, [])
    assert "not received parcel S2" in twilio.bodies[-1]


def test_one_reply_settles_an_order_and_a_letter_stands_for_all_of_it(any_loop, twilio, dispatch):
    for shipment_id, order_id in (("S1", "O1"), ("S2", "O1"), ("S3", "O2")):
        any_loop.missed(shipment_id=shipment_id, order_id=order_id)
    any_loop.wait(minutes=2)
    any_loop.reply("Friday please")
    assert "Reply A for S1, B for S3, or ALL." in twilio.bodies[-1]
    any_loop.reply("A")
    moved = [post["data"]["shipment_id"] for post in dispatch.posts if post["data"]["by"] == "2026-03-06"]
    assert sorted(moved) == ["S1", "S2"]


def test_answers_neither_wait_for_the_daily_limit_nor_use_it_up(two_parcels, twilio, smtp):
    two_parcels.reply("2")
    two_parcels.reply("B")
    two_parcels.missed(shipment_id="SHP-1100")
    two_parcels.reply("Friday")
    assert ["Which parcel" in body for body in twilio.bodies] == [False, False, True, False, False, True]
    assert not smtp.emails
