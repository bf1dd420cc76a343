"""Many rows in one statement, in the form that each database takes fastest."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import Enum, auto
from functools import lru_cache
from operator import itemgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ARRAY, ColumnElement, Connection, Dialect, Table, any_, delete, literal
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
    filled = _filled_columns(rows)
    statement = _insert(connection.dialect, table, tuple(rows[0]), tuple(filled), if_present)
    if connection.dialect.name == "sqlite":
        stored = (_as_sqlite_stores(table.c[name], values) for name, values in filled.items())
        connection.exec_driver_sql(statement, list(zip(*stored, strict=True)))
    else:
        connection.exec_driver_sql(statement, tuple(to_json(values).decode() for values in filled.values()))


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


def _filled_columns(rows: Sequence[Row]) -> dict[str, Sequence[Any]]:
    """The values of each column that has any. A null costs more to send than a value, and most columns are empty."""
    names = tuple(rows[0])
    picked = list(map(itemgetter(*names), rows))
    columns = zip(*picked, strict=True) if len(names) > 1 else [picked]
    return {
        name: values
        for name, values in zip(names, columns, strict=True)
        if values[0] is not None or values.count(None) < len(values)
    }


@lru_cache(maxsize=1_024)
def _insert(
    dialect: Dialect, table: Table, columns: tuple[str, ...], filled: tuple[str, ...], if_present: IfPresent
) -> str:
    values = [_parameter(dialect, table.c[name]) if name in filled else "NULL" for name in columns]
    source = "VALUES ({})" if dialect.name == "sqlite" else "SELECT {}"
    rows = source.format(", ".join(values))
    return f"INSERT INTO {table.name} ({', '.join(columns)}) {rows} {_on_conflict(table, columns, if_present)}"


def _parameter(dialect: Dialect, column: ColumnElement[Any]) -> str:
    """SQLite is given a row at a time, and PostgreSQL a column at a time."""
    if dialect.name == "sqlite":
        return "?"
    return f"json_array_elements_text(%s::json)::{column.type.compile(dialect)}"


def _on_conflict(table: Table, columns: tuple[str, ...], if_present: IfPresent) -> str:
    key = [column.name for column in table.primary_key]
    added = f"{table.name}.{{0}} + " if if_present is IfPresent.ADD else ""
    changes = ", ".join(f"{name} = {added.format(name)}excluded.{name}" for name in columns if name not in key)
    if if_present is IfPresent.FAIL:
        return ""
    if if_present is IfPresent.KEEP or not changes:
        return "ON CONFLICT DO NOTHING"
    return f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"


def _as_sqlite_stores(column: ColumnElement[Any], values: Sequence[Any]) -> Sequence[Any]:
    if as_stored := _STORED_AS.get(type(column.type)):
        return [moment and as_stored(moment) for moment in values]
    return values
