"""Real servers for the tests that ask for them.

`PARCELDESK_TEST_POSTGRES` and `PARCELDESK_TEST_KAFKA` name servers that are already running
(`scripts/services.py env` prints them). Without them each test process starts its own on first use.
"""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from scripts.services import Kafka, PgBouncer, Postgres

# Read on import, so that a test may clear PARCELDESK_* from its environment.
SHARED_POSTGRES = os.environ.get("PARCELDESK_TEST_POSTGRES")
SHARED_KAFKA = os.environ.get("PARCELDESK_TEST_KAFKA")


def require(missing):
    """Skip for want of a program, except in CI, where a skip would pass for a test that ran."""
    if missing and os.environ.get("CI") == "true":
        pytest.fail(missing, pytrace=False)
    if missing:
        pytest.skip(missing)


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory):
    """The URL of a server's maintenance database. Tests keep their tables in `postgres_url`."""
    if SHARED_POSTGRES:
        yield SHARED_POSTGRES
        return
    postgres = Postgres(tmp_path_factory.mktemp("postgres"), durable=False)
    require(postgres.missing())
    with postgres:
        yield postgres.url


@pytest.fixture(scope="session")
def kafka_address(tmp_path_factory):
    """A broker's host:port. Tests share it, so each names its own topics and group."""
    if SHARED_KAFKA:
        yield SHARED_KAFKA
        return
    kafka = Kafka(tmp_path_factory.mktemp("kafka"))
    require(kafka.missing())
    with kafka:
        yield kafka.address


@contextmanager
def empty_database(server):
    name = f"test_{uuid4().hex}"
    administer(server, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        administer(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database, dropped after the test."""
    with empty_database(postgres_server) as url:
        yield url


@pytest.fixture
def pooled_url(postgres_server, postgres_url, tmp_path):
    """An empty database, reached through PgBouncer in transaction mode."""
    pooler = PgBouncer(tmp_path / "pgbouncer", postgres_server)
    require(pooler.missing())
    with pooler:
        yield pooler.url_for(postgres_url)


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request, tmp_path):
    """Runs the test once on an empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'parceldesk.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture(scope="session")
def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    require(None if path else "Chromium is not on PATH (apt-get install chromium).")
    return path


def administer(server, statement):
    import psycopg  # slow to import, and most tests have no use for it

    with psycopg.connect(server, autocommit=True, connect_timeout=30) as connection:
        connection.execute(statement)
