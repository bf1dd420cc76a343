"""Format 0001, with open cases, pending jobs, a notice and an erased customer, on each database."""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, func, select

from ledger.core.database import Database
from ledger.migrations import FOLDER, known_revisions, revision_of
from ledger.tables.log import events, scans
from ledger.tables.operations import jobs
from playbook.vocabulary import Outcome
from rules.commands import CloseNotice
from tests.depot import parceldesk
from tests.dumps import found_in

RELEASED = Path(__file__).parent / "formats" / "0001.sqlite"

KILLED_WHILE_REFILLING = """
import os, signal, sys
from contextlib import nullcontext
from ledger.core.database import Database
from ledger.core.store import Ledger
from playbook.loader import default_policy

die = lambda: nullcontext(lambda replayed: os.kill(os.getpid(), signal.SIGKILL))
Ledger(Database(sys.argv[1]), default_policy(), upgrading=die)
"""


@pytest.fixture
def old_db(db_url):
    """The released file's rows, in the schema that its own migration makes."""
    with closing(Database(db_url)) as database, database.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(FOLDER))
        command.upgrade(config, "0001")
        schema = MetaData()
        schema.reflect(connection)
        for table in schema.sorted_tables:
            if table.name != "alembic_version" and (rows := released_rows(table)):
                connection.execute(table.insert(), rows)
            if not database.is_sqlite and (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                connection.execute(select(func.setval(sequence, func.max(serial))))
    return db_url


def released_rows(table):
    with closing(sqlite3.connect(f"file:{RELEASED}?immutable=1", uri=True)) as file:
        file.row_factory = sqlite3.Row
        rows = file.execute(f"SELECT * FROM {table.name}").fetchall()
    return [{column.name: as_type(column.type.python_type, row[column.name]) for column in table.c} for row in rows]


def as_type(kind, value):
    if value is None:
        return None
    return datetime.fromisoformat(value) if kind is datetime else kind(value)


def revision(url):
    with closing(Database(url)) as database, database.reading() as connection:
        return revision_of(database, connection)


def exported(url):
    result = parceldesk("export", "--db", url, "--format", "jsonl")
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def test_killed_in_the_middle_it_is_as_it_was_and_the_next_command_upgrades_it(old_db):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_REFILLING, old_db], check=False)
    assert (killed.returncode, revision(old_db)) == (-signal.SIGKILL, "0001")

    records, said = exported(old_db)

    assert ("Upgrading" in said, revision(old_db)) == (True, known_revisions()[-1])
    before = map(json.loads, RELEASED.with_suffix(".jsonl").read_text().splitlines())
    for was, now in zip(before, records, strict=True):
        assert was == {field: now[field] for field in was}
    assert parceldesk("rebuild", "--db", old_db).returncode == 0
    assert exported(old_db) == (records, "")


def test_nothing_is_lost_and_everything_carries_on(old_db, open_depot):
    with closing(sqlite3.connect(f"file:{RELEASED}?immutable=1", uri=True)) as file:
        counts = [file.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ("events", "jobs")]
    depot = open_depot(old_db)
    assert [len(depot.rows(events)), len(depot.rows(jobs))] == counts

    (again,) = depot.take(depot.row("ATTEMPTED", "Nobody home", attempt_number=2))
    assert (again.outcome, depot.rows(scans)) == (Outcome.DUPLICATE, [])

    depot.clock.set("2026-03-05 16:00")
    depot.work()
    assert depot.state("S6").standing.resolution == "RETURN_TO_SENDER"

    depot.scan("RETURNED", shipment_id="S6")
    assert depot.state("S6").case.ending == "returned"

    notice = depot.state("desk:feed")
    assert (notice.version > 0, depot.ledger.shipment("desk:feed").version) == (True, 0)
    depot.ledger.execute(CloseNotice("desk:feed"))
    assert depot.state("desk:feed").open_order is None

    depot.scan("IN_TRANSIT", "Cleo asked for the side door", "S3", customer_id="C3")
    assert not found_in(depot.ledger.database, ["Cleo"])
    depot.ledger.database.close()
