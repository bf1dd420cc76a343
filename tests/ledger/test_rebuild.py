from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.projections.rebuild import rebuild
from ledger.tables.personal import rejections
from playbook.vocabulary import Status
from rules.commands import RefusedError, RuleOnWorkOrder
from rules.terms import Verdict

SHIPMENTS = st.sampled_from("ABCDEF")
SCANS = st.tuples(st.sampled_from(Status), st.sampled_from(["", "", "Leaking", "Small scuff", "A dog bit me"]))
AFTERWARDS = st.sampled_from([None, "work", "work", Verdict.APPROVED, Verdict.DISMISSED])


def test_rebuild_gives_back_every_projection(any_depot):
    any_depot.customer(tier="VIP")
    any_depot.locker(free_slots=1)
    any_depot.scan("ATTEMPTED", "Nobody home", attempt_number=3)
    any_depot.scan("LOST", shipment_id="S2")
    before = any_depot.projections()
    assert all(before[table] for table in ("reservations", "work_orders", "messages", "actions", "tallies"))

    with any_depot.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)

    assert any_depot.projections() == before


@settings(max_examples=12)
@given(story=st.lists(st.tuples(SHIPMENTS, SCANS, st.integers(0, 72), AFTERWARDS), min_size=8, max_size=20))
def test_rebuild_agrees_after_any_mix_of_scans_rulings_and_time(any_depot, story):
    """Each example goes on from the last, so the log grows long and tangled."""
    any_depot.locker(free_slots=2)
    for shipment_id, (status, note), hours_ago, afterwards in story:
        any_depot.clock.advance(hours=7)
        scanned_at = any_depot.clock() - timedelta(hours=hours_ago)
        any_depot.take(any_depot.row(status, note, shipment_id, timestamp=scanned_at.isoformat()))
        if afterwards == "work":
            any_depot.work()
        elif afterwards:
            any_depot.advise()
            ruling = RuleOnWorkOrder(shipment_id, "maya", any_depot.state(shipment_id).revision, afterwards)
            (applied,) = any_depot.ledger.apply([ruling])
            assert applied.error is None or isinstance(applied.error, RefusedError)
    before = any_depot.projections()

    with any_depot.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)

    assert any_depot.projections() == before
    assert any_depot.rows(rejections) == []
