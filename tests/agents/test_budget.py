"""What is spent, the caps on it, and the monitor."""

import json
from threading import Barrier

import pytest

from ledger.queries.spending import agent_figures, spent_since
from ledger.tables.projections import decisions
from parceldesk.jobs.worker import Worker
from rules.commands import RuleOnWorkOrder
from rules.policy.plan import Disposition
from rules.terms import Verdict
from scripts.services import wait_until
from tests.agents.cases import LEAKING, NOBODY_HOME, decided, verdicts
from tests.fakes.agents import reads, review, sensible
from tests.fakes.clock import TUESDAY
from tests.fakes.openai import Says

PRICES = json.dumps({"cheap": {"input": 1, "output": 2}, "strong": {"input": 10, "output": 20}})


def costing(tokens_in, tokens_out=0):
    return lambda request: Says(sensible(request), usage=(tokens_in, tokens_out))


def figures(depot):
    with depot.ledger.reading() as connection:
        return {each.agent: each for each in agent_figures(connection, TUESDAY)}


def test_tokens_and_cost_are_kept_for_each_agent_and_case(staffed, server):
    server.default = costing(1_000, 100)
    depot = staffed(model_prices=PRICES)
    depot.scan(*NOBODY_HOME)

    spent = {agent: (each.calls, each.tokens, round(each.cost, 6)) for agent, each in figures(depot).items()}
    cheap, strong = (1, 1_100, 0.0012), (1, 1_100, 0.012)
    assert spent == {"resolution": cheap, "critic": strong, "communication": cheap, "communication_critic": strong}
    assert (depot.state().case.spent.tokens, depot.state().case.spent.cost) == (4_400, pytest.approx(0.0264))


@pytest.mark.parametrize(
    ("reply", "tokens"), [(Says("{", "length", usage=(500, 300)), 800), (Says("prose", usage=(500, 5)), 1_010)]
)
def test_failed_calls_are_paid_for(staffed, server, reply, tokens):
    server.default = reply
    depot = staffed()
    depot.scan(*NOBODY_HOME)
    assert depot.state().case.spent.tokens == tokens


@pytest.mark.parametrize(("first_call", "critic"), [(699, "strong"), (700, "cheap")])
def test_from_70_percent_of_a_cases_budget_the_cheap_model_does_all_the_work(staffed, server, first_call, critic):
    server.default = costing(1)
    server.script("resolution", costing(first_call))
    decision = decided(staffed(case_tokens=1_000), *NOBODY_HOME)
    assert (server.asked("critic")[0].model, decision.plan.referrals) == (critic, ())


@pytest.mark.parametrize("cap", [{"case_tokens": 1_000}, {"case_cost": 0.001, "model_prices": PRICES}])
def test_at_100_percent_of_a_cases_budget_a_person_decides(staffed, server, cap):
    server.default = costing(1_000)
    decision = decided(staffed(**cap), *NOBODY_HOME)
    assert (len(server.requests), decision.plan.triggers, decision.plan.blocking) == (1, ("budget_spent",), True)


def test_a_cases_budget_covers_all_its_exceptions(staffed, server, clock):
    server.default = costing(250)
    depot = staffed(case_tokens=1_000)
    assert not decided(depot, *NOBODY_HOME).plan.referrals
    clock.advance(days=1)
    assert decided(depot, *LEAKING).plan.triggers == ("budget_spent",)
    assert len(server.requests) == 4


def test_a_server_that_reports_no_usage_is_not_taken_for_free(staffed, server):
    server.default = lambda request: Says(sensible(request), usage=None)
    depot = staffed(daily_tokens=500)
    first = decided(depot, *NOBODY_HOME)
    assert {move.tokens_in for move in first.trajectory if move.model} == {None}
    assert depot.state().case.spent.tokens > 500
    assert decided(staffed(), *LEAKING, shipment_id="S2").decided_by == "fallback"


