"""A small, regular write. It shows that the database still takes writes, and notices a clock that was put back."""

import logging
from datetime import timedelta
from functools import partial

from ledger.core.store import Ledger
from ledger.messaging.clock_steps import note_reading
from parceldesk.jobs.lanes import LEASE, Chore

log = logging.getLogger(__name__)


def heartbeat_chore(ledger: Ledger) -> Chore:
    return Chore(timedelta(seconds=10), partial(_beat, ledger))


def _beat(ledger: Ledger) -> None:
    with ledger.transaction() as transaction:
        step = note_reading(transaction.connection, transaction.now, LEASE)
    if step:
        log.warning("the clock has gone back %d seconds, or another host's is that far ahead", step.total_seconds())
