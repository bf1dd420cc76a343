"""What is asked of a database server, and of whatever stands in front of it."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

import parceldesk as package
from ledger.core.checkup import examine
from ledger.core.database import Database, StoreError, StoreUnavailableError
from tests.depot import parceldesk
from tests.loop import Loop
from tests.services import administer

SAMPLE = Path(package.__file__).with_name("sample")


def test_the_commands_work_through_pgbouncer(pooled_url):
    def command(*arguments):
        done = parceldesk(*arguments, "--db", pooled_url)
        assert done.returncode in (0, 1), done.stderr  # the sample has an unreadable row
        return done.stdout

    command("run", SAMPLE / "scans.csv", "--customers", SAMPLE / "customers.csv")
    before = command("export")
    command("rebuild")
    assert command("export") == before
    assert json.loads(before.splitlines()[0])["resolution"]
    assert "rehearsal" in examine(pooled_url)


def test_a_live_desk_works_through_pgbouncer_and_leaves_no_setting_behind(
    open_depot, pooled_url, twilio, smtp, dispatch
):
    loop = Loop(open_depot(f"{pooled_url}?timeout=7"), twilio)
    with closing(loop.ledger.database):
        loop.customer()
        loop.no_address()
        loop.reply("Apt 4B")
        assert (dispatch.actions, len(twilio.messages)) == (["hold", "redeliver"], 2)
        with loop.ledger.database.writing() as connection:
            assert connection.exec_driver_sql("SHOW lock_timeout").scalar() == "7s"
    with psycopg.connect(pooled_url, autocommit=True, prepare_threshold=None) as stranger:
        assert {stranger.execute("SHOW lock_timeout").fetchone() for _ in range(10)} == {("0",)}


@pytest.mark.parametrize("route", ["postgres_url", "pooled_url"])
def test_a_writer_that_stalls_loses_its_locks_and_can_try_again(request, route, monkeypatch):
    url = request.getfixturevalue(route)
    with closing(Database(url)) as other:
        monkeypatch.setattr("ledger.core.postgres.IDLE_WRITER_SECONDS", 1)
        with closing(Database(url)) as stalling:
            with pytest.raises(StoreUnavailableError), stalling.writing() as held:
                held.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
                with other.writing() as waiting:
                    got = waiting.exec_driver_sql("SELECT 1 FROM pg_advisory_xact_lock(1)").scalar()
            assert got == 1
            with stalling.reading() as connection:
                assert connection.exec_driver_sql("SELECT 1").scalar() == 1


def send_half_a_statement(driver_connection):
    """A Parse message with no Bind after it, as from a process that froze between two writes to its socket."""
    body = b"\0SELECT 1\0\0\0"
    os.write(driver_connection.fileno(), b"P" + (4 + len(body)).to_bytes(4, "big") + body)


def test_a_writer_that_stalls_in_the_middle_of_a_statement_is_ended_by_one_that_waits_for_it(postgres_url, monkeypatch):
    monkeypatch.setattr("ledger.core.postgres.IDLE_WRITER_SECONDS", 1)
    with closing(Database(postgres_url)) as stalling, closing(Database(postgres_url, wait_seconds=2)) as other:
        with pytest.raises(StoreUnavailableError), stalling.writing() as held:
            held.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
            send_half_a_statement(held.connection.driver_connection)
            with pytest.raises(StoreUnavailableError, match="lock timeout"), other.writing() as waiting:
                waiting.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
            with other.writing() as waiting:
                got = waiting.exec_driver_sql("SELECT 1 FROM pg_advisory_xact_lock(1)").scalar()
        assert got == 1


def test_another_program_that_stalls_with_a_lock_is_left_alone(postgres_url, monkeypatch):
    monkeypatch.setattr("ledger.core.postgres.IDLE_WRITER_SECONDS", 1)
    with closing(psycopg.connect(postgres_url)) as stranger, closing(Database(postgres_url, wait_seconds=2)) as desk:
        stranger.execute("SELECT pg_advisory_xact_lock(1)")
        send_half_a_statement(stranger)
        for _ in range(2):
            with pytest.raises(StoreUnavailableError, match="lock timeout"), desk.writing() as waiting:
                waiting.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_is_not_in_utf8_is_refused_with_how_to_make_one(postgres_server, encoding):
    name = f"test_{uuid4().hex}"
    administer(postgres_server, f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    try:
        done = parceldesk("run", SAMPLE / "scans.csv", "--db", urlsplit(postgres_server)._replace(path=name).geturl())
    finally:
        administer(postgres_server, f"DROP DATABASE {name} WITH (FORCE)")
    (complaint,) = done.stderr.splitlines()
    assert (done.returncode, encoding in complaint, "ENCODING 'UTF8'" in complaint) == (2, True, True)


def test_an_old_sqlite_is_refused_before_a_file_is_made(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35 or later"):
        Database("desk.db")
    assert not Path("desk.db").exists()
