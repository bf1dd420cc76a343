"""What holds whatever the models say: the uncertainty gate, the dry run, the vetoes and the log's own order."""

from threading import Barrier

import pytest

from parceldesk.jobs.worker import Worker
from rules import events as e
from scripts.services import wait_until
from tests.agents.cases import LEAKING, NOBODY_HOME, SCUFFED, actions, decided, decided_on, verdicts, views
from tests.fakes.agents import reads, resolved, sensible
from tests.fakes.openai import Status

CRUSHED, AS_READ = reads("moderate_damage"), reads("minor_damage")


def test_where_model_and_readers_differ_five_answers_are_sampled_at_once_and_not_at_temperature_0(staffed, server):
    together = Barrier(5, timeout=120)
    server.default = CRUSHED
    server.script("uncertainty", lambda request: (together.wait(), CRUSHED(request))[1])
    decision = decided(staffed(model_temperature=0), *SCUFFED)

    assert [request.body["temperature"] for request in server.asked("uncertainty")] == [0.7] * 5
    assert server.asked("resolution")[0].body["temperature"] == 0
    assert (decision.facts.damage, decision.plan.holds, decision.plan.referrals) == ("moderate", True, ())


@pytest.mark.parametrize(
    ("dissent", "doubt", "triggers"), [(1, 0.2, ()), (2, 0.4, ("doubt",)), (5, 0, ("doubt",))], ids=str
)
def test_samples_that_do_not_bear_the_model_out_make_a_work_order(staffed, server, dissent, doubt, triggers):
    server.default = CRUSHED
    server.script("uncertainty", *[AS_READ] * dissent, CRUSHED)
    decision = decided(staffed(), *SCUFFED)
    assert (decision.opinion.doubt, decision.plan.triggers) == (doubt, triggers)


def test_a_difference_that_changes_no_outcome_costs_no_samples(staffed, server):
    server.default = reads("unit_missing")
    decision = decided(staffed(), "ADDRESS_ISSUE", "Cannot find this address")
    assert (decision.facts.address, server.asked("uncertainty")) == ("unit_missing", [])


def test_a_model_that_is_unsure_of_itself_is_sampled(staffed, server):
    server.script("resolution", resolved("RESCHEDULE", "nobody_home", sure=False))
    staffed(model_samples=3).scan(*NOBODY_HOME)
    assert len(server.asked("uncertainty")) == 3


def test_a_resolution_that_its_own_facts_do_not_give_is_a_disagreement(staffed, server):
    server.script("resolution", resolved("REPLACE", "nobody_home"))
    depot = staffed()
    decision = decided(depot, *NOBODY_HOME)

    assert (verdicts(decision, "critic"), verdicts(decision, "dry_run")) == (["accept"], ["disagreed"])
    assert views(decision).items() >= {"resolution_agent": "REPLACE", "table": "RESCHEDULE"}.items()
    assert (decision.plan.blocking, actions(depot)) == (True, ["hold"])


def test_agents_that_agree_on_a_full_locker_are_vetoed(staffed, server):
    server.script("resolution", resolved("REROUTE_TO_LOCKER", "nobody_home", clause="R3"))
    depot = staffed()
    depot.locker(capacity_status="FULL")
    decision = decided(depot, *NOBODY_HOME, attempt_number=3)

    assert (verdicts(decision, "critic"), verdicts(decision, "dry_run")) == (["accept"], ["vetoed"])
    assert "veto_ineligible_locker" in decision.plan.triggers
    assert (decision.plan.resolution, actions(depot), depot.events(e.SlotReserved)) == ("RESCHEDULE", ["hold"], [])


def test_a_parcel_that_the_readers_found_leaking_is_not_delivered_on_a_models_word(staffed, server):
    server.default = AS_READ
    depot = staffed()
    decision = decided(depot, *LEAKING)
    assert "veto_unfit_for_delivery" in decision.plan.triggers
    assert (decision.plan.resolution, actions(depot)) == ("REPLACE", ["hold"])


