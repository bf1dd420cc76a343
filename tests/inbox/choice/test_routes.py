"""The page behind the link in a text or an email."""

import re
from datetime import timedelta
from hashlib import sha256
from html import unescape

import pytest
from itsdangerous import URLSafeSerializer

from inbox.choice.routes import MOST_ANSWERS
from ledger.core.database import StoreUnavailableError
from ledger.privacy.erasure import erase_customer
from rules.events import InstructionGiven
from rules.messages.sms import segments

FRIDAY = "day:2026-03-06"


def path_in(body):
    return re.search(r"https://parcels\.example\.com(/choose/\S+)", body)[1]


def choices_on(page):
    return re.findall(r'name="choice" value="([^"]+)"', page.text)


@pytest.fixture
def link(loop, twilio):
    """Report an exception, and give the path of the link in the text about it."""

    def link_(status="ATTEMPTED", note="Nobody home", shipment_id="S1", **fields):
        loop.locker()
        loop.tell(status, note, shipment_id, attempt_number=2, **fields)
        return path_in(twilio.bodies[-1])

    return link_


def test_a_text_and_an_email_each_have_a_short_link(loop, link, twilio, smtp):
    assert len(link()) <= 30
    assert segments(twilio.bodies[0]) == 2
    loop.customer(preferred_channel="EMAIL", language="de")
    loop.missed(shipment_id="S2")
    assert "Hier können Sie uns antworten: https://" in smtp.bodies[0]
    assert "Wählen Sie einen Tag" in loop.web.get(path_in(smtp.bodies[0])).text


def test_opening_the_link_shows_what_the_policy_allows_and_changes_nothing(any_loop, twilio):
    any_loop.locker()
    any_loop.missed()
    before = any_loop.state()
    page = any_loop.web.get(f"{path_in(twilio.bodies[0])}?choice=locker")
    assert choices_on(page)[:4] == ["day:2026-03-04", "day:2026-03-05", FRIDAY, "day:2026-03-09"]
    assert choices_on(page)[-3:] == ["locker:L1", "collect", "send_back"]
    assert all(words in page.text for words in ("deliver it on Wed Mar 4", "5 Market Square", "6AM-10PM", "Need help?"))
    assert not any(personal in page.text for personal in ("Ada", "Alder"))
    assert any_loop.state() == before


def test_a_parcel_that_needs_a_signature_is_offered_no_safe_place(loop, link):
    loop._import("shipments", {"shipment_id": "S1", "signature_required": True})
    assert 'name="safe_place"' not in loop.web.get(link()).text


def test_a_day_goes_with_all_that_was_typed_and_acts_once(loop, link, twilio, dispatch):
    path, answer = link(), {"choice": FRIDAY, "safe_place": "<b>the shed</b>", "text": "Gate code 4471"}
    page = loop.web.post(path, data=answer)
    assert "arranging delivery on Fri Mar 6" in page.text
    assert "&lt;b&gt;the shed" in page.text
    assert loop.web.post(path, data=answer).status_code == 200
    loop.work()
    asked = dispatch.posts[-1]["data"]
    assert (len(dispatch.posts), asked["by"], loop.triggers()) == (2, "2026-03-06", [])
    assert asked["details"] == "Gate code 4471; Safe place: <b>the shed</b>"
    assert "Fri Mar 6" in twilio.bodies[-1]
    assert "We will deliver it on Fri Mar 6" in loop.web.get(path).text


def test_a_choice_can_be_changed_through_the_same_link(loop, link, dispatch):
    path = link()
    for choice in ("locker:L1", FRIDAY, "collect"):
        loop.web.post(path, data={"choice": choice})
        loop.work()
    assert (dispatch.actions, loop.state().slot) == (["redeliver", "reroute", "redeliver", "hold"], None)
    assert "at our depot" in loop.web.get(path).text


def test_a_note_that_is_not_understood_reaches_a_person_and_the_choice_goes_ahead(loop, link, dispatch):
    loop.web.post(link(), data={"choice": "locker", "text": "Your driver was rude"})
    loop.work()
    assert (dispatch.actions, loop.triggers()) == (["redeliver", "reroute"], ["customer_wrote"])
    assert loop.texts("reply") == ["Your driver was rude"]


@pytest.mark.parametrize("box", ["details", "text"])
def test_a_unit_number_releases_the_hold(loop, link, dispatch, box):
    loop.web.post(link("ADDRESS_ISSUE", "Address not found"), data={box: "Apt 4B"})
    loop.work()
    assert (dispatch.actions, dispatch.posts[1]["data"]["details"]) == (["hold", "redeliver"], "Apt 4B")


def test_a_unit_number_does_not_hold_a_parcel_that_is_out_for_delivery(loop, link, dispatch):
    path = link()
    loop.wait_until("2026-03-04 08:00")
    loop.tell("OUT_FOR_DELIVERY")
    assert "out for delivery" in loop.web.post(path, data={"details": "Flat 3"}).text
    loop.work()
    assert (dispatch.actions, dispatch.posts[-1]["data"]["details"]) == (["redeliver", "redeliver"], "Flat 3")


@pytest.mark.parametrize("box", ["address", "details", "safe_place", "text"])
def test_another_address_waits_for_a_person_whichever_box_it_is_typed_in(loop, link, dispatch, box):
    page = loop.web.post(link(), data={box: "9 Pine Ct"})
    loop.work()
    assert "You asked for this address: 9 Pine Ct" in page.text
    assert (loop.triggers(), "Pine" in repr(dispatch.posts)) == (["new_address"], False)


