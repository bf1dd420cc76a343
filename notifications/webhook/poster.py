"""Post JSON, signed by the Standard Webhooks scheme."""

import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from ssl import SSLContext
from typing import NamedTuple

import httpx
from pydantic_core import to_json
from standardwebhooks import Webhook

MAX_ANSWER_BYTES = 500
# These speak of the endpoint or the moment, and not of what was asked.
_NO_VERDICT = frozenset({401, 403, 404, 405, 407, 408, 425, 429})


class Answer(NamedTuple):
    status: int | None  # None if there was no answer
    text: str = ""

    @property
    def accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def refused(self) -> bool:
        """Anything that is neither accepted nor refused is worth posting again."""
        return self.status is not None and 400 <= self.status < 500 and self.status not in _NO_VERDICT


@dataclass(frozen=True)
class Poster:
    url: str = field(repr=False)
    secret: str | None = field(default=None, repr=False)
    timeout: float = 10

    def post(self, key: str, payload: Mapping[str, object]) -> Answer:
        """Every try at one thing must carry the same key."""
        body = to_json(payload)
        headers = {"Content-Type": "application/json", "Idempotency-Key": key, **self._signature(key, body)}
        try:
            with httpx.stream(
                "POST", self.url, content=body, headers=headers, timeout=self.timeout, verify=_trusted()
            ) as response:
                return Answer(response.status_code, self._start_of(response) if response.is_client_error else "")
        except httpx.HTTPError:
            return Answer(None)

    def is_reachable(self) -> bool:
        """Opens a connection and says nothing on it."""
        url = httpx.URL(self.url)
        try:
            socket.create_connection(
                (url.host, url.port or (443 if url.scheme == "https" else 80)), self.timeout
            ).close()
        except OSError:
            return False
        return True

    def _start_of(self, response: httpx.Response) -> str:
        """httpx times each read, so an answer that trickles needs a deadline of its own."""
        start, deadline = b"", time.monotonic() + self.timeout
        for chunk in response.iter_bytes():
            start += chunk
            if len(start) >= MAX_ANSWER_BYTES or time.monotonic() > deadline:
                break
        return start[:MAX_ANSWER_BYTES].decode(errors="replace")

    def _signature(self, key: str, body: bytes) -> dict[str, str]:
        if self.secret is None:
            return {}
        now = datetime.now(UTC)
        signature = Webhook(self.secret).sign(key, now, body.decode())
        return {"webhook-id": key, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}


@cache
def _trusted() -> SSLContext:
    """Loading the certificates takes longer than a post."""
    return httpx.create_ssl_context()
