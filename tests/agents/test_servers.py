"""Servers that speak OpenAI's API in their own way, each scripted as its documentation describes it."""

import json

import pytest

from agents.servers import server_at
from parceldesk.models import check_models
from parceldesk.settings import load_settings
from tests.agents.cases import NOBODY_HOME, decided
from tests.fakes.agents import sensible
from tests.fakes.openai import Says, Status


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://desk.openai.azure.com/openai/deployments/d?api-version=2024-10-21", "azure"),
        ("https://api.anthropic.com/v1/", "anthropic"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "gemini"),
        ("http://models.example:11434/v1", "ollama"),
        ("https://notanthropic.com/v1", "other"),
    ],
)
def test_a_server_is_known_by_its_address(url, expected):
    assert server_at(url) == expected


def test_ollama_is_capped_by_the_field_that_it_reads(server, monkeypatch):
    server.cap_field = "max_tokens"
    assert "PARCELDESK_MODEL_SERVER=ollama" in check_models(load_settings())

    monkeypatch.setenv("PARCELDESK_MODEL_SERVER", "ollama")
    assert check_models(load_settings()) is None
    assert "max_completion_tokens" not in server.requests[-1].body


def test_geminis_thinking_is_counted_and_paid_for(staffed, server):
    usage = {"prompt_tokens": 700, "completion_tokens": 40, "total_tokens": 1_640}
    server.default = lambda request: Says(sensible(request), usage=usage)
    prices = json.dumps({"cheap": {"input": 0, "output": 1_000}})
    call = decided(staffed(model_server="gemini", model_prices=prices), *NOBODY_HOME).trajectory[1]
    assert (call.tokens_in, call.tokens_out, call.cost) == (700, 940, pytest.approx(0.94))


def test_cached_tokens_are_recorded(staffed, server):
    usage = {"prompt_tokens": 700, "completion_tokens": 40, "total_tokens": 740}
    usage["prompt_tokens_details"] = {"cached_tokens": 600}
    server.default = lambda request: Says(sensible(request), usage=usage)
    assert decided(staffed(), *NOBODY_HOME).trajectory[1].tokens_cached == 600


def test_a_server_that_drops_response_format_is_noticed_and_anthropics_gets_a_tool(staffed, server, monkeypatch):
    server.default = lambda request: sensible(request) if "tools" in request.body else {"ready": True}
    assert "PARCELDESK_MODEL_METHOD=function_calling" in check_models(load_settings())

    monkeypatch.setenv("PARCELDESK_MODEL_SERVER", "anthropic")
    assert check_models(load_settings()) is None
    assert decided(staffed(), *NOBODY_HOME).decided_by == "model"


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azure_gets_its_version_its_header_and_a_schema_that_it_takes(staffed, server, monkeypatch, ending):
    def like_azure(request):
        if request.headers.get("api-key") != "test-key":
            return Status(401)
        return Status(400) if "maxLength" in request.text else sensible(request)

    server.default = like_azure
    server.path = "/openai/deployments/cheap/chat/completions"
    address = server.url.replace("/v1", "/openai/deployments/cheap")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{address}{ending}?api-version=2024-10-21")

    assert decided(staffed(model_server="azure"), *NOBODY_HOME).decided_by == "model"
    assert {request.path for request in server.requests} == {f"{server.path}?api-version=2024-10-21"}
