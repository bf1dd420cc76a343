"""Keep timers and senders waiting while a file loads, since a later row may settle what an earlier one began."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread

from ledger import outbox
from ledger.database import StoreUnavailableError
from ledger.intake import CATCH_UP_LEASE
from ledger.store import Ledger
from streams.files import FileError

RENEW_EVERY = timedelta(minutes=1)


@contextmanager
def loading(ledger: Ledger, path: Path) -> Iterator[None]:
    """Each file has a lease of its own. A load that is cut short leaves it to run out, or to a second try to end."""
    name = ledger.digest(str(path.resolve()))
    try:
        with _renewing(ledger, name):
            yield
    except FileError:  # it is raised before any row is taken
        _release(ledger, name)
        raise
    _release(ledger, name)


@contextmanager
def _renewing(ledger: Ledger, name: str) -> Iterator[None]:
    """From a thread, because sorting a large file or putting one batch to a model can outlast the lease."""
    finished = Event()

    def keep_renewing() -> None:
        while not finished.wait(RENEW_EVERY.total_seconds()):
            with suppress(StoreUnavailableError):
                _renew(ledger, name)

    _renew(ledger, name)
    renewer = Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()


def _renew(ledger: Ledger, name: str) -> None:
    with ledger.transaction() as transaction:
        outbox.note_loading(transaction.connection, name, transaction.now + CATCH_UP_LEASE)


def _release(ledger: Ledger, name: str) -> None:
    with ledger.transaction() as transaction:
        outbox.note_loaded(transaction.connection, name)
