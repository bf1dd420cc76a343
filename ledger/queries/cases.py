"""Read cases."""

from sqlalchemy import Connection, select

from ledger.tables.projections import cases
from rules.terms import Ending


def shipments_in_a_case(connection: Connection) -> set[str]:
    """Those for which even a routine scan can free a slot or raise an exception."""
    is_live = cases.c.ending.is_(None) | (cases.c.ending == Ending.REPLACED)
    return set(connection.scalars(select(cases.c.shipment_id).where(is_live)))
