"""The desk's own figures. Each comes from a projection; none reads the log."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from ledger.queries.counts import IS_AN_EXCEPTION
from ledger.queries.scope import Scope
from ledger.tables.projections import cases, decisions, messages, tallies, work_orders

_order = work_orders.c


class Referred(NamedTuple):
    """Cases that had a work order."""

    seen: int
    blocked: int


class Timing(NamedTuple):
    """In seconds."""

    median: float | None
    p95: float | None
    spread: list[int]  # how many took up to each limit, and then how many took longer


class Backlog(NamedTuple):
    priority: str
    orders: int
    overdue: int


def scan_outcomes(connection: Connection, scope: Scope) -> Counter[str]:
    query = select(tallies.c.outcome, func.sum(tallies.c.scans)).where(scope.on_its_days(tallies.c.day))
    return Counter(dict(connection.execute(query.group_by(tallies.c.outcome)).all()))


def referred_cases(connection: Connection, scope: Scope) -> Referred:
    each_case = (
        select(func.count().filter(_order.blocking).label("blocking"))
        .join_from(work_orders, cases, cases.c.case_id == _order.case_id)
        .where(scope.on_its_days(cases.c.opened_on), IS_AN_EXCEPTION)
        .group_by(_order.case_id)
        .subquery()
    )
    counts = select(func.count(), func.count().filter(each_case.c.blocking > 0))
    return Referred(*connection.execute(counts).one())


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
