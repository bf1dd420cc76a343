"""The settings for texts."""

from typing import Self

from pydantic import Field, SecretStr, model_validator

from notifications.channel import ChannelSettings, Sender
from notifications.settings import PUBLIC_URL, BaseUrl, require
from notifications.sms.webhooks import RECEIPTS_PATH
from playbook.vocabulary import Channel


class SmsSettings(ChannelSettings):
    label = "SMS"
    carries = Channel.SMS
    turned_on_by = "TWILIO_ACCOUNT_SID"
    when_checked = "Twilio took the credentials"
    shared = frozenset({PUBLIC_URL, "PARCELDESK_TWILIO_BASE_URL"})
    account = frozenset({"TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN"})

    account_sid: str | None = Field(default=None, alias="TWILIO_ACCOUNT_SID")
    auth_token: SecretStr | None = Field(default=None, alias="TWILIO_AUTH_TOKEN")
    from_number: str | None = Field(default=None, alias="TWILIO_FROM")
    service_sid: str | None = Field(default=None, alias="TWILIO_MESSAGING_SERVICE_SID")
    base_url: BaseUrl | None = Field(default=None, alias="PARCELDESK_TWILIO_BASE_URL")
    public_url: BaseUrl | None = Field(default=None, alias=PUBLIC_URL)

    def sender(self) -> Sender:
        from notifications.sms.sender import TwilioSender  # the SDK is slow to import

        assert self.account_sid
        assert self.auth_token
        return TwilioSender(
            account_sid=self.account_sid,
            auth_token=self.auth_token.get_secret_value(),
            receipts_url=f"{self.public_url}{RECEIPTS_PATH}",
            from_number=self.from_number,
            service_sid=self.service_sid,
            base_url=self.base_url,
        )

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        sender = self.from_number or self.service_sid
        if self.account_sid or sender:
            # Without the public URL no reply is heard, and a parcel would go back for a silence that never was.
            require(
                "SMS",
                TWILIO_ACCOUNT_SID=self.account_sid,
                TWILIO_AUTH_TOKEN=self.auth_token,
                TWILIO_FROM=sender,
                PARCELDESK_PUBLIC_URL=self.public_url,
            )
        return self
