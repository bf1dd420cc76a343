"""The projections in a form that a rebuild must leave as it is."""

from typing import Any

from sqlalchemy import Connection, Table, func, or_, select

from ledger.kinds import PROJECTIONS


def projected_rows(connection: Connection) -> dict[str, list[Any]]:
    return {table.name: _rows(connection, table) for table in PROJECTIONS}


def _rows(connection: Connection, table: Table) -> list[Any]:
    if "writer" not in table.c:
        return list(connection.execute(select(table).order_by(*table.primary_key)))
    # Each process counts in rows of its own, and only their sums are the log's.
    key = [column for column in table.primary_key if column.name != "writer"]
    sums = [func.sum(column) for column in table.c if not column.primary_key]
    query = select(*key, *sums).group_by(*key).having(or_(*(total != 0 for total in sums)))
    return list(connection.execute(query.order_by(*key)))