def test_sending_it_back_is_confirmed_first(loop, link, dispatch):
    path = link()
    asked = loop.web.post(path, data={"choice": "send_back", "details": "Flat 3"})
    assert (choices_on(asked), loop.events(InstructionGiven)) == (["confirmed_return", "go_back"], [])
    assert ">Flat 3</textarea>" in loop.web.post(path, data={"choice": "go_back", "details": "Flat 3"}).text
    assert "going back to the sender" in loop.web.post(path, data={"choice": "confirmed_return"}).text
    loop.work()
    assert dispatch.actions == ["redeliver", "return"]


def test_one_choice_settles_the_parcels_of_an_order(loop, twilio, dispatch):
    for shipment_id in ("S1", "S2"):
        loop.missed(shipment_id=shipment_id, order_id="O1")
    loop.wait(minutes=2)
    page = loop.web.post(path_in(twilio.bodies[0]), data={"choice": FRIDAY})
    loop.work()
    assert re.search(r"Parcel S\d \(and S\d\)", page.text)
    asked = {(post["data"]["shipment_id"], post["data"]["by"]) for post in dispatch.posts[2:]}
    assert asked == {("S1", "2026-03-06"), ("S2", "2026-03-06")}


@pytest.mark.parametrize(
    ("answer", "status", "reason"),
    [
        ({"choice": "day:2026-03-02"}, 409, "no longer open"),
        ({"choice": "day:2026-03-08"}, 409, "no longer open"),
        ({"choice": "replacement"}, 409, "no longer open"),
        ({"choice": "locker", "safe_place": "the shed"}, 422, "only with delivery to a door"),
        ({"details": "</textarea><script>" * 100}, 422, "500 characters at most"),
    ],
)
def test_bad_input_gets_a_reason_and_loses_nothing_typed(loop, link, answer, status, reason):
    path, answer = link(), {**answer, "text": "Thanks, Ada"}
    before = loop.state()
    page = loop.web.post(path, data=answer)
    assert (page.status_code, reason in page.text, "<script>" in page.text) == (status, True, False)
    assert all(text in unescape(page.text) for name, text in answer.items() if name != "choice")
    assert loop.state() == before


def test_an_empty_answer_is_not_taken(loop, link):
    assert loop.web.post(link(), data={"address": "  "}).status_code == 422


def test_after_a_delivery_it_can_be_disputed_and_nothing_else_chosen(loop, link, dispatch):
    path = link()
    loop.wait(hours=1)
    loop.tell("DELIVERED")
    page = loop.web.get(path)
    assert ("It is recorded as delivered" in page.text, choices_on(page)) == (True, ["not_received:S1"])
    assert loop.web.post(path, data={"choice": "locker"}).status_code == 409
    assert "One of our team" in loop.web.post(path, data={"choice": "not_received:S1"}).text
    assert loop.state().open_case.facts.reasons == ("not_received",)


def test_answers_are_taken_up_to_a_limit_and_the_page_still_shows(loop, link):
    path = link()
    pages = [loop.web.post(path, data={"text": f"Call me at {hour}"}) for hour in range(MOST_ANSWERS + 1)]
    assert [page.status_code for page in pages] == [200] * MOST_ANSWERS + [429]
    assert "Need help?" in pages[-1].text


def test_a_busy_database_gives_a_page_that_sends_the_answer_again(loop, link, dispatch, monkeypatch):
    def busy():
        raise StoreUnavailableError("locked")

    path = link()
    loop.web.get(path)
    with monkeypatch.context() as patch:
        patch.setattr(loop.ledger, "transaction", busy)
        page = loop.web.post(path, data={"choice": FRIDAY, "details": 'Flat "3"', "language": "fr"})
    assert (page.status_code, "Réessayer" in page.text) == (503, True)
    kept = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    loop.web.post(path, data={name: unescape(value) for name, value in kept})
    loop.work()
    assert (dispatch.posts[-1]["data"]["by"], dispatch.posts[-1]["data"]["details"]) == ("2026-03-06", 'Flat "3"')


def test_an_altered_or_expired_link_is_refused(loop, link):
    path, other = link(), link(shipment_id="S2")
    for bad in (path[:-8] + other[-8:], path[:-1], "/choose/nonsense/", "/choose/é.é"):
        assert (loop.web.get(bad).status_code, loop.web.post(bad, data={"choice": "locker"}).status_code) == (404, 404)
    loop.clock.advance(days=30)
    page = loop.web.get(path, headers={"Accept-Language": "es-MX,en;q=0.5"})
    assert (page.status_code, "¿Necesita ayuda?" in page.text) == (404, True)


def test_a_link_that_went_to_a_wrong_number_stops_working_once_it_is_corrected(loop, link):
    path = link()
    loop.customer(phone="+13125550177")
    assert loop.web.get(path).status_code == 404


def test_a_link_from_the_first_release_still_opens(loop, link):
    link()
    signer = URLSafeSerializer(loop.ledger.secret("choice_key"), signer_kwargs={"digest_method": sha256})
    expires = int((loop.clock() + timedelta(days=10)).timestamp())
    path = f"/choose/{signer.dumps(['S1', loop.state().message_id, expires])}/"
    assert loop.web.post(path, data={"choice": "locker"}).status_code == 200
    assert loop.state().slot == "L1"


def test_nothing_is_taken_from_an_erased_customer(loop, link):
    path = link()
    erase_customer(loop.ledger, "C1")
    assert loop.web.post(path, data={"text": "Apt 4B"}).status_code == 404
