"""Carry on when the clock is put back. Whatever was dated by the old clock would otherwise wait for it to catch up."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select, update

from ledger.core import metadata
from ledger.core.metadata import Noted
from ledger.tables.messaging import sends
from ledger.tables.operations import desk, jobs
from rules.cases.react import JobKind

TOLERANCE = timedelta(seconds=30)  # hosts' clocks differ a little

_LAST_READING = "clock_read_at"
_LONGEST_BACKOFF = timedelta(minutes=31)
_RATE_WINDOW = timedelta(minutes=1)


def note_reading(connection: Connection, now: datetime, lease: timedelta) -> timedelta | None:
    """Returns how far back the clock has gone since the last reading, if it has."""
    recalled = metadata.recall(connection, _LAST_READING)
    if recalled is None:
        metadata.settle(connection, _LAST_READING, now.isoformat())
        return None
    _set(connection, _LAST_READING, now)
    before = datetime.fromisoformat(recalled)
    if before - now <= TOLERANCE:
        return None
    _redate_jobs(connection, before, now, lease)
    _redate_sends(connection, before, now)
    _redate_holds(connection, before, now)
    return before - now


def _redate_jobs(connection: Connection, before: datetime, now: datetime, lease: timedelta) -> None:
    """A timer keeps its time. Any other job checks for itself whether it is too early."""
    waiting = jobs.c.due_at.between(now, before + _LONGEST_BACKOFF) & (jobs.c.kind != JobKind.TIMER)
    connection.execute(update(jobs).where(waiting).values(due_at=now))
    connection.execute(update(jobs).where(jobs.c.leased_until > now + lease).values(leased_until=now + lease))


def _redate_sends(connection: Connection, before: datetime, now: datetime) -> None:
    """Only those of the old clock's last minute still count towards the send rate."""
    older = sends.c.started_at.between(now - _RATE_WINDOW, before - _RATE_WINDOW)
    connection.execute(update(sends).where(older).values(started_at=now - _RATE_WINDOW))
    connection.execute(update(sends).where(sends.c.started_at > now).values(started_at=now))


def _redate_holds(connection: Connection, before: datetime, now: datetime) -> None:
    holds = desk.c.name.startswith(Noted.CATCHING_UP_UNTIL) | (desk.c.name == Noted.NEXT_ALERT)
    for name, value in connection.execute(select(desk.c.name, desk.c.value).where(holds)).all():
        until = datetime.fromisoformat(value)
        if until > now:
            _set(connection, name, until - (before - now))


def _set(connection: Connection, name: str, moment: datetime) -> None:
    connection.execute(update(desk).where(desk.c.name == name).values(value=moment.isoformat()))
