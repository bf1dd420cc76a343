"""Run lanes and chores, each in a thread of its own, so that a slow one never holds up another."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from threading import Event, Thread

from ledger.core import jobs
from ledger.core.database import StoreUnavailableError
from ledger.core.jobs import Claim
from ledger.core.metadata import ModeError
from ledger.core.store import Ledger
from parceldesk.jobs.lanes import LEASE, Chore, Lane, Result, attempt, settle
from rules.cases.react import JobKind

POLL_SECONDS = 0.1
STOP_SECONDS = 20

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, ledger: Ledger, lanes: Sequence[Lane], chores: Sequence[Chore] = ()) -> None:
        self.ledger, self.lanes, self.chores = ledger, lanes, chores
        self._stopping = Event()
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
        bells = {lane.kind: Event() for lane in self.lanes}
        lookout = Chore(timedelta(seconds=POLL_SECONDS), partial(self._ring, bells))
        loops: list[Callable[[], None]] = [partial(self._repeat, chore) for chore in (lookout, *self.chores)]
        loops += [_Pump(self.ledger, lane, bells[lane.kind], self._stopping).run for lane in self.lanes]
        self._threads = [Thread(target=loop, daemon=True) for loop in loops]
        for thread in self._threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            deadline = time.monotonic() + STOP_SECONDS
            for thread in self._threads:
                thread.join(max(0, deadline - time.monotonic()))

    @property
    def is_alive(self) -> bool:
        return bool(self._threads) and all(thread.is_alive() for thread in self._threads)

    def _once(self, lane: Lane) -> int:
        with self.ledger.reading() as connection:
            if not jobs.kinds_due(connection, (lane.kind,), self.ledger.clock()):
                return 0
        if claims := _claim(self.ledger, lane, lane.batch):
            settle(self.ledger, lane, attempt(lane, claims))
        return len(claims)

    def _ring(self, bells: Mapping[JobKind, Event]) -> None:
        """One look serves every lane, and keeps an idle worker off SQLite's write lock."""
        with self.ledger.reading() as connection:
            for kind in jobs.kinds_due(connection, tuple(bells), self.ledger.clock()):
                bells[kind].set()

    def _repeat(self, chore: Chore) -> None:
        while not self._stopping.is_set():
            with _surviving(self._stopping):
                chore.run()
            self._stopping.wait(chore.every.total_seconds())


class _Pump:
    """Keeps one lane's calls busy. It claims and commits for all of them at once."""

    def __init__(self, ledger: Ledger, lane: Lane, bell: Event, stopping: Event) -> None:
        self._ledger, self._lane, self._bell, self._stopping = ledger, lane, bell, stopping
        self._in_hand: dict[Future[list[Result]], list[Claim]] = {}
        self._renewed_at = time.monotonic()

    def run(self) -> None:
        with ThreadPoolExecutor(self._lane.concurrency, thread_name_prefix=self._lane.kind) as pool:
            while self._in_hand or not self._stopping.is_set():
                with _surviving(self._stopping):
                    self._fill(pool)
                    self._wait()
                    self._commit()
                    self._renew()
        self._lane.close()

    def _fill(self, pool: ThreadPoolExecutor) -> None:
        free, batch = self._lane.concurrency - len(self._in_hand), self._lane.batch
        if not free or not self._bell.is_set() or self._stopping.is_set():
            return
        self._bell.clear()
        claims = _claim(self._ledger, self._lane, free * batch)
        if len(claims) == free * batch:
            self._bell.set()  # more may be waiting
        for start in range(0, len(claims), batch):
            share = claims[start : start + batch]
            self._in_hand[pool.submit(attempt, self._lane, share)] = share

    def _wait(self) -> None:
        if self._in_hand:
            wait(self._in_hand, POLL_SECONDS, FIRST_COMPLETED)
        else:
            self._bell.wait(POLL_SECONDS)

    def _commit(self) -> None:
        """Results stay in hand while the database is away, and are dropped to their leases on any other fault."""
        finished = {future: self._in_hand.pop(future) for future in list(self._in_hand) if future.done()}
        try:
            if finished:
                settle(self._ledger, self._lane, [result for future in finished for result in future.result()])
        except StoreUnavailableError:
            if not self._stopping.is_set():
                self._in_hand |= finished
            raise

    def _renew(self) -> None:
        if time.monotonic() - self._renewed_at < LEASE.total_seconds() / 3:
            return
        if claims := [claim for share in self._in_hand.values() for claim in share]:
            with self._ledger.transaction() as transaction:
                jobs.renew(transaction.connection, claims, transaction.now + LEASE)
        self._renewed_at = time.monotonic()


def _claim(ledger: Ledger, lane: Lane, limit: int) -> list[Claim]:
    # Step 5: claim.
    if not lane.is_open():
        return []
    with ledger.transaction() as transaction:
        return jobs.claim(transaction.connection, lane.kind, limit, transaction.now, transaction.now + LEASE)


@contextmanager
def _surviving(stopping: Event) -> Iterator[None]:
    try:
        yield
    except (StoreUnavailableError, ModeError) as error:
        log.warning("%s", error)
        stopping.wait(1)
    except Exception:
        log.exception("a worker's step failed")
        stopping.wait(1)
