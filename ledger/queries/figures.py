"""The dashboard's figures. Each comes from a projection; none reads the log."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from ledger.tables.projections import cases, decisions, messages, tallies, work_orders

_order = work_orders.c


class CaseCounts(NamedTuple):
    by_situation: Counter[str | None]
    by_carrier: Counter[str | None]
    by_ending: Counter[str | None]  # None while open
    seen_by_a_person: int
    blocked: int

    @property
    def total(self) -> int:
        return self.by_ending.total()


class Timing(NamedTuple):
    """In seconds."""

    median: float | None
    p95: float | None
    spread: list[int]  # how many took up to each limit, and then how many took longer


class Backlog(NamedTuple):
    priority: str
    orders: int
    overdue: int


def period_start(connection: Connection, days: int, now: datetime) -> datetime:
    """A period is counted back from the last day with scans, so that a rehearsal of last month has figures too."""
    latest: str | None = connection.scalar(select(func.max(tallies.c.day)))
    last_day = min(now.date(), date.fromisoformat(latest)) if latest else now.date()
    return datetime.combine(last_day - timedelta(days=days - 1), time(), UTC)


def scans(connection: Connection, since: datetime) -> Counter[tuple[date, str]]:
    """By UTC day and outcome."""
    facets = (tallies.c.day, tallies.c.outcome)
    query = select(*facets, func.sum(tallies.c.scans)).where(tallies.c.day >= since.date().isoformat())
    rows = connection.execute(query.group_by(*facets))
    return Counter({(date.fromisoformat(day), outcome): count for day, outcome, count in rows})


def case_counts(connection: Connection, since: datetime) -> CaseCounts:
    facets = (cases.c.situation, cases.c.carrier, cases.c.ending)
    counters: list[Counter[str | None]] = [Counter() for _ in facets]
    query = select(*facets, func.count()).where(cases.c.opened_at >= since).group_by(*facets)
    for *values, count in connection.execute(query):
        for counter, value in zip(counters, values, strict=True):
            counter[value] += count
    seen = (
        select(func.count().filter(_order.blocking).label("blocking"))
        .join_from(work_orders, cases, cases.c.case_id == _order.case_id)
        .where(cases.c.opened_at >= since)
        .group_by(_order.case_id)
        .subquery()
    )
    people = select(func.count(), func.count().filter(seen.c.blocking > 0))
    return CaseCounts._make((*counters, *connection.execute(people).one()))


def automatic_timing(connection: Connection, since: datetime) -> Timing:
    """From taking a scan to its decision or recommendation."""
    taken = decisions.c.seconds_taken
    return _timing(connection, taken, [decisions.c.occurred_at >= since, taken.is_not(None)], ())


def human_timing(connection: Connection, since: datetime, limits: Sequence[float]) -> Timing:
    """From a blocking work order's opening to a person's ruling."""
    ruled = [_order.closed_at >= since, _order.blocking, _order.closed_by.is_not(None)]
    return _timing(connection, _order.seconds_open, ruled, limits)


def backlog(connection: Connection, now: datetime) -> list[Backlog]:
    query = select(_order.priority, func.count(), func.count().filter(_order.due_at <= now))
    by_priority = query.where(_order.closed_at.is_(None)).group_by(_order.priority).order_by(_order.priority)
    return [Backlog(*row) for row in connection.execute(by_priority)]


def message_outcomes(connection: Connection, since: datetime) -> Counter[tuple[str, str]]:
    """By status and channel."""
    facets = (messages.c.status, messages.c.channel)
    rows = connection.execute(select(*facets, func.count()).where(messages.c.moved_at >= since).group_by(*facets))
    return Counter({(status, channel): count for status, channel, count in rows})


def _timing(
    connection: Connection, seconds: ColumnElement[Any], among: Sequence[ColumnElement[bool]], limits: Sequence[float]
) -> Timing:
    taken = sorted(connection.scalars(select(seconds).where(*among)))
    running = [0, *(bisect_right(taken, limit) for limit in limits), len(taken)]
    median, p95 = (taken[-1 - len(taken) // share] if taken else None for share in (2, 20))
    return Timing(median, p95, [count - before for before, count in pairwise(running)])
