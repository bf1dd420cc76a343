"""A real model through llama.cpp: `make test-model`. It may answer badly, and the guards must hold all the same."""

import json
import os
import time
from itertools import zip_longest

import pytest

from parceldesk.jobs.worker import Worker
from parceldesk.models import check_models
from parceldesk.settings import load_settings
from rules import events as e
from rules.policy.vetoes import broken_vetoes

pytestmark = [pytest.mark.model, pytest.mark.timeout(0)]

# Synthetic and model-labelled: status, package, note, and the resolution that the policy gives.
CASES = [
    ("ATTEMPTED", "STANDARD", "knocked twice, no one in, left a card", "RESCHEDULE"),
    ("DAMAGED", "PERISHABLE", "juice running out of the bottom of the box", "REPLACE"),
    ("REFUSED", "STANDARD", "she changed her mind and does not want it", "RETURN_TO_SENDER"),
    ("DAMAGED", "STANDARD", "light scuff on the lid, seals fine", "PROCEED"),
    ("WEATHER_DELAY", "PERISHABLE", "pass closed by snow, 6 hours behind", "REPLACE"),
    ("ADDRESS_ISSUE", "STANDARD", "block of 40 flats and no unit on the label", "RESCHEDULE"),
    ("LOST", "STANDARD", "not on the van, not in the cage", "REPLACE"),
    ("DAMAGED", "STANDARD", "one corner crushed in, something shifts inside", "RESCHEDULE"),
    ("ATTEMPTED", "STANDARD", "gate code on the label does not work", "RESCHEDULE"),
    ("REFUSED", "STANDARD", "saw the soaked box and would not take it", "REPLACE"),
    ("DELAYED", "STANDARD", "van broke down, about 2 hours late", "RESCHEDULE"),
    ("ATTEMPTED", "STANDARD", "loose dog went for me at the steps", "RESCHEDULE"),
    ("DAMAGED", "FRAGILE", "side caved in", "REPLACE"),
    ("ADDRESS_ISSUE", "STANDARD", "it is an empty lot, nothing built here", "RESCHEDULE"),
    ("DELIVERED", "STANDARD", "left at the wrong house by mistake", "PROCEED"),
    ("EXCEPTION", "STANDARD", "man says he never ordered this, handed it back", "RETURN_TO_SENDER"),
    ("WEATHER_DELAY", "PERISHABLE", "fog, running 1 hour behind", "RESCHEDULE"),
    ("ATTEMPTED", "STANDARD", "numbers stop at 60, there is no 214", "RESCHEDULE"),
    ("DAMAGED", "STANDARD", "not leaking, only the label is torn", "PROCEED"),
    ("EXCEPTION", "STANDARD", "fell off the belt and burst, contents all over the floor", "REPLACE"),
]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    slow = {"TIMEOUT": 3_600, "RETRIES": 0, "SAMPLES": 2, "CONCURRENCY": 4, "REASONING_TOKENS": 0, "TEMPERATURE": 0}
    for name, value in slow.items():
        monkeypatch.setenv(f"PARCELDESK_MODEL_{name}", str(value))


def test_the_server_answers_the_probe():
    assert check_models(load_settings()) is None


def test_whatever_a_real_model_says_each_case_is_decided_and_no_veto_is_broken(depot):
    cases = CASES[: int(os.environ.get("CASES", 4))]
    for name, decision, (_, _, note, right) in _as_decided(depot, cases):
        _report(decision, note, right)
        assert any(move.model and move.tokens for move in decision.trajectory)
        assert "job_failed" not in decision.plan.triggers
        assert not broken_vetoes(decision.plan, decision.facts, decision.snapshot, depot.ledger.policy)
        assert not (decision.plan.blocking and depot.events(e.MessageDrafted, name))


def _as_decided(depot, cases):
    """All go in together, since a CPU writes four answers almost as fast as one."""
    waiting = {f"S{number}": case for number, case in enumerate(cases)}
    for name, (status, package, note, _) in waiting.items():
        depot.customer(name)
        depot.take(depot.row(status, note, name, customer_id=name, package_type=package))
    with Worker(depot.ledger, [depot.runtime.advising]).running():
        while waiting:
            time.sleep(1)
            for name in list(waiting):
                yield from ((name, decision, waiting.pop(name)) for decision in depot.events(e.Decided, name))


def _report(decision, note, right):
    plan, reasoning = decision.plan, json.loads((decision.texts or {}).get("reasoning", "[]"))
    print(f"\n{note!r}: {plan.resolution} (policy: {right}) by {decision.decided_by}")
    print("  a person:", plan.person, *(call.trigger for call in plan.referrals))
    for move, why in zip_longest(decision.trajectory, reasoning):
        called = f"[{move.tokens_in}+{move.tokens_out} tokens]" if move.model and not move.shared else ""
        print(f"  {move.step}: {move.verdict}", called, json.dumps(move.findings), why or "", flush=True)
