import threading
from datetime import timedelta

from ledger.core import jobs
from ledger.tables.operations import jobs as jobs_table
from parceldesk.jobs.lanes import LEASE, Done, Lane, Later, settle
from parceldesk.jobs.worker import Worker
from rules.cases.react import JobKind
from rules.commands import Comment
from rules.events import Commented, Decided


def claim(depot, kind, limit=10):
    with depot.ledger.transaction() as transaction:
        return jobs.claim(transaction.connection, kind, limit, transaction.now, transaction.now + LEASE)


def test_exceptions_are_claimed_in_priority_order(any_depot):
    packages = {"plain": "STANDARD", "fresh": "PERISHABLE"}
    any_depot.take(
        *(any_depot.row("ATTEMPTED", shipment_id=name, package_type=kind) for name, kind in packages.items())
    )
    any_depot.take(any_depot.row("DAMAGED", shipment_id="broken"))
    assert [each.shipment_id for each in claim(any_depot, JobKind.ADVISE)] == ["fresh", "broken", "plain"]


def test_only_true_exceptions_become_work_for_the_agents(any_depot):
    any_depot.take(any_depot.row("DELIVERED"), any_depot.row("DELIVERED"))
    any_depot.take(any_depot.row("ATTEMPTED", timestamp="2026-03-02T10:00"))
    assert claim(any_depot, JobKind.ADVISE) == []


def test_a_worker_whose_lease_ran_out_cannot_finish(any_depot):
    any_depot.take(any_depot.row("ATTEMPTED"))
    (slow,) = claim(any_depot, JobKind.ADVISE)
    assert claim(any_depot, JobKind.ADVISE) == []
    any_depot.clock.advance(minutes=1)
    assert len(claim(any_depot, JobKind.ADVISE)) == 1
    settle(any_depot.ledger, any_depot.runtime.advising, [Done(slow, [Comment("S1", "slow", "Done")])])
    assert any_depot.events(Commented) == []


def test_a_shipments_later_action_waits_for_the_earlier_one(any_depot):
    any_depot.scan("ADDRESS_ISSUE")
    any_depot.clock.advance(hours=1)
    any_depot.scan("ATTEMPTED")
    (hold,) = claim(any_depot, JobKind.DISPATCH)
    lane = Lane(JobKind.DISPATCH, lambda claims: [])
    settle(any_depot.ledger, lane, [Later(hold, any_depot.clock() + timedelta(minutes=5))])
    assert claim(any_depot, JobKind.DISPATCH) == []


def test_a_failing_job_backs_off_then_becomes_a_work_order_and_jams_nothing(depot):
    tries = []

    def work(claims):
        if any(each.shipment_id == "bad" for each in claims):
            tries.append(len(claims))
            raise RuntimeError
        return depot.runtime.advising.work(claims)

    worker = Worker(
        depot.ledger, [Lane(JobKind.ADVISE, work, 10, max_attempts=3, give_up=depot.runtime.advising.give_up)]
    )
    depot.take(*(depot.row("ATTEMPTED", shipment_id=name) for name in ("bad", "good")))
    worker.drain()
    assert depot.events(Decided, "good")
    assert (tries, depot.state("bad").order) == ([2, 1], None)
    for _ in range(2):
        depot.clock.advance(minutes=1)
        worker.drain()
    order = depot.state("bad").order
    assert (order.blocking, order.recommended) == (True, "RESCHEDULE")
    assert not [job for job in depot.rows(jobs_table) if job.kind == "advise"]


def test_advice_that_keeps_breaking_the_rules_ends_before_a_person(depot, monkeypatch):
    monkeypatch.setattr("rules.cases.advice.carry_out", lambda *_: 1 / 0)
    depot.take(depot.row("ATTEMPTED"))
    for _ in range(5):
        depot.advise()
        depot.clock.advance(minutes=10)
    assert depot.state().blocked
    assert not [job for job in depot.rows(jobs_table) if job.kind == "advise"]


def test_a_running_worker_does_several_jobs_at_once_and_finishes_them_before_it_stops(any_depot):
    together = threading.Barrier(4, timeout=60)

    def work(claims):
        together.wait()
        return any_depot.runtime.advising.work(claims)

    any_depot.take(*(any_depot.row("ATTEMPTED", shipment_id=f"S{number}") for number in range(3)))
    with Worker(any_depot.ledger, [Lane(JobKind.ADVISE, work, concurrency=3)]).running():
        together.wait()
    assert all(any_depot.events(Decided, f"S{number}") for number in range(3))
