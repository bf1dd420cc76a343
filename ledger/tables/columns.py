"""Column types that mean the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, Integer, Table, Text, TypeDecorator
from sqlalchemy.types import TypeEngine
from sqlmodel import Field, SQLModel

# SQLite numbers a primary key by itself only if it is declared INTEGER.
Serial = BigInteger().with_variant(Integer(), "sqlite")
# Rows are stored in key order, which saves SQLite a second tree.
CLUSTERED = {"sqlite_with_rowid": False}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def sortable(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(" ", "microseconds")


def microseconds(moment: datetime) -> int:
    """Since 1970. It takes a quarter of the room of text, which counts in the tables of scans."""
    return (moment - _EPOCH) // _MICROSECOND


microseconds_of_commit = lru_cache(maxsize=8)(microseconds)  # every row of a batch has the same


def from_microseconds(count: int) -> datetime:
    return _EPOCH + count * _MICROSECOND


class Moment(TypeDecorator[datetime]):
    """An instant, always read back in UTC. SQLite has no such type, so there it is text that sorts."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return Text() if dialect.name == "sqlite" else DateTime(timezone=True)

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> Any:
        return sortable(value) if value and dialect.name == "sqlite" else value

    def process_result_value(self, value: Any, dialect: Dialect) -> datetime | None:
        return datetime.fromisoformat(value) if isinstance(value, str) else value and value.astimezone(UTC)


class CompactMoment(TypeDecorator[datetime]):
    """For a table with a row for each shipment. In SQLite it is a number, which takes a quarter of the room."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return BigInteger() if dialect.name == "sqlite" else DateTime(timezone=True)

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> Any:
        return microseconds(value) if value and dialect.name == "sqlite" else value

    def process_result_value(self, value: Any, dialect: Dialect) -> datetime | None:
        return from_microseconds(value) if isinstance(value, int) else value and value.astimezone(UTC)


def moment(**options: Any) -> Any:
    return Field(sa_type=Moment, **options)


def table_of(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]
