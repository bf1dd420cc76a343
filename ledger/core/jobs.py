"""The jobs table: agents' work, timers and the outbox. Jobs are claimed by status, never by following ids."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Integer, Select, bindparam, delete, exists, func, or_, select, update

from ledger.core.bulk import IfPresent, Row, among, write
from ledger.core.new_work import note_new_work
from ledger.tables.columns import Moment
from ledger.tables.operations import jobs
from rules.cases.react import IN_ORDER, Job, JobKind


class Claim(NamedTuple):
    job_id: int
    kind: JobKind
    shipment_id: str
    version: int
    subject: str
    due_at: datetime
    attempts: int  # this one included
    token: str
    in_doubt: bool = False  # an earlier try may have taken effect


class Depth(NamedTuple):
    kind: str
    due: int
    oldest_due_at: datetime


def job_row(job: Job, shipment_id: str, version: int, now: datetime) -> Row:
    return {
        "kind": job.kind,
        "shipment_id": shipment_id,
        "version": version,
        "subject": job.subject,
        "priority": job.priority,
        "due_at": job.due_at or now,
        "attempts": 0,
    }


def enqueue(connection: Connection, rows: Sequence[Row], now: datetime) -> None:
    write(connection, jobs, rows, IfPresent.KEEP)
    note_new_work(connection, (row["kind"] for row in rows if row["due_at"] <= now))


def kinds_due(connection: Connection, kinds: tuple[JobKind, ...], now: datetime) -> list[JobKind]:
    return list(compress(kinds, connection.execute(_any_due(kinds), {"now": now}).one()))


def claim(connection: Connection, kind: JobKind, limit: int, now: datetime, until: datetime) -> list[Claim]:
    """The most urgent due jobs that no one else holds."""
    return _lease(connection, _next_due(kind), until, now=now, limit=limit)


def take_over(
    connection: Connection, kind: JobKind, shipment_ids: Collection[str] | None, limit: int, until: datetime
) -> list[Claim]:
    """Claim jobs even from a holder, who then cannot finish them. Only for work that is harmless to repeat."""
    wanted = [] if shipment_ids is None else [among(connection, jobs.c.shipment_id, shipment_ids)]
    return _lease(connection, _locking(_claimable(kind, *wanted).limit(limit)), until)


def renew(connection: Connection, claims: Collection[Claim], until: datetime) -> set[int]:
    """The ids of those still held, now locked for this transaction. The work of any other must be thrown away."""
    if not claims:
        return set()
    renewed = update(jobs).where(_still_held(connection, claims)).values(leased_until=until)
    return set(connection.scalars(renewed.returning(jobs.c.job_id)))


def finish(connection: Connection, claims: Collection[Claim]) -> None:
    if claims:
        connection.execute(delete(jobs).where(_still_held(connection, claims)))


def postpone(connection: Connection, claim: Claim, until: datetime, counts_as_failure: bool) -> None:
    """The claim's `in_doubt` is kept for the next try."""
    attempts = claim.attempts if counts_as_failure else claim.attempts - 1
    postponed = update(jobs).values(
        due_at=until, leased_until=None, token=None, attempts=attempts, in_doubt=claim.in_doubt
    )
    connection.execute(postponed.where(_still_held(connection, [claim])))


def release(connection: Connection, claims: Collection[Claim]) -> None:
    """As if they had never been claimed."""
    released = update(jobs).values(leased_until=None, token=None, attempts=jobs.c.attempts - 1)
    connection.execute(released.where(_still_held(connection, claims)))


def depths(connection: Connection, now: datetime) -> list[Depth]:
    query = select(jobs.c.kind, func.count(), func.min(jobs.c.due_at)).where(jobs.c.due_at <= now).group_by(jobs.c.kind)
    return [Depth(*row) for row in connection.execute(query)]


@cache  # a worker asks these many times a second, and building one costs more than running it
def _any_due(kinds: tuple[JobKind, ...]) -> Select[*tuple[Any, ...]]:
    return select(*(_claimable(kind, _is_due()).limit(1).scalar_subquery() for kind in kinds))


@cache
def _next_due(kind: JobKind) -> Select[Any]:
    return _locking(_claimable(kind, _is_due()).limit(bindparam("limit", type_=Integer)))


def _locking(claimable: Select[Any]) -> Select[Any]:
    return claimable.with_for_update(skip_locked=True, of=jobs)


def _is_due() -> ColumnElement[bool]:
    now = bindparam("now", type_=Moment)
    return (jobs.c.due_at <= now) & or_(jobs.c.leased_until.is_(None), jobs.c.leased_until <= now)


def _claimable(kind: JobKind, *conditions: ColumnElement[bool]) -> Select[Any]:
    query = select(jobs.c.job_id).where(jobs.c.kind == kind, *conditions)
    if kind in IN_ORDER:
        older = jobs.alias("older")
        same_lane = (older.c.kind == jobs.c.kind) & (older.c.shipment_id == jobs.c.shipment_id)
        query = query.where(~exists().where(same_lane, older.c.version < jobs.c.version))
    return query.order_by(jobs.c.priority, jobs.c.due_at, jobs.c.job_id)


def _lease(connection: Connection, claimable: Select[Any], until: datetime, **values: object) -> list[Claim]:
    ids = connection.scalars(claimable, values).all()
    if not ids:
        return []
    was_abandoned = jobs.c.token.is_not(None)
    leased = (
        update(jobs)
        .where(among(connection, jobs.c.job_id, ids))
        .values(leased_until=until, token=secrets.token_hex(8), attempts=jobs.c.attempts + 1)
        .values(in_doubt=jobs.c.in_doubt | was_abandoned)
        .returning(*(jobs.c[field] for field in Claim._fields))
    )
    claims = {row.job_id: Claim(row.job_id, JobKind(row.kind), *row[2:]) for row in connection.execute(leased)}
    return [claims[job_id] for job_id in ids]


def _still_held(connection: Connection, claims: Collection[Claim]) -> ColumnElement[bool]:
    by_token: dict[str, list[int]] = {}
    for each in claims:
        by_token.setdefault(each.token, []).append(each.job_id)
    return or_(*((jobs.c.token == token) & among(connection, jobs.c.job_id, ids) for token, ids in by_token.items()))
