"""Tell workers at once which kinds of job have come due: in this process by a call, and in others by NOTIFY.

It is only a hint. Workers also look by the clock, so one that is lost costs a moment and no more.
"""

import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from ledger.core import postgres

Listener = Callable[[Collection[str]], None]

_NOTED = "kinds_of_new_work"


def note_new_work(connection: Connection, kinds: Iterable[str]) -> None:
    """It is announced when this transaction commits."""
    connection.info.setdefault(_NOTED, set()).update(kinds)


class NewWork:
    def __init__(self) -> None:
        self._name = secrets.token_hex(8)  # so that a process can tell its own NOTIFY from another's
        self._listeners: tuple[Listener, ...] = ()

    @contextmanager
    def telling(self, listener: Listener) -> Iterator[None]:
        self._listeners += (listener,)
        try:
            yield
        finally:
            self._listeners = tuple(each for each in self._listeners if each is not listener)

    def announce(self, kinds: Collection[str]) -> None:
        for listener in self._listeners:
            listener(kinds)

    def before_commit(self, connection: Connection) -> Collection[str]:
        """Returns the kinds to `announce` once the commit is made."""
        kinds: set[str] = connection.info.pop(_NOTED, set())
        if kinds and connection.dialect.name == "postgresql":
            postgres.notify(connection, " ".join((self._name, *kinds)))
        return kinds

    def hear(self, notification: str) -> None:
        sender, *kinds = notification.split(" ")
        if sender != self._name:
            self.announce(kinds)
