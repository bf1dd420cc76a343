from playwright.sync_api import expect

from inbox.logins import Logins
from ledger.access.accounts import Role
from rules.commands import Comment, TakeReply
from rules.events import WorkOrderClosed
from rules.terms import ReplyKind
from tests.inbox.staff import PASSWORD, snow_in, without_link

MARKUP = '<img src=x class=planted onerror="alert(1)"></textarea>'


def press(page, *keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)


def test_an_overridden_disagreement_reaches_the_customer_as_a_text(disputing_agents, twilio, depot, open_browser):
    depot.customer()
    Logins(depot.ledger).add("maya", Role.OPERATOR, PASSWORD)
    depot.scan("DAMAGED", "One corner crushed, contents shifting")
    depot.work()
    page = open_browser(name=None)
    page.get_by_label("Name").fill("maya")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Agents disagree").click()
    page.get_by_role("button", name="Claim").click()
    expect(page.get_by_text("With you")).to_be_visible()
    expect(page.locator(".view", has_text="Critic")).to_contain_text("The driver heard glass.")
    option = page.locator(".option", has_text="Critic")
    option.get_by_text("Replace", exact=True).click()
    option.get_by_text("Edit the message").click()
    option.get_by_label("Message to the customer").fill("Sorry Ada, a new one ships today.")
    as_sent = "Parceldesk: Sorry Ada, a new one ships today. Reply STOP to opt out."
    expect(option.locator(".bubble")).to_have_text(as_sent)
    option.get_by_label("Reason").fill("The critic is right")
    assert twilio.bodies == []
    option.get_by_role("button", name="Override").click()
    expect(page.get_by_text("S1 was overridden: Replace.")).to_be_attached()
    depot.work()
    assert list(map(without_link, twilio.bodies)) == [as_sent]
    assert [(each.by, each.verdict) for each in depot.events(WorkOrderClosed)] == [("maya", "overridden")]


def test_of_two_browsers_that_race_one_wins_and_the_other_is_told_who(twilio, depot, open_browser):
    depot.customer()
    depot.scan("LOST")
    pages, held = {name: open_browser(name) for name in ("maya", "tom")}, []
    for page in pages.values():
        page.goto("/shipment?id=S1")
        page.route("**/shipment/rule", lambda route: held.append(route))
        page.get_by_role("button", name="Approve").click(no_wait_after=True)
    while len(held) < len(pages):
        page.wait_for_timeout(20)
    for route in held:  # so that both clicks arrive together
        route.continue_()
    for page in pages.values():
        expect(page.locator(".toast, [role=alert]")).to_be_attached()
    (closed,) = depot.events(WorkOrderClosed)
    expect(pages.pop(closed.by).locator(".toast")).to_contain_text("S1 was approved")
    (loser,) = pages.values()
    expect(loser.get_by_role("alert")).to_contain_text(f"{closed.by} has already closed this work order.")
    depot.work()
    assert len(twilio.bodies) == 1


def test_many_are_approved_at_once_by_ticking_or_by_filter(depot, open_browser):
    snowed = snow_in(depot, 60)
    depot.scan("LOST")
    page = open_browser()
    page.get_by_label("Tick the page").check()
    page.get_by_role("button", name="Approve…").click()
    page.get_by_role("button", name="Approve 50").click()
    expect(page.locator("[data-row]")).to_have_count(11)
    page.wait_for_load_state()
    page.get_by_label("Reason").select_option("perishable_unknown_delay")
    page.get_by_role("button", name="Approve all 10").click()
    page.get_by_role("button", name="Approve 10").click()
    expect(page.get_by_text("Nothing here matches")).to_be_visible()
    assert all(depot.state(each).replacement for each in snowed)
    assert depot.state().blocked


def test_markup_in_a_note_a_name_or_a_reply_shows_as_text(depot, open_browser):
    depot.customer(name=f"Name {MARKUP}")
    depot.scan("LOST", f"Note {MARKUP}", f"S{MARKUP}", carrier=MARKUP)
    depot.scan(MARKUP)
    depot.ledger.execute(TakeReply(f"S{MARKUP}", "reply-1", ReplyKind.UNCLEAR, f"Reply {MARKUP}"))
    depot.ledger.execute(Comment(f"S{MARKUP}", "tom", f"Comment {MARKUP}"))
    page = open_browser(role=Role.ADMIN)
    for address in ("/dashboard", "/rejected", "/shipments", "/"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("<img src=x", ignore_case=True)
        expect(page.locator(".planted")).to_have_count(0)
    page.locator(".open").click()
    for source in ("Name", "Note", "Reply", "Comment"):
        expect(page.get_by_text(f"{source} {MARKUP}").first).to_be_visible()
    expect(page.locator(".planted")).to_have_count(0)


def test_the_queue_updates_itself_and_keeps_the_ticks_and_the_place(depot, open_browser):
    depot.scan("LOST")
    page = open_browser()
    press(page, "j", "x")
    snow_in(depot, 1)
    expect(page).to_have_title("(2) Queue · Parceldesk")
    expect(page.get_by_label("Tick S1")).to_be_checked()
    expect(page.get_by_label("Tick SNOW000")).not_to_be_checked()
    expect(page.get_by_role("link", name="Lost")).to_be_focused()
    page.context.set_offline(True)
    expect(page.get_by_text("Not updating")).to_be_visible()


def test_an_open_case_says_when_a_colleague_has_taken_it(depot, open_browser):
    depot.scan("LOST")
    maya, tom = open_browser(), open_browser("tom")
    maya.goto("/shipment?id=S1")
    press(tom, "j", "x", "c")
    expect(maya.get_by_text("tom assigned the work order to tom")).to_be_visible()


def test_a_case_is_worked_with_the_keyboard_alone(depot, open_browser):
    depot.scan("EXCEPTION")
    page = open_browser()
    press(page, "j", "Enter")
    expect(page.get_by_text("Your decision")).to_be_visible()
    press(page, "2")
    page.keyboard.type("cues use keys 1 2 3")
    press(page, "Control+Enter")
    expect(page.get_by_text("Nothing to decide")).to_be_visible()
    (closed,) = depot.events(WorkOrderClosed)
    assert (closed.verdict, closed.texts) == ("overridden", {"reason": "cues use keys 1 2 3"})
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    press(page, "Escape", "g", "d")
    expect(page).to_have_title("Dashboard · Parceldesk")
