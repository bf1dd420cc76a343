"""The lessons that stand, kept in memory for intake."""

import time
from contextlib import suppress

from ledger.core.database import StoreError
from ledger.core.store import Ledger
from ledger.queries.lessons import all_lessons, lessons_version
from rules.lessons.lesson import NO_LESSONS, Lessons

FRESH_FOR_SECONDS = 0.5  # so another process's lesson takes effect within this


class StandingLessons:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lessons = NO_LESSONS
        self._version = 0
        self._stale_at = 0.0

    def current(self) -> Lessons:
        if time.monotonic() >= self._stale_at:
            self.refresh()
        return self._lessons

    def refresh(self) -> None:
        """While the database is away the last ones serve, since no scan can be stored then either."""
        with suppress(StoreError), self._ledger.reading() as connection:
            version = lessons_version(connection)
            if version != self._version:
                states = all_lessons(connection).values()
                self._lessons = Lessons(state.standing.lesson for state in states if state.standing)
                self._version = version
        self._stale_at = time.monotonic() + FRESH_FOR_SECONDS
