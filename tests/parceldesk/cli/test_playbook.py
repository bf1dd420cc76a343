import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parceldesk.cli.playbook import app
from tests.depot import parceldesk
from tests.evaluation.review.planted import PLAYBOOKS

FAULTY = PLAYBOOKS / "kestrel-faulty.md"


def playbook(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    return result.stdout


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_review_lists_graded_findings_with_their_quotations():
    review = json.loads(playbook("review", FAULTY, "--format", "json"))
    assert (review["grade"], len(review["findings"]), len(review["recommendations"])) == ("HIGH", 10, 5)
    assert review["findings"][0]["quotations"][0]["text"] in FAULTY.read_text(encoding="utf-8")


@pytest.mark.parametrize("output", ["table", "html"])
@pytest.mark.parametrize(
    ("command", "expected"), [(["show"], "Vetoes"), (["check"], "valid"), (["review", FAULTY], "Overall grade")]
)
def test_every_report_has_a_table_and_a_page(command, expected, output):
    printed = playbook(*command, "--format", output)
    assert expected in printed
    assert printed.startswith("<!doctype html>") == (output == "html")


def test_the_default_policy_as_a_document_is_compliant():
    document = saved("policy.md", playbook("show", "--format", "markdown"))
    assert json.loads(playbook("review", document, "--format", "json"))["grade"] == "COMPLIANT"


def test_check_lists_what_a_file_changes_even_after_a_round_trip_through_show():
    ours = saved("ours.yaml", "triage: {max_attempts: 4}")
    whole = saved("whole.yaml", playbook("show", "--playbook", ours, "--format", "yaml"))
    changes = json.loads(playbook("check", whole, "--format", "json"))["changes"]
    assert changes == [{"key": "triage.max_attempts", "default": 3, "value": 4}]


def test_a_mapping_passed_as_the_playbook_is_cited():
    mapping = saved("mapping.yaml", playbook("map", PLAYBOOKS / "harbour.md"))
    assert 'harbour.md: "A lost parcel is traced' in playbook("show", "--playbook", mapping, "--format", "markdown")


@pytest.mark.parametrize(
    ("command", "name", "message"), [("review", "a.pdf", "not a PDF"), ("check", "a.yaml", "did you mean company?")]
)
def test_a_file_that_cannot_be_used_gets_one_line_and_exit_2(command, name, message):
    arguments = [sys.executable, "-m", "parceldesk", "playbook", command, saved(name, "compny: Acme")]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert message in line


def test_messages_previews_a_merchants_texts_in_one_language():
    policy = saved("policy.yaml", "merchants: {acme: {company: Acme}}")
    options = ["--playbook", policy, "--merchant", "acme", "--language", "fr", "--format", "json"]
    first = json.loads(playbook("messages", *options))["messages"][0]
    assert first["sms"].startswith("Acme: Bonjour Alex, désolés de vous avoir manqué")
    assert (first["segments"], first["has_link"]) == (2, True)


def test_check_refuses_a_merchants_wording_that_is_over_the_sms_limit():
    wording = {"es": {"happened": {"lost": "Lo sentimos muchísimo. " * 12 + "{parcel}"}}}
    policy = saved("policy.yaml", json.dumps({"merchants": {"acme": {"wording": wording}}}))
    refused = parceldesk("playbook", "check", policy)
    assert refused.returncode != 0
    assert "merchants.acme.wording.es: lost + replace + credit takes 3 SMS segments" in " ".join(refused.stderr.split())
