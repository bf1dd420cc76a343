import csv

from ledger.privacy.retention import expire_texts
from rules.commands import EraseShipment
from tests.evaluation.commands import as_json, command, rule, saved


def test_peoples_rulings_export_as_one_file_that_eval_takes_as_scans_and_labels(any_depot, db_url):
    any_depot.scan("OUT_FOR_DELIVERY", shipment_id="approved")
    any_depot.clock.advance(hours=1)
    for shipment_id in ("approved", "overridden", "dismissed", "waiting"):
        any_depot.scan("LOST", "=Not on the van", shipment_id)
        if shipment_id != "waiting":
            rule(any_depot, shipment_id, shipment_id, "RESCHEDULE")
    exported = command("labels", "--db", db_url)
    rows = list(csv.DictReader(exported.splitlines()))
    assert [(row["shipment_id"], row["is_exception"], row["expected_resolution"]) for row in rows] == [
        ("approved", "", ""),
        ("approved", "YES", "REPLACE"),
        ("dismissed", "NO", "N/A"),
        ("overridden", "YES", "RESCHEDULE"),
    ]
    assert rows[1]["status_description"] == "'=Not on the van"
    assert "Alder" not in exported
    card = as_json("eval", saved("rulings.csv", exported), "--labels", "rulings.csv")
    assert (card["rows"], card["labelled"], card["labels"]["proceed_counts_as_reschedule"]) == (4, 3, False)
    assert [miss["shipment_id"] for miss in card["misses"]] == ["dismissed", "overridden"]


def test_an_erased_shipment_is_not_exported(depot):
    depot.scan("LOST")
    rule(depot, "S1", "approved")
    assert "S1" in command("labels", "--db", "desk.db")
    depot.ledger.execute(EraseShipment("S1"))
    assert "S1" not in command("labels", "--db", "desk.db")


def test_a_shipment_whose_notes_have_expired_is_not_exported(depot):
    depot.scan("LOST", "Not on the van")
    rule(depot, "S1", "approved")
    depot.work()
    depot.clock.advance(days=100)
    assert "S1" in command("labels", "--db", "desk.db")
    assert sum(expire_texts(depot.ledger, depot.clock()))
    assert "S1" not in command("labels", "--db", "desk.db")
