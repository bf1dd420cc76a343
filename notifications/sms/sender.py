"""Send a text, and find out later what became of one."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from requests import RequestException
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client
from urllib3.exceptions import ConnectTimeoutError

from notifications.sms.codes import handover_of, refusal
from rules.messages.handover import Handover, Remedy, failure, in_doubt

CLOCK_SKEW = timedelta(minutes=2)
_VALIDITY_SECONDS = (60, 36_000)
_LISTED = 100
_CALL_FAILED = (TwilioException, RequestException, ValueError)  # the last is an answer that is not JSON

# The SDK logs each request's query, and that of a listing holds the phone number.
_unheard = logging.Logger("twilio", logging.CRITICAL)


@dataclass(frozen=True)
class TwilioSender:
    account_sid: str
    auth_token: str = field(repr=False)
    from_number: str | None = None
    service_sid: str | None = None
    base_url: str | None = None
    timeout: float = 10

    def send(self, to: str, body: str, receipts_to: str, good_for: timedelta) -> Handover:
        shortest, longest = _VALIDITY_SECONDS
        senders = {"from_": self.from_number, "messaging_service_sid": self.service_sid}
        try:
            with self._messages() as messages:
                made = messages.create(
                    to=to,
                    body=body,
                    status_callback=receipts_to,
                    validity_period=min(max(int(good_for.total_seconds()), shortest), longest),
                    **{name: value for name, value in senders.items() if value},
                )
        except _CALL_FAILED as error:
            return _after(error)
        return _as_it_stands(made) if made.sid else in_doubt("Twilio's answer named no message")

    def find(self, to: str, body: str, since: datetime, known: Collection[str]) -> Handover | None:
        """Look for a text whose answer was lost. None proves nothing, because the list lags and the call may fail."""
        try:
            with self._messages() as messages:
                # A date filter would hide a text that is still queued.
                listed = messages.list(to=to, limit=_LISTED, page_size=_LISTED)
        except _CALL_FAILED:
            return None
        ours = (each for each in listed if each.direction == "outbound-api" and each.sid not in known)
        recent = (each for each in ours if each.date_created and each.date_created >= since - CLOCK_SKEW)
        return next((_as_it_stands(each) for each in recent if _same_text(each.body or "", body)), None)

    def fetch(self, sid: str) -> Handover | None:
        try:
            with self._messages() as messages:
                return _as_it_stands(messages(sid).fetch())
        except _CALL_FAILED:
            return None

    def check(self) -> str | None:
        """How to mend it, or None if all is well. Nothing is sent."""
        try:
            with self._messages() as messages:
                messages.list(limit=1)
        except RequestException:
            return "Twilio cannot be reached. Check the network, and PARCELDESK_TWILIO_BASE_URL if it is set."
        except _CALL_FAILED:
            return "Twilio would not list the account's messages. Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."
        return None

    @contextmanager
    def _messages(self) -> Iterator[Any]:
        """A new connection for each call: a kept one that has gone stale fails just as a lost answer does."""
        http = TwilioHttpClient(timeout=self.timeout, logger=_unheard)
        client = Client(self.account_sid, self.auth_token, http_client=http)
        if self.base_url:
            client.api.base_url, client.edge, client.region = self.base_url, None, None
        with http.session:
            yield client.messages


def _as_it_stands(message: Any) -> Handover:
    return handover_of(message.sid, message.status, message.error_code)


def _same_text(listed: str, sent: str) -> bool:
    """A trial account puts words of its own in front."""
    return listed.endswith(sent)


def _after(error: Exception) -> Handover:
    status, code = getattr(error, "status", None), getattr(error, "code", None)
    if isinstance(status, int) and 400 <= status < 500 and status != 408:
        return refusal(code if isinstance(code, int) else None, status)
    if _never_connected(error):
        return failure(Remedy.RETRY, "Twilio could not be reached")
    return in_doubt(f"Twilio answered {status}" if status else "Twilio's answer was lost")


def _never_connected(error: Exception) -> bool:
    """A refused connection and a failed look-up are both kinds of this error."""
    return bool(error.args) and isinstance(getattr(error.args[0], "reason", None), ConnectTimeoutError)
