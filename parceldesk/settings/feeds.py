"""An operator's own feed profiles, and the secrets that turn on feeds' webhooks."""

from functools import cached_property
from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import SettingsConfigDict

from parceldesk import ParceldeskError
from parceldesk.settings import FromEnvironment
from rules.normalise.columns import column_key
from streams.feeds.catalogue import Catalogue
from streams.feeds.reader import Feed


class FeedSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_nested_delimiter="__")

    feed_folder: Path | None = None
    feed_secrets: dict[str, SecretStr] = Field(default_factory=dict)  # PARCELDESK_FEED_SECRETS__EASYPOST

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.feed_folder)

    def feed(self, name_or_path: str | None = None, carrier: str | None = None) -> Feed:
        profile = self.catalogue.profile(name_or_path) if name_or_path else None
        return Feed(self.catalogue, profile, carrier or None)

    def secrets(self) -> dict[str, str]:
        """By the `column_key` of each feed's name. A misspelt name is refused, or its webhook would stay off unsaid."""
        secrets = {}
        for name, secret in self.feed_secrets.items():
            if column_key(name) not in self.catalogue.files:
                raise ParceldeskError(f"PARCELDESK_FEED_SECRETS names no feed {name!r}; see `parceldesk feed list`.")
            if secret.get_secret_value():
                secrets[column_key(name)] = secret.get_secret_value()
        return secrets
