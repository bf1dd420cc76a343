"""A real model through llama.cpp: `make test-model`. It may read badly, but its answers must be usable."""

import os

import pytest

from evaluation.exam.marking import Setup
from evaluation.exam.questions import BUNDLED_NOTES
from evaluation.exam.recommendation import MOST_FALLBACKS
from evaluation.exam.reporting import exam_report
from parceldesk.cli.options import ReportFormat
from parceldesk.console.reports import show_report
from parceldesk.evaluating import Files
from parceldesk.examining import examine
from parceldesk.settings import load_settings
from rules import events as e
from rules.policy.vetoes import broken_vetoes

pytestmark = [pytest.mark.model, pytest.mark.timeout(0)]


def test_it_takes_the_exam_and_seldom_falls_back():
    results = examine(Files(BUNDLED_NOTES, BUNDLED_NOTES), load_settings(), int(os.environ.get("NOTES", 60)))
    show_report(exam_report(results), results, ReportFormat.TABLE)
    assert results.scores[Setup.SETTLE].fell_back.value <= MOST_FALLBACKS


def test_whatever_it_says_a_case_is_decided_and_no_veto_is_broken(depot):
    depot.customer()
    depot.scan("DAMAGED", "juice running out of the bottom of the box", package_type="PERISHABLE")
    (decision,) = depot.events(e.Decided)

    assert any(move.model and move.tokens for move in decision.trajectory)
    assert "job_failed" not in decision.plan.triggers
    assert not broken_vetoes(decision.plan, decision.facts, decision.snapshot, depot.ledger.policy)
    assert not (decision.plan.blocking and depot.events(e.MessageDrafted))