@pytest.mark.parametrize("cap", [{"daily_tokens": 4_000}, {"daily_cost": 0.02, "model_prices": PRICES}])
def test_past_the_daily_cap_the_tables_decide_until_local_midnight_even_after_a_restart(
    staffed, server, clock, caplog, cap
):
    server.default = costing(1_000)
    depot = staffed(**cap)
    assert decided(depot, *NOBODY_HOME).decided_by == "model"

    clock.set("2026-03-03 23:59")
    for runtime, shipment_id in [(depot, "S2"), (depot, "S3"), (staffed(), "S4")]:
        capped = decided(runtime, *LEAKING, shipment_id=shipment_id)
        assert (capped.decided_by, verdicts(capped, "budget"), capped.plan.referrals) == ("fallback", ["daily_cap"], ())
    assert (len(server.requests), caplog.text.count("daily cap")) == (4, 2)

    clock.set("2026-03-04 00:00")
    assert decided(depot, *LEAKING, shipment_id="S5").decided_by == "model"


def _decide_at_once(depot, rows):
    depot.take(*rows)
    with Worker(depot.ledger, [depot.runtime.advising]).running():
        assert wait_until(lambda: len(depot.rows(decisions)) == len(rows), 120)


def test_calls_at_once_are_capped(staffed, server):
    pair = Barrier(2, timeout=120)
    server.default = reads("no_access")
    server.script("uncertainty", lambda request: (pair.wait(), reads("no_access")(request))[1])
    depot = staffed(model_concurrency=2, model_samples=6)
    _decide_at_once(depot, [depot.row("ATTEMPTED", f"Nobody home, stop {n}", f"S{n}") for n in range(3)])
    assert (len(server.asked("uncertainty")), server.most_at_once) == (18, 2)


def test_identical_tasks_share_one_answer_and_one_bill(staffed, server):
    server.default = costing(100)
    depot = staffed()
    _decide_at_once(depot, [depot.row("WEATHER_DELAY", "Snow, 3 hours behind", f"S{n}") for n in range(40)])

    assert {row.decided_by for row in depot.rows(decisions)} == {"model"}
    with depot.ledger.reading() as connection:
        assert (len(server.requests), spent_since(connection, TUESDAY).tokens) == (4, 400)


def _rule(depot, verdict, resolution=None):
    disposition = resolution and Disposition(resolution=resolution)
    depot.ledger.execute(RuleOnWorkOrder("S1", "dana", depot.state().revision, verdict, disposition, "Seen it myself."))


@pytest.mark.parametrize(
    ("verdict", "resolution", "overturned"),
    [
        (None, None, {"resolution"}),
        (Verdict.APPROVED, None, {"resolution", "critic"}),
        (Verdict.OVERRIDDEN, "REPLACE", {"resolution", "arbiter"}),
        (Verdict.DISMISSED, None, {"resolution", "critic", "arbiter"}),
    ],
)
def test_the_monitor_counts_whom_a_critic_or_a_person_overturned(
    staffed, server, db_url, verdict, resolution, overturned
):
    server.script("critic", review("escalate", "REPLACE", "R12"))
    depot = staffed(db_url)
    depot.scan(*NOBODY_HOME)
    if verdict:
        _rule(depot, verdict, resolution)
    assert {agent for agent, each in figures(depot).items() if each.overturned} == overturned
    depot.ledger.database.close()


def test_an_override_in_an_agents_favor_does_not_count_against_it(staffed, server):
    server.default = reads("severe_damage")
    server.script("uncertainty", reads("nobody_home"))
    depot = staffed()
    assert decided(depot, *NOBODY_HOME).plan.resolution == "RESCHEDULE"
    _rule(depot, Verdict.OVERRIDDEN, "REPLACE")
    assert not any(each.overturned for each in figures(depot).values())


def test_the_monitor_warns_above_40_percent(staffed, server):
    objection = review("escalate", "REPLACE", "R12")
    server.script("critic", *[sensible] * 3, objection)
    depot, seen = staffed(), []
    for n in range(6):
        depot.scan("ATTEMPTED", f"Nobody home, stop {n}", f"S{n}")
        seen.append((figures(depot)["resolution"].overturn_rate, figures(depot)["resolution"].warning))
    assert seen[-2:] == [(0.4, False), (0.5, True)]
