from benchmarks.inbox import measure, seed
from ledger.core.metadata import Mode
from ledger.projections.rebuild import rebuild


def test_the_copied_database_is_one_that_its_own_log_would_give(open_depot, clock):
    clock.advance(days=30)  # past the end of the feed
    depot = open_depot(mode=Mode.REHEARSAL)
    seed(depot.runtime, 1_500, 30, copies=3)
    copied = depot.projections()
    with depot.ledger.database.writing() as connection:
        rebuild(connection, depot.ledger.policy.calendar.timezone)
    assert depot.projections() == copied


def test_every_page_is_timed_at_no_less_than_the_size_asked_for():
    figures = measure(5_000, 50, 2_000, requests=6)
    assert figures["scans"] >= 5_000
    assert figures["shipments"] == 2_000
    assert figures["open_orders"] == 50
    assert all(
        figures[page]["p95_ms"] >= figures[page]["median_ms"] > 0 for page in ("queue", "case", "dashboard", "search")
    )
