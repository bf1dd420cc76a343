"""A transactional producer leaves gaps in the offsets: a marker after each transaction, and all that it aborted."""

import json

from benchmarks.audit import standings
from benchmarks.rig import PATIENCE_SECONDS, until
from ledger.core.store import wall_clock
from ledger.messaging.outbox import is_catching_up
from streams.kafka.backlog import WELL_BEHIND


def test_commits_pass_every_gap_so_that_sending_is_not_held_for_a_backlog_that_is_not_there(rig, depot):
    rig.run("topics", "create", "--partitions", 1)
    producer = rig.producer(**{"transactional.id": rig.name})
    producer.init_transactions(PATIENCE_SECONDS)

    def send(names, end):
        producer.begin_transaction()
        for name in names:
            producer.produce(rig.topic("scans"), json.dumps(depot.row("SCANNED", shipment_id=name)))
        producer.flush(PATIENCE_SECONDS)
        end(PATIENCE_SECONDS)

    aborted = [f"ABORTED-{number}" for number in range(2 * WELL_BEHIND)]
    kept = [f"KEPT-{number}" for number in range(20)]
    send(aborted, producer.abort_transaction)
    for name in kept:
        send([name], producer.commit_transaction)
    send(aborted, producer.abort_transaction)

    consumer = rig.start("consume")
    until(lambda: len(standings(depot.ledger.database)) >= len(kept), "the committed scans")
    until(rig.is_consumed, "the offsets to pass the gaps")

    def is_held():
        with depot.ledger.reading() as connection:
            return is_catching_up(connection, wall_clock())

    until(lambda: not is_held(), "the hold to end")
    assert {standing[0] for standing in standings(depot.ledger.database)} == set(kept)

    assert consumer.stop() == 0
    send(["AFTER"], producer.commit_transaction)
    rig.start("consume")
    until(rig.is_consumed, "the next consumer to go on from there")
    assert len(standings(depot.ledger.database)) == len(kept) + 1
