"""Bring a database to the present schema, in one transaction. Safe to kill, and when several processes start at once.

A revision that changes what a projection holds sets `refill_projections = True` beside its `revision`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import tzinfo
from pathlib import Path

from sqlalchemy import Connection, inspect

from ledger.core.database import Database, StoreError
from ledger.projections.rebuild import rebuild

FOLDER = Path(__file__).parent
_ADVISORY_LOCK = 0x70617263656C  # "parcel"


# Entered while a database with data in it is upgraded. What it gives is told how many events have been replayed.
Upgrading = Callable[[], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def unwatched() -> Iterator[Callable[[int], None]]:
    yield lambda _: None


def known_revisions() -> list[str]:
    return sorted(path.stem.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def migrate(database: Database, zone: tzinfo, upgrading: Upgrading = unwatched) -> None:
    with database.reading() as connection:
        if _revision(connection) == known_revisions()[-1]:
            return  # and Alembic, which is slow to import, is not needed
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
        _upgrade(connection, revision_of(database, connection), zone, upgrading)


def revision_of(database: Database, connection: Connection) -> str | None:
    """None for an empty database. One that is not ours to upgrade is refused."""
    revision = _revision(connection)
    if revision and revision not in known_revisions():
        raise StoreError(f"The database {database} was written by a newer Parceldesk or by another program.")
    if revision is None and inspect(connection).has_table("customers"):
        raise StoreError(f"The database {database} holds another program's tables. Use an empty one.")
    return revision


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(connection: Connection, revision: str | None, zone: tzinfo, upgrading: Upgrading) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    if revision is None:
        command.upgrade(config, "head")
        return
    pending = list(ScriptDirectory.from_config(config).iterate_revisions("head", revision))
    if not pending:  # another process has just done it
        return
    with upgrading() as progress:
        command.upgrade(config, "head")
        # Last of all, because today's code fills today's tables.
        if any(getattr(script.module, "refill_projections", False) for script in pending):
            rebuild(connection, zone, progress)
