"""An OpenAI-compatible server, through LangChain. Whatever it does comes back as a `Reply`."""

import json
import os
import time
import weakref
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

import httpx2
import openai
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai import ChatOpenAI
from langsmith import tracing_context
from pydantic import SecretStr

from agents.calls import Method, Model, Reply, Task
from rules.trajectory import AgentVerdict

OPENAI_URL = "https://api.openai.com/v1"
MAX_REPLY_BYTES = 2_000_000

# They no longer turn tracing on, and while either is set LangChain refuses every untraced call.
_RETIRED_SWITCHES = ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER")
_ENDINGS = {"length": AgentVerdict.CUT_OFF, "content_filter": AgentVerdict.REFUSED}
_OUT_OF_QUOTA = ("insufficient_quota", "_balance_exhausted", "_limit_exceeded")
_STATUSES = {
    **dict.fromkeys((401, 403, 404), AgentVerdict.DENIED),
    **dict.fromkeys((400, 413, 422), AgentVerdict.BAD_REQUEST),
    402: AgentVerdict.NO_QUOTA,
    408: AgentVerdict.TIMEOUT,
    429: AgentVerdict.RATE_LIMITED,
}


class Chat:
    def __init__(
        self,
        base_url: str | None,
        api_key: SecretStr | None,
        *,
        method: Method,
        timeout: float,
        extra_body: Mapping[str, Any],
        reasoning_tokens: int,
        tracing: bool,
    ) -> None:
        self._method, self._reasoning_tokens, self._tracing = method, reasoning_tokens, tracing
        for name in _RETIRED_SWITCHES:
            os.environ.pop(name, None)
        http = openai.DefaultHttpxClient(event_hooks={"response": [partial(_bound, timeout)]})
        weakref.finalize(self, http.close)
        self._client = ChatOpenAI(
            model="named-in-each-call",
            base_url=base_url or OPENAI_URL,  # left out, variables that are not ours could redirect the calls
            api_key=api_key or SecretStr("none"),
            timeout=timeout,
            max_retries=0,  # the SDK would retry an exhausted quota, and hide failed calls from the budget
            use_responses_api=False,
            extra_body=dict(extra_body) or None,
            http_client=http,
            http_socket_options=(),
        )

    def __call__(self, model: Model, task: Task[Any]) -> Reply:
        messages = [SystemMessage(self._instructions(task)), HumanMessage(task.data)]
        options = self._options(model, task)
        try:
            with tracing_context(enabled=self._tracing):
                return _reply(self._client.invoke(messages, {"run_name": task.name}, **options))
        except Exception as error:  # a server that is not what it claims to be can make the client raise anything
            return _failure(error)

    def _instructions(self, task: Task[Any]) -> str:
        if self._method is not Method.JSON_MODE:
            return task.instructions
        shape = json.dumps({"name": task.name, "schema": wire_schema(task)}, separators=(",", ":"))
        return f"{task.instructions}\nAnswer in JSON that fits the schema in {shape}"

    def _options(self, model: Model, task: Task[Any]) -> dict[str, Any]:
        options = {
            "model": model.name,
            "temperature": model.temperature,
            "reasoning_effort": model.reasoning_effort,
            "max_tokens": task.max_tokens + self._reasoning_tokens,
        }
        return {name: value for name, value in options.items() if value is not None} | self._output(task)

    def _output(self, task: Task[Any]) -> dict[str, Any]:
        """`with_structured_output` is not used: it loses the usage of an invalid answer, and mends a cut-off one."""
        named, schema = {"name": task.name, "strict": True}, wire_schema(task)
        if self._method is Method.JSON_SCHEMA:
            return {"response_format": {"type": "json_schema", "json_schema": named | {"schema": schema}}}
        if self._method is Method.JSON_MODE:
            return {"response_format": {"type": "json_object"}}
        return {
            "tools": [{"type": "function", "function": named | {"parameters": schema}}],
            "tool_choice": {"type": "function", "function": {"name": task.name}},
        }


def wire_schema(task: Task[Any]) -> dict[str, Any]:
    answer: type = task.answer
    return _strict_schema(answer)


@cache
def _strict_schema(answer: type) -> dict[str, Any]:
    return dict(convert_to_openai_function(answer, strict=True)["parameters"])


class _Bounded(httpx2.SyncByteStream):
    """The client's timeout is for each read, so a server that trickles its answer would never reach it."""

    def __init__(self, stream: httpx2.SyncByteStream, seconds: float) -> None:
        self._stream, self._deadline = stream, time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("the answer did not end in time")
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise httpx2.ReadError("the answer is too long")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _bound(seconds: float, response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _Bounded(response.stream, seconds)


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
    return reply._replace(
        tokens_in=_count(usage.get("prompt_tokens")),
        tokens_out=_count(usage.get("completion_tokens")),
        cached=_count((usage.get("prompt_tokens_details") or {}).get("cached_tokens")) or 0,
    )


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
            return _with_usage(Reply(failure=AgentVerdict.TIMEOUT), None)  # it may have been charged for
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
