"""Fixtures that start a fake provider and point the settings at it. Ask for them before the first `depot.work()`."""

import pytest

from tests.fakes.dispatch import FakeDispatch
from tests.fakes.smtp import FakeSmtp
from tests.fakes.twilio import FakeTwilio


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
