"""Connections to SQLite or PostgreSQL, set up so that a commit is durable and a failure is a plain error."""

import re
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url

from ledger.core import postgres
from ledger.core.new_work import NewWork

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
WAIT_SECONDS = 30
_SQLITE_PRAGMAS = ("synchronous = FULL", "secure_delete = ON", "cache_size = -24000", "wal_autocheckpoint = 16000")
_NO_ROOM = "Check the free space on its disk, and any quota or limit on a file's size."
_LOCKED = "Another program is holding it. Try again when that has finished."
# By SQLite's name for the error, or PostgreSQL's SQLSTATE.
_HOW_TO_MEND = {
    **dict.fromkeys(("SQLITE_FULL", "SQLITE_IOERR", "53100"), _NO_ROOM),
    **dict.fromkeys(("SQLITE_BUSY", postgres.LOCK_TIMED_OUT), _LOCKED),
    "25006": "It must be the primary, and take writes.",
    "42501": "This user must own the database.",
    "25P03": "It ended a transaction that this process had left waiting too long.",
}
# As a health check may show them to anyone, by the same advice.
_WRITE_FAULTS = {
    _NO_ROOM: "The database's disk is full.",
    _LOCKED: "Another program is holding the database locked.",
    _HOW_TO_MEND["25006"]: "The database is read-only.",
    _HOW_TO_MEND["42501"]: "This user may not write to the database.",
}
_LEAST_FREE_BYTES = 16 * 2**20
_FAULT_STANDS_SECONDS = 15  # on a full disk a small write can still succeed
_LISTEN_SECONDS = 0.25


class StoreError(Exception):
    """The store cannot be used as asked. The message is fit to show."""


class StoreUnavailableError(StoreError):
    """Locked, full or unreachable. Nothing of the transaction was kept, and it can be tried again."""


class _WriteFault(NamedTuple):
    cause: str
    at: float


class Database:
    def __init__(self, url: str, wait_seconds: float = WAIT_SECONDS, as_found: bool = False) -> None:
        """`as_found` leaves a SQLite file's journal mode alone, since the file may prove to be another program's."""
        self.url = parse_url(url)
        self._wait_seconds = wait_seconds = _timeout_in(self.url) or wait_seconds
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.new_work = NewWork()
        self._write_fault: _WriteFault | None = None
        if self.is_sqlite:
            self._engine = _sqlite_engine(self.url, wait_seconds, as_found)
            # SQLite's one lock is taken up front: a reader that turns writer fails where this waits.
            self._begin_reading, self._begin_writing = "BEGIN", "BEGIN IMMEDIATE"
        else:
            self._engine = postgres.engine_for(self.url)
            self._begin_reading = postgres.opening_statement(wait_seconds, to_write=False)
            self._begin_writing = postgres.opening_statement(wait_seconds, to_write=True)
            event.listen(self._engine, "connect", self._require_utf8, insert=True)

    def __str__(self) -> str:
        return str(self.url.database) if self.is_sqlite else self.url.set(query={}).render_as_string()

    @property
    def exists(self) -> bool:
        return not self.is_sqlite or Path(str(self.url.database)).exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._plain_errors(), self._engine.connect() as connection:
            connection.exec_driver_sql(self._begin_reading)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._plain_errors(), self._noting_faults(), self._engine.begin() as connection:
            connection.exec_driver_sql(self._begin_writing)
            yield connection
            kinds_of_job = self.new_work.before_commit(connection)
        self.new_work.announce(kinds_of_job)

    def listening(self) -> Iterator[None]:
        """Announces other processes' new work, and yields now and then. Ends at once where none can be heard."""
        if self.is_sqlite:
            return
        with self._plain_errors(), self._engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            driver_connection = connection.connection.driver_connection
            connection.detach()  # so that it is closed, and no one else gets a connection that listens
            try:
                if postgres.is_pooled(driver_connection):
                    return
                for notification in postgres.notifications(driver_connection, _LISTEN_SECONDS):
                    if notification:
                        self.new_work.hear(notification)
                    yield
            except self._engine.dialect.loaded_dbapi.OperationalError as error:
                connection.invalidate()
                raise StoreUnavailableError(f"The database {self} is not available: it hung up.") from error

    def write_fault(self) -> str | None:
        """Why writes are failing, or are about to. It names nothing, so it is fit to show to anyone."""
        if self._write_fault:
            return self._write_fault.cause
        if self.is_sqlite and shutil.disk_usage(Path(str(self.url.database)).parent).free < _LEAST_FREE_BYTES:
            return _WRITE_FAULTS[_NO_ROOM]
        return None

    def forget_deleted(self, tables: Iterable[Table]) -> None:
        """Remove the copies that the database itself has made of rows since deleted from these tables."""
        with self.writing() as connection:
            for table in tables:
                (_write_afresh if self.is_sqlite else postgres.sample_afresh)(connection, table)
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

    def _require_utf8(self, driver_connection: Any, _: Any) -> None:
        encoding = postgres.encoding_of(driver_connection)
        if encoding != "UTF8":
            driver_connection.close()
            raise StoreError(
                f"The database {self} is in {encoding}, which cannot hold every name and note. "
                "Make one with: CREATE DATABASE NAME ENCODING 'UTF8' TEMPLATE template0"
            )

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            if cause := _WRITE_FAULTS.get(_HOW_TO_MEND.get(_code_of(error), "")):
                self._write_fault = _WriteFault(cause, time.monotonic())
            if _code_of(error) == postgres.LOCK_TIMED_OUT:
                with self.reading() as connection:
                    postgres.end_stalled_writers(connection)
            raise
        fault = self._write_fault
        if fault and time.monotonic() - fault.at > _FAULT_STANDS_SECONDS:
            self._write_fault = None

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError as error:
            raise StoreUnavailableError(f"The database {self} has no free connection.") from error
        except exc.DBAPIError as error:
            mend = _HOW_TO_MEND.get(_code_of(error), "")
            if mend or error.connection_invalidated or isinstance(error, exc.OperationalError | exc.InterfaceError):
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


def _sqlite_engine(url: URL, wait_seconds: float, as_found: bool) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Parceldesk needs {needed} or later. "
            "Use a newer Python, or PostgreSQL."
        )
    options = {"timeout": wait_seconds, "isolation_level": None}
    # The connection used last has the warmest cache.
    pool = {"pool_size": 8, "max_overflow": 64, "pool_use_lifo": True}
    engine = create_engine(url, connect_args=options, hide_parameters=True, **pool)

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
