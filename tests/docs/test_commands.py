"""The manual's commands, as they are written. Those for backups are in tests/parceldesk/test_backup.py."""

import csv
import json
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from benchmarks.environment import ROOT
from benchmarks.rig import Rig, until
from rules.commands import RuleOnWorkOrder
from rules.terms import Verdict
from tests.api import eventually
from tests.depot import parceldesk
from tests.docs.pages import block, follow, following, needs
from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI
from tests.fakes.twilio import FakeTwilio
from tests.inbox.staff import PASSWORD
from tests.playbook.documents.test_reading import pdf_of


@pytest.fixture(autouse=True)
def _a_checkout(tmp_path):
    for folder in ("parceldesk/sample", "tests/evaluation/day"):
        shutil.copytree(ROOT / folder, tmp_path / folder)


def test_the_first_example_ends_as_the_readme_says():
    assert follow(block("../README.md", "parceldesk explain"))[1] == []

    records = map(json.loads, parceldesk("export", "--db", "desk.db").stdout.splitlines())
    assert {each["carrier"]: (each["reason"], each["resolution"], each["work_order"]) for each in records} == {
        "UPS": ("business_closed", "RESCHEDULE", None),
        "FedEx": ("safety", "PROCEED", "blocking"),
    }


def test_a_file_is_run_exported_and_rebuilt():
    assert follow(block("reference.md", "parceldesk run"))[1] == ["1 parceldesk run"]

    outcomes = [json.loads(line)["outcome"] for line in Path("records.jsonl").read_text().splitlines()]
    with Path("decisions.csv").open(newline="") as file:
        assert (outcomes.count("rejected"), outcomes.count("exception")) == (1, len(list(csv.DictReader(file))))


def test_a_report_and_a_claims_list_are_written():
    assert follow(block("reports.md", "parceldesk report"))[1] == []

    with Path("claims.csv").open(newline="") as file:
        assert "lost" in {claim["reason"] for claim in csv.DictReader(file)}
    assert Path("march.xlsx").stat().st_size


def test_the_python_example_lists_blocking_work_orders(capsys):
    exec(block("reference.md", "import parceldesk", "python"), {})

    assert "REPLACE" in capsys.readouterr().out


def test_the_policy_example_is_valid():
    Path("ours.yaml").write_text(block("policy.md", "acme-3", "yaml"))

    printed, failures = follow(block("policy.md", "playbook check"))

    assert (failures, "triage.perishable_delay_hours" in printed) == ([], True)


def test_a_handbook_is_reviewed_and_mapped():
    Path("handbook.pdf").write_bytes(pdf_of("A lost parcel is traced and replaced promptly."))

    assert follow(block("playbook-review.md", "handbook.pdf"))[1] == []

    assert "promptly" in Path("review.html").read_text()
    assert "citations.lost" in parceldesk("playbook", "check", "mapping.yaml").stdout


def test_the_example_day_has_a_label_that_breaks_the_playbook():
    printed, failures = follow(block("evaluation.md", "--labels labels.csv"))

    assert (failures, "full" in printed.lower()) == ([], True)


def test_rulings_are_scored_and_another_policy_is_tried(depot):
    for name in ("customers.csv", "lockers.csv"):
        shutil.copy(f"tests/evaluation/day/{name}", name)
    depot.scan("LOST")
    depot.scan("DELAYED", "3 hours late", "S2", package_type="PERISHABLE")
    depot.ledger.apply([RuleOnWorkOrder("S1", "maya", depot.state().revision, Verdict.APPROVED)])

    printed, failures = follow(block("evaluation.md", "parceldesk labels") + block("evaluation.md", "what-if"))

    assert (failures, "S1" in Path("rulings.csv").read_text(), "S2" in printed) == ([], True, True)


def test_models_are_turned_on(depot, monkeypatch):
    monkeypatch.setenv("PARCELDESK_DB", "desk.db")
    with FakeOpenAI(sensible) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)

        assert follow(block("agents.md", "parceldesk doctor"))[1] == []

        assert len(server.asked("probe")) == 4  # of its schema and its cap, for each of the two models


def test_a_user_is_added_and_the_api_is_used():
    needs("curl", "jq")
    with following(block("inbox.md", "user add"), f"{PASSWORD}\n") as address:
        login = block("api.md", "token create").replace("http://127.0.0.1:8000", address)
        posted, failures = follow(f"{login}{block('api.md', '$API/scans')}\ndeclare -p TOKEN API > login")
        documented = json.loads(block("api.md", "accepted", "json"))
        assert (json.loads(posted), failures) == (documented, [])

        orders = '. ./login; curl -sS "$API/work-orders" -H "Authorization: Bearer $TOKEN"'
        eventually(lambda: json.loads(follow(orders)[0])["items"])
        ruled, failures = follow(f". ./login\n{block('api.md', '/decision')}")

    assert (json.loads(ruled)["verdict"], failures) == ("approved", [])


def test_the_demo_is_served():
    with following(block("inbox.md", "demo --serve")) as address:
        assert httpx.get(f"{address}/login", trust_env=False, timeout=60).status_code == 200


def test_a_first_text_is_sent():
    with FakeTwilio(lambda: datetime.now(UTC)) as twilio:
        settings = dict(line.split("=") for line in block("messaging.md", "first-text.db").splitlines())
        Path(".env").write_text("".join(f"{name}={value}\n" for name, value in (settings | twilio.environment).items()))
        assert twilio.environment.keys() - settings.keys() == {"PARCELDESK_TWILIO_BASE_URL"}
        at_noon = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"

        with following(block("messaging.md", "ADDRESS_ISSUE").replace("America/Chicago", at_noon)):
            (text,) = eventually(lambda: twilio.bodies)

    assert "Ada" in text


def test_a_file_published_to_kafka_comes_back_as_decisions(kafka_address, postgres_url, tmp_path, monkeypatch):
    needs("kcat")
    with Rig(kafka_address, postgres_url, tmp_path) as rig:
        for name, value in rig.settings.items():
            monkeypatch.setenv(name, value)
        rig.run("topics", "create")
        for process in ("consume", "worker"):
            rig.start(process)
        _activate, *feed, read = block("kafka.md", "parceldesk publish").splitlines()

        assert follow("\n".join(feed))[1] == ["1 parceldesk publish"]

        until(lambda: rig.records("decisions"), "a decision")
        printed, failures = follow(re.sub(r"parceldesk(?=\.decisions)", rig.name, read))

    assert (json.loads(printed.splitlines()[0])["type"], failures) == ("parceldesk.decision.made.v1", [])
