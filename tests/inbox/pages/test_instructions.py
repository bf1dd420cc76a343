import pytest

from rules.commands import GiveInstruction, TakeReply
from rules.events import ActionRequested, MessageDrafted
from rules.instructions import Instruction, Source
from rules.terms import ReplyKind

FRIDAY = "2026-03-06"


def asked(depot, shipment_id="S1"):
    return [action.kind for action in depot.events(ActionRequested, shipment_id)]


@pytest.mark.parametrize(
    ("option", "typed", "action"),
    [
        ("deliver", {"day": FRIDAY, "safe_place": "The shed"}, "redeliver"),
        ("locker", {"locker_id": "L1"}, "reroute"),
        ("collect", {}, "hold"),
        ("hold", {}, "hold"),
        ("send_back", {}, "return"),
        ("replacement", {"address": "9 Elm Road"}, "replace"),
        ("credit", {"credit": "5"}, "credit"),
    ],
)
def test_a_parcel_with_no_case_takes_each_instruction(depot, maya, option, typed, action):
    depot.locker()
    depot.scan("IN_TRANSIT")
    assert "Done for S1" in maya.instruct(option, **typed).text
    assert (asked(depot), len(depot.events(MessageDrafted))) == ([action], 1)


def test_a_hold_is_released_an_attempt_struck_a_message_sent_and_the_parcel_marked_delivered(depot, maya):
    depot.scan("ATTEMPTED")
    for option in ("hold", "release", "strike"):
        assert "Done for S1" in maya.instruct(option).text
    assert (asked(depot), depot.state().attempts) == (["redeliver", "hold", "redeliver"], 0)
    maya.instruct("write", message="We will ring you.")
    assert "We will ring you." in depot.events(MessageDrafted)[-1].texts["sms"]
    assert "A day, a new address" not in maya.instruct("delivered").text
    assert depot.state().case.ending == "delivered"


def test_what_was_not_previewed_is_shown_before_it_is_done(depot, maya):
    depot.scan("IN_TRANSIT")
    page = maya.post("/shipment/instruct", maya.case().form("/shipment/instruct", option="deliver"), day=FRIDAY)
    assert "Dispatch is asked to redeliver by Fri Mar 6." in page.text
    assert asked(depot) == []


@pytest.mark.parametrize(
    ("typed", "why"),
    [({"day": "2026-03-02"}, "in the past"), ({"day": "soon"}, "Write the day"), ({"address": " "}, "is empty")],
)
def test_bad_input_gets_a_plain_reason_and_loses_nothing(depot, maya, typed, why):
    depot.scan("IN_TRANSIT")
    page = maya.instruct("deliver", details="Gate 4411", **typed)
    assert (page.status, why in page.text) == (422, True)
    assert page.form("/shipment/instruct", option="deliver")["details"] == "Gate 4411"


def test_words_typed_for_a_parcel_delivered_meanwhile_are_given_back(depot, maya):
    depot.scan("IN_TRANSIT")
    form = maya.case().form("/shipment/instruct", option="deliver")
    depot.scan("DELIVERED")
    page = maya.post("/shipment/instruct", form, details="Gate 4411")
    assert "The parcel has already been delivered." in page.text
    assert "You had written: Gate 4411" in page.text


def test_a_message_that_names_another_day_than_dispatchs_is_refused(depot, maya):
    depot.scan("EXCEPTION")
    page = maya.rule(maya.case(), "reschedule", reason="She rang", message="We will bring it on Friday.")
    assert (page.status, "Give that day too." in page.text) == (422, True)
    assert depot.state().blocked


def test_a_customers_request_comes_filled_in(depot, maya):
    depot.scan("ATTEMPTED")
    depot.ledger.execute(GiveInstruction("S1", Source.PAGE, Instruction(address="9 Elm Road", details="Side door")))
    assert "S1 : The customer has asked for something." in maya.get("/queue/review", everything=1).text
    page = maya.case()
    assert page.form("/shipment/rule", option="requested")["address"] == "9 Elm Road"
    maya.rule(page, "requested")
    assert depot.events(ActionRequested)[-1].texts["details"] == "New address: 9 Elm Road; Side door"
    assert depot.state().open_order is None


def test_one_ruling_covers_the_parcels_of_an_order_that_stand_alike_or_none(depot, clock, maya):
    for shipment_id in ("S1", "S2", "S3"):
        depot.scan("LOST", "", shipment_id, order_id="7")
    depot.scan("DAMAGED", "", "OTHER", order_id="7")
    depot.scan("LOST", "", "THEIRS", order_id="7", merchant_id="bolt")
    page = maya.case()
    assert "Do the same for 2 other parcels of this order S2, S3" in page.text
    clock.advance(hours=1)
    depot.scan("LOST", "Searched again", "S3")
    stale = maya.rule(page, "approved", also=page.ticks[0])
    assert (stale.status, asked(depot)) == (409, [])
    assert "The same goes for 2 other parcels" in maya.rule(stale, "approved", also=stale.ticks[0]).text
    assert sorted(maya.get("/").listed) == ["OTHER", "THEIRS"]


def test_a_phone_is_corrected_and_a_bad_one_refused(depot, maya):
    depot.scan("IN_TRANSIT")
    bad = maya.submit(maya.case(), "/shipment/contact", phone="555")
    assert (bad.status, bad.form("/shipment/contact")["phone"]) == (422, "555")
    text = maya.submit(bad, "/shipment/contact", phone="(312) 555-0199").text
    assert "Phone +13125550199 Email ada@example.com" in text
    assert maya.get("/shipments", q="0199").listed == ["S1"]


def test_remembered_details_are_seen_and_once_removed_go_with_no_later_parcel(depot, maya):
    depot.scan("IN_TRANSIT")
    maya.instruct("deliver", details="Gate 4411")
    depot.scan("IN_TRANSIT", "", "S2")
    page = maya.case("S2")
    assert "Gate 4411 Remembered for this address" in page.text
    assert "4411" not in maya.submit(page, "/shipment/forget-details").text
    assert maya.submit(page, "/shipment/forget-details").status == 409


def test_a_disputed_delivery_is_shown_beside_its_scan(depot, clock, maya):
    depot.scan("DELIVERED", "Left at front door", driver_id="dan")
    clock.advance(hours=1)
    depot.ledger.execute(TakeReply("S1", "reply-1", ReplyKind.NOT_RECEIVED, "I don't have it"))
    text = maya.case().text
    assert "Customer's reply I don't have it" in text
    assert "The delivery scan Left at front door Delivered · Mar 3, 10:00 To 14 Alder Way" in text
