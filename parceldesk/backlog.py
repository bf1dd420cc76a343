"""Keep timers and senders waiting while a file loads, since a later row may settle what an earlier one began."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from ledger.core.holds import hold, release
from ledger.core.store import Ledger
from parceldesk.leases import renewing
from streams.files import FileError

RENEW_EVERY = timedelta(minutes=1)


@contextmanager
def loading(ledger: Ledger, path: Path) -> Iterator[None]:
    """Each file has a lease of its own. A load that is cut short leaves it to run out, or to a second try to end."""
    name = str(path.resolve())
    hold(ledger, name)
    try:
        with renewing(lambda: hold(ledger, name), RENEW_EVERY):
            yield
    except FileError:  # it is raised before any row is taken
        release(ledger, name)
        raise
    release(ledger, name)
