"""Several writers on one PostgreSQL at the same moment, each with a ledger and connections of its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from random import Random
from threading import Barrier

import pytest

from ledger.core import jobs
from ledger.core.database import Database
from ledger.core.store import Ledger
from ledger.migrations import known_revisions
from ledger.tables.operations import jobs as job_table
from ledger.tables.projections import cases, reservations
from parceldesk.jobs.lanes import LEASE, attempt, settle
from playbook.loader import default_policy
from rules.cases.react import JobKind
from rules.events import CaseOpened, Decided, ScanRecorded
from tests.depot import parceldesk

WRITERS = 6
PATIENCE_SECONDS = 120


@pytest.fixture
def depots(open_depot, postgres_url):
    opened = [open_depot(postgres_url) for _ in range(WRITERS)]
    yield opened
    for depot in opened:
        depot.ledger.database.close()


def at_once(calls):
    """Their results, in order. The first failure is raised, and PostgreSQL's deadlock is one."""
    calls = list(calls)
    gate = Barrier(len(calls), timeout=PATIENCE_SECONDS)

    def on_the_signal(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(on_the_signal, calls))


def claim(depot, kind, limit):
    with depot.ledger.transaction() as transaction:
        return jobs.claim(transaction.connection, kind, limit, transaction.now, transaction.now + LEASE)


def advised(depot, limit):
    """What is left for a worker to do once the agents have answered: commit."""
    lane = depot.runtime.advising
    return partial(settle, depot.ledger, lane, attempt(lane, claim(depot, JobKind.ADVISE, limit)))


def test_twelve_parcels_decided_at_once_take_three_slots_and_no_more(depots):
    first, names = depots[0], [f"S{number}" for number in range(12)]
    first.locker(free_slots=3)
    first.take(*(first.row("ATTEMPTED", shipment_id=name, customer_id=name, attempt_number=3) for name in names))
    at_once(advised(depot, 2) for depot in depots)
    rerouted = [name for name in names if first.events(Decided, name)[0].plan.locker_id]
    assert len(rerouted) == 3
    assert {row.shipment_id for row in first.rows(reservations)} == set(rerouted)


@pytest.mark.parametrize("imported", [2, 0], ids=["on file", "never imported"])
def test_a_customers_cases_opened_at_once_each_count_those_before(depots, imported):
    depots[0].runtime.intake.stamp()
    if imported:
        depots[0].customer(exceptions_last_90d=imported)
    at_once(partial(depot.take, depot.row("ATTEMPTED", shipment_id=f"S{n}")) for n, depot in enumerate(depots))
    counts = [depots[0].events(CaseOpened, f"S{number}")[0].history for number in range(WRITERS)]
    assert sorted(counts) == list(range(imported, imported + WRITERS))


def test_a_scan_that_reaches_every_consumer_at_once_opens_one_case(depots):
    depots[0].runtime.intake.stamp()
    taken = at_once(partial(depot.take, depot.row("ATTEMPTED")) for depot in depots)
    assert sorted(each.outcome for (each,) in taken) == ["duplicate"] * (WRITERS - 1) + ["exception"]
    assert len(depots[0].rows(cases)) == len(depots[0].rows(job_table)) == 1


def test_workers_that_claim_at_once_share_the_jobs_and_never_hold_the_same_one(depots):
    depots[0].take(*(depots[0].row("ATTEMPTED", shipment_id=f"S{number}") for number in range(5 * WRITERS)))
    shares = at_once(partial(claim, depot, JobKind.ADVISE, 5) for depot in depots)
    held = sorted(each.job_id for share in shares for each in share)
    assert held == [row.job_id for row in depots[0].rows(job_table)]


def test_of_workers_that_each_outlasted_a_lease_only_the_last_to_claim_finishes(depots, clock):
    depots[0].take(depots[0].row("ATTEMPTED"))
    late = advised(depots[0], 1)
    clock.advance(seconds=LEASE.total_seconds())
    current = advised(depots[1], 1)
    at_once([late] * WRITERS)
    assert depots[0].events(Decided) == []
    at_once([late, current, late, current])
    assert len(depots[0].events(Decided)) == 1


