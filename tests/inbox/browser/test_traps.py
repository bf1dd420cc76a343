"""Slips of the hand and of the network do nothing that was not meant, and lose nothing that was typed."""

import pytest
from playwright.sync_api import expect

from ledger.access.accounts import Role
from rules.commands import Comment, RuleOnWorkOrder
from rules.events import Commented, WorkOrderClosed
from rules.terms import Verdict
from tests.inbox.browser.test_working import press
from tests.inbox.staff import PASSWORD, add_user, snow_in

REASON, MESSAGE = "The depot cannot find it", "A new one is on its way."


@pytest.fixture
def case(depot, open_browser):
    depot.customer()
    depot.scan("EXCEPTION")
    add_user(depot)
    page = open_browser()
    page.goto("/shipment?id=S1")
    return page


def write_a_ruling(page):
    option = page.locator("[data-option=replace]")
    option.get_by_text("Replace", exact=True).click()
    option.get_by_text("Edit the message").click()
    option.get_by_label("Message to the customer").fill(MESSAGE)
    option.get_by_label("Reason").fill(REASON)
    return option


def expect_it_kept(option):
    expect(option.get_by_label("Reason")).to_have_value(REASON)
    expect(option.get_by_label("Message to the customer")).to_be_visible()
    expect(option.locator(".bubble")).to_contain_text(MESSAGE)


def test_ctrl_enter_confirms_what_has_the_focus(depot, case):
    press(case, "m", "h", "i", "Tab", "Control+Enter")
    expect(case.get_by_text("Your comment was added.")).to_be_attached()
    expect(case.get_by_label("Comment")).to_be_empty()
    press(case, "s", "Control+Enter")
    case.get_by_role("button", name="Wake").click()
    expect(case.get_by_role("button", name="Wake")).to_have_count(0)
    assert (len(depot.events(Commented)), depot.events(WorkOrderClosed)) == (1, [])


@pytest.mark.parametrize("words", ["1 box\n", "2 boxes\n", "box is cracked\n"])
def test_words_typed_with_no_field_in_focus_do_nothing(depot, case, words):
    posts, before = [], depot.state().version
    case.on("request", lambda request: request.is_navigation_request() and posts.append(request.url))
    case.keyboard.type(words)
    with case.expect_response("**/shipment/changed*"):
        pass
    assert (posts, depot.state().version) == ([], before)


def test_a_half_written_ruling_outlives_a_claim_a_comment_and_a_conflict(depot, clock, case):
    option = write_a_ruling(case)
    case.get_by_role("button", name="Claim").click()
    expect(case.get_by_text("With you")).to_be_visible()
    expect_it_kept(option)
    case.get_by_label("Comment").fill("Ringing the depot")
    case.get_by_role("button", name="Comment").click()
    expect(case.get_by_text("Your comment was added.")).to_be_attached()
    clock.advance(hours=1)
    depot.scan("EXCEPTION", "Something else")
    option.get_by_role("button", name="Override").click()
    expect(case.get_by_role("alert")).to_contain_text("The case has changed")
    case.reload()
    expect(case).to_have_url("/shipment?id=S1")
    expect_it_kept(option)


def test_a_half_written_ruling_outlives_the_login(depot, clock, case):
    option = write_a_ruling(case)
    clock.advance(hours=13)
    case.reload()
    case.get_by_label("Name").fill("maya")
    case.get_by_label("Password").fill(PASSWORD)
    case.get_by_role("button", name="Log in").click()
    expect_it_kept(option)
    option.get_by_role("button", name="Override").click()
    expect(case.get_by_text("S1 was overridden")).to_be_attached()
    assert REASON not in case.evaluate("JSON.stringify(sessionStorage)")


def test_a_colleagues_comment_and_ruling_are_announced_and_the_words_shown_once_more(depot, case):
    write_a_ruling(case)
    depot.ledger.execute(Comment("S1", "tom", "I am on it"))
    expect(case.get_by_text("tom commented")).to_be_visible()
    depot.ledger.execute(RuleOnWorkOrder("S1", "tom", depot.state().revision, Verdict.APPROVED))
    case.get_by_role("link", name="Show it as it is now").click()
    expect(case.get_by_text(f"You had written: {REASON}")).to_be_visible()


def test_a_long_comment_is_not_cut_but_told_its_limit(case):
    comment = case.get_by_label("Comment")
    comment.fill("x" * 2_001)
    expect(comment).to_have_value("x" * 2_001)
    expect(comment).to_have_js_property("validationMessage", "This takes 2,000 characters at most, and has 2,001.")


def test_slash_searches_from_a_case(case):
    press(case, "/", "S", "1", "Enter")
    expect(case).to_have_url("/shipments?q=S1")


def test_nothing_is_approved_while_a_filter_has_not_loaded(depot, open_browser):
    snow_in(depot, 2)
    depot.scan("LOST")
    page = open_browser()
    page.route("**/queue/rows*", lambda route: route.abort())
    page.get_by_label("Search by").fill("S1")
    expect(page.get_by_text("The filters have not loaded")).to_be_visible()
    page.get_by_role("button", name="Approve all 3").click()
    page.unroute("**/queue/rows*")
    expect(page.get_by_role("button", name="Approve all 1")).to_be_visible()
    expect(page.get_by_text("The filters have not loaded")).to_be_hidden()
    press(page, "/", "Escape")
    expect(page.get_by_label("Search by")).to_have_value("S1")


def test_a_second_enter_does_not_skip_the_review_and_back_finds_it(depot, open_browser):
    depot.scan("LOST")
    page = open_browser()
    page.get_by_role("button", name="Approve all").press("Enter")
    expect(page).to_have_title("Review · Parceldesk")
    press(page, "Enter")
    page.get_by_role("link", name="Dashboard").click()
    page.go_back()
    assert depot.state().blocked
    page.get_by_role("button", name="Approve 1").dblclick()
    expect(page.get_by_text("Approved 1 work order.")).to_be_attached()


def test_discarding_a_rejected_row_asks_first(depot, open_browser):
    depot.scan("NO SUCH STATUS")
    page = open_browser(role=Role.ADMIN)
    page.goto("/rejected")
    page.locator(".rejection summary").click()
    page.get_by_role("button", name="Discard…").click()
    page.get_by_role("button", name="Keep it").click()
    page.get_by_role("button", name="Discard…").click()
    page.get_by_role("button", name="Discard for good").click()
    expect(page.get_by_text("Nothing is rejected")).to_be_visible()
