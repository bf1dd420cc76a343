"""How `consume` ends, and what the next one finds."""

import json

import pytest

from benchmarks import feed
from benchmarks.rig import PATIENCE_SECONDS, until
from ledger.tables.personal import rejections
from ledger.tables.projections import cases
from tests.fakes.faulty import BREAKS_THE_RULES, FAILS_AFTER_COMMIT, FAILS_BEFORE_COMMIT, LOSES_ITS_OFFSET


def stored(consumer):
    return sum(value for name, value in consumer.metrics().items() if name.startswith("parceldesk_consumed_total"))


@pytest.mark.parametrize(
    ("fatal", "cases_left"), [(FAILS_BEFORE_COMMIT, 0), (FAILS_AFTER_COMMIT, 1), (LOSES_ITS_OFFSET, 1)]
)
def test_a_fault_ends_the_process_and_the_next_takes_the_batch_once(rig, depot, fatal, cases_left):
    rig.run("topics", "create", "--partitions", 1)
    rig.send("scans", [depot.row("ATTEMPTED", shipment_id=fatal)])
    assert rig.start("consume", module="tests.fakes.faulty").popen.wait(PATIENCE_SECONDS) == 1
    assert (rig.committed(), len(depot.rows(cases))) == (0, cases_left)

    rig.start("consume")
    until(rig.is_consumed, "the next consumer")
    assert [case.shipment_id for case in depot.rows(cases)] == [fatal]


def test_a_fault_in_the_rules_costs_one_scan_until_it_is_mended_and_retried(rig, depot):
    rig.run("topics", "create", "--partitions", 1)
    rig.send("scans", [depot.row("ATTEMPTED", "marmalade", name) for name in ("S1", BREAKS_THE_RULES, "S2")])
    consumer = rig.start("consume", module="tests.fakes.faulty")
    until(rig.is_consumed, "the partition to move on")

    (kept,) = depot.rows(rejections)
    assert (kept.place, kept.cause) == ("partition 0, offset 1", "The rules failed on this scan (ValueError).")
    assert len(depot.rows(cases)) == 2
    assert "ValueError" in consumer.log
    assert "marmalade" not in consumer.log
    rig.run("rejected", "retry")
    assert (len(depot.rows(cases)), depot.rows(rejections)) == (3, [])


def test_sigterm_in_a_backlog_exits_cleanly_having_committed_only_what_is_stored(rig, depot):
    rig.run("topics", "create", "--partitions", 1)
    rows = [row | {"shipment_id": f"S{number}"} for number, row in enumerate(feed.scans(30_000))]
    rig.send("scans", rows)
    consumer = rig.start("consume")
    until(lambda: stored(consumer), "the first batch")

    assert consumer.stop() == 0
    assert json.loads(consumer.log.splitlines()[-1])["message"] == "consumer stopped"
    committed = rig.committed()
    assert committed > 0
    assert depot.state(f"S{committed - 1}").version
    assert not depot.state(f"S{committed}").version


def test_without_its_topics_it_says_how_to_make_them(rig):
    refused = rig.run("consume", check=False)
    assert refused.returncode == 2
    assert "Run `parceldesk topics create`." in refused.stderr
