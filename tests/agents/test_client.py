"""What goes over the wire, and the settings behind it."""

import json
import re

import pytest

from agents import answers
from agents.calls import Price
from agents.schemas import wire_schema
from evaluation.judges.critic import Faults
from parceldesk import ParceldeskError
from parceldesk.models import check_models, critic_asker
from parceldesk.settings import load_settings
from tests.agents.cases import NOBODY_HOME, decided
from tests.fakes.openai import Says, Status

ANSWERS = [answers.Noted, answers.Resolved, answers.Critique, answers.Arbitration, answers.Draft, answers.DraftReview]


@pytest.mark.parametrize("method", ["json_schema", "function_calling", "json_mode"])
def test_each_output_method_decides_a_case(staffed, server, method):
    decision = decided(staffed(model_method=method), *NOBODY_HOME)
    body = server.requests[0].body
    sent = "function_calling" if "tools" in body else body["response_format"]["type"].replace("object", "mode")
    assert (sent, decision.decided_by, len(server.requests)) == (method, "model", 4)


def test_nothing_that_a_reasoning_model_refuses_is_sent_unless_it_is_set(staffed, server):
    staffed().scan(*NOBODY_HOME)
    request = server.requests[0]
    assert set(request.body) - {"stream"} == {"model", "messages", "response_format", "max_completion_tokens"}
    assert request.headers["authorization"] == "Bearer test-key"


def test_each_model_has_its_own_options(staffed, server):
    options = {"model_temperature": 0.1, "critic_reasoning_effort": "low", "model_reasoning_tokens": 0}
    staffed(**options, model_extra_body=json.dumps({"enable_thinking": False})).scan(*NOBODY_HOME)

    names = ("temperature", "reasoning_effort", "max_completion_tokens", "enable_thinking")
    cheap, strong = ([request.body.get(name) for name in names] for request in server.requests[:2])
    assert (cheap, strong) == ([0.1, None, 300, False], [None, "low", 200, False])


def test_one_model_can_do_all_the_work(staffed, server, monkeypatch):
    monkeypatch.delenv("PARCELDESK_CRITIC_MODEL")
    staffed().scan(*NOBODY_HOME)
    assert [request.model for request in server.requests] == ["cheap"] * 4


def test_a_key_alone_turns_no_model_on(staffed, server, monkeypatch):
    monkeypatch.delenv("PARCELDESK_MODEL")
    assert (decided(staffed(), *NOBODY_HOME).decided_by, server.requests) == ("rules", [])


@pytest.mark.parametrize("answer", ANSWERS)
def test_schemas_keep_to_what_strict_servers_accept(answer):
    def keywords(schema):
        parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *filter(None, [schema.get("items")])]
        return set(schema).union(*map(keywords, parts))

    schema = wire_schema(answer, with_limits=False)
    assert (schema["required"], schema["additionalProperties"]) == (list(answer.model_fields), False)
    assert keywords(schema) <= {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}


def test_each_prompt_names_its_fields_in_the_order_of_its_schema(staffed, server):
    staffed().scan(*NOBODY_HOME)
    for request in server.requests:
        named = re.findall(r"(?:^|\. |, )(\w+)(?=: |, \w+: )", request.instructions, re.MULTILINE)
        fields = list(request.schema["properties"])
        assert [name for name in named if name in fields] == fields


@pytest.mark.parametrize("answer", [*ANSWERS, Faults])
def test_every_text_and_list_in_a_schema_has_a_limit(answer):
    def parts(schema):
        inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *filter(None, [schema.get("items")])]
        return [schema, *(part for each in inner for part in parts(each))]

    open_ended = [part for part in parts(wire_schema(answer)) if part.get("type") in ("string", "array")]
    assert open_ended
    assert all(part.keys() & {"enum", "maxLength", "maxItems"} for part in open_ended)


def test_the_prompt_and_schema_are_the_same_for_every_case(staffed, server):
    depot = staffed()
    depot.scan(*NOBODY_HOME)
    depot.scan("DAMAGED", "Soaked through and leaking", "S2", package_type="FRAGILE")
    for task in ("resolution", "critic"):
        first, second = server.asked(task)
        assert (first.instructions, first.schema) == (second.instructions, second.schema)


def test_cached_tokens_have_their_own_price():
    assert Price(input=2, output=8, cached=0.5).of(1_000_000, 500_000, cached=400_000) == pytest.approx(5.4)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"PARCELDESK_MODEL": "m"}, "needs OPENAI_API_KEY"),
        ({"OPENAI_BASE_URL": "localhost"}, "OPENAI_BASE_URL"),
        ({"OPENAI_API_KEY": "sk-\u2026secret"}, "paste it again"),
        ({"PARCELDESK_MODEL": "m", "OPENAI_API_KEY": "secret", "PARCELDESK_DAILY_COST": "5"}, "needs a price for m"),
        ({"PARCELDESK_MODEL_PRICES": "{cheap"}, "not valid JSON"),
        ({"PARCELDESK_MODEL_METHOD": "xml"}, "PARCELDESK_MODEL_METHOD"),
        ({"PARCELDESK_MODEL_CONCURRENCY": "0"}, "PARCELDESK_MODEL_CONCURRENCY"),
    ],
)
def test_a_bad_setting_is_named_and_no_key_is_shown(monkeypatch, settings, complaint):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ParceldeskError, match=complaint) as raised:
        _ = load_settings().models
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [(Status(401), "OPENAI_API_KEY"), (Says("{", "length"), "REASONING_TOKENS"), ("Yes!", "PARCELDESK_MODEL_METHOD")],
)
def test_a_check_of_the_models_says_how_to_mend_each_fault(server, reply, advice):
    assert check_models(load_settings()) is None
    server.default = reply
    assert advice in check_models(load_settings())


def test_a_question_outside_any_case_goes_to_the_stronger_model_and_is_repaired_once(server):
    server.script("opinion", "prose")
    server.script("repair", {"text": "mended"}, "prose")
    ask = critic_asker(load_settings())
    assert [ask("opinion", "Answer.", "{}", answers.Draft) for _ in range(2)] == [answers.Draft(text="mended"), None]
    assert [request.model for request in server.requests] == ["strong"] * 4
