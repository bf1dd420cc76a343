"""Equal questions share one answer, whether it is on its way or already in."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf
from threading import Event, Lock
from typing import Generic, TypeVar

V = TypeVar("V")

MOST_KEPT = 4_096


@dataclass
class _Entry(Generic[V]):
    ready: Event = field(default_factory=Event)
    value: tuple[V] | None = None  # None if working it out raised
    expires: float = inf


class Shared(Generic[V]):
    def __init__(self, lifetime: Callable[[V], float], clock: Callable[[], float] = time.monotonic) -> None:
        """With a lifetime of no seconds, an answer goes only to those already waiting for it."""
        self._lifetime, self._clock, self._lock = lifetime, clock, Lock()
        self._entries: OrderedDict[Hashable, _Entry[V]] = OrderedDict()

    def get(self, key: Hashable, work_out: Callable[[], V]) -> tuple[V, bool]:
        """The answer, and whether someone else worked it out."""
        while True:
            entry, is_ours = self._entry(key)
            if is_ours:
                return self._fill(entry, work_out), False
            entry.ready.wait()
            if entry.value:
                return entry.value[0], True

    def _entry(self, key: Hashable) -> tuple[_Entry[V], bool]:
        with self._lock:
            if is_ours := key not in self._entries or self._entries[key].expires <= self._clock():
                self._entries[key] = _Entry()
            self._entries.move_to_end(key)
            if len(self._entries) > MOST_KEPT:
                self._entries.popitem(last=False)
            return self._entries[key], is_ours

    def _fill(self, entry: _Entry[V], work_out: Callable[[], V]) -> V:
        try:
            entry.value = (work_out(),)
            return entry.value[0]
        finally:
            entry.expires = self._clock() + self._lifetime(entry.value[0]) if entry.value else -inf
            entry.ready.set()
