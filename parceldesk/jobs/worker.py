"""Run lanes and chores, each in a thread of its own, so that a slow one never holds up another."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread

from ledger.core import jobs
from ledger.core.store import Ledger
from parceldesk.jobs.lanes import Chore, Lane, attempt, claim_due, settle
from parceldesk.jobs.pump import Pump, surviving

POLL_SECONDS = 0.1
POLL_SECONDS_WHILE_LISTENING = 0.5  # then only for jobs that come due with time
STOP_SECONDS = 20


class Worker:
    def __init__(self, ledger: Ledger, lanes: Sequence[Lane], chores: Sequence[Chore] = ()) -> None:
        self.ledger, self.lanes, self.chores = ledger, lanes, chores
        self._stopping = Event()
        self._is_listening = False
        self._pumps: list[Pump] = []
        self._threads: list[Thread] = []

    def drain(self) -> None:
        """In this thread, do everything that is due now and whatever that makes due."""
        for chore in self.chores:
            chore.run()
        while sum(self._once(lane) for lane in self.lanes):
            pass
        for lane in self.lanes:
            lane.close()

    @contextmanager
    def running(self) -> Iterator[None]:
        """On the way out, work in hand is finished. What outlasts the wait is left to its lease."""
        self._pumps = [Pump(self.ledger, lane, self._stopping) for lane in self.lanes]
        loops: list[Callable[[], None]] = [self._look_for_work, self._listen]
        loops += [partial(self._repeat, chore) for chore in self.chores]
        loops += [pump.run for pump in self._pumps]
        self._threads = [Thread(target=loop, daemon=True) for loop in loops]
        with self.ledger.database.new_work.telling(self._wake):
            for thread in self._threads:
                thread.start()
            try:
                yield
            finally:
                self._stop()

    def fault(self) -> str | None:
        """Why jobs are not being done, or None if they are."""
        if not self._threads or not all(thread.is_alive() for thread in self._threads):
            return "The worker is not running."
        if stuck := [pump.kind for pump in self._pumps if pump.is_stuck]:
            return f"These kinds of job have been begun and none is being finished: {', '.join(stuck)}."
        return None

    def _stop(self) -> None:
        self._stopping.set()
        for pump in self._pumps:
            pump.wake()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _once(self, lane: Lane) -> int:
        with self.ledger.reading() as connection:
            if not jobs.kinds_due(connection, (lane.kind,), self.ledger.clock()):
                return 0
        if not lane.is_open():
            return 0
        if claims := claim_due(self.ledger, lane, lane.batch):
            settle(self.ledger, lane, attempt(lane, claims))
        return len(claims)

    def _look_for_work(self) -> None:
        """One look serves every lane, and keeps an idle lane off SQLite's write lock."""
        kinds = tuple(pump.kind for pump in self._pumps)
        while not self._stopping.is_set():
            with surviving(self._stopping), self.ledger.reading() as connection:
                self._wake(jobs.kinds_due(connection, kinds, self.ledger.clock()))
            self._stopping.wait(POLL_SECONDS_WHILE_LISTENING if self._is_listening else POLL_SECONDS)

    def _wake(self, kinds: Collection[str]) -> None:
        for pump in self._pumps:
            if pump.kind in kinds:
                pump.wake()

    def _listen(self) -> None:
        """For jobs that other processes add. On SQLite and through a pooler there is nothing to hear."""
        while not self._stopping.is_set():
            with surviving(self._stopping):
                try:
                    for _ in self.ledger.database.listening():
                        self._is_listening = True
                        if self._stopping.is_set():
                            return
                finally:
                    self._is_listening = False
                self._stopping.wait()

    def _repeat(self, chore: Chore) -> None:
        while not self._stopping.is_set():
            with surviving(self._stopping):
                chore.run()
            self._stopping.wait(chore.every.total_seconds())