def test_a_shipments_records_leave_the_outbox_in_order_however_many_workers_draw_on_it(depots, clock):
    first, sent = depots[0], []
    for status in ("ATTEMPTED", "ADDRESS_ISSUE", "ATTEMPTED"):
        first.take(*(first.row(status, shipment_id=f"S{number}") for number in range(8)))
        first.advise()
        clock.advance(days=1)
    owed = {(row.shipment_id, row.version) for row in first.rows(job_table) if row.kind == JobKind.PUBLISH}

    def publish(depot, random):
        while claims := claim(depot, JobKind.PUBLISH, 2):
            failed, *confirmed = claims if random.random() < 0.3 else [None, *claims]
            sent.extend((each.shipment_id, each.version) for each in confirmed)
            with depot.ledger.transaction() as transaction:
                jobs.finish(transaction.connection, confirmed)
                if failed:
                    jobs.postpone(transaction.connection, failed, transaction.now, counts_as_failure=True)

    at_once(partial(publish, depot, Random(seed)) for seed, depot in enumerate(depots))
    assert len(owed) > 3 * 8
    assert sorted(sent, key=lambda each: each[0]) == sorted(owed)


def test_a_job_that_commits_after_a_later_numbered_one_is_still_claimed(depots):
    slow, quick = depots[:2]
    quick.runtime.intake.stamp()
    with slow.ledger.transaction() as transaction:
        transaction.connection.execute(
            job_table.insert().values(
                kind=JobKind.ADVISE,
                shipment_id="SLOW",
                version=1,
                subject="",
                priority="P4",
                due_at=transaction.now,
                attempts=0,
            )
        )
        quick.take(quick.row("ATTEMPTED"))
        (overtaker,) = claim(quick, JobKind.ADVISE, 5)
    (overtaken,) = claim(quick, JobKind.ADVISE, 5)
    assert overtaken.job_id < overtaker.job_id


def test_batches_that_meet_the_same_shipments_customers_and_lockers_in_any_order_never_deadlock(depots):
    first, rounds = depots[0], 4
    for number in range(3):
        first.locker(f"L{number}", zip_code=f"6060{number}", free_slots=4)
    first.runtime.intake.stamp()

    def row(depot, writer, lap, number):
        return depot.row(
            "ATTEMPTED",
            shipment_id=f"S{lap}-{number}" if number % 2 else f"S{lap}-{number}-{writer}",
            timestamp=f"2026-03-02T{10 + writer}:{number:02}",
            customer_id=f"C{number % 5}",
            zip_code=f"6060{number % 3}",
            carrier=f"Carrier {(number + writer) % 4}",
            attempt_number=3,
        )

    def work(writer, depot):
        random = Random(writer)
        for lap in range(rounds):
            depot.take(*(row(depot, writer, lap, number) for number in random.sample(range(12), 12)))
            depot.customer(f"C{random.randrange(5)}", active_credit=lap)
            advised(depot, 10)()

    at_once(partial(work, writer, depot) for writer, depot in enumerate(depots))
    assert [len(first.events(ScanRecorded, f"S{lap}-1")) for lap in range(rounds)] == [WRITERS] * rounds
    assert 0 < len(first.rows(reservations)) <= 3 * 4


def test_processes_that_start_at_once_on_an_empty_database_all_get_one_schema(db_url, tmp_path):
    def start(number):
        (path := tmp_path / f"{number}.csv").write_text(f"customer_id\nC{number}\n")
        return parceldesk("import", "customers", path, "--db", db_url)

    finished = at_once(partial(start, number) for number in range(3))
    assert [done.stderr for done in finished if done.returncode] == []
    with closing(Database(db_url)) as database, Ledger(database, default_policy()).reading() as connection:
        assert connection.exec_driver_sql("SELECT * FROM alembic_version").all() == [(known_revisions()[-1],)]
        assert connection.exec_driver_sql("SELECT count(*) FROM customers").scalar() == 3
