import csv
import json
from io import StringIO

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from parceldesk import ParceldeskError
from parceldesk.cli import app
from tests.api import client_for
from tests.inbox.week import two_merchants


@pytest.fixture
def run(depot):
    two_merchants(depot)

    def run_(*arguments):
        return CliRunner().invoke(app, [*arguments, "--db", str(depot.ledger.database)], catch_exceptions=False).stdout

    return run_


def test_every_format_and_the_api_give_the_same_figures(depot, run):
    figures = json.loads(run("report", "--merchant", "acme", "--format", "json"))
    assert figures == client_for(depot).get("/report", params={"merchant_id": "acme"}).json()
    assert (figures["total"]["exceptions_per_100"], figures["by"]["reason"]["nobody_home"]["exceptions"]) == (60, 2)
    assert [day["parcels"] for day in figures["over_time"].values()] == [4, 0, 0, 1]

    total, *_ = csv.DictReader(StringIO(run("report", "--merchant", "acme", "--format", "csv")))
    assert (total["by"], total["exceptions_per_100"]) == ("total", "60.0")
    run("report", "--merchant", "acme", "-o", "acme.xlsx")
    assert dict(load_workbook("acme.xlsx")["Summary"].values)["exceptions_per_100"] == 60
    assert "60.0" in run("report", "--merchant", "acme", "--format", "html")
    assert "60.0" in run("report", "--merchant", "acme")


def test_the_claims_list_has_each_loss_and_damage_with_its_evidence_as_text(depot, run):
    depot.scan("LOST", "", "=1+1")
    run("report", "--claims", "-o", "claims.xlsx")
    sheet = load_workbook("claims.xlsx")["Claims"]
    headings, *rows = sheet.values
    claims = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    assert (set(claims), sheet["A2"].data_type) == ({"A4", "BOLT1", "=1+1"}, "s")
    assert claims["A4"]["evidence"] == "2026-03-03 10:00 Out for delivery; 2026-03-03 11:00 Lost: =Not on the van"
    assert (claims["A4"]["value"], claims["A4"]["carrier"]) == (80.5, "Northline")
    assert "Box is leaking" in run("report", "--claims", "--reason", "severe_damage")


@pytest.mark.parametrize(
    ("flag", "parameter", "value", "expected"),
    [
        ("--merchant", "merchant_id", "bolt", {"BOLT1"}),
        ("--depot", "depot_id", "north", {"A2", "A3", "A4"}),
        ("--carrier", "carrier", "northLINE", {"A2", "A3", "A4", "BOLT1"}),
        ("--reason", "reason", "lost", {"A4"}),
        ("--from", "from", "2026-03-04", set()),
        ("--to", "to", "2026-03-03", {"A2", "A3", "A4", "BOLT1"}),
    ],
)
def test_export_and_the_api_take_the_same_filters(depot, run, flag, parameter, value, expected):
    assert {json.loads(line)["shipment_id"] for line in run("export", flag, value).splitlines()} == expected
    listed = client_for(depot).get("/decisions", params={parameter: value}).json()["items"]
    assert {decision["shipment_id"] for decision in listed} == expected


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["--merchant", ""], "empty"),
        (["--from", "2026-03-04", "--to", "2026-03-03"], "after"),
        (["-o", "x.pdf"], "html"),
    ],
)
def test_a_slip_is_refused(run, arguments, why):
    with pytest.raises(ParceldeskError, match=why):
        run("report", *arguments)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["report", "--merchant", "Acme"], "no parcel has the merchant 'Acme' (did you mean acme?)"),
        (["export", "--reason", "nobody home"], "(did you mean nobody_home?)"),
        (["report", "--from", "3/4/2026"], "as in 2026-03-06"),
    ],
)
def test_a_mistyped_filter_is_pointed_out(depot, run, arguments, said):
    assert said in CliRunner().invoke(app, [*arguments, "--db", str(depot.ledger.database)]).stderr


def test_a_filter_that_matches_gets_no_warning(depot, run):
    filters = ["--merchant", "acme", "--carrier", "NORTHLINE"]
    assert CliRunner().invoke(app, ["report", *filters, "--db", str(depot.ledger.database)]).stderr == ""
