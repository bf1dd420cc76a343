"""What Twilio posts to us: its signature, its receipts and customers' texts."""

from collections.abc import Mapping
from typing import NamedTuple

from notifications.sms.codes import handover_of
from rules.languages.words import LONGEST_TEXT
from rules.messages.handover import Handover
from rules.replies.consent import Consent, read_consent

RECEIPTS_PATH = "/webhooks/twilio/status"
TEXTS_PATH = "/webhooks/twilio/inbound"

_STATED = {"STOP": Consent.STOP, "START": Consent.START}
_HELP_WORDS = frozenset({"HELP", "INFO"})
_ATTACHMENT = "[with an attachment, which is in Twilio's log]"
_LONGEST_ID = 64


class MalformedError(Exception):
    """Signed, and yet not what that route takes. The message is fit to show."""


class Text(NamedTuple):
    reply_id: str
    phone: str
    body: str
    stated: Consent | None  # where that is known without reading the body
    asks_for_help: bool  # Twilio has answered it already


def is_signed(auth_token: str, url: str, form: Mapping[str, str], signature: str) -> bool:
    from twilio.request_validator import RequestValidator

    return bool(RequestValidator(auth_token).validate(url, dict(form), signature))


def receipt_in(form: Mapping[str, str]) -> Handover:
    code = form.get("ErrorCode", "")
    is_number = code.isdecimal() and len(code) < 10
    return handover_of(_needed(form, "MessageSid"), _needed(form, "MessageStatus"), int(code) if is_number else None)


def text_in(form: Mapping[str, str]) -> Text:
    body = form.get("Body", "").replace("\0", "").strip()[:LONGEST_TEXT]
    keyword = form.get("OptOutType", "").upper()
    stated = _STATED.get(keyword)
    asks_for_help = keyword == "HELP" or body.upper() in _HELP_WORDS
    if form.get("NumMedia", "0") != "0":
        stated = stated or read_consent(body)  # before our own words are added to theirs
        if stated is Consent.STOP:
            stated = Consent.STOP_AND_MORE
        asks_for_help = False
        body = f"{body} {_ATTACHMENT}".strip()
    return Text(_needed(form, "MessageSid"), number_in(_needed(form, "From")), body, stated, asks_for_help)


def number_in(address: str) -> str:
    """Twilio puts the channel first for anything but SMS, as in rcs:+13125550142."""
    return address.rpartition(":")[2] or address


def _needed(form: Mapping[str, str], name: str) -> str:
    value = form.get(name, "").strip()
    if not (0 < len(value) <= _LONGEST_ID and value.isprintable()):
        raise MalformedError(f"{name} is missing or unreadable.")
    return value
