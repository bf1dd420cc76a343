"""The gate, the resolution agent, its checkpoint, its critic and the arbiter."""

import pytest

from ledger.tables.projections import work_orders
from rules import events as e
from tests.agents.cases import LEAKING, NOBODY_HOME, SCUFFED, actions, decided, decided_on, verdicts, views
from tests.fakes.agents import reads, resolved, review, sensible
from tests.fakes.openai import Status

REDELIVER = resolved("RESCHEDULE", "nobody_home")


def test_an_exception_passes_each_agent_and_its_critic(staffed, server):
    decision = decided(staffed(), *NOBODY_HOME)

    assert (decision.decided_by, decision.plan.resolution, decision.plan.referrals) == ("model", "RESCHEDULE", ())
    assert [(move.step, move.verdict, move.model) for move in decision.trajectory] == [
        ("gate", "passed", None),
        ("resolution", "proposed", "cheap"),
        ("checkpoint", "passed", None),
        ("critic", "accept", "strong"),
        ("uncertainty", "passed", None),
        ("dry_run", "passed", None),
        ("communication", "drafted", "cheap"),
        ("communication_critic", "accept", "strong"),
    ]
    assert [request.model for request in server.requests] == ["cheap", "strong", "cheap", "strong"]


def test_routine_duplicate_and_stale_scans_cost_no_call(staffed, server, clock):
    depot = staffed()
    depot.scan(*NOBODY_HOME)
    calls, earlier = len(server.requests), clock().replace(minute=30).isoformat()
    clock.advance(minutes=2)
    outcomes = [depot.scan(*NOBODY_HOME).outcome]
    clock.advance(hours=3)
    outcomes += [depot.scan("DELIVERED", "Left at front door").outcome, depot.scan(*SCUFFED, timestamp=earlier).outcome]

    assert outcomes == ["duplicate", "routine", "stale"]
    assert len(server.requests) == calls


def test_a_setting_sends_only_what_the_readers_doubt(staffed, server):
    depot = staffed(model_cases="doubted")
    plain = decided(depot, *NOBODY_HOME)
    assert (plain.decided_by, verdicts(plain, "gate"), server.requests) == ("rules", ["not_doubted"], [])

    doubted = decided_on(depot, SCUFFED, rival={"damage": "moderate"})
    assert (doubted.decided_by, doubted.plan.referrals, len(server.asked("uncertainty"))) == ("model", (), 5)


@pytest.mark.parametrize(("status", "verdict"), [("DAMAGED", "no_data"), ("EXCEPTION", "no_clause")])
def test_what_no_model_could_settle_goes_to_a_person_at_no_cost(staffed, server, status, verdict):
    decision = decided(staffed(), status, "")
    assert (verdicts(decision, "gate"), decision.plan.blocking, server.requests) == ([verdict], True, [])


def test_a_case_with_no_permitted_action_goes_to_a_person_at_no_cost(staffed, server, clock):
    depot = staffed()
    depot.scan("DELIVERED", "Handed to resident")
    clock.advance(hours=1)
    decision = decided(depot, "REFUSED", "Customer changed their mind")
    assert (verdicts(decision, "gate"), decision.plan.blocking, server.requests) == (["no_action"], True, [])


def test_an_agent_sees_the_timeline_and_only_the_clauses_for_its_situation(staffed, server, clock):
    depot = staffed()
    depot.scan("OUT_FOR_DELIVERY")
    clock.advance(hours=1)
    depot.scan(*NOBODY_HOME)

    (task,) = server.asked("resolution")
    assert task.data["timeline"] == ["OUT_FOR_DELIVERY", "ATTEMPTED"]
    assert list(task.data["clauses"]) == ["R1"]
    assert "card left" not in task.instructions


def test_an_agent_is_not_told_which_degree_of_damage_the_readers_chose(staffed, server):
    depot = staffed()
    depot.scan(*SCUFFED)
    depot.scan(*LEAKING, shipment_id="S2")
    scuffed, leaking = (list(task.data["clauses"]) for task in server.asked("resolution"))
    assert scuffed[:3] == leaking[:3] == ["R9", "R10", "R12"]


def test_agents_read_the_operators_own_policy_and_playbook(staffed, server, tmp_path):
    playbook = tmp_path / "policy.yaml"
    playbook.write_text(
        "triage: {perishable_delay_hours: 7}\n"
        "citations: {delay: [{source: desk.pdf, page: 4, text: Late freight rides the next trunk.}]}\n"
    )
    staffed(playbook=playbook).scan("DELAYED", "Van broke down, about 2 hours", package_type="PERISHABLE")

    for task in ("resolution", "critic"):
        shown = server.asked(task)[0].data["clauses"]
        assert 'desk.pdf, page 4: "Late freight rides the next trunk."' in shown["R16"]
        assert "7 hours or more" in shown["R17"]


def test_reasoning_goes_to_the_audit_record_and_to_no_other_agent(staffed, server):
    server.script("resolution", REDELIVER | {"reasoning": "A thought of my own."})
    decision = decided(staffed(), *NOBODY_HOME)

    assert "A thought of my own." in decision.texts["reasoning"]
    assert "thought of my own" not in decision.but(texts=None).model_dump_json()
    assert not any("thought of my own" in request.text for request in server.requests)


