"""Input that could not be used. It is kept until it is retried, erased or too old."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from ledger.core import metadata
from ledger.core.bulk import IfPresent, among, write
from ledger.core.jobs import enqueue, job_row
from ledger.core.transaction import Transaction
from ledger.privacy.late_input import erased_rejections
from ledger.tables.personal import rejections
from rules.cases.react import Job, JobKind
from rules.inputs import Rejection

# By length first, so that line 9 comes before line 10.
_BY_PLACE = (rejections.c.source, func.length(rejections.c.place), rejections.c.place, rejections.c.rejection_id)


class Origin(NamedTuple):
    source: str  # a file's name, a topic, or "api"
    place: str  # "line 7", or "partition 0, offset 12"


class StoredRejection(NamedTuple):
    rejection_id: str
    kind: str
    source: str
    place: str
    cause: str
    content: str
    shipment_id: str | None
    customer_id: str | None
    recorded_at: datetime


def keep_rejections(transaction: Transaction, kind: str, rejected: Iterable[tuple[Origin, Rejection]]) -> None:
    connection, now = transaction.connection, transaction.now
    by_id = {transaction.digest(f"{kind}|{origin.place}|{each.content}"): (origin, each) for origin, each in rejected}
    erased = erased_rejections(transaction, [each for _, each in by_id.values()])
    by_id = {key: (origin, each) for key, (origin, each) in by_id.items() if each not in erased}
    if not by_id:
        return
    column = rejections.c.rejection_id
    new = sorted(by_id.keys() - set(connection.scalars(select(column).where(among(connection, column, by_id)))))
    rows = [
        {"rejection_id": key, "kind": kind, "recorded_at": now, **by_id[key][0]._asdict(), **by_id[key][1]._asdict()}
        for key in new
    ]
    write(connection, rejections, rows, IfPresent.KEEP)
    if metadata.mode_of(connection) is metadata.Mode.LIVE:
        enqueue(connection, [job_row(Job(JobKind.PUBLISH_REJECTION, key), key, 0, now) for key in new], now)


def stored_rejections(
    connection: Connection, ids: Collection[str] | None = None, limit: int | None = None, offset: int = 0
) -> list[StoredRejection]:
    """The newest first, and those that came together in the order of their lines."""
    query = select(*(rejections.c[field] for field in StoredRejection._fields))
    if ids is not None:
        query = query.where(among(connection, rejections.c.rejection_id, ids))
    query = query.order_by(rejections.c.recorded_at.desc(), *_BY_PLACE).limit(limit).offset(offset)
    return [StoredRejection(*row) for row in connection.execute(query)]


def rejection_ids(connection: Connection) -> list[str]:
    return list(connection.scalars(select(rejections.c.rejection_id).order_by(rejections.c.recorded_at, *_BY_PLACE)))


def forget_rejections(connection: Connection, ids: Collection[str]) -> None:
    connection.execute(delete(rejections).where(among(connection, rejections.c.rejection_id, ids)))
