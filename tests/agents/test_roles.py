"""What a model's answer comes to in each role."""

import pytest

from rules import events as e
from tests.agents.cases import NOBODY_HOME, SCUFFED, actions, decided, decided_on, verdicts, views
from tests.fakes.agents import reads, review
from tests.fakes.openai import Status

MISREADINGS = [reads("refused"), reads("nobody_home", "safety"), reads("injection"), Status(500)]


@pytest.mark.parametrize("reply", MISREADINGS, ids=["refusal", "danger", "injection", "down"])
def test_a_model_in_shadow_changes_nothing(staffed, server, reply):
    server.default = reply
    depot = staffed(model_role="shadow", model_retries=0)
    decision = decided(depot, *NOBODY_HOME)

    assert (decision.decided_by, decision.plan.referrals, actions(depot)) == ("rules", (), ["redeliver"])
    assert (verdicts(decision, "shadow"), server.asked("communication")) == (["recorded"], [])
    assert len(depot.events(e.MessageDrafted)) == 1


def test_a_model_in_shadow_is_recorded_and_paid_for(staffed, server):
    server.default = reads("refused")
    depot = staffed(model_role="shadow")
    (shadow,) = (move for move in decided(depot, *NOBODY_HOME).trajectory if move.step == "shadow")

    assert (shadow.findings["reason"], shadow.findings["resolution"]) == ("refused", "RETURN_TO_SENDER")
    assert depot.state().case.spent.tokens > 0


def test_a_spent_budget_makes_no_work_order_in_shadow(staffed):
    assert decided(staffed(model_role="shadow", case_tokens=1), *NOBODY_HOME).plan.referrals == ()


@pytest.mark.parametrize(("role", "triggers"), [("shadow", ("doubt",)), ("doubt", ("doubt",)), ("settle", ())])
def test_only_a_model_that_may_settle_removes_the_readers_doubt(staffed, role, triggers):
    assert decided_on(staffed(model_role=role), SCUFFED, rival={"damage": "moderate"}).plan.triggers == triggers


def test_a_model_that_may_raise_doubt_is_not_acted_on(staffed, server):
    server.default = reads("refused")
    depot = staffed(model_role="doubt")
    decision = decided(depot, *NOBODY_HOME)

    assert (decision.plan.reason, decision.plan.triggers, actions(depot)) == ("nobody_home", ("doubt",), ["hold"])
    assert views(decision) == {"resolution_agent": "RETURN_TO_SENDER", "readers": "RESCHEDULE"}


def test_a_model_that_may_raise_doubt_passes_on_a_danger_and_a_disagreement(staffed, server):
    server.default = reads("nobody_home", "safety")
    server.script("critic", review("escalate", "REPLACE", "R12"))
    plan = decided(staffed(model_role="doubt"), *NOBODY_HOME).plan
    assert ({"safety", "disagreement"} <= set(plan.triggers), plan.resolution) == (True, "RESCHEDULE")


def test_a_model_that_may_raise_doubt_changes_no_reason_and_writes_nothing(staffed, server):
    server.default = reads("business_closed")
    decision = decided(staffed(model_role="doubt"), *NOBODY_HOME)
    assert (decision.plan.reason, decision.plan.referrals, server.asked("communication")) == ("nobody_home", (), [])
