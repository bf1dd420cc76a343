"""One table of a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rules.normalise.columns import column_key
from rules.normalise.limits import MAX_SQLITE_VALUE_BYTES
from streams.files.table import Layout, Row, TableError, field_names, missing_columns

_LOCK_WAIT_SECONDS = 5


def database_rows(path: Path, layout: Layout, table: str | None) -> Iterator[Row]:
    """A row's line is its place in the table, from 1."""
    if table is None:
        raise TableError("is a SQLite database; export these rows as CSV, xlsx or JSON Lines")
    if not path.is_file():
        raise TableError("is a SQLite database in a pipe; give the file itself")
    try:
        with closing(_connect(path)) as connection:
            cursor = connection.execute(f"SELECT * FROM {_quoted_name(connection, table)}")
            names = field_names([column[0] for column in cursor.description], layout)
            if lacks := layout.lacking(names):
                raise missing_columns(lacks)
            for line, values in enumerate(cursor, 1):
                yield Row(line, dict(zip(names, values, strict=True)))
    except sqlite3.Error as error:
        raise TableError(f"cannot be read as a SQLite database ({error}); export it again") from None


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=_LOCK_WAIT_SECONDS)
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_SQLITE_VALUE_BYTES)
    return connection


def _quoted_name(connection: sqlite3.Connection, table: str) -> str:
    # Views are left out, because one can run for ever.
    for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if column_key(name) == column_key(table):
            return '"{}"'.format(name.replace('"', '""'))
    raise TableError(f"has no table named {table}; add or rename it")
