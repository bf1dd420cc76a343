import re

from playwright.sync_api import expect

from rules.commands import GiveInstruction
from rules.instructions import Instruction, Source
from tests.inbox.staff import without_link

PHONE_SCREEN = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def test_a_caller_is_found_and_given_friday_as_previewed(loop, twilio, dispatch, open_browser):
    loop.tell("IN_TRANSIT")
    page = open_browser(**PHONE_SCREEN)
    page.get_by_role("link", name="Shipments").click()
    page.get_by_label("Search by").fill("(312) 555-0142")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="S1").click()
    form = page.locator("[data-option=deliver]")
    form.get_by_text("A day, a new address or directions").click()
    form.get_by_label("Day").fill("2026-03-08")
    expect(form.get_by_text("is not a working day")).to_be_visible()
    form.get_by_label("Day").fill("2026-03-06")
    form.get_by_label("Unit, code or directions").fill("<b>Gate</b> 4411")
    form.get_by_label("Unit, code or directions").press("Enter")
    expect(form.locator(".preview")).to_contain_text("redeliver by Fri Mar 6. <b>Gate</b> 4411")
    shown = form.locator(".bubble").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    form.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Done for S1")).to_be_attached()
    loop.work()
    assert [(post["data"]["by"], post["data"]["details"]) for post in dispatch.posts] == [
        ("2026-03-06", "<b>Gate</b> 4411")
    ]
    assert "Fri Mar 6" in shown
    assert list(map(without_link, twilio.bodies)) == [shown]


def test_a_day_on_a_ruling_covers_the_whole_order(loop, dispatch, open_browser):
    for shipment_id in ("S1", "S2"):
        loop.tell("EXCEPTION", "", shipment_id, order_id="7")
    page = open_browser()
    page.goto("/shipment?id=S1")
    form = page.locator("[data-option=reschedule]")
    form.get_by_text("Redeliver", exact=True).click()
    form.get_by_text("Set a day").click()
    form.get_by_label("Day").fill("2026-03-06")
    expect(form.get_by_label("Message to the customer")).to_have_value(re.compile("Fri Mar 6"))
    form.get_by_label("Do the same for 1 other parcel").check()
    form.get_by_label("Reason").fill("She rang")
    form.get_by_role("button", name="Override").click()
    expect(page.get_by_text("Nothing to decide")).to_be_visible()
    loop.work()
    sent_out = [post["data"] for post in dispatch.posts if post["data"]["action"] == "redeliver"]
    assert sorted((each["shipment_id"], each["by"]) for each in sent_out) == [
        ("S1", "2026-03-06"),
        ("S2", "2026-03-06"),
    ]


def test_a_customers_address_is_put_right_and_confirmed(loop, dispatch, open_browser):
    loop.missed()
    loop.ledger.execute(GiveInstruction("S1", Source.PAGE, Instruction(address="9 Elm Raod")))
    page = open_browser()
    page.goto("/shipment?id=S1")
    form = page.locator("[data-option=requested]")
    expect(form.get_by_label("New address")).to_have_value("9 Elm Raod")
    form.get_by_label("New address").fill("9 Elm Road")
    expect(form.locator(".preview")).to_contain_text("New address: 9 Elm Road")
    form.get_by_label("New address").press("Control+Enter")
    expect(page.get_by_text("Nothing to decide")).to_be_visible()
    loop.work()
    assert dispatch.posts[-1]["data"]["address"] == "9 Elm Road"
