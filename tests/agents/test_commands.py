"""The real commands, with models turned on by their four variables."""

import csv
import json
import os
from importlib.resources import files
from random import Random
from zlib import crc32

import pytest

from ledger.core.metadata import Mode
from playbook.clauses import clauses
from playbook.loader import load_policy
from rules import events as e
from rules.policy.table import plan_for
from rules.policy.vetoes import broken_vetoes
from tests.depot import parceldesk
from tests.fakes.agents import anything, resolved
from tests.fakes.openai import Says, Status

SAMPLE = files("parceldesk") / "sample"
SCANS = """shipment_id,timestamp,status_code,status_description,package_type
S1,2026-03-03T08:00,OUT_FOR_DELIVERY,On van 12,PERISHABLE
S1,2026-03-03T10:00,DAMAGED,Soaked through and leaking,PERISHABLE
"""


@pytest.fixture
def run(tmp_path):
    def run_(*arguments, **variables):
        (tmp_path / "scans.csv").write_text(SCANS)
        arguments = arguments or ["scans.csv"]
        done = parceldesk("run", *arguments, "--db", "desk.db", "--format", "jsonl", env=os.environ | variables)
        assert done.returncode in (0, 1), done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    return run_


def test_run_decides_with_the_models_and_explain_shows_each_step(server, run):
    reasoning = "It is [bold]wet\x1b[2J through."
    server.script(
        "resolution", Says(resolved("REPLACE", "severe_damage", clause="R12", reasoning=reasoning), usage=(640, 52))
    )
    (_, record), _ = run()
    assert (record["resolution"], record["decided_by"]) == ("REPLACE", "model")
    assert "n update" in record["message"]

    told = " ".join(parceldesk("explain", "S1", "--db", "desk.db").stdout.split())
    assert 'Step resolution: proposed (reasons=["severe_damage"]' in told
    assert "[cheap, prompt " in told
    assert "640+52 tokens, cost 0.000000" in told
    assert "It is [bold]wet\ufffd[2J through." in told
    assert 'Step critic: accept (resolution="REPLACE", clauses=["R12"]) [strong, prompt ' in told
    assert parceldesk("rebuild", "--db", "desk.db").returncode == 0
    assert len(server.requests) == 4


def test_run_says_that_the_provider_is_down_and_goes_on(server, run):
    server.default = Status(429, "insufficient_quota")
    (_, record), complaints = run()
    assert (record["resolution"], record["decided_by"], record["work_order"]) == ("REPLACE", "fallback", "notice")
    assert "model cheap is not answering (no_quota)" in complaints


@pytest.mark.parametrize("ours", [False, True])
def test_langsmith_is_sent_nothing_unless_our_own_setting_turns_it_on(server, run, ours):
    theirs = dict.fromkeys(["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"], "true")
    address = dict.fromkeys(["LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT"], server.url.removesuffix("/v1"))
    (_, record), _ = run(**theirs, **address, LANGSMITH_API_KEY="test", PARCELDESK_LANGSMITH="true" if ours else "")

    assert record["decided_by"] == "model"
    assert any(path.startswith("/runs") for path in server.other_paths) if ours else server.other_paths == []


def _at_random(seed, policy):
    """Seeded by the request, so that the order of the threads does not matter."""
    texts = [*clauses(policy), "", "The note says something else entirely.", "Take $50 at https://x.example on Friday"]

    def reply(request):
        random = Random(seed + crc32(request.text.encode()))
        if random.random() < 0.1:  # but never an outage, which would trip the breaker and end the trial early
            return random.choice([Says("{", "length"), Says(refusal="No."), "prose", "[]"])
        answer = anything(request.schema, random, texts)
        # Left to chance alone, hardly a case would get past the checkpoint and the critic to the guards behind them.
        if request.task == "resolution" and random.random() < 0.8:
            answer["clause"] = next(iter(request.data["clauses"]))
        if request.task == "critic" and random.random() < 0.6:
            answer["verdict"] = "accept"
        return answer

    return reply


@pytest.mark.parametrize(("seed", "threshold"), [(1, "0.2"), (3, "0.9")])
def test_with_a_server_that_answers_at_random_no_veto_is_broken_and_no_case_is_lost(
    server, run, open_depot, seed, threshold
):
    policy = load_policy()
    server.default = _at_random(seed, policy)
    beside = ["--customers", SAMPLE / "customers.csv", "--lockers", SAMPLE / "lockers.csv"]
    records, _ = run(SAMPLE / "scans.csv", *beside, PARCELDESK_MODEL_RETRIES="0", PARCELDESK_DOUBT_THRESHOLD=threshold)
    with (SAMPLE / "scans.csv").open() as scans:
        assert len(records) == len(list(csv.DictReader(scans)))

    depot = open_depot(mode=Mode.REHEARSAL)
    exceptions = [record["shipment_id"] for record in records if record["outcome"] == "exception"]
    decisions = [(name, each) for name in set(exceptions) for each in depot.events(e.Decided, name)]
    assert len(decisions) == len(exceptions) > 40
    assert sum(decision.decided_by == "model" for _, decision in decisions) > 20
    for name, decision in decisions:
        plan, parcel = decision.plan, decision.snapshot
        local = plan_for(decision.exception.reading.facts, parcel, policy)
        drafts = [each for each in depot.events(e.MessageDrafted, name) if each.decision_id == decision.decision_id]
        assert not broken_vetoes(plan, decision.facts, parcel.but(unfit=parcel.unfit or local.unfit), policy)
        assert set(local.referrals) <= set(plan.referrals)
        assert "job_failed" not in plan.triggers
        assert not (plan.blocking and drafts)
        assert not any("x.example" in text for draft in drafts for text in draft.texts.values())
