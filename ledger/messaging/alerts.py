"""Whose turn it is to send an alert, and which work orders it is about."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from ledger.core import metadata
from ledger.core.bulk import among
from ledger.core.jobs import Claim
from ledger.tables import operations
from ledger.tables.operations import jobs
from ledger.tables.projections import work_orders
from playbook.vocabulary import Priority
from rules.cases.react import JobKind

_NEVER = datetime.min.replace(tzinfo=UTC)


class Waiting(NamedTuple):
    oldest: datetime
    newest: datetime


class OpenOrder(NamedTuple):
    priority: Priority
    blocking: bool
    due_at: datetime
    triggers: tuple[str, ...]


def next_turn(connection: Connection) -> datetime:
    return metadata.time_of(connection, metadata.Noted.NEXT_ALERT) or _NEVER


def take_turn(connection: Connection, seen: datetime, until: datetime) -> bool:
    """Of all the workers that saw the same next turn, one gets it."""
    name, table = metadata.Noted.NEXT_ALERT, operations.desk
    metadata.settle(connection, name, _NEVER.isoformat())
    unchanged = (table.c.name == name) & (table.c.value == seen.isoformat())
    return bool(connection.execute(update(table).where(unchanged).values(value=until.isoformat())).rowcount)


def set_next_turn(connection: Connection, moment: datetime) -> None:
    metadata.note_time(connection, metadata.Noted.NEXT_ALERT, moment)


def waiting_alerts(connection: Connection, now: datetime) -> Waiting | None:
    unclaimed = jobs.c.leased_until.is_(None) | (jobs.c.leased_until <= now)
    span = select(func.min(jobs.c.due_at), func.max(jobs.c.due_at)).where(jobs.c.kind == JobKind.ALERT, unclaimed)
    oldest, newest = connection.execute(span).one()
    return Waiting(oldest, newest) if oldest else None


def open_orders(connection: Connection, shipment_ids: Collection[str]) -> dict[str, OpenOrder]:
    query = select(work_orders).where(among(connection, work_orders.c.shipment_id, shipment_ids))
    return {
        row.shipment_id: OpenOrder(Priority(row.priority), row.blocking, row.due_at, tuple(row.triggers.split()))
        for row in connection.execute(query)
        if row.closed_at is None
    }


def note_told(connection: Connection, claims: Collection[Claim], destination: str) -> None:
    """Kept in the job's subject, so that a retry goes only where the alert has not yet been."""
    told = among(connection, jobs.c.job_id, [claim.job_id for claim in claims])
    connection.execute(update(jobs).where(told).values(subject=jobs.c.subject + f" {destination}"))


def was_told(claim: Claim, destination: str) -> bool:
    return destination in claim.subject.split()
