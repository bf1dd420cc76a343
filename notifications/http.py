"""One HTTP call, with a deadline for all of it and a limit on the answer's size."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from ssl import SSLContext
from typing import Any, NamedTuple

import httpx

from network.deadline import Deadline

MAX_BODY_BYTES = 2**20

# Below this it logs each URL, which can hold a phone number or a credential.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str  # as much as came in time


class NoReplyError(Exception):
    def __init__(self, may_have_arrived: bool) -> None:
        super().__init__("the answer was lost" if may_have_arrived else "it could not be reached")
        self.may_have_arrived = may_have_arrived


def call(method: str, url: str, seconds: float, most_bytes: int = MAX_BODY_BYTES, **request: Any) -> Reply:
    """A new connection each time: a kept one that has gone stale fails just as a lost answer does."""
    with Deadline(seconds) as deadline, httpx.Client(timeout=seconds, verify=_trusted()) as client:
        progress = _Progress(deadline)
        try:
            with client.stream(method, url, extensions={"trace": progress.note}, **request) as response:
                return Reply(response.status_code, response.headers, _start_of(response, most_bytes))
        except httpx.HTTPError:
            raise NoReplyError(progress.began_sending) from None  # its own words may quote the URL


class _Progress:
    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self.began_sending = False

    def note(self, step: str, details: Mapping[str, Any]) -> None:
        if step.endswith("connect_tcp.complete"):
            self._deadline.watch(details["return_value"].get_extra_info("socket"))
        elif step.endswith("send_request_headers.started"):
            self.began_sending = True


def _start_of(response: httpx.Response, most_bytes: int) -> str:
    """The status stands even if the body is cut short."""
    body = bytearray()
    with suppress(httpx.HTTPError):
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) >= most_bytes:
                break
    return body[:most_bytes].decode(errors="replace")


@cache
def _trusted() -> SSLContext:
    """Loading the certificates takes longer than a call."""
    return httpx.create_ssl_context()
