"""Keep timers and senders waiting for a backlog. Each loader has a hold of its own, which no other can end."""

from ledger.core.intake import CATCH_UP_LEASE
from ledger.core.store import Ledger
from ledger.messaging import outbox


def hold(ledger: Ledger, loader: str) -> None:
    """It runs out unless it is taken again."""
    with ledger.transaction() as transaction:
        outbox.note_loading(transaction.connection, ledger.digest(loader), transaction.now + CATCH_UP_LEASE)


def release(ledger: Ledger, loader: str) -> None:
    with ledger.transaction() as transaction:
        outbox.note_loaded(transaction.connection, ledger.digest(loader))
