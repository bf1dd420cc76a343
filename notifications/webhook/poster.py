"""Post JSON, signed by the Standard Webhooks scheme."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from pydantic_core import to_json
from standardwebhooks import Webhook

from notifications import http

MAX_ANSWER_BYTES = 500
LONGEST_RETRY_AFTER = timedelta(hours=1)
# These speak of the endpoint or the moment, and not of what was asked.
_NO_VERDICT = frozenset({401, 403, 404, 405, 407, 408, 410, 425, 429})
# A proxy's way of saying that the system behind it gave no answer.
_LOST_BEHIND_A_PROXY = frozenset({502, 504})


class Answer(NamedTuple):
    status: int | None  # None if there was no answer
    text: str = ""
    retry_after: timedelta | None = None
    in_doubt: bool = False  # the post may have been acted on, for all that we were told

    @property
    def accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def refused(self) -> bool:
        """Anything that is neither accepted nor refused is worth posting again."""
        return self.status is not None and 400 <= self.status < 500 and self.status not in _NO_VERDICT

    @property
    def is_gone(self) -> bool:
        """The endpoint wants no more posts."""
        return self.status == HTTPStatus.GONE


@dataclass(frozen=True)
class Poster:
    url: str = field(repr=False)
    secret: str | None = field(default=None, repr=False)
    timeout: float = 15

    def post(self, key: str, payload: Mapping[str, object]) -> Answer:
        """Every try at one thing must carry the same key."""
        body = to_json(payload)
        headers = {"Content-Type": "application/json", "Idempotency-Key": key, **self._signature(key, body)}
        try:
            reply = http.call("POST", self.url, self.timeout, MAX_ANSWER_BYTES, content=body, headers=headers)
        except http.NoReplyError as error:
            return Answer(None, in_doubt=error.may_have_arrived)
        retry_after = _wait_asked_for(reply.headers.get("Retry-After", ""))
        return Answer(reply.status, reply.text, retry_after, reply.status in _LOST_BEHIND_A_PROXY)

    def is_reachable(self) -> bool:
        """Opens a connection and says nothing on it."""
        url = urlsplit(self.url)
        port = url.port or (443 if url.scheme == "https" else 80)
        try:
            socket.create_connection((url.hostname, port), self.timeout).close()
        except OSError:
            return False
        return True

    def _signature(self, key: str, body: bytes) -> dict[str, str]:
        if self.secret is None:
            return {}
        now = datetime.now(UTC)
        signature = Webhook(self.secret).sign(key, now, body.decode())
        return {"webhook-id": key, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}


def _wait_asked_for(header: str) -> timedelta | None:
    """`Retry-After` is a number of seconds or a date."""
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            seconds = (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return None
    if seconds <= 0:
        return None
    return timedelta(seconds=min(seconds, LONGEST_RETRY_AFTER.total_seconds()))
