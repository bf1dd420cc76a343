"""Keep a short lease through long work, so that a process that is killed holds nothing for long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from ledger.core.database import StoreError


@contextmanager
def renewing(renew: Callable[[], None], every: timedelta) -> Iterator[None]:
    """From a thread, because sorting a large file or putting one batch to a model can outlast a lease."""
    finished = Event()

    def keep_renewing() -> None:
        while not finished.wait(every.total_seconds()):
            with suppress(StoreError):
                renew()

    renewer = Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
