"""The small closed sets that commands, events and state share."""

from enum import StrEnum
from typing import NamedTuple, Self

from playbook.vocabulary import Package, Ranked, Size
from rules.frozen import Frozen

# Notices about the desk itself (a silent feed, a paused provider) are work orders on streams with this prefix.
DESK = "desk:"


class Parcel(Frozen):
    """What is remembered from one scan to the next."""

    customer_id: str | None = None
    address_digest: str | None = None
    zip_code: str | None = None
    package: Package | None = None
    size: Size | None = None
    carrier: str | None = None


class Ending(StrEnum):
    DELIVERED = "delivered"
    RETURNED = "returned"
    REPLACED = "replaced"
    DISMISSED = "dismissed"


class Verdict(StrEnum):
    """How a work order was closed."""

    APPROVED = "approved"
    OVERRIDDEN = "overridden"
    DISMISSED = "dismissed"  # no exception after all
    ACKNOWLEDGED = "acknowledged"
    OVERTAKEN = "overtaken"  # by a delivery or return, not by a person


class ActionStatus(StrEnum):
    REQUESTED = "requested"
    ACCEPTED = "accepted"
    RECORDED = "recorded"  # no dispatch webhook is configured, so there is nobody to accept it
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"


class MessageStatus(Ranked):
    """Within one attempt a message only moves down this list."""

    DRAFTED = "drafted"  # waits for dispatch to accept what it promises
    QUEUED = "queued"
    SENDING = "sending"
    UNKNOWN = "unknown"  # the provider may or may not have taken it
    SENT = "sent"
    DELIVERED = "delivered"
    FAILED = "failed"
    NOT_SENT = "not_sent"  # no provider is configured
    DROPPED = "dropped"


class Attempt(NamedTuple):
    """One try at a message. Its jobs and its receipts name it, so that neither is taken for a later try's."""

    message_id: str
    number: int

    def __str__(self) -> str:
        return f"{self.message_id}.{self.number}"

    @classmethod
    def parse(cls, text: str) -> Self:
        message_id, _, number = text.rpartition(".")
        return cls(message_id, int(number))


class Timer(StrEnum):
    ANSWER = "answer"
    LOCKER_PICKUP = "locker_pickup"
    DEPOT_HOLD = "depot_hold"
    WORK_ORDER = "work_order"
    STALL = "stall"


class ReplyKind(StrEnum):
    CHOICE = "choice"
    DETAILS = "details"  # a gate code or a unit number
    NEW_ADDRESS = "new_address"
    THANKS = "thanks"
    UNCLEAR = "unclear"
