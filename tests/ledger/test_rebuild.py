from ledger.rebuild import rebuild


def test_rebuild_gives_back_every_projection(any_depot):
    any_depot.customer(tier="VIP")
    any_depot.locker(free_slots=1)
    any_depot.scan("ATTEMPTED", "Nobody home", attempt_number=3)
    any_depot.scan("LOST", shipment_id="S2")
    before = any_depot.projections()
    assert all(before[table] for table in ("reservations", "work_orders", "messages", "actions", "tallies"))

    with any_depot.ledger.transaction() as transaction:
        rebuild(transaction.connection)

    assert any_depot.projections() == before
