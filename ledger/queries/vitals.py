"""Counts for monitoring. Each is cheap enough to take at every scrape."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ledger.tables.personal import rejections
from ledger.tables.projections import model_calls, tallies


class ModelUse(NamedTuple):
    model: str
    tokens: int
    cost: float


def scans_by_outcome(connection: Connection) -> dict[str, int]:
    totals = select(tallies.c.outcome, func.sum(tallies.c.scans)).group_by(tallies.c.outcome)
    return dict(connection.execute(totals).all())


def rejections_kept(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(rejections)) or 0


def model_use(connection: Connection, since: datetime) -> list[ModelUse]:
    calls = model_calls.c
    query = select(calls.model, func.sum(calls.tokens), func.sum(calls.cost)).where(calls.recorded_at >= since)
    return [ModelUse(*row) for row in connection.execute(query.group_by(calls.model))]
