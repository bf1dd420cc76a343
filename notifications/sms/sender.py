"""Send a text, and find out later what became of one."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from twilio.base.exceptions import TwilioException
from twilio.http import HttpClient
from twilio.http.response import Response
from twilio.rest import Client

from notifications import http
from notifications.channel import Outgoing
from notifications.sms.codes import handover_of, refusal
from rules.messages.handover import Handover, Remedy, failure, in_doubt

CLOCK_SKEW = timedelta(minutes=2)
_SHORTEST_VALIDITY_SECONDS = 60
_LONGEST_VALIDITY_SECONDS = 36_000
_LISTED = 100
_CALL_FAILED = (TwilioException, http.NoReplyError, ValueError)  # the last is an answer that is not JSON


@dataclass(frozen=True)
class TwilioSender:
    account_sid: str
    auth_token: str = field(repr=False)
    receipts_url: str
    from_number: str | None = None
    service_sid: str | None = None
    base_url: str | None = None
    timeout: float = 10

    def send(self, outgoing: Outgoing) -> Handover:
        seconds = int(outgoing.good_for.total_seconds())
        senders = {"from_": self.from_number, "messaging_service_sid": self.service_sid}
        try:
            made = self._messages().create(
                to=outgoing.to,
                body=outgoing.body,
                status_callback=f"{self.receipts_url}?attempt={outgoing.attempt}",
                validity_period=min(max(seconds, _SHORTEST_VALIDITY_SECONDS), _LONGEST_VALIDITY_SECONDS),
                **{name: value for name, value in senders.items() if value},
            )
        except _CALL_FAILED as error:
            return _after(error)
        if not made.sid:
            return in_doubt("Twilio's answer named no message")
        return _as_it_stands(made)

    def find(self, outgoing: Outgoing, since: datetime, known: Collection[str]) -> Handover | None:
        """None proves nothing, because the list lags and the call may fail."""
        try:
            # A date filter would hide a text that is still queued.
            listed = self._messages().list(to=outgoing.to, limit=_LISTED, page_size=_LISTED)
        except _CALL_FAILED:
            return None
        for message in listed:
            is_unclaimed = message.direction == "outbound-api" and message.sid not in known
            is_recent = message.date_created and message.date_created >= since - CLOCK_SKEW
            # A trial account puts words of its own in front.
            has_our_words = (message.body or "").endswith(outgoing.body)
            if is_unclaimed and is_recent and has_our_words:
                return _as_it_stands(message)
        return None

    def fetch(self, provider_id: str) -> Handover | None:
        try:
            return _as_it_stands(self._messages()(provider_id).fetch())
        except _CALL_FAILED:
            return None

    def check(self) -> str | None:
        try:
            self._messages().list(limit=1)
        except http.NoReplyError:
            return "Twilio cannot be reached. Check the network, and PARCELDESK_TWILIO_BASE_URL if it is set."
        except _CALL_FAILED:
            return "Twilio would not list the account's messages. Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."
        return None

    def _messages(self) -> Any:
        transport = _Transport(logging.getLogger(__name__), is_async=False, timeout=self.timeout)
        client = Client(self.account_sid, self.auth_token, http_client=transport)
        if self.base_url:
            client.api.base_url, client.edge, client.region = self.base_url, None, None
        return client.messages


class _Transport(HttpClient):  # type: ignore[misc]
    """The SDK's own has no deadline for a whole call, and logs queries that hold phone numbers."""

    def request(self, method: str, uri: str, **request: Any) -> Any:
        parts: dict[str, Any] = {name: request.get(name) for name in ("params", "data", "headers", "auth")}
        reply = http.call(method, uri, self.timeout, **parts)
        return Response(reply.status, reply.text, reply.headers)


def _as_it_stands(message: Any) -> Handover:
    return handover_of(message.sid, message.status, message.error_code)


def _after(error: Exception) -> Handover:
    if isinstance(error, http.NoReplyError) and not error.may_have_arrived:
        return failure(Remedy.RETRY, "Twilio could not be reached")
    status = getattr(error, "status", None)
    if not isinstance(status, int):
        return in_doubt("Twilio's answer was lost")
    if 400 <= status < 500 and status != 408:
        code = getattr(error, "code", None)
        return refusal(code if isinstance(code, int) else None, status)
    return in_doubt(f"Twilio answered {status}")
