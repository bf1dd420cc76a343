"""Twilio's Messages API with a memory, for the real SDK to talk to, and the webhooks that Twilio would post."""

import json
from base64 import b64encode
from collections import deque
from datetime import UTC, datetime
from email.utils import format_datetime
from itertools import count
from threading import Lock
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from twilio.request_validator import RequestValidator

from rules.messages.sms import segments
from tests.fakes.loopback import Loopback

ACCOUNT, TOKEN, OUR_NUMBER = "AC" + "0" * 32, "a-test-token", "+15005550006"
PUBLIC_URL = "https://parcels.example.com"
MESSAGES = f"/2010-04-01/Accounts/{ACCOUNT}/Messages"


class Webhook(NamedTuple):
    """Post it with `client.post(**webhook.request)`."""

    url: str
    form: dict

    @property
    def request(self):
        return self.signed_with(TOKEN)

    def signed_with(self, token):
        parts, signature = urlsplit(self.url), RequestValidator(token).compute_signature(self.url, self.form)
        path = f"{parts.path}?{parts.query}" if parts.query else parts.path
        return {"url": path, "data": self.form, "headers": {"X-Twilio-Signature": signature}}


class FakeTwilio(Loopback):
    """`mishaps` befall the next sends, in order. Each is an error code, a function to call on the accepted message
    before answering, or: "drop", "500" or "garble" after accepting; "lose" without accepting.
    """

    def __init__(self, clock=lambda: datetime.now(UTC), public_url=PUBLIC_URL):
        self.clock, self.public_url = clock, public_url
        self.messages, self.forms, self.mishaps = [], {}, deque()
        self.lists_messages = True
        self.numbers, self.tokens = {OUR_NUMBER}, {ACCOUNT: TOKEN}
        self._numbers, self._lock = count(1), Lock()

    @property
    def environment(self):
        return {
            "TWILIO_ACCOUNT_SID": ACCOUNT,
            "TWILIO_AUTH_TOKEN": TOKEN,
            "TWILIO_FROM": OUR_NUMBER,
            "PARCELDESK_PUBLIC_URL": self.public_url,
            "PARCELDESK_TWILIO_BASE_URL": self.url,
        }

    @property
    def bodies(self):
        return [message["body"] for message in self.messages]

    def receipt(self, status, error_code=None, message=None):
        """Move a message on (the latest, unless one is given) and give the webhook that says so."""
        message = message or self.messages[-1]
        message.update(status=status, error_code=error_code, date_sent=self._now())
        form = {"MessageSid": message["sid"], "MessageStatus": status, "AccountSid": ACCOUNT, "To": message["to"]}
        code = {"ErrorCode": str(error_code)} if error_code else {}
        return Webhook(self.forms[message["sid"]]["StatusCallback"], {**form, "From": OUR_NUMBER, **code})

    def text_from(self, phone, body, **fields):
        form = {"MessageSid": self._sid(), "AccountSid": ACCOUNT, "From": phone, "To": OUR_NUMBER, "Body": body}
        return Webhook(
            f"{self.public_url}/webhooks/twilio/inbound", {**form, "NumMedia": "0", "FromCity": "", **fields}
        )

    def answer(self, request, body):
        url = urlsplit(request.path)
        account = url.path.split("/")[3]
        login = b64encode(f"{account}:{self.tokens.get(account)}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {login}":
            return _error(20003)
        if not url.path.endswith("/Messages.json"):
            found = [each for each in self.messages if each["uri"] == url.path]
            return _json(200, found[0]) if found else _error(20404)
        if request.command == "POST":
            return self._create(dict(parse_qsl(body.decode())))
        return self._list(dict(parse_qsl(url.query)))

    def _create(self, form):
        with self._lock:
            mishap = self.mishaps.popleft() if self.mishaps else None
        if code := mishap if isinstance(mishap, int) else _fault_in(form, self.numbers):
            return _error(code)
        if mishap == "lose":
            return None
        message = self._accept(form)
        accepted = _json(201, message)
        if callable(mishap):
            mishap(message)
        return {"drop": None, "500": _error(20500), "garble": (201, b"<html>")}.get(mishap, accepted)

    def _accept(self, form):
        sid, service = self._sid(), form.get("MessagingServiceSid")
        message = {
            **dict.fromkeys(("date_sent", "error_code", "error_message", "price")),
            **dict.fromkeys(("date_created", "date_updated"), self._now()),
            "sid": sid,
            "account_sid": ACCOUNT,
            "messaging_service_sid": service,
            "to": form["To"],
            "from": form.get("From"),
            "body": form["Body"],
            "status": "accepted" if service else "queued",
            "direction": "outbound-api",
            "num_segments": "0" if service else str(segments(form["Body"])),
            "num_media": "0",
            "price_unit": "USD",
            "api_version": "2010-04-01",
            "uri": f"{MESSAGES}/{sid}.json",
            "subresource_uris": {},
        }
        self.forms[sid] = form
        self.messages.append(message)
        return message

    def _list(self, query):
        listed = [each for each in self.messages[::-1] if self.lists_messages and query.get("To") in (None, each["to"])]
        size = int(query.get("PageSize", 50))
        return _json(200, {"messages": listed[:size], "next_page_uri": None, "page": 0, "page_size": size})

    def _sid(self):
        return f"SM{next(self._numbers):032x}"

    def _now(self):
        return format_datetime(self.clock())


def _fault_in(form, numbers):
    faults = {
        21211: not form.get("To", "").startswith("+"),
        21602: not form.get("Body"),
        21617: len(form.get("Body", "")) > 1600,
        21606: form.get("From") not in numbers and "MessagingServiceSid" not in form,
        20001: not 1 <= int(form.get("ValidityPeriod", 1)) <= 36_000,
    }
    return next((code for code, found in faults.items() if found), None)


def _error(code):
    status = {20003: 401, 20404: 404, 20429: 429, 20500: 500}.get(code, 400)
    return _json(status, {"code": code, "message": "Refused for +13125550142", "more_info": "", "status": status})


def _json(status, value):
    return status, json.dumps(value).encode()
