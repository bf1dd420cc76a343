import re

import pytest

from ledger.privacy.erasure import erase_customer
from playbook.vocabulary import Veto
from rules.commands import ReferToPerson
from rules.events import ActionRequested, MessageDrafted, WorkOrderClosed
from rules.policy.escalation import FEED_SILENT
from tests.inbox.staff import Page, at_the_desk, without_link


def asked_of_dispatch(depot):
    return [action.kind for action in depot.events(ActionRequested)]


def test_a_case_shows_all_that_a_ruling_needs(disputing_agents, any_depot):
    any_depot.customer(exceptions_last_90d=1)
    any_depot.locker("L1", capacity_status="FULL")
    maya = at_the_desk(any_depot)
    any_depot.scan("DAMAGED", "Side crushed, contents shifting", "S0")
    maya.rule(maya.case("S0"), "replace", reason="The jar was cracked")
    any_depot.clock.advance(hours=1)
    any_depot.scan("DAMAGED", "One corner crushed, contents shifting")
    text = maya.case().text
    for shown in (
        "Agents disagree",
        "One corner crushed, contents shifting",
        "Read as moderate damage",
        "Resolution agent Hold and ask the customer",
        "Critic Replace R12 The driver heard glass.",
        "T8 A person decides when",
        "2 exceptions in 90 days",
        "L1 Not eligible Is full",
        "1 overridden: replace The jar was cracked",
        "Parceldesk: Hi Ada",
        "Scanned: damaged",
    ):
        assert shown in text


def test_a_case_quotes_the_operators_own_playbook(open_depot, tmp_path):
    playbook = tmp_path / "ours.yaml"
    playbook.write_text("citations: {lost: [{source: handbook.pdf, page: 7, text: Search the cage twice.}]}")
    depot = open_depot(playbook=playbook)
    depot.scan("LOST")
    assert "Search the cage twice. handbook.pdf, page 7" in at_the_desk(depot).case().text


def test_approving_releases_the_action_and_the_very_message_that_was_shown(twilio, depot, maya):
    depot.scan("LOST")
    depot.work()
    page = maya.case()
    assert twilio.bodies == []
    assert "S1 was approved: Replace." in maya.rule(page, "approved").text
    depot.work()
    assert list(map(without_link, twilio.bodies)) == [page.form("/shipment/rule", option="approved")["drafted"]]
    assert asked_of_dispatch(depot) == ["replace"]
    assert [closed.by for closed in depot.events(WorkOrderClosed)] == ["maya"]
    maya.client.post(**twilio.receipt("delivered").request)
    assert "SMS · Mar 3, 10:00 Delivered" in maya.case().text


def test_an_override_needs_a_reason_and_what_was_typed_is_kept(depot, maya):
    depot.scan("EXCEPTION")
    refused = maya.rule(maya.case(), "replace", message="A new one is on its way.")
    assert refused.status == 422
    assert "An override needs a reason." in refused.text
    maya.rule(refused, "replace", reason="The depot cannot find it")
    (draft,) = depot.events(MessageDrafted)
    assert draft.texts["sms"] == "Parceldesk: A new one is on its way. Reply STOP to opt out."
    assert "The depot cannot find it" in maya.case().text


@pytest.mark.parametrize(("message", "why"), [("word " * 80, "longer than 2 SMS segments"), (" ", "is empty")])
def test_a_message_that_cannot_be_sent_stops_the_ruling(depot, maya, message, why):
    depot.scan("LOST")
    refused = maya.rule(maya.case(), "approved", message=message)
    assert refused.status == 422
    assert why in refused.text
    assert depot.state().blocked


def test_a_veto_that_a_person_may_override_is_shown_and_recorded(depot, maya):
    depot.scan("EXCEPTION")
    page = maya.case()
    assert "Return to sender Against policy" in page.text
    maya.rule(page, "return_to_sender", reason="The sender recalled it")
    assert depot.state().case.decision.vetoes_overridden == (Veto.NO_GROUNDS,)


def test_a_delivered_parcel_cannot_be_returned_even_by_a_form_made_by_hand(depot, maya):
    depot.scan("DELIVERED", "Delivered to the wrong house")
    page = maya.case()
    assert "Return to sender Not possible" in page.text
    assert maya.submit(page, "/shipment/rule", option="return_to_sender", reason="Because").status == 422
    assert asked_of_dispatch(depot) == []


