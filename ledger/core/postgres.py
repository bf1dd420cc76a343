"""What is particular to PostgreSQL. Settings last one transaction, so that they hold through a pooler."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine

# A writer that is frozen or cut off is ended after this long, and its locks are freed.
IDLE_WRITER_SECONDS = 20
LOCK_TIMED_OUT = "55P03"
_NEW_WORK = "parceldesk_new_work"
_WRITERS_MARK = 0x70645F77  # each of our writers shares this advisory lock, which tells it from other programs
_END_STALLED_WRITERS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
      AND wait_event IN ('ClientRead', 'ClientWrite') AND state_change < clock_timestamp() - make_interval(secs => %s)
      AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = %s::int::oid)
"""


def engine_for(url: URL) -> Engine:
    options = {
        "connect_timeout": 10,
        "tcp_user_timeout": 60_000,
        "keepalives_idle": 30,
        "client_encoding": "utf8",
        # A plan cached while a table was empty would go on scanning it once it is large.
        "prepare_threshold": None,
    }
    url = url.difference_update_query(["timeout"])
    return create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=True, max_overflow=15)


def opening_statement(wait_seconds: float, to_write: bool) -> str:
    settings = {"lock_timeout": f"{wait_seconds * 1000:.0f}", "jit": "off"}
    if to_write:
        # A reader may wait as long as it likes, as an export does on a slow pipe.
        settings["idle_in_transaction_session_timeout"] = f"{IDLE_WRITER_SECONDS * 1000:.0f}"
        # The server is not idle while it is sending rows to a writer that has stopped reading them.
        settings["tcp_user_timeout"] = settings["idle_in_transaction_session_timeout"]
    statements = [f"SET LOCAL {name} = {value}" for name, value in settings.items()]
    if to_write:
        statements.append(f"SELECT pg_advisory_xact_lock_shared({_WRITERS_MARK})")
    return "; ".join(statements)


def end_stalled_writers(connection: Connection) -> None:
    """The server's own limit does not run while it waits for the rest of a statement that it has begun to read."""
    connection.exec_driver_sql(_END_STALLED_WRITERS, (IDLE_WRITER_SECONDS, _WRITERS_MARK))


def encoding_of(driver_connection: Any) -> str:
    return str(driver_connection.info.parameter_status("server_encoding"))


def notify(connection: Connection, words: str) -> None:
    """Listeners hear it when the transaction commits."""
    connection.exec_driver_sql(f"NOTIFY {_NEW_WORK}, '{words}'")


def is_pooled(driver_connection: Any) -> bool:
    """A pooler gives its clients process ids of its own making."""
    (serving,) = driver_connection.execute("SELECT pg_backend_pid()").fetchone()
    return bool(serving != driver_connection.info.backend_pid)


def notifications(driver_connection: Any, seconds: float) -> Iterator[str | None]:
    """Each one's words, and None every so many `seconds`. It needs a connection that is not pooled."""
    driver_connection.execute(f"LISTEN {_NEW_WORK}")
    while True:
        yield None
        for notification in driver_connection.notifies(timeout=seconds):
            yield notification.payload


def sample_afresh(connection: Connection, table: Table) -> None:
    """The planner keeps sample values of each column."""
    connection.exec_driver_sql(f"ANALYZE {table.name}")
    if connection.execute(table.select().limit(1)).first():
        return
    # An empty table keeps its old samples. Restating a column's type is how its owner can drop them.
    sampled = "SELECT attname FROM pg_stats WHERE schemaname = current_schema AND tablename = %s"
    for name in connection.exec_driver_sql(sampled, (table.name,)).scalars().all():
        kind = table.c[name].type.compile(connection.dialect)
        connection.exec_driver_sql(f"ALTER TABLE {table.name} ALTER {name} TYPE {kind}")
