"""The webhooks' settings. A merchant never borrows the desk's key: with it, it could sign as the desk."""

from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from notifications.settings import ProviderSettings, SigningKey, WebUrl, require

if TYPE_CHECKING:
    from notifications.webhook.poster import Poster


class WebhookSettings(ProviderSettings):
    when_checked = "its host takes connections"

    url: WebUrl | None = None
    secret: SigningKey | None = None

    def poster(self) -> "Poster":
        from notifications.webhook.poster import Poster

        assert self.url
        assert self.secret
        return Poster(self.url.get_secret_value(), self.secret.get_secret_value())

    @model_validator(mode="after")
    def _is_signed(self) -> Self:
        if self.url:
            variable = str(type(self).model_fields["secret"].alias)
            require(f"The {self.label.lower()} webhook", **{variable: self.secret})
        return self


class DispatchSettings(WebhookSettings):
    label = "Dispatch"
    turned_on_by = "PARCELDESK_DISPATCH_URL"

    url: WebUrl | None = Field(default=None, alias="PARCELDESK_DISPATCH_URL")
    secret: SigningKey | None = Field(default=None, alias="PARCELDESK_DISPATCH_SECRET")


class NotifySettings(WebhookSettings):
    label = "Notification"
    turned_on_by = "PARCELDESK_NOTIFY_URL"
    is_for_merchants_only = True

    url: WebUrl | None = Field(default=None, alias="PARCELDESK_NOTIFY_URL")
    secret: SigningKey | None = Field(default=None, alias="PARCELDESK_NOTIFY_SECRET")
