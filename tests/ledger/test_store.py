import socket
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, exc, update
from sqlmodel import SQLModel

from ledger.core.database import Database, StoreError, StoreUnavailableError
from ledger.core.kind import Head
from ledger.core.metadata import Mode
from ledger.core.retrying import Fate, Retried, retry
from ledger.core.scan_rows import PARCEL_FIELDS
from ledger.core.store import Ledger
from ledger.kinds.recent import RecentShipments
from ledger.queries.decisions import each_decision
from ledger.tables.log import events, scans
from ledger.tables.operations import jobs
from ledger.tables.personal import rejections
from playbook.loader import default_policy
from rules.events import CaseOpened, Decided
from rules.terms import Parcel
from tests.fakes.clock import local
from tests.journey import Journey


def test_the_migrations_give_the_declared_schema(any_depot):
    with any_depot.ledger.reading() as connection:
        # No model can declare the full-text index.
        declared = {"include_name": lambda name, *_: not (name or "").startswith("search_index")}
        context = MigrationContext.configure(connection, opts={"compare_type": False, **declared})
        assert compare_metadata(context, SQLModel.metadata) == []


@pytest.mark.parametrize(
    "change", [update(events).values(name="x"), delete(events), update(scans).values(status=0), delete(scans)]
)
def test_the_log_is_append_only(any_depot, change):
    any_depot.scan("ATTEMPTED")
    with pytest.raises(exc.DBAPIError, match="append-only"), any_depot.ledger.transaction() as transaction:
        transaction.connection.execute(change)


def test_the_log_and_its_projections_hold_no_personal_data(any_depot):
    any_depot.customer()
    any_depot.scan("ATTEMPTED", "Nobody home, marmalade curtains")
    stored = str([any_depot.rows(events), any_depot.projections()])
    assert not [word for word in ("Ada", "5550142", "example.com", "Alder", "marmalade") if word in stored]


def test_a_second_process_sees_what_the_first_wrote_after_it_last_looked(any_depot, open_depot, db_url):
    other = open_depot(db_url)
    for depot in (any_depot, other, any_depot):
        depot.scan("ATTEMPTED")
        depot.clock.advance(days=1)
    assert other.state().tracking.progress.attempts == 3
    other.ledger.database.close()


def test_history_is_the_imported_count_plus_other_cases_even_within_one_batch(any_depot):
    any_depot.customer(exceptions_last_90d=2)
    any_depot.take(*(any_depot.row("ATTEMPTED", shipment_id=name) for name in ("S1", "S2")))
    any_depot.scan("DAMAGED", shipment_id="S3")
    assert [any_depot.events(CaseOpened, name)[0].history for name in ("S1", "S2", "S3")] == [2, 3, 4]


def test_history_counts_neither_cases_the_import_already_had_nor_those_over_90_days_old(any_depot):
    any_depot.scan("ATTEMPTED", shipment_id="S1")
    any_depot.customer(exceptions_last_90d=1, as_of="2026-03-03T12:00")
    for name, when in (("S2", "2026-03-04 10:00"), ("S3", "2026-03-05 10:00"), ("S4", "2026-06-03 09:00")):
        any_depot.clock.now = local(when)
        any_depot.scan("ATTEMPTED", shipment_id=name)
    assert [any_depot.events(CaseOpened, name)[0].history for name in ("S2", "S3", "S4")] == [1, 2, 2]


def test_an_update_keeps_the_columns_that_it_leaves_out(any_depot):
    any_depot.customer(tier="VIP")
    any_depot.customer(active_credit=5)
    any_depot.scan("ATTEMPTED")
    customer = any_depot.ledger.dossiers(["S1"])["S1"].context.customer
    assert (customer.tier, customer.active_credit, customer.name) == ("VIP", 5, "Ada Okafor")


def test_a_slot_is_taken_by_a_reroute_and_freed_by_the_pickup(any_depot):
    def third_attempt(name):
        any_depot.clock.advance(hours=1)
        any_depot.scan("ATTEMPTED", shipment_id=name, attempt_number=3)
        return any_depot.events(Decided, name)[0].plan.locker_id

    any_depot.locker(free_slots=1)
    assert [third_attempt("S1"), third_attempt("S2")] == ["L1", None]
    any_depot.scan("COLLECTED", shipment_id="S1")
    assert third_attempt("S3") == "L1"


@pytest.mark.parametrize(("status", "slot"), [("READY_FOR_PICKUP", "L1"), ("IN_TRANSIT", None)])
def test_a_newer_count_of_free_slots_includes_only_the_parcels_that_had_arrived(any_depot, status, slot):
    any_depot.locker(free_slots=1)
    any_depot.scan("ATTEMPTED", attempt_number=3)
    any_depot.clock.advance(minutes=30)
    any_depot.scan(status)
    any_depot.clock.advance(hours=2)
    any_depot.locker(free_slots=1, as_of="2026-03-03T11:00")
    any_depot.scan("ATTEMPTED", shipment_id="S2", attempt_number=3)
    assert any_depot.state("S2").slot == slot


