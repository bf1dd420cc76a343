"""The commands in docs/operations.md, as they are written there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from sqlmodel import SQLModel

from ledger.projections.rebuild import rebuild
from tests.api import client_for
from tests.services import require

PAGE = Path(__file__).parents[2] / "docs" / "operations.md"


def follow(heading, step, db):
    section = PAGE.read_text().partition(f"\n### {heading}\n")[2]
    script = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)[["back up", "restore"].index(step)]
    subprocess.run(["sh", "-ec", script], env=os.environ | {"PARCELDESK_DB": db}, check=True, timeout=120)


def every_row(depot):
    return {name: depot.rows(table) for name, table in SQLModel.metadata.tables.items()}


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def kind(request):
    """The page's heading, the database, and how to lose it."""
    tool = "sqlite3" if request.param == "SQLite" else "pg_dump"
    require(None if shutil.which(tool) else f"{tool} is not on PATH.")
    if request.param == "SQLite":
        return request.param, "parceldesk.db", lose_the_file
    return request.param, request.getfixturevalue("postgres_url"), lose_the_tables


def lose_the_file(database):
    """As after a crash: a ruined file, beside a write-ahead log that is newer than the backup."""
    wal = Path("parceldesk.db-wal").read_bytes()
    database.close()
    Path("parceldesk.db").write_bytes(b"ruined")
    Path("parceldesk.db-wal").write_bytes(wal)


def lose_the_tables(database):
    with database.writing() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    database.close()


def test_a_backup_taken_during_a_write_restores_a_desk_that_carries_on(kind, open_depot, twilio):
    heading, db, lose = kind
    depot = open_depot(db)
    depot.customer()
    headers, first = client_for(depot).headers, depot.row("ATTEMPTED", "Nobody home")
    depot.take(first)
    before = every_row(depot)
    with depot.ledger.transaction() as transaction:
        transaction.connection.exec_driver_sql("DELETE FROM jobs")
        follow(heading, "back up", db)
    later = depot.row("LOST", shipment_id="S2")
    depot.take(later)
    lose(depot.ledger.database)

    follow(heading, "restore", db)

    restored = open_depot(db)
    assert every_row(restored) == before
    answer = client_for(restored, "new").post("/scans", json=[first, later], headers=headers)
    assert [result["outcome"] for result in answer.json()["results"]] == ["duplicate", "exception"]
    restored.work()
    assert len(twilio.messages) == 1
    projections = restored.projections()
    with restored.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)
    assert restored.projections() == projections
    with pytest.raises(Exception, match="append"), restored.ledger.transaction() as transaction:
        transaction.connection.exec_driver_sql("DELETE FROM events")
    restored.ledger.database.close()
