from playwright.sync_api import expect

from ledger.access.accounts import Role
from tests.inbox.browser.test_looks import SCREENS, check

ODD = "Zxq wibble 42 frobnicated"


def test_an_incident_is_previewed_declared_moved_and_ended(loop, dispatch, open_browser):
    loop.tell("WEATHER_DELAY", "Snow, 2 hours late")
    loop.tell("WEATHER_DELAY", "Snow, 1 hour late", "ICE", package_type="PERISHABLE")
    page = open_browser(**SCREENS["phone"])
    page.get_by_role("link", name="Incidents").click()
    page.get_by_label("Last day").fill("2026-03-05")
    page.get_by_label("Zips, or their first three digits").fill("606")
    page.get_by_role("button", name="See what it touches").click()
    expect(page.get_by_text("It touches 2 parcels, of which 1 perishable")).to_be_visible()
    check(page)

    page.get_by_role("button", name="Declare it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Stands")
    loop.work()
    page.reload()
    expect(page.locator("a.open")).to_have_text(["ICE", "S1"])
    check(page)
    assert loop.state().last_move.by.isoformat() == "2026-03-06"

    page.get_by_label("Last day").fill("2026-03-09")
    page.get_by_role("button", name="Move the last day…").click()
    page.get_by_role("button", name="Move it to that day").click()
    expect(page.get_by_role("button", name="Move the last day…")).to_be_visible()
    loop.work()
    assert loop.state().last_move.by.isoformat() == "2026-03-10"

    page.get_by_role("button", name="End it now").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Over")
    loop.work()
    assert [post["data"]["by"] for post in dispatch.posts if post["data"]["shipment_id"] == "S1"][-1] == "2026-03-04"


def test_an_operator_proposes_a_lesson_and_an_admin_confirms_it_for_the_cases_that_wait(depot, open_browser):
    for shipment_id in ("S1", "S2"):
        depot.scan("EXCEPTION", ODD, shipment_id)
    operator = open_browser(**SCREENS["phone"])
    operator.goto("/shipment?id=S1")
    operator.get_by_role("link", name="Say what it means").click()
    operator.get_by_label("Reason").select_option("business_closed")
    operator.get_by_role("button", name="Continue").click()
    expect(operator.get_by_text("It would change 2 waiting cases")).to_be_visible()
    check(operator)
    operator.get_by_role("button", name="Propose it").click()
    expect(operator.get_by_text("The lesson waits for an admin")).to_be_attached()
    assert [depot.state(each).blocked for each in ("S1", "S2")] == [False, True]

    admin = open_browser("tom", Role.ADMIN)
    admin.get_by_role("link", name="Lessons").click()
    check(admin)
    admin.get_by_role("button", name="Confirm").click()
    expect(admin.get_by_text("It settled 1 waiting case")).to_be_attached()
    assert depot.state("S2").case.decision.plan.reason == "business_closed"
    admin.get_by_role("button", name="Revoke").click()
    expect(admin.get_by_text("No lesson stands")).to_be_visible()


def test_an_unknown_code_is_taught_from_the_rejected_page_and_its_rows_come_in(depot, open_browser):
    depot.scan("IN_TRANSIT", "", "S0")
    depot.take(*(depot.row("Q7", "", each, carrier="Northline") for each in ("S1", "S2")))
    page = open_browser("tom", Role.ADMIN)
    page.goto("/rejected")
    page.locator("summary").first.click()
    page.get_by_role("link", name="Say what the code means").first.click()
    page.get_by_label("Reason", exact=False).first.select_option("nobody_home")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("It lets in 2 rejected rows")).to_be_visible()
    page.get_by_role("button", name="Save it").click()
    expect(page.get_by_text("Nothing is rejected")).to_be_visible()
    depot.advise()
    assert depot.state("S2").case.decision.plan.reason == "nobody_home"
