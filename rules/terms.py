"""The small closed sets that commands, events and state share."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple, Self

from playbook.vocabulary import Package, Ranked, Size
from rules.frozen import Frozen

# The API and Kafka give a work order that is about no shipment a `shipment_id` with this prefix, so no shipment has it.
DESK = "desk:"


class Parcel(Frozen):
    """What is remembered from one scan to the next."""

    customer_id: str | None = None
    address_digest: str | None = None
    zip_code: str | None = None
    package: Package | None = None
    size: Size | None = None
    carrier: str | None = None
    merchant_id: str | None = None
    order_id: str | None = None
    depot_id: str | None = None
    driver_id: str | None = None
    pickup_digest: str | None = None
    pickup_by: date | None = None
    value: float | None = None
    signature_required: bool | None = None
    amount_due: float | None = None
    promised_by: date | None = None
    replaces: str | None = None


class Ending(StrEnum):
    DELIVERED = "delivered"
    RETURNED = "returned"
    REPLACED = "replaced"
    DISMISSED = "dismissed"


class WriteOff(StrEnum):
    """Why a case that ended as DISMISSED was an exception all the same."""

    CANCELLED = "cancelled"
    ABANDONED = "abandoned"


class Verdict(StrEnum):
    """How a work order was closed."""

    APPROVED = "approved"
    OVERRIDDEN = "overridden"
    DISMISSED = "dismissed"  # no exception after all
    ACKNOWLEDGED = "acknowledged"
    OVERTAKEN = "overtaken"  # by a delivery or return, not by a person


class Stage(StrEnum):
    """Of an incident."""

    PROPOSED = "proposed"
    DECLARED = "declared"
    ENDED = "ended"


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
    HOLD_REVIEW = "hold_review"  # a hold that waits for nobody in particular
    PICKUP_POINT = "pickup_point"
    STILL_WAITING = "still_waiting"  # as in customs
    PROMISED_DAY = "promised_day"
    REPLACEMENT = "replacement"
    ABANDON = "abandon"


# While one of these runs, the parcel is not expected to move.
WAITS = frozenset(
    {Timer.ANSWER, Timer.LOCKER_PICKUP, Timer.DEPOT_HOLD, Timer.HOLD_REVIEW, Timer.PICKUP_POINT, Timer.STILL_WAITING}
)


class ReplyKind(StrEnum):
    CHOICE = "choice"
    DETAILS = "details"  # a gate code or a unit number
    NEW_ADDRESS = "new_address"
    THANKS = "thanks"
    UNCLEAR = "unclear"  # a complaint, a question, a condition, or anything understood only in part
    INSTRUCTION = "instruction"  # understood in full
    NOT_RECEIVED = "not_received"
    AUTOMATIC = "automatic"  # "I'm driving", or a reaction

    @property
    def is_news(self) -> bool:
        return self is not ReplyKind.AUTOMATIC
