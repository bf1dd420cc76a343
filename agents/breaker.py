"""Stop calling a model that keeps failing, and try it again now and then."""

import time
from collections.abc import Callable
from threading import Lock

FAILURES_TO_TRIP = 3
PAUSE_SECONDS = 30


class Breaker:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._failures, self._next_try = 0, 0.0

    @property
    def is_open(self) -> bool:
        return self._failures >= FAILURES_TO_TRIP

    def admits(self) -> bool:
        """While it is open, one call in each pause goes through to see if the model is back."""
        with self._lock:
            if not self.is_open:
                return True
            if self._clock() < self._next_try:
                return False
            self._next_try = self._clock() + PAUSE_SECONDS
            return True

    def succeeded(self) -> None:
        with self._lock:
            self._failures = 0

    def failed(self, lasting: bool = False) -> bool:
        """Whether this is the failure that trips it. One that will not pass by itself does so at once."""
        with self._lock:
            was_open = self.is_open
            self._failures += FAILURES_TO_TRIP if lasting else 1
            self._next_try = self._clock() + PAUSE_SECONDS
            return self.is_open and not was_open
