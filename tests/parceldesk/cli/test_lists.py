"""Lists as people keep them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parceldesk.cli import app
from playbook.loader import default_policy
from rules.normalise import Normaliser
from streams.files import read_reference


def read(kind, text, clock):
    Path("list").write_text(text)
    ((_, parsed),) = read_reference(Path("list"), kind, Normaliser(default_policy()), clock())
    return parsed.value


def test_run_takes_each_list_in_its_usual_headings_and_names_what_it_did_not_read():
    Path("scans.csv").write_text("Tracking #,Event Time,Status\nT1,2026-03-03 10:00,ATTEMPTED\n")
    Path("depots.csv").write_text("Depot;Address;Opening Hours;Zips\nCHI;1 Dock Rd;8-6;60601\n")
    Path("orders.csv").write_text("Tracking Number,Order #,Merchant,Shipping Name,Zip,Weight\nT1,7,acme,Ann,60601,2\n")
    lists = ["--shipments", "orders.csv", "--depots", "depots.csv"]
    ran = CliRunner().invoke(app, ["run", "scans.csv", *lists, "--db", "desk.db", "--format", "jsonl"])
    record = json.loads(ran.stdout)
    assert (ran.exit_code, record["order_id"], record["merchant_id"], record["depot_id"]) == (0, "7", "acme", "CHI")
    assert "orders.csv has columns that are not read: Weight." in ran.stderr
    assert "depots.csv" not in ran.stderr


@pytest.mark.parametrize(
    "text",
    [
        "Customer No,Full Name,Mobile,SMS Opt-In\nC1,Ann Lee,312 555 0142,Y\n",
        '{"customerNo": "C1", "fullName": "Ann Lee", "mobile": "312 555 0142", "smsOptIn": true}\n',
        "customer_id,Contact Name,name,Telephone,Mobile,sms_consent\nC1,Bo,Ann Lee,312 555 0199,312 555 0142,yes\n",
    ],
)
def test_the_best_heading_for_each_column_is_read(text, clock):
    ann = read("customers", text, clock)
    assert (ann.customer_id, ann.name, ann.phone, ann.sms_consent) == ("C1", "Ann Lee", "+13125550142", True)
