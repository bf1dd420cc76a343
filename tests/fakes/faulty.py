"""The `parceldesk` command with faults planted in it. A scan sets one off by its shipment's id."""

from ledger.kinds import shipments
from parceldesk.cli import main
from streams.kafka import driver, stalls
from streams.kafka.receiving import Receiver

BREAKS_THE_RULES, FAILS_BEFORE_COMMIT, FAILS_AFTER_COMMIT = "BREAKS-RULES", "FAILS-BEFORE", "FAILS-AFTER"
LOSES_ITS_OFFSET = "LOSES-OFFSET"

_decide, _store = shipments.decide, Receiver.store


def decide(state, command, *rest):
    if command.shipment_id == BREAKS_THE_RULES:
        raise ValueError(f"An error may quote anything: {command.scan.as_fields()}")
    return _decide(state, command, *rest)


async def refuse_to_commit(consumer, offsets):
    return False


def store(receiver, rows):
    ids = {row.shipment_id for _, row in rows["scans"]}
    if LOSES_ITS_OFFSET in ids:
        driver.Consumer._commit, stalls.LOOKS_TO_BE_SURE = refuse_to_commit, 2
    if FAILS_BEFORE_COMMIT in ids:
        raise RuntimeError("planted")
    _store(receiver, rows)
    if FAILS_AFTER_COMMIT in ids:
        raise RuntimeError("planted")


if __name__ == "__main__":
    shipments.decide, Receiver.store = decide, store
    main()
