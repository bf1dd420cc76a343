"""Read a database for a report, without creating, upgrading or changing it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import Connection

from ledger.core.database import Database, StoreError
from ledger.migrations import known_revisions, revision_of


@contextmanager
def read_only(url: str) -> Iterator[Connection]:
    """The database itself refuses any write on this connection."""
    with closing(Database(url, as_found=True)) as database:
        if not database.exists:
            raise StoreError(f"There is no database at {database}. Name one with --db or PARCELDESK_DB.")
        with database.reading() as connection:
            connection.exec_driver_sql("PRAGMA query_only = ON" if database.is_sqlite else "SET TRANSACTION READ ONLY")
            revision = revision_of(database, connection)
            if revision is None:
                raise StoreError(f"The database {database} holds no history. Name another with --db or PARCELDESK_DB.")
            if revision != known_revisions()[-1]:
                raise StoreError(f"The database {database} is from an older Parceldesk. Upgrade it with `rebuild`.")
            yield connection
