"""Calls as a provider can bear them: a few at a time, retried if that can help, and none while it is down."""

import logging
import random
import time
from collections.abc import Callable
from threading import BoundedSemaphore
from typing import Any

from agents.breaker import Breaker
from agents.calls import Model, Reply, Task
from rules.trajectory import AgentVerdict

FIRST_RETRY_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 20

_PASSING = frozenset({AgentVerdict.TIMEOUT, AgentVerdict.RATE_LIMITED, AgentVerdict.SERVER_ERROR})
_LASTING = frozenset({AgentVerdict.NO_QUOTA, AgentVerdict.DENIED})
OUTAGES = _PASSING | _LASTING | {AgentVerdict.BAD_REQUEST, AgentVerdict.BREAKER_OPEN}

log = logging.getLogger(__name__)


class Provider:
    def __init__(
        self,
        chat: Callable[[Model, Task[Any]], Reply],
        concurrency: int,
        retries: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._chat, self._retries, self._clock = chat, retries, clock
        self._slots = BoundedSemaphore(concurrency)
        self._breakers: dict[str, Breaker] = {}

    def call(self, model: Model, task: Task[Any]) -> list[Reply]:
        """A reply for each attempt, since those that fail can cost too. The last one stands."""
        breaker = self._breakers.setdefault(model.name, Breaker(self._clock))
        replies = [self._attempt(model, task, breaker)]
        while not breaker.is_open and (wait := self._wait_before_retry(replies)) is not None:
            time.sleep(wait)
            replies.append(self._attempt(model, task, breaker))
        _tell(breaker, model, replies[-1].failure)
        return replies

    def _attempt(self, model: Model, task: Task[Any], breaker: Breaker) -> Reply:
        with self._slots:
            if not breaker.admits():
                return Reply(failure=AgentVerdict.BREAKER_OPEN)
            started = time.monotonic()
            return self._chat(model, task)._replace(seconds=round(time.monotonic() - started, 3))

    def _wait_before_retry(self, replies: list[Reply]) -> float | None:
        last = replies[-1]
        if last.failure not in _PASSING or len(replies) > self._retries:
            return None
        if last.retry_after is not None:
            return last.retry_after if last.retry_after <= LONGEST_WAIT_SECONDS else None
        return min(FIRST_RETRY_SECONDS * (1 << len(replies) - 1), LONGEST_WAIT_SECONDS) * random.uniform(0.5, 1)


def _tell(breaker: Breaker, model: Model, failure: AgentVerdict | None) -> None:
    if failure not in OUTAGES:
        breaker.succeeded()
    elif failure is not AgentVerdict.BREAKER_OPEN and breaker.failed(lasting=failure in _LASTING):
        log.error("model %s is not answering (%s); going on without it until it does", model.name, failure)
