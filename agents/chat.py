"""An OpenAI-compatible server, through LangChain. Whatever it does comes back as a `Reply`."""

import json
import os
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple, assert_never
from urllib.parse import parse_qsl

import httpx2
import openai
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langsmith import tracing_context
from pydantic import SecretStr

from agents.calls import Method, Model, Reply, Task
from agents.schemas import wire_schema
from agents.servers import Habits
from agents.transport import Transport
from rules.trajectory import AgentVerdict

# They no longer turn tracing on, and while either is set LangChain refuses every untraced call.
_RETIRED_SWITCHES = ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER")
_ENDINGS = {"length": AgentVerdict.CUT_OFF, "content_filter": AgentVerdict.REFUSED}
_TIMED_OUT = Reply(failure=AgentVerdict.TIMEOUT, tokens_in=None, tokens_out=None)  # it may have been charged for
_OUT_OF_QUOTA = ("insufficient_quota", "_balance_exhausted", "_limit_exceeded")
_STATUSES = {
    **dict.fromkeys((401, 403, 404), AgentVerdict.DENIED),
    **dict.fromkeys((400, 413, 422), AgentVerdict.BAD_REQUEST),
    402: AgentVerdict.NO_QUOTA,
    408: AgentVerdict.TIMEOUT,
    429: AgentVerdict.RATE_LIMITED,
}


class Connection(NamedTuple):
    """Where the server is, and how to talk to it."""

    url: str
    api_key: SecretStr | None
    habits: Habits
    timeout: float
    extra_body: Mapping[str, Any]
    reasoning_tokens: int
    tracing: bool


class Chat:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._habits = connection.habits
        for name in _RETIRED_SWITCHES:
            os.environ.pop(name, None)
        self._transport = Transport(connection.timeout)
        weakref.finalize(self, self._transport.client.close)

        # The SDK would append the path after a query, such as Azure's `?api-version=`.
        path, _, query = connection.url.partition("?")
        key = connection.api_key or SecretStr("none")
        key_header = self._habits.key_header
        self._client = ChatOpenAI(
            model="named-in-each-call",
            base_url=path.rstrip("/").removesuffix("/chat/completions"),
            default_query=dict(parse_qsl(query)),
            api_key=key,
            default_headers={key_header: key.get_secret_value()} if key_header else None,
            timeout=connection.timeout,
            max_retries=0,  # the SDK would retry an exhausted quota, and hide failed calls from the budget
            use_responses_api=False,
            http_client=self._transport.client,
            http_socket_options=(),
        )

    def __call__(self, model: Model, task: Task[Any]) -> Reply:
        messages = [SystemMessage(self._instructions(task)), HumanMessage(task.data)]
        options = self._options(model, task)
        with self._transport.deadline() as deadline, tracing_context(enabled=self._connection.tracing):
            try:
                return _reply(self._client.invoke(messages, {"run_name": task.name}, **options))
            except Exception as error:  # a server that is not what it claims to be can make the client raise anything
                return _TIMED_OUT if deadline.has_passed else _failure(error)

    def _instructions(self, task: Task[Any]) -> str:
        if self._habits.method is not Method.JSON_MODE:
            return task.instructions
        shape = json.dumps({"name": task.name, "schema": wire_schema(task.answer)}, separators=(",", ":"))
        return f"{task.instructions}\nAnswer in JSON that fits the schema in {shape}"

    def _options(self, model: Model, task: Task[Any]) -> dict[str, Any]:
        cap = task.max_tokens
        if task.may_reason:
            cap += self._connection.reasoning_tokens
        options = {
            "model": model.name,
            "temperature": model.temperature,
            "reasoning_effort": model.reasoning_effort,
            # LangChain would rename the cap if it were given as an option.
            "extra_body": {self._habits.cap_field: cap, **self._connection.extra_body},
        }
        return {name: value for name, value in options.items() if value is not None} | self._output(task)

    def _output(self, task: Task[Any]) -> dict[str, Any]:
        """`with_structured_output` is not used: it loses the usage of an invalid answer, and mends a cut-off one."""
        named = {"name": task.name, "strict": True}
        schema = wire_schema(task.answer, self._habits.takes_limits)
        match self._habits.method:
            case Method.JSON_SCHEMA:
                return {"response_format": {"type": "json_schema", "json_schema": named | {"schema": schema}}}
            case Method.JSON_MODE:
                return {"response_format": {"type": "json_object"}}
            case Method.FUNCTION_CALLING:
                return {
                    "tools": [{"type": "function", "function": named | {"parameters": schema}}],
                    "tool_choice": {"type": "function", "function": {"name": task.name}},
                }
            case _:
                assert_never(self._habits.method)


def _reply(message: AIMessage) -> Reply:
    ending = _ENDINGS.get(message.response_metadata.get("finish_reason", ""))
    failure = AgentVerdict.REFUSED if message.additional_kwargs.get("refusal") else ending
    usage = message.response_metadata.get("token_usage")
    return _with_usage(Reply("" if failure else _text(message), failure), usage)


def _text(message: AIMessage) -> str:
    if message.tool_calls:
        return json.dumps(message.tool_calls[0]["args"])
    if message.invalid_tool_calls:
        return message.invalid_tool_calls[0]["args"] or ""
    return message.text


def _with_usage(reply: Reply, usage: Mapping[str, Any] | None) -> Reply:
    usage = usage or {}
    tokens_in = _count(usage.get("prompt_tokens"))
    tokens_out = _count(usage.get("completion_tokens"))
    total = _count(usage.get("total_tokens"))
    if total is not None and tokens_in is not None:
        # Gemini bills its thinking as output, and counts it only in the total.
        tokens_out = max(tokens_out or 0, total - tokens_in)
    details = usage.get("prompt_tokens_details") or {}
    return reply._replace(tokens_in=tokens_in, tokens_out=tokens_out, cached=_count(details.get("cached_tokens")) or 0)


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 100_000_000 else None


def _failure(error: Exception) -> Reply:
    """An error's text is never kept: it can quote the prompt or the key."""
    match error:
        case openai.LengthFinishReasonError(completion=completion):
            return _with_usage(Reply(failure=AgentVerdict.CUT_OFF), completion.model_dump()["usage"])
        case openai.ContentFilterFinishReasonError():
            return _with_usage(Reply(failure=AgentVerdict.REFUSED), None)
        case openai.APIStatusError():
            return Reply(failure=_by_status(error), retry_after=_retry_after(error.response))
        case openai.APITimeoutError():
            return _TIMED_OUT
    return Reply(failure=AgentVerdict.SERVER_ERROR)


def _by_status(error: openai.APIStatusError) -> AgentVerdict:
    codes = {str(error.type), str(error.code)} - {"rate_limit_exceeded"}
    if error.status_code == 429 and any(code.endswith(_OUT_OF_QUOTA) for code in codes):
        return AgentVerdict.NO_QUOTA
    if "content_filter" in codes:
        return AgentVerdict.REFUSED
    return _STATUSES.get(error.status_code, AgentVerdict.SERVER_ERROR)


def _retry_after(response: httpx2.Response) -> float | None:
    try:
        return max(0, float(response.headers.get("retry-after", "")))
    except ValueError:
        return None
