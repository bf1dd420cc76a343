"""The last look at a message before it goes: the case, its age, consent, the hour and the day's count."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from playbook.schema import Policy
from playbook.vocabulary import Channel
from rules.cases.state import Message, Shipment
from rules.commands import Context
from rules.inputs import Customer
from rules.messages.script import open_channels
from rules.terms import MessageStatus

WHILE_AGENTS_THINK = timedelta(seconds=10)
WHILE_PAUSED = timedelta(minutes=5)
TIME_TO_SAY_WHICH = timedelta(hours=2)
MOST_ANSWERS_IN_A_DAY = 20  # so that a machine which answers our every text cannot keep us texting


class Send(NamedTuple):
    channel: Channel


class Wait(NamedTuple):
    until: datetime


class Abandon(NamedTuple):
    status: MessageStatus
    reason: str


class Outlook(NamedTuple):
    """What the outbox knows and the shipment does not."""

    configured: Collection[Channel]
    paused: Collection[Channel] = ()
    texts_today: int = 0  # other messages to this customer
    answers_today: int = 0  # those that answered their own texts, which are counted apart


class TextingHours(NamedTuple):
    """The policy's hours, on one customer's clock."""

    zone: ZoneInfo
    opens: time
    closes: time

    def day_began(self, now: datetime) -> datetime:
        return self._at(now, time.min)

    def closing(self, now: datetime) -> datetime:
        return self._at(now, self.closes)

    def tomorrow(self, now: datetime) -> datetime:
        return self._at(now, self.opens, days_on=1)

    def earliest(self, now: datetime) -> datetime:
        return max(now, self._at(now, self.opens)) if now < self.closing(now) else self.tomorrow(now)

    def _at(self, now: datetime, clock: time, days_on: int = 0) -> datetime:
        day = now.astimezone(self.zone).date() + timedelta(days=days_on)
        return datetime.combine(day, clock, self.zone).astimezone(UTC)


def texting_hours(customer: Customer | None, policy: Policy) -> TextingHours:
    zone = ZoneInfo(customer.timezone) if customer and customer.timezone else policy.calendar.timezone
    return TextingHours(zone, policy.messages.sms_from, policy.messages.sms_until)


def question_lapses_at(asked_at: datetime, customer: Customer | None, policy: Policy) -> datetime:
    return texting_hours(customer, policy).earliest(asked_at) + TIME_TO_SAY_WHICH


def expires_at(message: Message, customer: Customer | None, policy: Policy) -> datetime:
    asks_which_parcel = message.draft.aside and message.draft.promise is None
    if asks_which_parcel:
        return question_lapses_at(message.draft.at, customer, policy)
    return message.draft.at + timedelta(hours=policy.messages.max_age_hours)


def channels_left(message: Message, texts: Mapping[str, str], context: Context, policy: Policy) -> list[Channel]:
    """Its present channel comes first. One that it has moved away from is not tried again."""
    reachable = open_channels(context.customer, context.opted_out, policy)
    untried = Channel if message.channel is message.draft.channel else ()
    wanted = dict.fromkeys((message.channel, *untried))
    return [channel for channel in wanted if channel in reachable and channel.lower() in texts]


def last_look(
    state: Shipment, message: Message, texts: Mapping[str, str], context: Context, outlook: Outlook, policy: Policy
) -> Send | Wait | Abandon:
    expiry = expires_at(message, context.customer, policy)
    if reason := _overtaken(state, message):
        return Abandon(MessageStatus.DROPPED, reason)
    if context.now > expiry:
        return Abandon(MessageStatus.DROPPED, "too old to send")
    if state.awaiting:
        return Wait(context.now + WHILE_AGENTS_THINK)
    left = channels_left(message, texts, context, policy)
    if usable := [channel for channel in left if channel in outlook.configured]:
        return _when(usable, expiry, _is_capped(message, outlook, policy), context, outlook, policy)
    if left or not outlook.configured:
        return Abandon(MessageStatus.NOT_SENT, f"no {left[0] if left else message.channel} provider is configured")
    return Abandon(MessageStatus.FAILED, _why_unreachable(context))


def _overtaken(state: Shipment, message: Message) -> str | None:
    """Most such messages were withdrawn on the spot. This catches one that was with the provider at the time."""
    if message.draft.aside:
        return None
    if state.message_id != message.draft.message_id:
        ending = state.case and state.case.ending
        return f"the parcel was {ending} first" if ending else "overtaken by a newer decision"
    return "a person has to decide first" if state.blocked else None


def _is_capped(message: Message, outlook: Outlook, policy: Policy) -> bool:
    if message.draft.answers:
        return outlook.answers_today >= MOST_ANSWERS_IN_A_DAY
    return outlook.texts_today >= policy.messages.sms_per_day


def _when(
    usable: list[Channel], expiry: datetime, capped: bool, context: Context, outlook: Outlook, policy: Policy
) -> Send | Wait | Abandon:
    channel, now = usable[0], context.now
    if channel is Channel.SMS:
        hours = texting_hours(context.customer, policy)
        earliest = hours.tomorrow(now) if capped else hours.earliest(now)
        if (capped or earliest > expiry) and Channel.EMAIL in usable:
            channel = Channel.EMAIL
        elif earliest > expiry:
            obstacle = "the daily limit on texts" if capped else "quiet hours"
            return Abandon(MessageStatus.DROPPED, f"it would be too old to send after {obstacle}")
        elif earliest > now:
            return Wait(earliest)
    return Wait(now + WHILE_PAUSED) if channel in outlook.paused else Send(channel)


def _why_unreachable(context: Context) -> str:
    customer = context.customer
    if customer is None or not (customer.phone or customer.email):
        return "no phone or email is on file"
    if customer.email:
        return "no channel is left to try"
    if context.opted_out:
        return "texts to this number are stopped, and no email is on file"
    return "it may not go by SMS, and no email is on file"
