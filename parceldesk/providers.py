"""The senders and webhooks that the settings call for, and which of them serve a merchant's parcel."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from notifications.channel import ChannelSettings, Sender
from notifications.email.settings import EmailSettings
from notifications.settings import ProviderSettings
from notifications.sms.settings import SmsSettings
from notifications.webhook.settings import DispatchSettings, NotifySettings, WebhookSettings
from parceldesk import ParceldeskError
from parceldesk.settings.messaging import MessagingSettings
from playbook.vocabulary import Channel

if TYPE_CHECKING:
    from notifications.webhook.poster import Poster

# Of two that carry the same kind of message, the first that is turned on is used.
CHANNELS: list[type[ChannelSettings]] = [
    SmsSettings,
    EmailSettings,
]
WEBHOOKS: list[type[WebhookSettings]] = [DispatchSettings, NotifySettings]

Kind = TypeVar("Kind", bound=ProviderSettings, covariant=True)


@dataclass(frozen=True)
class Provider(Generic[Kind]):
    """One configured way out. Each is paused, and can be slow or down, without any other."""

    settings: Kind
    merchant_id: str | None  # None for the desk's own

    @property
    def name(self) -> str:
        """Stored, in the names of its switches and notices."""
        kind = self.settings.label.lower()
        return f"{kind}:{self.merchant_id}" if self.merchant_id else kind

    @property
    def label(self) -> str:
        return f"{self.settings.label} for {self.merchant_id}" if self.merchant_id else self.settings.label


class ChannelProvider(Provider[ChannelSettings]):
    @cached_property
    def sender(self) -> Sender:
        return self.settings.sender()

    def check(self) -> str | None:
        return self.sender.check()


class WebhookProvider(Provider[WebhookSettings]):
    @cached_property
    def poster(self) -> "Poster":
        return self.settings.poster()

    def check(self) -> str | None:
        if self.poster.is_reachable():
            return None
        return f"Nothing answers at {self.settings.turned_on_by}. Check its host and port."


class Providers:
    """Raises ParceldeskError for one that is only partly configured."""

    def __init__(self) -> None:
        self.settings = MessagingSettings.load()
        self.settings.refuse_unknown_variables([*CHANNELS, *WEBHOOKS])
        self.channels = [ChannelProvider(*found) for kind in CHANNELS for found in self.configured(kind)]
        self.webhooks = [WebhookProvider(*found) for kind in WEBHOOKS for found in self.configured(kind)]

    def channels_for(self, merchant_id: str | None) -> dict[Channel, ChannelProvider]:
        """The merchant's own where it has one, and otherwise the desk's."""
        chosen: dict[Channel, ChannelProvider] = {}
        for owner in (merchant_id, None):
            for provider in self.channels:
                if provider.merchant_id == owner:
                    chosen.setdefault(provider.settings.carries, provider)
        return chosen

    def webhooks_of(self, kind: type[WebhookSettings]) -> dict[str | None, WebhookProvider]:
        """By merchant id."""
        return {each.merchant_id: each for each in self.webhooks if isinstance(each.settings, kind)}

    def configured(self, kind: type[Kind]) -> Iterator[tuple[Kind, str | None]]:
        if settings := self.settings.of_desk(kind):
            if kind.is_for_merchants_only:
                raise ParceldeskError(f"{kind.turned_on_by} is one merchant's own. Set it in PARCELDESK_MERCHANTS.")
            yield settings, None
        for merchant_id, own in self.settings.of_merchants(kind).items():
            yield own, merchant_id

    def by_label(self) -> dict[str, ChannelProvider | WebhookProvider | type[ProviderSettings]]:
        """Every provider. Where the desk has none of a kind, the kind stands in its place."""
        kinds: list[type[ProviderSettings]] = [*CHANNELS, *WEBHOOKS]
        kinds = [kind for kind in kinds if not kind.is_for_merchants_only]
        providers: list[ChannelProvider | WebhookProvider] = [*self.channels, *self.webhooks]
        return {**{kind.label: kind for kind in kinds}, **{each.label: each for each in providers}}
