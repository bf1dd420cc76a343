"""The HTTP client under the model's SDK: one deadline for a whole call, and a limit on the answer's size."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import local
from typing import Any

import httpx2
import openai

from network.deadline import Deadline

MAX_REPLY_BYTES = 2_000_000


class Transport:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._this_thread = local()
        # A deadline learns of a socket when it connects, so none is kept for the next call.
        self.client = openai.DefaultHttpxClient(
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            event_hooks={"request": [self._trace], "response": [_limit_size]},
        )

    @contextmanager
    def deadline(self) -> Iterator[Deadline]:
        """For the call that this thread makes inside it."""
        with Deadline(self._seconds) as deadline:
            self._this_thread.deadline = deadline
            yield deadline

    def _trace(self, request: httpx2.Request) -> None:
        request.headers["Connection"] = "close"
        request.extensions["trace"] = self._watch

    def _watch(self, step: str, details: Mapping[str, Any]) -> None:
        if step.endswith("connect_tcp.complete"):
            self._this_thread.deadline.watch(details["return_value"].get_extra_info("socket"))


class _Limited(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise httpx2.ReadError("the answer is too long")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _limit_size(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _Limited(response.stream)
