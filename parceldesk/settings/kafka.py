"""`PARCELDESK_KAFKA_*`. Nothing is published or consumed until the brokers are named."""

import re
import ssl
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, FilePath, SecretStr, field_validator, model_validator
from pydantic_settings import NoDecode, SettingsConfigDict

from notifications.settings import BaseUrl
from parceldesk import ParceldeskError
from parceldesk.settings import FromEnvironment
from parceldesk.settings.feeds import FeedSettings
from streams.kafka.cluster import Cluster, Login, Topic
from streams.kafka.registry import RegistryLogin

TopicName = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,230}$")]

_BROKER = re.compile(r"([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(?::([0-9]{1,5}))?")


class KafkaSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="PARCELDESK_KAFKA_")

    brokers: Annotated[tuple[str, ...], NoDecode] = ()
    group: str = Field(default="parceldesk", min_length=1)
    topic_prefix: TopicName = "parceldesk"
    topics: dict[Topic, TopicName] = Field(default_factory=dict)
    session_seconds: float = Field(default=10, ge=1, le=60)
    tls: bool = False
    ca_file: FilePath | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    username: str | None = None
    password: SecretStr | None = None
    feeds: dict[TopicName, str] = Field(default_factory=dict)  # for each topic, a feed's name, a file or "auto"
    registry_url: BaseUrl | None = Field(default=None, repr=False)
    registry_username: str | None = None
    registry_password: SecretStr | None = None
    registry_ca_file: FilePath | None = None

    @field_validator("brokers", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        found = [_BROKER.fullmatch(each) for each in value.replace(",", " ").split()]
        if not all(each and int(each[2] or 0) < 2**16 for each in found):
            raise ValueError("give each broker as HOST:PORT, with commas between them")
        return [f"{each[1]}:{each[2] or 9092}" for each in found if each]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.username) != bool(self.password):
            raise ValueError("Set both PARCELDESK_KAFKA_USERNAME and PARCELDESK_KAFKA_PASSWORD, or neither.")
        if bool(self.registry_username) != bool(self.registry_password):
            raise ValueError("Set both PARCELDESK_KAFKA_REGISTRY_USERNAME and _REGISTRY_PASSWORD, or neither.")
        if any(name in self.feeds for topic, name in self._names().items() if topic is not Topic.SCANS):
            raise ValueError("PARCELDESK_KAFKA_FEEDS names one of our own topics that does not hold scans.")
        if self.key_file and not self.cert_file:
            raise ValueError("PARCELDESK_KAFKA_KEY_FILE needs PARCELDESK_KAFKA_CERT_FILE.")
        if len(set(self._names().values())) < len(Topic):
            raise ValueError("PARCELDESK_KAFKA_TOPICS gives two topics the same name.")
        return self

    def cluster(self) -> Cluster:
        if not self.brokers:
            raise ParceldeskError("No Kafka broker is set. Set PARCELDESK_KAFKA_BROKERS, as in localhost:9092.")
        login = None
        if self.username and self.password:
            login = Login(self.sasl_mechanism, self.username, self.password.get_secret_value())
        return Cluster(self.brokers, self._names(), self.group, self.session_seconds, self._tls(), login)

    def cluster_to_consume(self, feed: str | None, carrier: str | None) -> Cluster:
        """`feed` and `carrier` are for the scans topic."""
        cluster, settings = self.cluster(), FeedSettings.load()
        chosen = {topic: None if name == "auto" else name for topic, name in self.feeds.items()}
        feeds = {topic: settings.feed(name) for topic, name in chosen.items()}
        scans = cluster.names[Topic.SCANS]
        feeds[scans] = settings.feed(feed or chosen.get(scans), carrier)
        settings.catalogue.check()
        return replace(cluster, feeds=feeds, registry=self._registry())

    def _registry(self) -> RegistryLogin | None:
        if self.registry_url is None:
            return None
        password = self.registry_password.get_secret_value() if self.registry_password else None
        return RegistryLogin(self.registry_url, self.registry_username, password, self.registry_ca_file)

    def _names(self) -> dict[Topic, str]:
        return {topic: self.topics.get(topic, f"{self.topic_prefix}.{topic}") for topic in Topic}

    def _tls(self) -> ssl.SSLContext | None:
        """Naming a certificate turns it on too, so that a forgotten switch cannot send a password in the clear."""
        if not (self.tls or self.ca_file or self.cert_file):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file, password="")  # never prompt for one
        except OSError:
            files = "PARCELDESK_KAFKA_CA_FILE, _CERT_FILE and _KEY_FILE"
            raise ParceldeskError(f"{files} must be PEM files, with a matching, unencrypted key.") from None
        return context
