"""Connections to SQLite or PostgreSQL, set up so that a commit is durable and a failure is a plain error."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url

WAIT_SECONDS = 30
_SQLITE_PRAGMAS = ("synchronous = FULL", "secure_delete = ON", "cache_size = -64000", "wal_autocheckpoint = 16000")
_NO_ROOM = "Check the free space on its disk, and any quota or limit on a file's size."
_LOCKED = "Another program is holding it. Try again when that has finished."
# By SQLite's name for the error, or PostgreSQL's SQLSTATE.
_HOW_TO_MEND = {
    **dict.fromkeys(("SQLITE_FULL", "SQLITE_IOERR", "53100"), _NO_ROOM),
    **dict.fromkeys(("SQLITE_BUSY", "55P03"), _LOCKED),
    "25006": "It must be the primary, and take writes.",
    "42501": "This user must own the database.",
}


class StoreError(Exception):
    """The store cannot be used as asked. The message is fit to show."""


class StoreUnavailableError(StoreError):
    """Locked, full or unreachable. Nothing of the transaction was kept, and it can be tried again."""


class Database:
    def __init__(self, url: str, wait_seconds: float = WAIT_SECONDS, as_found: bool = False) -> None:
        """`as_found` leaves a SQLite file's journal mode alone, since the file may prove to be another program's."""
        self.url = parse_url(url)
        self._wait_seconds = wait_seconds = _timeout_in(self.url) or wait_seconds
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engine = (
            _sqlite_engine(self.url, wait_seconds, as_found)
            if self.is_sqlite
            else _postgres_engine(self.url, wait_seconds)
        )

    def __str__(self) -> str:
        return str(self.url.database) if self.is_sqlite else self.url.set(query={}).render_as_string()

    @property
    def exists(self) -> bool:
        return not self.is_sqlite or Path(str(self.url.database)).exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._plain_errors(), self._engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._plain_errors(), self._engine.begin() as connection:
            if self.is_sqlite:
                # SQLite's one lock is taken up front: a reader that turns writer fails where this waits.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def forget_deleted(self, tables: Iterable[Table]) -> None:
        """Remove the copies that the database itself has made of rows since deleted from these tables."""
        with self.writing() as connection:
            for table in tables:
                (_write_afresh if self.is_sqlite else _sample_afresh)(connection, table)
        deadline = time.monotonic() + self._wait_seconds
        while not self.empty_wal():
            if time.monotonic() > deadline:
                raise StoreUnavailableError(
                    f"The rows are deleted, but another process is reading {self}, so copies remain in its "
                    "write-ahead log. Run this again when it has finished."
                )
            time.sleep(0.1)

    def empty_wal(self) -> bool:
        """Deleted text stays in SQLite's write-ahead log until that is emptied. False if a reader is in the way."""
        if not self.is_sqlite:
            return True
        with self._plain_errors(), self._engine.connect() as connection:
            connection.detach()  # so that no one else gets its short wait, which holds writers up for less
            connection.exec_driver_sql("PRAGMA busy_timeout = 1000")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError as error:
            raise StoreUnavailableError(f"The database {self} has no free connection.") from error
        except exc.DBAPIError as error:
            mend = _HOW_TO_MEND.get(_code_of(error), "")
            if mend or isinstance(error, exc.OperationalError | exc.InterfaceError):
                cause = str(error.orig).partition("\n")[0].rstrip(".")
                raise StoreUnavailableError(f"The database {self} is not available: {cause}. {mend}".strip()) from error
            if type(error.orig) is sqlite3.DatabaseError:
                raise StoreError(f"The database {self} cannot be read: {error.orig}.") from error
            raise


def parse_url(text: str) -> URL:
    """A bare path is a SQLite file."""
    try:
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise StoreError("The database must be a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME.")


def _timeout_in(url: URL) -> float | None:
    given = str(url.query.get("timeout", ""))
    if given and not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", given):
        raise StoreError("The timeout in the database's URL must be a number of seconds, below 10,000.")
    return float(given) if given else None


def _code_of(error: exc.DBAPIError) -> str:
    if name := getattr(error.orig, "sqlite_errorname", None):
        return "_".join(name.split("_")[:2])  # SQLITE_IOERR_WRITE is one kind of SQLITE_IOERR
    return getattr(error.orig, "sqlstate", None) or ""


def _write_afresh(connection: Connection, table: Table) -> None:
    """`secure_delete` zeroes a row where it lies, but not where it lay before SQLite last moved it between pages."""
    connection.exec_driver_sql(f"CREATE TEMP TABLE kept AS SELECT * FROM {table.name}")
    connection.exec_driver_sql(f"DELETE FROM {table.name}")
    connection.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM temp.kept")
    connection.exec_driver_sql("DROP TABLE temp.kept")


def _sample_afresh(connection: Connection, table: Table) -> None:
    """PostgreSQL's planner keeps sample values of each column."""
    connection.exec_driver_sql(f"ANALYZE {table.name}")
    if connection.execute(table.select().limit(1)).first():
        return
    # An empty table keeps its old samples. Restating a column's type is how its owner can drop them.
    sampled = "SELECT attname FROM pg_stats WHERE schemaname = current_schema AND tablename = %s"
    for name in connection.exec_driver_sql(sampled, (table.name,)).scalars().all():
        kind = table.c[name].type.compile(connection.dialect)
        connection.exec_driver_sql(f"ALTER TABLE {table.name} ALTER {name} TYPE {kind}")


def _sqlite_engine(url: URL, wait_seconds: float, as_found: bool) -> Engine:
    options = {"timeout": wait_seconds, "isolation_level": None}
    engine = create_engine(url, connect_args=options, hide_parameters=True, pool_size=8, max_overflow=64)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: Any) -> None:
        try:
            if not as_found:
                _use_wal(connection, wait_seconds)
            for pragma in _SQLITE_PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise

    return engine


def _use_wal(connection: sqlite3.Connection, wait_seconds: float) -> None:
    """SQLite does not wait its turn for this one, so two processes opening a new file must take turns here."""
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _postgres_engine(url: URL, wait_seconds: float) -> Engine:
    options = {
        "connect_timeout": 10,
        "tcp_user_timeout": 60_000,
        "keepalives_idle": 30,
        # A plan cached while a table was empty would go on scanning it once it is large.
        "prepare_threshold": None,
        "options": f"-c lock_timeout={wait_seconds * 1000:.0f} -c jit=off {url.query.get('options', '')}",
    }
    url = url.difference_update_query(["timeout"])
    return create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=True, max_overflow=15)
