"""Say how an upgrade of the database is going. It goes to stderr as plain lines, since a worker has no terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def upgrading() -> Iterator[Callable[[int], None]]:
    said_at = time.monotonic()

    def progress(replayed: int) -> None:
        nonlocal said_at
        if time.monotonic() - said_at >= _SECONDS_BETWEEN_LINES:
            said_at = time.monotonic()
            _say(f"Upgrading: {replayed:,} events so far.")

    _say("Upgrading the database. If this is stopped, nothing has changed, and it starts again next time.")
    yield progress
    _say("The database is upgraded.")


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
