"""Leave a webhook alone while it is down, but for one post now and then to see whether it is back."""

from datetime import datetime, timedelta
from threading import Lock

FAILURES_IN_A_ROW = 3
REST = timedelta(seconds=30)


class Breaker:
    """Each process has its own."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._failures = 0
        self._failing_since: datetime | None = None
        self._rest: tuple[datetime, datetime] | None = None  # from, until

    @property
    def is_down(self) -> bool:
        return self._failures >= FAILURES_IN_A_ROW

    def down_for(self, now: datetime) -> timedelta:
        since = self._failing_since
        return now - since if since and self.is_down else timedelta()

    def resting_until(self, now: datetime, has_failed_before: bool = False) -> datetime | None:
        """A post that has failed before waits longer, so that a few which always fail cannot keep the rest out."""
        if (rest := self._rest) is None:
            return None
        began, until = rest
        if has_failed_before and self.is_down:
            until += REST
        return until if began - REST <= now < until else None  # the clock may have been put back

    def admit(self, now: datetime, has_failed_before: bool) -> datetime | None:
        """When to come back, or None to post now."""
        with self._lock:
            if until := self.resting_until(now, has_failed_before):
                return until
            if self.is_down:
                self._rest = (now, now + REST)
            return None

    def note_answer(self) -> None:
        with self._lock:
            self._failures = 0
            self._failing_since = None
            if self._rest and self._rest[1] - self._rest[0] <= REST:  # a longer one was asked for, and stands
                self._rest = None

    def note_failure(self, now: datetime, asked_to_wait: timedelta | None) -> None:
        with self._lock:
            self._failures += 1
            self._failing_since = self._failing_since or now
            wait = asked_to_wait or timedelta()
            if self.is_down:
                wait = max(wait, REST)
            if wait and now + wait > (self.resting_until(now) or now):
                self._rest = (now, now + wait)
