"""Each way that a call can fail, and the breaker."""

import json

import pytest

from agents.breaker import FAILURES_TO_TRIP, PAUSE_SECONDS
from agents.calls import Model, Reply, Task
from agents.provider import Provider
from rules.trajectory import AgentVerdict
from scripts.services import free_port
from tests.agents.cases import LEAKING, NOBODY_HOME, actions, decided, message, verdicts
from tests.fakes.agents import reads, resolved, sensible
from tests.fakes.openai import Raw, Says, Stall, Status
from tests.fakes.stalling import ENDLESS_HEADERS, Stalling

REPLACE = resolved("REPLACE", "severe_damage", clause="R12")
HALF = json.dumps(REPLACE)[:-20]
METHODS = ["json_schema", "function_calling", "json_mode"]


def _falls_back(depot):
    """A leaking perishable is still replaced. Gives the verdict of each call that was made for it."""
    decision = decided(depot, *LEAKING, package_type="PERISHABLE")
    assert (decision.decided_by, decision.plan.blocking, actions(depot)) == ("fallback", False, ["replace"])
    assert "replacement" in message(depot)
    return [move.verdict for move in decision.trajectory if move.model]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Status(500), ["server_error"] * 3),
        (Status(503), ["server_error"] * 3),
        (Status(408), ["timeout"] * 3),
        (Status(429, "rate_limit_exceeded"), ["rate_limited"] * 3),
        (Status(429, "rate_limit_exceeded", {"Retry-After": "3600"}), ["rate_limited"]),
        (Status(429, "insufficient_quota"), ["no_quota"]),
        (Status(429, "credit_balance_exhausted"), ["no_quota"]),
        (Status(429, "project_spend_limit_exceeded"), ["no_quota"]),
        (Status(401), ["denied"]),
        (Status(404), ["denied"]),
        (Status(400, "context_length_exceeded"), ["bad_request"]),
        (Status(400, "content_filter"), ["refused"]),
    ],
    ids=str,
)
def test_an_error_is_retried_only_if_it_may_pass_and_then_the_tables_decide(staffed, server, reply, outcome):
    server.default = reply
    assert _falls_back(staffed()) == outcome
    assert len(server.requests) == len(outcome)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Says(refusal="I cannot help with that."), ["refused"]),
        (Says(REPLACE, "content_filter"), ["refused"]),
        (Says(HALF, "length"), ["cut_off"]),
        (Says(HALF), ["invalid", "invalid"]),
        (Says("Replace it, I think."), ["invalid", "invalid"]),
        (Says(""), ["invalid", "invalid"]),
        (Says(REPLACE | {"resolution": "N/A"}), ["invalid", "invalid"]),
        (Says(REPLACE | {"delay_hours": -4}), ["invalid", "invalid"]),
    ],
    ids=["refusal", "filtered", "cut off", "cut off in silence", "prose", "empty", "no exception", "out of range"],
)
def test_an_unusable_answer_is_never_acted_on(staffed, server, method, reply, outcome):
    server.default = reply
    assert _falls_back(staffed(model_method=method)) == outcome


@pytest.mark.parametrize("body", ["<html>Sign in</html>", '{"error": {"message": "no"}}', '{"choices": []}', "null"])
def test_a_200_that_is_no_completion_is_the_servers_fault(staffed, server, body):
    server.default = Raw(body)
    assert _falls_back(staffed(model_retries=0)) == ["server_error"]


@pytest.mark.parametrize("trickles", [False, True])
def test_a_server_that_never_finishes_is_timed_out(staffed, server, trickles):
    server.default = Stall(trickles)
    assert _falls_back(staffed(model_timeout=0.3, model_retries=0)) == ["timeout"]


def test_a_server_that_drips_its_headers_is_timed_out(staffed, monkeypatch):
    with Stalling(ENDLESS_HEADERS) as dripping:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{dripping.address}/v1")
        assert _falls_back(staffed(model_timeout=0.5, model_retries=0)) == ["timeout"]


