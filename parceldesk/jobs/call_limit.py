"""A limit on the calls in progress to one provider, so that one which hangs cannot take every thread of a lane."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Condition

STALLED_AFTER_SECONDS = 3
WHILE_STALLED = timedelta(seconds=10)


class StalledError(Exception):
    """The provider has all the calls that it may, and is finishing none. Come back after `WHILE_STALLED`."""


class CallLimit:
    def __init__(self, most: int) -> None:
        self._free = most
        self._moved_at = time.monotonic()
        self._changed = Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits for a busy provider, but not for a stalled one."""
        with self._changed:
            while not self._free:
                patience = self._moved_at + STALLED_AFTER_SECONDS - time.monotonic()
                if patience <= 0:
                    raise StalledError
                self._changed.wait(patience)
            self._move(-1)
        try:
            yield
        finally:
            with self._changed:
                self._move(+1)
                self._changed.notify()

    def _move(self, freed: int) -> None:
        self._free += freed
        self._moved_at = time.monotonic()