def test_a_locker_that_filled_while_the_page_was_open_is_not_booked(depot, maya):
    depot.locker(free_slots=1)
    depot.scan("EXCEPTION")
    page = maya.case()
    depot.scan("ATTEMPTED", "", "S2", attempt_number=3)
    assert maya.rule(page, "reroute_to_locker:L1", reason="She asked").status == 409
    assert depot.state().slot is None


def test_closing_as_no_exception_lets_the_parcel_go_and_says_nothing(depot, maya):
    depot.scan("EXCEPTION")
    maya.rule(maya.case(), "dismissed")
    assert asked_of_dispatch(depot) == ["hold", "redeliver"]
    assert depot.events(MessageDrafted) == []
    assert "Closed as no exception" in maya.case().text


def test_a_page_gone_stale_gets_409_and_the_newer_facts(depot, clock, maya):
    depot.scan("EXCEPTION")
    page = maya.case()
    clock.advance(minutes=5)
    depot.scan("LOST", "Not on the van and not in the depot")
    stale = maya.rule(page, "approved")
    assert stale.status == 409
    assert "Not on the van" in stale.text
    assert maya.rule(stale, "approved").status == 200


@pytest.mark.parametrize("typed", [{}, {"message": "We will ring you today."}], ids=["untouched", "edited"])
def test_after_a_409_the_message_is_the_new_draft_unless_the_person_had_edited_it(depot, clock, maya, typed):
    depot.scan("ATTEMPTED", "Nobody home, aggressive dog tried to bite me")
    page = maya.case()
    clock.advance(hours=1)
    depot.scan("DAMAGED", "Box is leaking, contents broken")
    stale = maya.rule(page, "approved", **typed)
    old, new = (each.form("/shipment/rule", option="approved") for each in (page, stale))
    assert (stale.status, new["drafted"] != old["drafted"]) == (409, True)
    assert new["message"] == typed.get("message", new["drafted"])


def test_whoever_comes_second_is_told_who_was_first_and_keeps_their_words(depot, maya, tom):
    depot.scan("EXCEPTION")
    page = maya.case()
    tom.rule(tom.case(), "approved")
    late = maya.rule(page, "replace", reason="A long and careful reason")
    assert late.status == 409
    assert "tom has already closed this work order" in late.text
    assert "A long and careful reason" in late.text


def test_a_notice_about_the_desk_itself_can_be_read_and_acknowledged(depot, maya):
    depot.ledger.execute(ReferToPerson("desk:feed", FEED_SILENT, "No scan for 2 hours."))
    page = maya.case("desk:feed")
    assert "No scan for 2 hours." in page.text
    assert "Desk: feed was acknowledged." in maya.rule(page, "acknowledged").text


def test_any_shipment_has_a_history_whatever_its_id(depot, maya):
    depot.scan("IN_TRANSIT", "Left Joliet", "a/../b?c#d")
    assert "Scanned: in transit Left Joliet" in maya.case("a/../b?c#d").text
    assert maya.case("unheard of").status == 404


def test_an_erased_case_still_opens(depot, maya):
    depot.scan("LOST", "Ask Mrs Okafor next door")
    maya.submit(maya.case(), "/shipment/comment", text="She rang twice")
    assert "She rang twice" in maya.case().text
    erase_customer(depot.ledger, "C1")
    text = maya.case().text
    assert "Erased" in text
    assert not any(private in text for private in ("Okafor", "rang twice", "Alder Way"))


def test_each_decision_is_shown_with_its_own_ruling_and_dispatchs_answer(dispatch, depot, clock, maya):
    depot.scan("EXCEPTION")
    maya.rule(maya.case(), "return_to_sender", reason="The sender recalled it")
    depot.work()
    clock.advance(hours=1)
    depot.scan("LOST")
    newer, _, older = maya.case().text.partition("So far")[2].partition("Return to sender")
    assert "Replace" in newer
    assert "maya" not in newer
    assert "Overridden by maya, Mar 3, 10:00 . The sender recalled it Against policy: V" in older
    assert re.search(r"Dispatch was asked to return it[^.]*\. Dispatch accepted", older)


def test_a_form_sent_after_the_login_has_ended_leads_back_to_its_page(depot, clock, maya):
    depot.scan("LOST")
    form = maya.case().form("/shipment/comment") | {"text": "She rang"}
    clock.advance(hours=13)
    answer = Page(maya.client.post("/shipment/comment", data=form, headers={"Referer": "http://x/shipment?id=S1"}))
    assert (answer.status, answer.form("/login")["next"]) == (401, "/shipment?id=S1")


def test_a_browser_that_opens_a_forms_address_gets_the_queue(maya):
    assert maya.client.get("/shipment/rule", headers={"Accept": "text/html"}).url.path == "/"
