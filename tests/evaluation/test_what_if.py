from pathlib import Path
from random import Random

import pytest
from sqlalchemy import exc, text
from sqlmodel import SQLModel

from benchmarks import feed
from ledger.core.database import StoreError
from ledger.core.readonly import read_only
from parceldesk import ParceldeskError
from playbook.vocabulary import EXCEPTION_STATUSES
from tests.evaluation.commands import BESIDE, SCANS, as_json, command, rule, saved
from tests.fakes.agents import anything, sensible

STRICTER = "triage: {perishable_delay_hours: 2}\ncredits: {minor_damage: {VIP: 7.5}}"


def what_if(policy, *options, db="desk.db"):
    return as_json("what-if", "--playbook", saved("new.yaml", policy), "--db", db, *options)


@pytest.fixture
def day():
    command("run", SCANS, *BESIDE, "--db", "desk.db")


@pytest.mark.usefixtures("day")
def test_another_policy_shows_the_decisions_that_change_and_what_they_cost():
    result = what_if(STRICTER)
    changes = [
        (change["shipment_id"], *((change[side]["resolution"], change[side]["credit"]) for side in ("before", "after")))
        for change in result["changes"]
    ]
    assert changes == [("PD-4", ("PROCEED", 5), ("PROCEED", 7.5)), ("PD-5", ("RESCHEDULE", 0), ("REPLACE", 0))]
    moved = {name: (total["before"], total["change"]) for name, total in result["totals"].items() if total["change"]}
    assert moved == {"work_orders": (3, 1), "replacements": (0, 1), "credit_amount": (5, 2.5)}


@pytest.mark.usefixtures("day")
@pytest.mark.parametrize("output", ["table", "html"])
def test_the_report_is_a_table_or_a_page_with_a_chart(output):
    printed = command("what-if", "--playbook", saved("new.yaml", STRICTER), "--db", "desk.db", "--format", output)
    assert "+$2.50" in printed
    assert "Resolution: RESCHEDULE" in printed
    assert ("<svg" in printed) == (output == "html")


@pytest.mark.usefixtures("day")
def test_since_leaves_out_earlier_days():
    assert [what_if("{}", "--since", f"2026-03-0{day}")["replayed"] for day in (3, 4, 5)] == [7, 2, 0]
    with pytest.raises(ParceldeskError, match="write it as 2026-03-31"):
        what_if("{}", "--since", "03/04/2026")


def test_lockers_and_history_are_taken_as_they_were_and_not_as_they_are(depot):
    depot.customer()
    depot.locker()
    depot.scan("ATTEMPTED", "Nobody home", attempt_number=2)
    depot.customer(tier="VIP", exceptions_last_90d=9)
    depot.locker(capacity_status="FULL")
    assert what_if("version: renamed")["changes"] == []
    (change,) = what_if("triage: {max_attempts: 2}")["changes"]
    assert (change["after"]["resolution"], change["after"]["locker_id"]) == ("REROUTE_TO_LOCKER", "L1")


def test_the_same_policy_changes_nothing_after_erratic_models_and_people_have_decided(server, open_depot):
    def erratic(request):
        random = Random(request.text)
        return sensible(request) if random.random() < 0.6 else anything(request.schema, random, ["R1", "R12", "R19"])

    server.default, depot = erratic, open_depot()
    depot.locker(free_slots=1)
    exceptions = [row for row in feed.scans(3_000, on_their_way=50) if row["status_code"] in EXCEPTION_STATUSES][:40]
    for number, row in enumerate(exceptions):
        parcel = {name: row[name] for name in ("package_type", "attempt_number")}
        depot.scan(row["status_code"], row["status_description"], shipment_id := f"S{number % 25}", **parcel)
        if depot.state(shipment_id).blocked and number % 3:
            rule(depot, shipment_id, *[("dismissed",), ("overridden", "REPLACE")][number < 25])
        depot.clock.advance(hours=1)
    calls = len(server.requests)
    for policy in ("{}", "version: renamed"):
        result = what_if(policy)
        assert (result["changes"], {total["change"] for total in result["totals"].values()}) == ([], {0})
    assert result["replayed"] > 30
    assert result["not_replayed"] > 0
    assert len(server.requests) == calls > 40


def test_nothing_is_written(any_depot, db_url):
    def everything():
        return {table.name: any_depot.rows(table) for table in SQLModel.metadata.sorted_tables}

    any_depot.scan("DELAYED", "Snow, 3 hours behind", package_type="PERISHABLE")
    before = everything()
    assert what_if(STRICTER, db=db_url)["changed"] == 1
    assert everything() == before
    with pytest.raises((StoreError, exc.InternalError), match=r"read-?only"), read_only(db_url) as connection:
        connection.execute(text("DELETE FROM decisions"))


def test_a_database_with_no_history_is_neither_created_nor_set_up():
    with pytest.raises(ParceldeskError, match="There is no database"):
        what_if("{}")
    assert not Path("desk.db").exists()
    with pytest.raises(ParceldeskError, match="holds no history"):
        what_if("{}", db=saved("empty.db", ""))
    assert Path("empty.db").read_bytes() == b""
