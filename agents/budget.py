"""What a case and a day may spend."""

import logging
import time
from collections.abc import Callable
from datetime import datetime
from threading import Lock
from typing import NamedTuple

from rules.advice import Spend

CHEAP_MODEL_FROM = 0.7
_REFRESH_SECONDS = 2

log = logging.getLogger(__name__)


class Limit(NamedTuple):
    tokens: int | None = None
    cost: float | None = None

    def share(self, spent: Spend) -> float:
        return max(spent.tokens / self.tokens if self.tokens else 0, spent.cost / self.cost if self.cost else 0)


def added(one: Spend, other: Spend) -> Spend:
    return Spend(tokens=one.tokens + other.tokens, cost=one.cost + other.cost)


class DailyBudget:
    """The log knows what every process has committed, and only this process knows what it has not."""

    def __init__(self, limit: Limit, midnight: Callable[[], datetime], logged: Callable[[datetime], Spend]) -> None:
        self._limit, self._midnight, self._logged, self._lock = limit, midnight, logged, Lock()
        self._day: datetime | None = None
        self._warned_on: datetime | None = None
        self._spent, self._next_look = Spend(), 0.0

    @property
    def is_spent(self) -> bool:
        if not any(self._limit):
            return False
        with self._lock:
            self._refresh()
            spent = self._limit.share(self._spent) >= 1
            if spent and self._warned_on != self._day:
                self._warned_on = self._day
                log.warning("the models have reached their daily cap; the policy's tables decide until midnight")
            return spent

    def charge(self, spend: Spend) -> None:
        with self._lock:
            self._spent = added(self._spent, spend)

    def _refresh(self) -> None:
        if (today := self._midnight()) != self._day:
            self._day, self._spent, self._next_look = today, Spend(), 0
        if time.monotonic() >= self._next_look:
            self._spent = max(self._spent, self._logged(today), key=self._limit.share)
            self._next_look = time.monotonic() + _REFRESH_SECONDS
