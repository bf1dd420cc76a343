"""Gate codes, units and directions, remembered for a customer at an address."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from ledger.core.bulk import among
from ledger.tables.personal import access_details


class Remembered(NamedTuple):
    customer_id: str
    address_digest: str
    details: str
    noted_at: datetime


def remembered_for(connection: Connection, customer_ids: Collection[str]) -> list[Remembered]:
    if not customer_ids:
        return []
    query = select(access_details).where(among(connection, access_details.c.customer_id, customer_ids))
    return [Remembered(*row) for row in connection.execute(query)]


def forget_access(connection: Connection, customer_id: str, address_digest: str | None = None) -> int:
    """At that address, or at all of theirs."""
    theirs = delete(access_details).where(access_details.c.customer_id == customer_id)
    if address_digest is not None:
        theirs = theirs.where(access_details.c.address_digest == address_digest)
    return connection.execute(theirs).rowcount


def forget_access_before(connection: Connection, moment: datetime) -> int:
    return connection.execute(delete(access_details).where(access_details.c.noted_at < moment)).rowcount
