"""The page behind the link in an email."""

import re

import pytest

from ledger.privacy.erasure import erase_customer


@pytest.fixture
def link(loop, smtp):
    """Report an exception to a customer who takes email, and give the path of the link in it."""

    def link_(status="ATTEMPTED", note="Nobody home", shipment_id="S1"):
        loop.customer(preferred_channel="EMAIL")
        loop.locker()
        loop.tell(status, note, shipment_id, attempt_number=2)
        return re.search(r"https://parcels\.example\.com(/choose/\S+)", smtp.bodies[-1])[1]

    return link_


def test_opening_the_link_shows_the_choices_and_changes_nothing(loop, link):
    path = link()
    before = loop.state()
    page = loop.web.get(f"{path}?choice=locker")
    assert re.findall(r'name="choice" value="(\w+)"', page.text) == ["redeliver", "locker"]
    assert not any(personal in page.text for personal in ("Ada", "Alder"))
    assert loop.state() == before


def test_a_choice_acts_once_however_often_it_is_clicked(loop, link, smtp, dispatch):
    path = link()
    assert "We are arranging that" in loop.web.post(path, data={"choice": "locker"}).text
    assert loop.web.post(path, data={"choice": "locker"}).status_code == 200
    loop.work()
    assert (dispatch.actions, loop.triggers()) == (["redeliver", "reroute"], [])
    assert "5 Market Square" in smtp.bodies[1]


def test_a_unit_number_releases_the_hold(loop, link, dispatch):
    path = link("ADDRESS_ISSUE", "Address not found")
    loop.web.post(path, data={"text": "Apt 4B"})
    loop.work()
    assert (dispatch.actions, dispatch.posts[1]["data"]["details"]) == (["hold", "redeliver"], "Apt 4B")


def test_anything_else_goes_to_a_person_up_to_a_limit(loop, link):
    path = link()
    answers = [loop.web.post(path, data={"text": f"Call me at {hour}"}).status_code for hour in range(6)]
    assert (answers, loop.triggers(), len(loop.texts("reply"))) == ([200] * 5 + [404], ["customer_wrote"], 5)


def test_a_choice_that_was_not_offered_or_is_out_of_date_gets_409(loop, link, dispatch):
    path = link()
    assert loop.web.post(path, data={"choice": "replacement"}).status_code == 409
    loop.wait(hours=1)
    loop.tell("DELIVERED")
    assert "Things have moved on" in loop.web.get(path).text
    assert loop.web.post(path, data={"choice": "locker"}).status_code == 409
    loop.work()
    assert dispatch.actions == ["redeliver"]


def test_an_altered_or_expired_link_is_refused(loop, link):
    path, other = link(), link(shipment_id="S2")
    spliced = f"{path.rpartition('.')[0]}.{other.rpartition('.')[2]}"
    for bad in (spliced, "/choose/nonsense/", "/choose/é.é/"):
        assert (loop.web.get(bad).status_code, loop.web.post(bad, data={"choice": "locker"}).status_code) == (404, 404)
    loop.clock.advance(days=10)
    assert (loop.web.get(path).status_code, loop.web.post(path, data={"choice": "locker"}).status_code) == (404, 404)
    assert loop.state().replies == ()


def test_a_text_that_is_too_long_is_handed_back_as_text(loop, link):
    page = loop.web.post(link(), data={"text": "</textarea><script>" * 100})
    assert (page.status_code, "<script>" in page.text, "&lt;script&gt;" in page.text) == (422, False, True)


def test_nothing_is_taken_from_an_erased_customer(loop, link):
    path = link()
    erase_customer(loop.ledger, "C1")
    assert loop.web.post(path, data={"text": "Apt 4B"}).status_code == 404
