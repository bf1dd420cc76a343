"""Where Kafka is, how to log in, and what the topics are called."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from ssl import SSLContext
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from streams.feeds.reader import Feed
    from streams.kafka.registry import RegistryLogin

REQUEST_SECONDS = 10


class Topic(StrEnum):
    SCANS = "scans"
    CUSTOMERS = "customers"
    LOCKERS = "lockers"
    SHIPMENTS = "shipments"
    DEPOTS = "depots"
    DECISIONS = "decisions"
    WORK_ORDERS = "work-orders"
    ACTIONS = "actions"
    REJECTED = "rejected"
    INCIDENTS = "incidents"


INCOMING = (Topic.CUSTOMERS, Topic.LOCKERS, Topic.SHIPMENTS, Topic.SCANS)
# A deployment may be older than these two. Depots are consumed only where the topic exists, and incidents wait for it.
REQUIRED = tuple(topic for topic in Topic if topic not in (Topic.DEPOTS, Topic.INCIDENTS))


class BrokerError(Exception):
    """Kafka cannot be used as asked. The message is fit to show."""


class BrokerUnavailableError(BrokerError):
    """No broker answered, or none would let us in."""


class Login(NamedTuple):
    mechanism: str
    username: str
    password: str


@dataclass(frozen=True)
class Cluster:
    brokers: tuple[str, ...]
    names: Mapping[Topic, str]
    group: str
    session_seconds: float
    tls: SSLContext | None = None
    login: Login | None = field(default=None, repr=False)
    feeds: Mapping[str, "Feed"] = field(default_factory=dict)  # by the name of a topic of scans
    registry: "RegistryLogin | None" = None
    has_depots: bool = False

    @property
    def consumed(self) -> dict[str, Topic]:
        """By name. Reference data comes first, and a feed's own topic is one more of scans."""
        ours = (Topic.DEPOTS, *INCOMING) if self.has_depots else INCOMING
        return {self.names[topic]: topic for topic in ours} | dict.fromkeys(self.feeds, Topic.SCANS)

    def __str__(self) -> str:
        return ",".join(self.brokers)

    def client_options(self) -> dict[str, Any]:
        """What every aiokafka client is given."""
        protocol = "SSL" if self.tls else "PLAINTEXT"
        options = {
            "bootstrap_servers": list(self.brokers),
            "client_id": "parceldesk",
            "request_timeout_ms": REQUEST_SECONDS * 1000,
            "security_protocol": f"SASL_{protocol}" if self.login else protocol,
            "ssl_context": self.tls,
        }
        if self.login:
            options |= zip(("sasl_mechanism", "sasl_plain_username", "sasl_plain_password"), self.login, strict=True)
        return options
