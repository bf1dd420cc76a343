"""Playbooks that the reviewers were never tuned on. Do not read them to make this pass."""

import json
from pathlib import Path

import pytest

from evaluation.review.panel import review
from playbook.documents.reading import read_document
from playbook.loader import default_policy

BLIND = Path(__file__).parent / "blind"


def reports(finding, fault):
    if fault["quote"]:
        return any(fault["quote"] in quotation.text for quotation in finding.quotations)
    stem = max(finding.subject.split(), key=len)[:7]
    return finding.kind == "missing" and stem in fault["why"].lower()


@pytest.mark.parametrize("name", ["a", "b"])
def test_seven_of_ten_planted_faults_are_found_with_at_most_three_false_findings(name):
    faults = json.loads((BLIND / f"{name}.faults.json").read_text())
    findings = review(read_document(BLIND / f"{name}.md"), default_policy()).findings

    assert sum(any(reports(finding, fault) for finding in findings) for fault in faults) >= 7
    assert sum(not any(reports(finding, fault) for fault in faults) for finding in findings) <= 3
