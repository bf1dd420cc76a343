"""The settings for email."""

import re
from email.utils import parseaddr
from typing import TYPE_CHECKING, Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from notifications.channel import ChannelSettings
from notifications.settings import WebUrl, is_url, require
from playbook.vocabulary import Channel

if TYPE_CHECKING:
    from notifications.email.sender import SmtpSender

MICROSOFT_365_SCOPE = "https://outlook.office365.com/.default"


def _smtp_url(secret: SecretStr) -> SecretStr:
    if not is_url(secret.get_secret_value(), "smtp", "smtps"):
        raise ValueError("write it as in smtp://USER:PASSWORD@HOST:587, with any / ? or # in the password %-encoded")
    return secret


def _mailbox(text: str) -> str:
    if not text.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(text)[1]):
        raise ValueError("write it as in Acme Parcels <parcels@example.com>")
    return text


SmtpUrl = Annotated[SecretStr, AfterValidator(_smtp_url)]
Mailbox = Annotated[str, AfterValidator(_mailbox)]


class EmailSettings(ChannelSettings):
    label = "Email"
    carries = Channel.EMAIL
    turned_on_by = "PARCELDESK_SMTP_URL"
    when_checked = "the mail relay let us in"
    account = frozenset(
        f"PARCELDESK_SMTP_{name}" for name in ("URL", "TOKEN_URL", "CLIENT_ID", "CLIENT_SECRET", "SCOPE")
    )

    url: SmtpUrl | None = Field(default=None, alias="PARCELDESK_SMTP_URL")
    mailbox: Mailbox | None = Field(default=None, alias="PARCELDESK_EMAIL_FROM")
    token_url: WebUrl | None = Field(default=None, alias="PARCELDESK_SMTP_TOKEN_URL")
    client_id: str | None = Field(default=None, alias="PARCELDESK_SMTP_CLIENT_ID")
    client_secret: SecretStr | None = Field(default=None, alias="PARCELDESK_SMTP_CLIENT_SECRET")
    scope: str = Field(default=MICROSOFT_365_SCOPE, alias="PARCELDESK_SMTP_SCOPE")

    def sender(self) -> "SmtpSender":
        from notifications.email.oauth import AccessTokens
        from notifications.email.sender import SmtpSender

        assert self.url
        assert self.mailbox
        tokens = None
        if self.token_url and self.client_id and self.client_secret:
            secret = self.client_secret.get_secret_value()
            tokens = AccessTokens(self.token_url.get_secret_value(), self.client_id, secret, self.scope)
        return SmtpSender(self.url.get_secret_value(), self.mailbox, tokens)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.url:
            require("Email", PARCELDESK_EMAIL_FROM=self.mailbox)
        if self.token_url or self.client_id or self.client_secret:
            user = self.url and urlsplit(self.url.get_secret_value()).username
            needed = {
                "PARCELDESK_SMTP_TOKEN_URL": self.token_url,
                "PARCELDESK_SMTP_CLIENT_ID": self.client_id,
                "PARCELDESK_SMTP_CLIENT_SECRET": self.client_secret,
                "a user in PARCELDESK_SMTP_URL": user,
            }
            require("A mail login by OAuth", **needed)
        return self
