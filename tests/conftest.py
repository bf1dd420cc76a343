import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.environment import OUR_SETTINGS
from ledger.core.metadata import Mode
from parceldesk.settings import load_settings
from parceldesk.wiring import open_runtime
from tests.depot import Depot
from tests.fakes.clock import FakeClock

pytest_plugins = ["tests.providers", "tests.services"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_real_settings(request, monkeypatch, tmp_path):
    """A developer's keys, in the environment or in .env, must never make a test send anything."""
    monkeypatch.chdir(tmp_path)
    if not request.node.get_closest_marker("model"):
        for name in [name for name in os.environ if name.startswith(OUR_SETTINGS)]:
            monkeypatch.delenv(name)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def open_depot(clock, tmp_path):
    """Opens a desk on the fake clock. Set any PARCELDESK_* variables first. Open it again to restart."""
    with ExitStack() as stack:

        def open_(db=None, mode=Mode.LIVE, **flags):
            chosen = load_settings(db=db or str(tmp_path / "desk.db"), **flags)
            return Depot(stack.enter_context(open_runtime(chosen, mode, clock=clock)), clock)

        yield open_


@pytest.fixture
def depot(open_depot):
    """A live desk on SQLite."""
    return open_depot()


@pytest.fixture
def any_depot(open_depot, db_url):
    """A live desk on each database in turn."""
    depot = open_depot(db_url)
    yield depot
    depot.ledger.database.close()  # before PostgreSQL's database is dropped