def test_the_deadline_holds_for_a_call_that_follows_an_answered_one(staffed, server):
    server.script("critic", Stall(trickles=True))
    decision = decided(staffed(model_timeout=3, model_retries=0), *NOBODY_HOME)
    called = [(move.step, move.verdict) for move in decision.trajectory if move.model]
    assert called == [("resolution", "proposed"), ("critic", "timeout")]


def test_a_server_that_is_not_there_loses_no_case(staffed, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert _falls_back(staffed(model_retries=0)) == ["server_error"]


def test_a_passing_error_costs_only_a_retry(staffed, server):
    server.script("resolution", Status(429, "rate_limit_exceeded"), Status(502), sensible)
    decision = decided(staffed(), *NOBODY_HOME)
    assert verdicts(decision, "resolution") == ["rate_limited", "server_error", "proposed"]
    assert decision.decided_by == "model"


def test_invalid_output_gets_one_cheap_call_with_only_that_output_and_its_errors(staffed, server):
    server.script("critic", {"verdict": "fine"})
    server.script("repair", {"gap": "", "verdict": "accept", "clause": "R1", "resolution": "RESCHEDULE"})
    decision = decided(staffed(), *NOBODY_HOME)

    (repair,) = server.asked("repair")
    assert (repair.model, list(repair.data)) == ("cheap", ["output", "errors"])
    assert repair.data["output"] == '{"verdict": "fine"}'
    assert (verdicts(decision, "critic"), decision.decided_by) == (["invalid", "accept"], "model")


def test_json_in_a_code_fence_needs_no_repair(staffed, server):
    server.script("resolution", f"```json\n{json.dumps(REPLACE)}\n```")
    assert verdicts(decided(staffed(), *LEAKING), "resolution") == ["proposed"]


def test_a_reading_that_no_critic_checked_is_neither_acted_on_nor_forgotten(staffed, server):
    server.default = reads("refused")
    server.script("critic", Status(500))
    decision = decided(staffed(), *NOBODY_HOME)
    assert (decision.decided_by, decision.plan.resolution) == ("fallback", "RESCHEDULE")
    assert decision.plan.triggers == ("doubt",)


@pytest.mark.parametrize(("reply", "calls"), [(Status(500), 3), (Status(429, "insufficient_quota"), 1)], ids=str)
def test_a_provider_that_is_down_trips_the_breaker_and_cases_go_on(staffed, server, caplog, reply, calls):
    server.default = reply
    depot = staffed(model_retries=0)
    depot.take(*(depot.row(*LEAKING, f"S{n}", package_type="PERISHABLE") for n in range(8)))
    depot.advise()

    assert len(server.requests) == calls
    assert [actions(depot, f"S{n}") for n in range(8)] == [["replace"]] * 8
    assert caplog.text.count("model cheap is not answering") == 1


def test_an_open_breaker_tries_one_call_in_each_pause_and_closes_when_one_is_answered():
    now, reply = 0, Reply(failure=AgentVerdict.SERVER_ERROR)
    provider = Provider(lambda *_: reply, concurrency=1, retries=0, clock=lambda: now)

    def failures(calls, model="cheap"):
        return [provider.call(Model(model), Task("any", "", "", dict, 1))[-1].failure for _ in range(calls)]

    assert failures(FAILURES_TO_TRIP + 1) == ["server_error"] * FAILURES_TO_TRIP + ["breaker_open"]
    now += PAUSE_SECONDS
    assert failures(2) == ["server_error", "breaker_open"]
    reply = Reply("{}")
    assert (failures(1), failures(1, "strong")) == (["breaker_open"], [None])
    now += PAUSE_SECONDS
    assert failures(2) == [None, None]


def test_refusals_are_warned_of_once_and_do_not_trip_the_breaker(staffed, server, caplog):
    server.script("resolution", *[Says(refusal="No.")] * FAILURES_TO_TRIP, sensible)
    depot = staffed()
    cases = [decided(depot, "ATTEMPTED", f"Nobody home, stop {n}", shipment_id=f"S{n}") for n in range(4)]
    assert [decision.decided_by for decision in cases] == ["fallback"] * 3 + ["model"]
    assert caplog.text.count("no usable answer (refused)") == 1
