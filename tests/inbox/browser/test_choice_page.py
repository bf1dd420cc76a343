import re

import pytest
from playwright.sync_api import expect

WIDTH = 320


@pytest.fixture
def open_page(loop, twilio, address, browser):
    """As a customer does, from our text, on a small phone with no scripts."""
    with browser.new_context(viewport={"width": WIDTH, "height": 568}, java_script_enabled=False) as phone:
        phone.set_default_timeout(60_000)

        def open_():
            loop.locker()
            loop.missed(attempt=2)
            page = phone.new_page()
            page.goto(address + re.search(r"/choose/\S+", twilio.bodies[0])[0])
            return page

        yield open_


def test_a_customer_types_a_place_taps_a_day_and_then_changes_to_a_locker(loop, dispatch, open_page):
    page = open_page()
    page.get_by_label("A safe place to leave it").fill("Behind the blue bin")
    page.get_by_role("button", name="Fri Mar 6").click()
    expect(page.get_by_text("Where to leave it: Behind the blue bin")).to_be_visible()
    expect(page.get_by_role("button", name="Fri Mar 6")).to_have_attribute("aria-current", "true")
    loop.work()
    asked = dispatch.posts[-1]["data"]
    assert (asked["by"], asked["details"]) == ("2026-03-06", "Safe place: Behind the blue bin")

    page.get_by_role("button", name="Locker at 5 Market Square Open 6AM-10PM").click()
    expect(page.get_by_text("take it to the locker at 5 Market Square")).to_be_visible()
    loop.work()
    assert dispatch.actions == ["redeliver", "redeliver", "reroute"]


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
def test_every_control_fits_the_phone_and_a_thumb(loop, open_page, language):
    loop.customer(language=language)
    page = open_page()
    page.locator("summary").click()
    boxes = [control.bounding_box() for control in page.locator("button, textarea").all()]
    assert page.locator("html").get_attribute("lang") == language
    assert len(boxes) > 15
    assert all(box["height"] >= 44 and box["x"] + box["width"] <= WIDTH for box in boxes)