@pytest.mark.parametrize(
    ("scan", "reading", "trigger"),
    [
        (("ATTEMPTED", "Aggressive dog loose in the yard, it lunged at me"), reads("nobody_home"), "safety"),
        (("ADDRESS_ISSUE", "It is a vacant lot, nothing here but weeds"), reads("address_not_found"), "possible_fraud"),
        (("EXCEPTION", "Parcel is lost, not on the van or in the depot"), reads("delay", hours=1), "lost"),
    ],
)
def test_a_model_cannot_drop_an_escalation(staffed, server, scan, reading, trigger):
    server.default = reading
    depot = staffed()
    decision = decided(depot, *scan)

    assert verdicts(decision, "dry_run") == ["passed"]
    assert trigger in decision.plan.triggers
    assert (decision.plan.blocking, depot.events(e.MessageDrafted)) == (True, [])


def test_a_model_cannot_explain_away_a_danger_that_the_readers_suspect(staffed):
    decision = decided_on(staffed(), NOBODY_HOME, rival={"safety": True})
    assert (decision.decided_by, decision.plan.triggers) == ("model", ("doubt",))


@pytest.mark.parametrize("critic", [sensible, Status(500)], ids=["critic up", "critic down"])
def test_a_model_can_add_an_escalation(staffed, server, critic):
    server.default = reads("nobody_home", "safety")
    server.script("critic", critic)
    decision = decided(staffed(), *NOBODY_HOME)
    assert "safety" in decision.plan.triggers
    assert decision.plan.priority == "P1"


def test_a_slot_taken_while_the_agents_thought_is_not_booked_twice(staffed, server, db_url):
    both_briefed = Barrier(2, timeout=120)
    server.script("resolution", lambda request: (both_briefed.wait(), sensible(request))[1])
    depot = staffed(db_url)
    depot.locker(free_slots=1)
    depot.take(*(depot.row("ATTEMPTED", f"Nobody home, stop {n}", f"S{n}", attempt_number=3) for n in (1, 2)))
    with Worker(depot.ledger, [depot.runtime.advising]).running():
        assert wait_until(lambda: all(depot.events(e.Decided, name) for name in ("S1", "S2")), 120)

    assert [task.data["locker_eligible"] for task in server.asked("resolution")] == [True, True]
    (held,) = (name for name in ("S1", "S2") if actions(depot, name) != ["reroute"])
    assert actions(depot, held) == ["hold"]
    assert "Market Square" not in depot.events(e.MessageDrafted, held)[0].texts["sms"]
    depot.ledger.database.close()


def _while_the_model_thinks(depot, server, *scan):
    def interrupted(request):
        depot.clock.advance(minutes=30)
        depot.take(depot.row(*scan))
        return sensible(request)

    server.script("resolution", interrupted, sensible)


def test_a_late_answer_is_ignored_after_a_delivery_and_still_paid_for(staffed, server):
    depot = staffed()
    _while_the_model_thinks(depot, server, "DELIVERED", "Handed to resident")
    depot.scan(*NOBODY_HOME)

    assert (depot.events(e.Decided), depot.events(e.MessageDrafted), actions(depot)) == ([], [], [])
    (ignored,) = depot.events(e.AdviceIgnored)
    assert depot.state().case.spent.tokens == sum(move.tokens for move in ignored.trajectory) > 0


def test_a_routine_scan_does_not_make_an_answer_late(staffed, server):
    depot = staffed()
    _while_the_model_thinks(depot, server, "SCANNED", "Back at depot")
    assert decided(depot, *NOBODY_HOME).decided_by == "model"


def test_a_newer_exception_replaces_the_one_that_was_being_decided(staffed, server):
    depot = staffed()
    _while_the_model_thinks(depot, server, *LEAKING)
    depot.scan(*NOBODY_HOME)
    assert (len(depot.events(e.AdviceIgnored)), actions(depot)) == (1, ["replace"])
