import pytest

from tests.fakes.agents import review, sensible
from tests.fakes.openai import FakeOpenAI


@pytest.fixture
def disputing_agents(monkeypatch):
    """The critic wants every parcel replaced. Ask for this before the first scan."""
    with FakeOpenAI(sensible) as server:
        server.script("critic", review("escalate", "REPLACE", "R12", gap="The driver heard glass."))
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
