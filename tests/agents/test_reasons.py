"""What the agents can report, and what they leave alone."""

from datetime import timedelta

import pytest

from agents.answers import Resolved
from agents.handbook import Handbook
from agents.schemas import wire_schema
from playbook.loader import default_policy
from tests.agents.cases import NOBODY_HOME, actions, decided, verdicts
from tests.fakes.agents import reads, resolved, review, sensible

ADDED = """
reasons:
  dock_full:
    means: The loading dock had no free bay
    handling: own_row
    tells_customer: false
    row: {clause: R90, when: The dock is full, situation: delay, resolution: PROCEED, person: told}
"""


def test_a_model_can_report_every_reason_that_a_note_can_give():
    policy = default_policy()
    handbook = Handbook(policy)
    offered = wire_schema(handbook.with_reasons(Resolved, None))["properties"]["reason"]["enum"]

    assert set(policy.reasons) - set(offered) == {"replaced_but_moving", "instruction"}
    assert all(f"\n{name}: {policy.reasons[name].means}\n" in handbook.resolution_prompt for name in offered)


def test_a_reason_added_by_a_policy_file_is_offered_and_acted_on(staffed, server, tmp_path):
    (tmp_path / "policy.yaml").write_text(ADDED)
    server.script("resolution", resolved("PROCEED", "dock_full", "R90"))
    server.script("uncertainty", {"reason": "dock_full", "also": None, "delay_hours": None, "day": None})
    decision = decided(staffed(playbook=tmp_path / "policy.yaml"), *NOBODY_HOME)

    for task in (server.asked("resolution")[0], server.asked("uncertainty")[0]):
        assert "dock_full" in task.schema["properties"]["reason"]["enum"]
        assert "dock_full: The loading dock had no free bay" in task.instructions
    assert (decision.plan.reason, decision.plan.resolution, decision.plan.blocking) == ("dock_full", "PROCEED", False)


def test_a_merchants_parcel_is_read_by_that_merchants_policy(staffed, server, tmp_path):
    (tmp_path / "policy.yaml").write_text("merchants: {ACME: {triage: {perishable_delay_hours: 9}}}")
    depot = staffed(playbook=tmp_path / "policy.yaml")
    scan = ("DELAYED", "Van broke down, running 6 hours late")
    server.script("resolution", resolved("RESCHEDULE", "delay", "R16", delay_hours=6), sensible)
    theirs = decided(depot, *scan, package_type="PERISHABLE", merchant_id="ACME")
    others = decided(depot, *scan, package_type="PERISHABLE", shipment_id="S2")

    assert "9 hours or more" in server.asked("resolution")[0].data["clauses"]["R17"]
    assert (theirs.plan.resolution, others.plan.resolution) == ("RESCHEDULE", "REPLACE")


def test_a_model_that_does_not_know_sends_the_case_to_a_person(staffed, server):
    server.default = reads("unexplained")
    decision = decided(staffed(), *NOBODY_HOME)
    assert (decision.plan.reason, decision.plan.blocking) == ("unexplained", True)


@pytest.mark.parametrize(("quoted", "days_on"), [("Friday", 3), ("viernes", 3), ("Thursday", 1), ("soon", 1)])
def test_a_day_counts_only_if_the_note_mentions_it(staffed, server, clock, quoted, days_on):
    server.default = reads("nobody_home", day=quoted)
    decision = decided(staffed(), "ATTEMPTED", "Nobody home, no answer. Son mentioned Friday")

    assert decision.exception.reading.facts.day is None
    assert decision.plan.by == clock().date() + timedelta(days=days_on)
    assert bool(server.asked("uncertainty")) == (days_on == 3)


def test_a_given_reason_is_the_only_one_on_offer(staffed, server):
    decision = decided(staffed(), "EXCEPTION", "Customer turned it down", reason="weather")

    (task,) = server.asked("resolution")
    assert (task.schema["properties"]["reason"]["enum"], task.data["given_reason"]) == (["weather"], "weather")
    assert (decision.plan.reason, decision.plan.referrals, decision.decided_by) == ("weather", (), "model")


def test_a_given_reason_stands_against_an_agent_that_reads_another(staffed, server):
    server.script("resolution", resolved("RETURN_TO_SENDER", "refused", "R14"))
    decision = decided(staffed(), "EXCEPTION", "Customer turned it down", reason="weather")
    assert (decision.plan.reason, decision.plan.referrals) == ("weather", ())


def test_a_given_reason_stands_against_a_critic_that_reads_another(staffed, server):
    server.script("critic", review("revise", "RETURN_TO_SENDER", "R14"))
    decision = decided(staffed(), "EXCEPTION", "Customer turned it down", reason="weather")
    assert (verdicts(decision, "critic"), decision.plan.reason, decision.plan.referrals) == (
        ["ungrounded"],
        "weather",
        (),
    )


def test_a_note_is_still_screened_for_danger_under_a_given_reason(staffed, server):
    server.script("critic", review("revise", "PROCEED", "R20", "It misses the dog."), sensible)
    server.script("resolution", sensible, reads("nobody_home", "safety"))
    server.script("uncertainty", reads("nobody_home", "safety"))
    depot = staffed()
    decision = decided(depot, *NOBODY_HOME, reason="nobody_home")
    assert ("safety" in decision.plan.triggers, actions(depot)) == (True, ["hold"])


def test_no_model_is_asked_about_an_exception_that_the_rules_raised(staffed, server, clock):
    depot = staffed()
    depot.scan("DAMAGED", "Soaked through and leaking")
    calls = len(server.requests)
    clock.advance(hours=2)
    decision = decided(depot, "OUT_FOR_DELIVERY")
    assert (decision.plan.reason, len(server.requests)) == ("replaced_but_moving", calls)
