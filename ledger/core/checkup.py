"""Look a database over without creating, upgrading or changing it."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from ledger.core import metadata
from ledger.core.database import Database, StoreError, StoreUnavailableError
from ledger.migrations import known_revisions, revision_of

_WAIT_SECONDS = 5
_LEAST_FREE_MB = 100  # SQLite's write-ahead log alone grows to 64
_MEND_SQLITE = "Check that PARCELDESK_DB names the right file."
_MEND_POSTGRES = "Check that the server is running, and the host, user, password and name in PARCELDESK_DB."
_MAY_WRITE = """
    SELECT current_setting('transaction_read_only') = 'off'
    AND coalesce(has_table_privilege(to_regclass('events'), 'INSERT'), has_schema_privilege(current_schema, 'CREATE'))
"""


def examine(url: str) -> str:
    """How it stands, in a few words. Raises StoreError, with how to mend it, if it cannot be used."""
    with closing(Database(url, _WAIT_SECONDS, as_found=True)) as database:
        if database.is_sqlite:
            _check_place(Path(str(database.url.database)))
        if not database.exists:
            return f"{database} does not exist yet, and can be created"
        try:
            with database.writing() as connection:  # takes SQLite's lock, and writes nothing
                return f"{database}: {_standing(database, connection)}"
        except StoreUnavailableError as error:
            raise StoreError(f"{error} {_MEND_SQLITE if database.is_sqlite else _MEND_POSTGRES}") from error
        except StoreError as error:
            raise StoreError(f"{error} Check PARCELDESK_DB, or restore a backup.") from error


def _check_place(path: Path) -> None:
    if not path.parent.is_dir():
        raise StoreError(f"There is no folder {path.parent} for the database. Make it, or correct PARCELDESK_DB.")
    for needed in (path.parent, path):
        if needed.exists() and not os.access(needed, os.W_OK):
            raise StoreError(f"This user cannot write to {needed}. Change its owner or permissions.")
    if (free := shutil.disk_usage(path.parent).free // 2**20) < _LEAST_FREE_MB:
        raise StoreError(f"The disk that holds {path} has {free} MB free. Make room, or move the database.")


def _standing(database: Database, connection: Connection) -> str:
    if not database.is_sqlite and not connection.exec_driver_sql(_MAY_WRITE).scalar():
        raise StoreError(f"This user cannot write to {database}: it must own the database, on the primary.")
    revision = revision_of(database, connection)
    if revision is None:
        return "empty; its tables are made on first use"
    if revision != known_revisions()[-1]:
        return "from an older version; it is upgraded on first use, so back it up now"
    return metadata.mode_of(connection) or "no scans yet"
