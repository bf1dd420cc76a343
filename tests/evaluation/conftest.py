import pytest

from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI


@pytest.fixture
def server(monkeypatch):
    """Sensible agents, and judges and reviewers who find nothing, unless a test scripts otherwise."""
    with FakeOpenAI(sensible) as server:
        for name, value in (server.env | {"PARCELDESK_MODEL_RETRIES": "0"}).items():
            monkeypatch.setenv(name, value)
        for judge in ("adherence", "coherence"):
            server.script(f"judge_{judge}", {"faults": []})
        for reviewer in ("compliance", "risk", "comparison"):
            server.script(f"review_{reviewer}", {"findings": []})
        yield server
