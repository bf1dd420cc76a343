"""Fixtures that start a fake provider and point the settings at it. Ask for them before the first `depot.work()`."""

import pytest

from tests.fakes.dispatch import FakeDispatch
from tests.fakes.smtp import FakeSmtp
from tests.fakes.twilio import FakeTwilio
from tests.loop import Loop


def _configured(fake, monkeypatch):
    with fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def twilio(clock, monkeypatch):
    yield from _configured(FakeTwilio(clock), monkeypatch)


@pytest.fixture
def smtp(monkeypatch):
    yield from _configured(FakeSmtp(), monkeypatch)


@pytest.fixture
def dispatch(monkeypatch):
    yield from _configured(FakeDispatch(), monkeypatch)


@pytest.fixture
def loop(depot, twilio, smtp, dispatch):
    """A desk on SQLite with every provider, and one customer who takes texts and email."""
    depot.customer()
    return Loop(depot, twilio)


@pytest.fixture
def any_loop(any_depot, twilio, smtp, dispatch):
    """The same, on each database in turn."""
    any_depot.customer()
    return Loop(any_depot, twilio)
