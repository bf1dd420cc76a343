"""Keep one lane's calls busy. The pump claims, renews and commits for all of them at once."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from ledger.core import jobs
from ledger.core.database import StoreUnavailableError
from ledger.core.jobs import Claim
from ledger.core.metadata import ModeError
from ledger.core.store import Ledger
from parceldesk.jobs.lanes import LEASE, Lane, Result, attempt, claim_due, settle
from rules.cases.react import IN_ORDER

STUCK_SECONDS = 300
_SHUT_SECONDS = 0.1  # before a lane that was shut is asked again
_LONGEST_SLEEP_SECONDS = 1

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Call:
    claims: list[Claim]
    results: list[Result] | None = None


class Pump:
    def __init__(self, ledger: Ledger, lane: Lane, stopping: Event) -> None:
        self.kind = lane.kind
        self._ledger = ledger
        self._lane = lane
        self._stopping = stopping
        self._in_hand: list[_Call] = []
        self._may_have_work = False
        self._news = Event()  # a job is due, or a call has ended
        self._renewed_at = self._moved_at = self._next_claim_at = time.monotonic()

    def wake(self) -> None:
        self._may_have_work = True
        self._news.set()

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._moved_at > STUCK_SECONDS

    def run(self) -> None:
        while self._in_hand or not self._stopping.is_set():
            self._news.wait(_LONGEST_SLEEP_SECONDS)
            self._news.clear()
            with surviving(self._stopping):
                finished = self._commit()
                was_idle = not self._in_hand
                self._fill()
                self._renew()
                if finished or was_idle:
                    self._moved_at = time.monotonic()
        self._lane.close()

    def _fill(self) -> None:
        free = self._lane.concurrency - len(self._in_hand)
        if not free or not self._may_have_work or self._stopping.is_set():
            return
        if self._stopping.wait(max(0, self._next_claim_at - time.monotonic())):
            return
        self._may_have_work = False
        if not self._lane.is_open():
            self._stopping.wait(_SHUT_SECONDS)
            return
        batch = self._lane.batch
        claims = claim_due(self._ledger, self._lane, free * batch)
        if len(claims) == free * batch:
            self._may_have_work = True
        else:
            self._next_claim_at = time.monotonic() + self._lane.gather_seconds
        for start in range(0, len(claims), batch):
            call = _Call(claims[start : start + batch])
            # A daemon, so that a call which hangs cannot keep the process from ending.
            Thread(target=self._make, args=[call], name=self.kind, daemon=True).start()
            self._in_hand.append(call)

    def _make(self, call: _Call) -> None:
        call.results = attempt(self._lane, call.claims)
        self._news.set()

    def _commit(self) -> bool:
        """Results stay in hand while the database is away, and are dropped to their leases on any other fault."""
        finished = [call for call in self._in_hand if call.results is not None]
        if not finished:
            return False
        self._in_hand = [call for call in self._in_hand if call not in finished]
        try:
            settle(self._ledger, self._lane, [result for call in finished for result in call.results or ()])
        except StoreUnavailableError:
            if not self._stopping.is_set():
                self._in_hand += finished
            raise
        if self.kind in IN_ORDER:
            self._may_have_work = True  # the shipment's next job may have been waiting for this one
        return True

    def _renew(self) -> None:
        if time.monotonic() - self._renewed_at < LEASE.total_seconds() / 3:
            return
        if claims := [claim for call in self._in_hand for claim in call.claims]:
            with self._ledger.transaction() as transaction:
                jobs.renew(transaction.connection, claims, transaction.now + LEASE)
        self._renewed_at = time.monotonic()


@contextmanager
def surviving(stopping: Event) -> Iterator[None]:
    try:
        yield
    except (StoreUnavailableError, ModeError) as error:
        log.warning("%s", error)
        stopping.wait(1)
    except Exception:
        log.exception("a worker's step failed")
        stopping.wait(1)
