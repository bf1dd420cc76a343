"""The commands in this process, and a small synthetic, model-labelled day to run them on."""

import json
from pathlib import Path

from typer.testing import CliRunner

from parceldesk.cli import app
from parceldesk.errors import as_parceldesk_errors
from playbook.vocabulary import Resolution
from rules.commands import RuleOnWorkOrder
from rules.policy.plan import Disposition
from rules.terms import Verdict

DAY = Path(__file__).with_name("day")
SCANS, LABELS = DAY / "scans.csv", DAY / "labels.csv"
BESIDE = ("--customers", DAY / "customers.csv", "--lockers", DAY / "lockers.csv")


def command(*arguments, exit_code=0):
    """What would be a message and exit 2 is raised as a ParceldeskError."""
    with as_parceldesk_errors():
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "200"})
    assert result.exit_code == exit_code, result.output
    return result.stdout


def as_json(*arguments, **options):
    return json.loads(command(*arguments, "--format", "json", **options))


def evaluated(*options, labels=LABELS, **how):
    return as_json("eval", SCANS, "--labels", labels, *BESIDE, *options, **how)


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def rule(depot, shipment_id, verdict, resolution=None):
    disposition = resolution and Disposition(resolution=Resolution(resolution))
    revision = depot.state(shipment_id).revision
    depot.ledger.execute(
        RuleOnWorkOrder(shipment_id, "maya", revision, Verdict(verdict), disposition, reason="I rang the driver.")
    )
