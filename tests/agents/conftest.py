import pytest

from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI


@pytest.fixture
def server(monkeypatch):
    """Sensible agents, unless a test scripts otherwise."""
    with FakeOpenAI(sensible) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def staffed(server, open_depot, monkeypatch):
    """Opens a desk whose agents call the server. Keywords are settings."""

    def open_(db=None, **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"PARCELDESK_{name.upper()}", str(value))
        depot = open_depot(db)
        depot.customer()
        return depot

    return open_
