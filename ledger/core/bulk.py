"""Many rows in one statement, in the form that each database takes fastest."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import Enum, auto
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ARRAY, ColumnElement, Connection, Table, any_, delete, literal
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from ledger.tables.columns import CompactMoment, Moment, microseconds, sortable

Row = dict[str, Any]

_STORED_AS: dict[type, Callable[[datetime], object]] = {
    Moment: lru_cache(maxsize=1_024)(sortable),  # a batch's rows share a few
    CompactMoment: microseconds,
}


class IfPresent(Enum):
    FAIL = auto()
    KEEP = auto()
    REPLACE = auto()
    ADD = auto()


class _Listed(FunctionElement[Any]):
    """The values of a JSON array, in SQLite. It is far quicker to build than the same subquery."""

    inherit_cache = True


@compiles(_Listed)
def _spell_listed(element: _Listed, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(element.clauses, **options)}))"


def among(connection: Connection, column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """`IN`, with one parameter however many values there are."""
    if connection.dialect.name == "sqlite":
        return column.bool_op("IN")(_Listed(to_json(list(values)).decode()))
    return column == any_(literal(list(values), ARRAY(column.type)))


def write(connection: Connection, table: Table, rows: Sequence[Row], if_present: IfPresent = IfPresent.FAIL) -> None:
    """Every row has the same columns."""
    if not rows:
        return
    columns = tuple(rows[0])
    statement = _insert(connection.dialect.name, table, columns, if_present)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(statement, _as_tuples(table, columns, rows))
    else:
        connection.exec_driver_sql(statement, (to_json(rows).decode(),))


@contextmanager
def locked(connection: Connection, table: Table, keys: Collection[str]) -> Iterator[set[str]]:
    """Lock rows in key order until the transaction ends, whether or not they exist yet.

    A missing row is stood in for by one of version 0. Remove from the yielded set the keys that
    were then written, and the remaining stand-ins are deleted. SQLite has one writer and needs none of this.
    """
    if connection.dialect.name == "sqlite" or not keys:
        yield set()
        return
    (key,) = table.primary_key
    # A conflict locks the existing row even where the update's condition is false.
    stand_ins = connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({key.name}, version) SELECT json_array_elements_text(%s::json), 0 "
        f"ON CONFLICT ({key.name}) DO UPDATE SET version = 0 WHERE false RETURNING {key.name}",
        (to_json(sorted(keys)).decode(),),
    )
    unwritten = set(stand_ins.scalars())
    yield unwritten
    if unwritten:
        connection.execute(delete(table).where(among(connection, key, unwritten), table.c.version == 0))


@cache
def _insert(dialect: str, table: Table, columns: tuple[str, ...], if_present: IfPresent) -> str:
    names = ", ".join(columns)
    if dialect == "sqlite":
        source = f"VALUES ({', '.join('?' * len(columns))})"
    else:
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table.name}, %s::json)"
    return f"INSERT INTO {table.name} ({names}) {source} {_on_conflict(table, columns, if_present)}"


def _on_conflict(table: Table, columns: tuple[str, ...], if_present: IfPresent) -> str:
    key = [column.name for column in table.primary_key]
    added = f"{table.name}.{{0}} + " if if_present is IfPresent.ADD else ""
    changes = ", ".join(f"{name} = {added.format(name)}excluded.{name}" for name in columns if name not in key)
    if if_present is IfPresent.FAIL:
        return ""
    if if_present is IfPresent.KEEP or not changes:
        return "ON CONFLICT DO NOTHING"
    return f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"


def _as_tuples(table: Table, columns: tuple[str, ...], rows: Sequence[Row]) -> list[tuple[Any, ...]]:
    by_column: list[Iterable[Any]] = []
    for name in columns:
        values = map(itemgetter(name), rows)
        as_stored = _STORED_AS.get(type(table.c[name].type))
        by_column.append([moment and as_stored(moment) for moment in values] if as_stored else values)
    return list(zip(*by_column, strict=True))
