import pytest

from ledger.projections.rebuild import rebuild
from ledger.tables.personal import contacts, rejections, scan_texts, texts
from parceldesk.jobs.inbound import take_text
from parceldesk.jobs.retention import retention_chore
from tests.dumps import found_in


@pytest.fixture
def ten_days(monkeypatch):
    monkeypatch.setenv("PARCELDESK_RETENTION_DAYS", "10")


def after(depot, **span):
    depot.clock.advance(**span)
    retention_chore(depot.ledger).run()


def delivered_at_the_second_try(depot):
    depot.customer()
    first = depot.row("ATTEMPTED", "Nobody home")
    depot.take(first)
    depot.work()
    depot.clock.advance(hours=1)
    depot.scan("DELIVERED")
    depot.work()
    return first


def test_by_default_only_rejected_input_expires(depot):
    delivered_at_the_second_try(depot)
    depot.take(depot.row("BEAMED_UP"))
    after(depot, days=30)
    assert depot.rows(rejections)
    after(depot, days=3_000)
    assert (bool(depot.rows(rejections)), bool(depot.rows(texts)), bool(depot.rows(contacts))) == (False, True, True)


@pytest.mark.usefixtures("ten_days")
def test_a_worker_removes_what_is_past_the_period_and_a_redelivered_scan_does_not_restore_it(any_depot):
    depot, words = any_depot, {"Okafor", "ada@", "3125550142", "Alder Way", "Nobody home", "Kumquat", "Gooseberry"}
    first = delivered_at_the_second_try(depot)
    depot.take(depot.row("BEAMED_UP", "Kumquat"))
    take_text(depot.ledger, "SM1", "+13125550142", "Gooseberry")
    after(depot, days=9)
    assert found_in(depot.ledger.database, words) == words
    depot.clock.advance(days=2)
    depot.work()
    depot.take(first)
    assert found_in(depot.ledger.database, words) == set()
    before = depot.projections()
    with depot.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)
    assert depot.projections() == before


@pytest.mark.usefixtures("ten_days")
def test_a_case_that_is_still_open_keeps_what_is_needed_to_settle_it(any_depot):
    any_depot.customer()
    any_depot.scan("LOST", "Not on the van")
    before = any_depot.rows(texts), any_depot.rows(contacts)
    after(any_depot, days=400)
    assert (any_depot.rows(texts), any_depot.rows(contacts)) == before


@pytest.mark.usefixtures("ten_days")
def test_a_parcel_on_the_move_keeps_its_address_until_it_falls_silent(depot):
    depot.customer()
    depot.scan("PICKED_UP")
    depot.clock.advance(days=8)
    depot.scan("IN_TRANSIT")
    after(depot, days=8)
    assert (len(depot.rows(scan_texts)), len(depot.rows(contacts))) == (1, 1)
    after(depot, days=3)
    assert (depot.rows(scan_texts), depot.rows(contacts)) == ([], [])


@pytest.mark.usefixtures("ten_days")
def test_a_contact_is_as_old_as_the_last_import_that_listed_it(depot):
    depot.customer("listed")
    depot.customer("dropped")
    after(depot, days=8)
    depot.customer("listed")
    after(depot, days=8)
    assert [row.customer_id for row in depot.rows(contacts)] == ["listed"]
    depot.customer("dropped")
    assert [row.name for row in depot.rows(contacts)] == ["Ada Okafor"] * 2


@pytest.mark.usefixtures("ten_days")
def test_more_than_one_batch_is_removed_past_any_that_must_stay(depot, monkeypatch):
    monkeypatch.setattr("ledger.privacy.retention.BATCH", 2)
    for number, status in enumerate(["LOST"] * 3 + ["DELIVERED", "BEAMED_UP"] * 3):
        depot.customer(f"C{number}")
        depot.scan(status, shipment_id=f"S{number}", customer_id=f"C{number}")
    after(depot, days=11)
    assert {row.shipment_id for row in depot.rows(scan_texts)} == {"S0", "S1", "S2"}
    assert (len(depot.rows(contacts)), depot.rows(rejections)) == (3, [])
