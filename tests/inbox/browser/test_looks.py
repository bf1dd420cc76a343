import pytest
from axe_playwright_python.sync_playwright import Axe

from ledger.access.accounts import Role
from tests.inbox.staff import snow_in

LISTS = ("/", "/shipments", "/dashboard", "/claims", "/incidents", "/lessons", "/rejected")
SCREENS = {
    "desk": {"viewport": {"width": 1440, "height": 900}},
    "dark tablet": {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "color_scheme": "dark"},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True},
}


def check(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def test_empty_pages_are_accessible(open_browser):
    check(open_browser(name=None))
    page = open_browser(role=Role.ADMIN)
    for address in (*LISTS, "/nowhere"):
        page.goto(address)
        check(page)


@pytest.mark.parametrize("screen", SCREENS)
def test_full_pages_are_accessible_and_fit_the_screen(disputing_agents, depot, clock, open_browser, screen):
    depot.customer(tier="VIP")
    depot.locker()
    depot.scan("DAMAGED", "One corner crushed, contents shifting")
    depot.scan("IN_TRANSIT", "", "S2")
    depot.scan("HELD_CUSTOMS", "", "S3")
    snow_in(depot, 1)
    clock.advance(minutes=20)
    page = open_browser(role=Role.ADMIN, **SCREENS[screen])
    for address in ("/shipment?id=S1", "/shipment?id=S2", *reversed(LISTS)):
        page.goto(address)
        check(page)
    page.get_by_label("Tick SNOW000").check()
    check(page)
    page.get_by_role("button", name="Approve…").click()
    page.wait_for_url("/queue/review?*")
    check(page)
