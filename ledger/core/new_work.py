"""Tell workers at once that there are new jobs: in this process by an event, and in others by NOTIFY.

It is only a hint. Workers also look by the clock, so one that is lost costs a moment and no more.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from sqlalchemy import Connection

from ledger.core import postgres

_NOTED = "has_new_work"


def note_new_work(connection: Connection) -> None:
    """It is announced when this transaction commits."""
    connection.info[_NOTED] = True


class NewWork:
    def __init__(self) -> None:
        self.name = secrets.token_hex(8)  # so that a process can tell its own NOTIFY from another's
        self._alarms: tuple[Event, ...] = ()

    @contextmanager
    def setting(self, alarm: Event) -> Iterator[None]:
        self._alarms += (alarm,)
        try:
            yield
        finally:
            self._alarms = tuple(each for each in self._alarms if each is not alarm)

    def announce(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    def before_commit(self, connection: Connection) -> bool:
        """Returns whether to `announce` once the commit is made."""
        if not connection.info.pop(_NOTED, False):
            return False
        if connection.dialect.name == "postgresql":
            postgres.notify(connection, self.name)
        return True
