"""Where texts, emails and actions go. Each stays off until it is configured."""

import re
from base64 import b64decode
from email.utils import parseaddr
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from parceldesk.settings import FromEnvironment
from playbook.vocabulary import Channel

_SHORTEST_KEY = 16


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and not re.search(r"\s", text)
    except ValueError:
        return False


def _base_url(text: str) -> str:
    if not _is_url(text, "http", "https") or re.search("[?#]", text):
        raise ValueError("write it as in https://parcels.example.com")
    return text.rstrip("/")


def _web_url(secret: SecretStr) -> SecretStr:
    if not _is_url(secret.get_secret_value(), "http", "https"):
        raise ValueError("write it as in https://dispatch.example.com/actions")
    return secret


def _smtp_url(secret: SecretStr) -> SecretStr:
    if not _is_url(secret.get_secret_value(), "smtp", "smtps"):
        raise ValueError("write it as in smtp://USER:PASSWORD@HOST:587, with any / ? or # in the password %-encoded")
    return secret


def _signing_key(secret: SecretStr) -> SecretStr:
    encoded = secret.get_secret_value().removeprefix("whsec_").rstrip("=")
    is_base64 = re.fullmatch("[A-Za-z0-9+/]+", encoded) and len(encoded) % 4 != 1
    if not is_base64 or len(b64decode(f"{encoded}==")) < _SHORTEST_KEY:
        raise ValueError("make one with: echo whsec_$(openssl rand -base64 32)")
    return secret


def _mailbox(text: str) -> str:
    if not text.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(text)[1]):
        raise ValueError("write it as in Acme Parcels <parcels@example.com>")
    return text


BaseUrl = Annotated[str, AfterValidator(_base_url)]
WebUrl = Annotated[SecretStr, AfterValidator(_web_url)]  # its path or query may be a credential
SigningKey = Annotated[SecretStr, AfterValidator(_signing_key)]


class MessagingSettings(FromEnvironment):
    public_url: BaseUrl | None = None
    sends_per_minute: int = Field(default=60, gt=0)

    twilio_account_sid: str | None = Field(default=None, validation_alias="TWILIO_ACCOUNT_SID")
    twilio_auth_token: SecretStr | None = Field(default=None, validation_alias="TWILIO_AUTH_TOKEN")
    twilio_from: str | None = Field(default=None, validation_alias="TWILIO_FROM")
    twilio_service_sid: str | None = Field(default=None, validation_alias="TWILIO_MESSAGING_SERVICE_SID")
    twilio_base_url: BaseUrl | None = None

    smtp_url: Annotated[SecretStr, AfterValidator(_smtp_url)] | None = None
    email_from: Annotated[str, AfterValidator(_mailbox)] | None = None

    dispatch_url: WebUrl | None = None
    dispatch_secret: SigningKey | None = None

    @property
    def channels(self) -> frozenset[Channel]:
        configured = {Channel.SMS: self.twilio_account_sid, Channel.EMAIL: self.smtp_url}
        return frozenset(channel for channel, setting in configured.items() if setting)

    @model_validator(mode="after")
    def _each_is_whole(self) -> Self:
        sender = self.twilio_from or self.twilio_service_sid
        if self.twilio_account_sid or sender:
            # Without the public URL no reply is heard, and a parcel would go back for a silence that never was.
            _require(
                "SMS",
                TWILIO_ACCOUNT_SID=self.twilio_account_sid,
                TWILIO_AUTH_TOKEN=self.twilio_auth_token,
                TWILIO_FROM=sender,
                PARCELDESK_PUBLIC_URL=self.public_url,
            )
        if self.smtp_url:
            _require("Email", PARCELDESK_EMAIL_FROM=self.email_from)
        if self.dispatch_url:
            _require("The dispatch webhook", PARCELDESK_DISPATCH_SECRET=self.dispatch_secret)
        return self


def _require(what: str, **settings: object) -> None:
    if missing := [name for name, value in settings.items() if not value]:
        raise ValueError(f"{what} also needs {' and '.join(missing)}.")
