"""What a provider said of one attempt at a message, and where that leaves the message."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from playbook.vocabulary import Channel
from rules.cases.state import Message
from rules.commands import ReportMessage
from rules.terms import Attempt, MessageStatus

FIRST_RETRY = timedelta(seconds=30)
SLOW_RETRY = timedelta(minutes=30)
TRIES_BEFORE_OTHER_CHANNEL = 6
UNCONFIRMED = "the provider never confirmed it, and it may have gone"


class Remedy(Enum):
    RETRY = auto()  # the provider was busy and took nothing
    RETRY_SLOWLY = auto()
    RETRY_ONCE = auto()
    OTHER_CHANNEL = auto()
    SUPPRESS = auto()  # the other channel, and no more texts to this number
    REPORT = auto()  # the other channel, and a notice, since only the operator can mend it
    OVER_LIMIT = auto()  # a notice, and the other channel; with none, slow retries, since the limit will lift
    PAUSE = auto()  # every message on this channel would fail alike


class Handover(NamedTuple):
    status: MessageStatus  # SENT, DELIVERED, UNKNOWN or FAILED
    provider_id: str | None = None
    reason: str | None = None  # our own words, since a provider's may quote the address
    remedy: Remedy | None = None


def failure(remedy: Remedy, reason: str, provider_id: str | None = None) -> Handover:
    return Handover(MessageStatus.FAILED, provider_id, reason, remedy)


def in_doubt(reason: str) -> Handover:
    return Handover(MessageStatus.UNKNOWN, reason=reason)


def unconfirmed() -> Handover:
    """It may have gone, so it is not tried again on that channel."""
    return failure(Remedy.OTHER_CHANNEL, UNCONFIRMED)


def report_of(
    shipment_id: str, attempt: Attempt, message: Message, handover: Handover, usable: Collection[Channel], now: datetime
) -> ReportMessage:
    """A failure with somewhere left to go becomes the next attempt."""
    status, provider_id, reason, remedy = handover
    if remedy is None or not (step := _next_try(remedy, attempt.number, message, usable)):
        return ReportMessage(shipment_id, attempt.message_id, status, attempt.number, None, reason, provider_id)
    channel, wait = step
    return ReportMessage(
        shipment_id, attempt.message_id, MessageStatus.QUEUED, attempt.number + 1, channel, reason, None, now + wait
    )


def _next_try(
    remedy: Remedy, tries: int, message: Message, usable: Collection[Channel]
) -> tuple[Channel, timedelta] | None:
    """Retries have no limit of their own: they end when the message is too old to send."""
    other = next((channel for channel in usable if channel is not message.channel), None)
    patient = other is None or tries < TRIES_BEFORE_OTHER_CHANNEL
    if remedy is Remedy.PAUSE:
        return message.channel, timedelta(0)
    if remedy is Remedy.RETRY and patient:
        return message.channel, min(FIRST_RETRY * (1 << min(tries - 1, 10)), SLOW_RETRY)
    if remedy is Remedy.OVER_LIMIT and other is None:
        return message.channel, SLOW_RETRY
    if (remedy is Remedy.RETRY_SLOWLY and patient) or (remedy is Remedy.RETRY_ONCE and tries == 1):
        return message.channel, SLOW_RETRY
    return (other, timedelta(0)) if other else None
