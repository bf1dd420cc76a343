"""What Twilio posts to us: its signature, its receipts and customers' texts."""

from collections.abc import Mapping
from typing import NamedTuple

from notifications.sms.codes import handover_of
from rules.messages.handover import Handover
from rules.replies.consent import Consent
from rules.replies.words import MAX_REPLY_LENGTH

RECEIPTS_PATH = "/webhooks/twilio/status"
TEXTS_PATH = "/webhooks/twilio/inbound"

_STATED = {"STOP": Consent.STOP, "START": Consent.START}
_LONGEST_ID = 64


class MalformedError(Exception):
    """Signed, and yet not what that route takes. The message is fit to show."""


class Text(NamedTuple):
    reply_id: str
    phone: str
    body: str
    stated: Consent | None  # where Twilio has itself taken the text as a keyword


def is_signed(auth_token: str, url: str, form: Mapping[str, str], signature: str) -> bool:
    from twilio.request_validator import RequestValidator

    return bool(RequestValidator(auth_token).validate(url, dict(form), signature))


def receipt_in(form: Mapping[str, str]) -> Handover:
    code = form.get("ErrorCode", "")
    is_number = code.isdecimal() and len(code) < 10
    return handover_of(_needed(form, "MessageSid"), _needed(form, "MessageStatus"), int(code) if is_number else None)


def text_in(form: Mapping[str, str]) -> Text:
    body = form.get("Body", "").replace("\0", "").strip()[:MAX_REPLY_LENGTH]
    if form.get("NumMedia", "0") != "0":
        body = f"{body} [with an attachment, which is in Twilio's log]".strip()
    return Text(_needed(form, "MessageSid"), _needed(form, "From"), body, _STATED.get(form.get("OptOutType", "")))


def _needed(form: Mapping[str, str], name: str) -> str:
    value = form.get(name, "").strip()
    if not (0 < len(value) <= _LONGEST_ID and value.isprintable()):
        raise MalformedError(f"{name} is missing or unreadable.")
    return value