@pytest.mark.parametrize(
    ("scan", "answer", "verdict"),
    [
        (NOBODY_HOME, REDELIVER | {"clause": "R99"}, "missing_clause"),
        (NOBODY_HOME, REDELIVER | {"clause": ""}, "missing_clause"),
        (("ATTEMPTED", ""), resolved("REPLACE", "severe_damage"), "contradiction"),
        (("DELIVERED", "Box was soaked and torn open"), resolved("RESCHEDULE", "severe_damage"), "contradiction"),
    ],
)
def test_an_answer_that_fails_the_checkpoint_is_sampled_again(staffed, server, scan, answer, verdict):
    server.script("resolution", answer, sensible)
    decision = decided(staffed(), *scan)
    assert (verdicts(decision, "checkpoint"), decision.decided_by) == ([verdict, "passed"], "model")


def test_an_answer_is_sampled_again_only_once(staffed, server):
    server.script("resolution", REDELIVER | {"clause": "R99"})
    decision = decided(staffed(), *NOBODY_HOME)
    assert [request.task for request in server.requests] == ["resolution", "resolution"]
    assert (decision.decided_by, decision.plan.resolution) == ("fallback", "RESCHEDULE")


def test_a_grounded_revision_gets_a_second_round(staffed, server):
    server.script("resolution", resolved("PROCEED", "minor_damage", clause="R9"), sensible)
    server.script("critic", review("revise", "REPLACE", "R12", "The note says it leaks."), sensible)
    decision = decided(staffed(), *LEAKING)

    assert (verdicts(decision, "critic"), decision.plan.resolution) == (["revise", "accept"], "REPLACE")
    assert not decision.plan.referrals
    assert server.asked("resolution")[1].data["critic_says"] == {"clauses": ["R12"], "gap": "The note says it leaks."}


@pytest.mark.parametrize(
    ("clause", "gap"), [("R99", "It misses the point of the note."), ("R2", "Wrong."), ("R1", "Nobody was in.")]
)
def test_a_revision_with_no_clause_no_gap_or_no_change_earns_no_second_round(staffed, server, clause, gap):
    server.script("critic", review("revise", "RESCHEDULE", clause, gap))
    decision = decided(staffed(), *NOBODY_HOME)
    assert (verdicts(decision, "critic"), len(server.asked("resolution"))) == (["ungrounded"], 1)
    assert not decision.plan.referrals


@pytest.mark.parametrize(
    ("second_answer", "critic", "rounds"),
    [
        (resolved("RESCHEDULE", "no_access"), review("revise", "REPLACE", "R12"), 2),
        (REDELIVER, review("revise", "REPLACE", "R12"), 1),
        (Status(500), review("revise", "REPLACE", "R12"), 1),
        (REDELIVER, review("escalate", "REPLACE", "R12"), 1),
        (REDELIVER, review("revise", "REPLACE", "R99"), 1),
    ],
    ids=["keeps disagreeing", "agent repeats itself", "agent is gone", "escalates", "ungrounded but opposed"],
)
def test_a_critic_that_disagrees_gives_one_blocking_work_order_with_both_views_and_no_message(
    staffed, server, second_answer, critic, rounds
):
    server.script("resolution", REDELIVER, second_answer)
    server.script("critic", critic)
    depot = staffed()
    decision = decided(depot, *NOBODY_HOME)

    (order,) = depot.rows(work_orders)
    assert (order.blocking, order.triggers.split()) == (True, ["disagreement"])
    assert views(decision) == {"resolution_agent": "RESCHEDULE", "critic": "REPLACE", "arbiter": "RESCHEDULE"}
    assert len(server.asked("critic")) == rounds
    assert (actions(depot), depot.events(e.MessageDrafted), server.asked("communication")) == (["hold"], [], [])


def test_the_arbiter_sees_only_the_disputed_points_and_only_recommends(staffed, server):
    server.script("critic", review("escalate", "REPLACE", "R12"))
    server.script("arbiter", {"reasoning": "The critic is right.", "sides_with": "second"})
    depot = staffed()
    decision = decided(depot, *NOBODY_HOME)

    (task,) = server.asked("arbiter")
    assert (task.model, task.data["first"]) == ("strong", {"resolution": "RESCHEDULE", "clauses": ["R1"]})
    assert (decision.plan.resolution, decision.plan.blocking, actions(depot)) == ("REPLACE", True, ["hold"])


def test_a_disagreement_stands_without_its_arbiter(staffed, server):
    server.script("critic", review("escalate", "REPLACE", "R12"))
    server.script("arbiter", Status(500))
    decision = decided(staffed(), *NOBODY_HOME)
    assert (decision.plan.triggers, list(views(decision))) == (("disagreement",), ["resolution_agent", "critic"])


def test_a_model_that_reads_more_than_the_readers_is_shown_the_clause_and_followed(staffed, server):
    server.default = reads("refused")
    decision = decided(staffed(), *NOBODY_HOME)

    assert verdicts(decision, "checkpoint") == ["unseen_clause", "passed"]
    assert (decision.plan.resolution, decision.plan.referrals) == ("RETURN_TO_SENDER", ())