def test_a_locker_that_is_recounted_before_its_parcels_arrive_is_never_overbooked(depot):
    for number in range(6):
        depot.locker(free_slots=2, as_of=depot.clock().isoformat())
        depot.clock.advance(minutes=10)
        for parcel in "AB":
            depot.scan("ATTEMPTED", shipment_id=f"{parcel}{number}", attempt_number=3)
        depot.clock.advance(minutes=10)
    assert sum(depot.state(f"{parcel}{number}").slot == "L1" for parcel in "AB" for number in range(6)) == 2


def test_decisions_are_read_in_pages_without_gaps(any_depot):
    for number in range(5):
        any_depot.scan("ATTEMPTED", shipment_id=f"S{number}")
    with any_depot.ledger.reading() as connection:
        first = list(each_decision(connection, limit=2))
        rest = list(each_decision(connection, after=first[-1].decision.decision_id))
    assert sorted(each.shipment_id for each in first + rest) == [f"S{number}" for number in range(5)]


def test_a_fault_in_the_rules_rejects_one_scan_and_keeps_it_for_a_retry(any_depot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("rules.cases.scans.raise_exception", lambda *_: 1 / 0)
        taken = any_depot.take(any_depot.row("ATTEMPTED"), any_depot.row("SCANNED", shipment_id="S2"))
    assert [each.outcome for each in taken] == ["rejected", "routine"]
    (kept,) = any_depot.rows(rejections)
    assert retry(any_depot.runtime.intake, [kept.rejection_id]) == {kept.rejection_id: Retried(Fate.TAKEN)}
    assert any_depot.state().awaiting
    assert any_depot.rows(rejections) == []


def test_a_rehearsal_queues_nothing_but_the_agents_work(open_depot):
    depot = open_depot(mode=Mode.REHEARSAL)
    depot.scan("LOST")
    depot.scan("ATTEMPTED", shipment_id="S2")
    assert depot.state("S2").message
    assert depot.rows(jobs) == []


@pytest.mark.parametrize(("first", "then"), [(Mode.LIVE, Mode.REHEARSAL), (Mode.REHEARSAL, Mode.LIVE)])
def test_rehearsal_and_live_do_not_mix(open_depot, first, then):
    opened_early = open_depot(mode=then)
    open_depot(mode=first).scan("SCANNED")
    with pytest.raises(StoreError, match=f"is (a )?{first}"):
        open_depot(mode=then)
    with pytest.raises(StoreError, match=f"is (a )?{first}"):
        opened_early.scan("SCANNED", shipment_id="S2")


def test_a_locked_database_gives_a_plain_error(tmp_path):
    with closing(Database(str(tmp_path / "desk.db"), wait_seconds=0.1)) as database:
        ledger = Ledger(database, default_policy())
        with closing(sqlite3.connect(tmp_path / "desk.db", isolation_level=None)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreUnavailableError, match="locked"), ledger.transaction():
                pass


def test_an_unreachable_server_is_named_without_its_password(unused_port):
    with closing(Database(f"postgresql://desk:hunter2@127.0.0.1:{unused_port}/desk")) as database:
        with pytest.raises(StoreUnavailableError) as refusal:
            Ledger(database, default_policy())
        assert "hunter2" not in str(refusal.value)


@pytest.fixture
def unused_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and never listening
        yield held.getsockname()[1]


def test_every_field_of_a_parcel_is_stored_with_its_scan():
    assert sorted(PARCEL_FIELDS) == sorted(Parcel.model_fields)


def test_shipments_in_memory_are_bounded_and_those_that_have_arrived_go_first(monkeypatch):
    monkeypatch.setattr("ledger.kinds.recent.ROOM", 8)

    def head(shipment_id, *scans):
        parcel = Journey()
        for status in scans:
            parcel.later(hours=1).scan(status)
        return Head(parcel.state.version, parcel.state._replace(shipment_id=shipment_id))

    def kept():
        return [each.state.shipment_id for each in heads if recent.at_version(each.state.shipment_id, each.version)]

    recent = RecentShipments()
    heads = [head("moving", "SCANNED"), head("arrived", "DELIVERED"), head("case", "ATTEMPTED"), head("new", "SCANNED")]
    recent.remember(heads)
    assert kept() == ["moving", "case", "new"]
    heads.append(head("another case", "ATTEMPTED"))
    recent.remember(heads[-1:])
    assert kept() == ["new", "another case"]
    assert recent.at_version("new", 2) is None
