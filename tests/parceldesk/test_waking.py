"""New work wakes a worker without waiting for it to look, and is still found where nothing can wake it."""

from contextlib import closing

import pytest

from benchmarks.rig import until
from parceldesk.jobs.worker import Worker
from rules.events import Decided
from tests.services import administer


@pytest.fixture
def no_polling(monkeypatch):
    monkeypatch.setattr("parceldesk.jobs.worker.POLL_SECONDS", 3600)
    monkeypatch.setattr("parceldesk.jobs.worker.POLL_SECONDS_WHILE_LISTENING", 3600)


def decides_each_in_turn(depot, *names):
    for name in names:
        depot.take(depot.row("ATTEMPTED", shipment_id=name))
        until(lambda name=name: depot.events(Decided, name), f"the decision on {name}")


def test_a_scan_taken_in_the_same_process_wakes_it(any_depot, no_polling):
    with Worker(any_depot.ledger, [any_depot.runtime.advising]).running():
        decides_each_in_turn(any_depot, "S1", "S2", "S3")


def test_a_scan_taken_by_another_process_wakes_it_even_after_its_connection_is_cut(
    open_depot, postgres_server, postgres_url, no_polling
):
    taking, working = open_depot(postgres_url), open_depot(postgres_url)
    listeners = f"FROM pg_stat_activity WHERE datname = '{postgres_url.rpartition('/')[2]}' AND query ^@ 'LISTEN'"

    def listener():
        with taking.ledger.reading() as connection:
            return connection.exec_driver_sql(f"SELECT pid {listeners} AND state = 'idle'").scalar()

    with Worker(working.ledger, [working.runtime.advising]).running():
        until(listener, "the worker to listen")
        decides_each_in_turn(taking, "S1", "S2")
        first = listener()
        administer(postgres_server, f"SELECT pg_terminate_backend({first})")
        until(lambda: listener() not in (None, first), "the worker to listen again")
        decides_each_in_turn(taking, "S3")
    for depot in (taking, working):
        depot.ledger.database.close()


def test_through_pgbouncer_it_finds_the_work_by_looking(open_depot, pooled_url):
    taking, working = open_depot(pooled_url), open_depot(pooled_url)
    with closing(taking.ledger.database), closing(working.ledger.database):
        assert list(working.ledger.database.listening()) == []
        with Worker(working.ledger, [working.runtime.advising]).running():
            decides_each_in_turn(taking, "S1", "S2")
