"""Where Kafka is, how to log in, and what the topics are called."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from ssl import SSLContext
from typing import Any, NamedTuple

REQUEST_SECONDS = 10


class Topic(StrEnum):
    SCANS = "scans"
    CUSTOMERS = "customers"
    LOCKERS = "lockers"
    SHIPMENTS = "shipments"
    DECISIONS = "decisions"
    WORK_ORDERS = "work-orders"
    ACTIONS = "actions"
    REJECTED = "rejected"


INCOMING = (Topic.CUSTOMERS, Topic.LOCKERS, Topic.SHIPMENTS, Topic.SCANS)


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
