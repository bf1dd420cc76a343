"""Draft what the customer is told."""

from collections.abc import Mapping
from datetime import date
from types import MappingProxyType
from typing import NamedTuple

from playbook.vocabulary import Channel, Priority, Resolution, Situation
from rules import events as e
from rules.cases.effects import move_message
from rules.cases.update import CaseUpdate
from rules.commands import RefusedError
from rules.days import named_day
from rules.messages.compose import Letter, Occasion, compose, in_own_words
from rules.messages.script import (
    Cause,
    Choice,
    Promise,
    Script,
    Wording,
    channel_for,
    choices_in,
    language_for,
    open_channels,
    script_for,
    tone_for,
)
from rules.policy.plan import Plan, Snapshot
from rules.terms import MessageStatus
from rules.timeline import day_in_words

_NOTHING_PLANNED = Plan(situation=Situation.DELAY, resolution=Resolution.PROCEED, priority=Priority.P3)


class Voice(NamedTuple):
    """How the customer is told, where that is not the template for the case's own cause."""

    cause: str | None = None
    promise: Promise | None = None
    wording: Wording | None = None
    own_words: str | None = None
    answers: bool = False  # it answers the customer's own text
    also: tuple[str, ...] = ()  # the keys of further sentences
    values: Mapping[str, str] = MappingProxyType({})


def tell_of_decision(update: CaseUpdate, decision: e.Decided, voice: Voice) -> None:
    plan, parcel = decision.plan, decision.snapshot
    blank = _blank_script(update, parcel, voice)
    script = script_for(plan, decision.facts, blank.tone, blank.channel, voice.cause, blank.language)
    if voice.promise and plan.tells_customer and plan.untaken is None:
        script = (script or blank)._replace(promise=voice.promise)
    choices = choices_in(plan, script.promise) if script else ()
    _draft(update, decision.decision_id, plan, parcel, script, voice, choices)


def tell_of_news(update: CaseUpdate, voice: Voice, day: date | None = None, choices: tuple[Choice, ...] = ()) -> None:
    """News that no decision brought. It takes the place of the case's last message."""
    parcel = update.snapshot()
    plan = _NOTHING_PLANNED.but(by=day, locker_id=update.state.slot)
    _draft(update, update.new_id("news"), plan, parcel, _blank_script(update, parcel, voice), voice, choices)


def tell_aside(update: CaseUpdate, voice: Voice, day: date | None = None, credit: float = 0) -> str | None:
    """It leaves the case's own message standing. Returns its id, if there is anything to send."""
    parcel = update.snapshot()
    plan = _NOTHING_PLANNED.but(by=day, credit=credit)
    return _draft(update, update.new_id("aside"), plan, parcel, _blank_script(update, parcel, voice), voice, aside=True)


def answer_at_once(update: CaseUpdate, voice: Voice) -> None:
    """For words that promise nothing, and so need not wait for dispatch."""
    if message_id := tell_aside(update, voice):
        move_message(update, update.state.messages[message_id], MessageStatus.QUEUED)


def _blank_script(update: CaseUpdate, parcel: Snapshot, voice: Voice) -> Script:
    customer, opted_out, policy = update.context.customer, update.context.opted_out, update.policy
    channel = channel_for(customer, opted_out, parcel, policy)
    if voice.answers and Channel.SMS in open_channels(customer, opted_out, policy):
        channel = Channel.SMS
    return Script(
        cause=voice.cause or Cause.ARRANGED,
        promise=voice.promise or Promise.NOTHING_MORE,
        tone=tone_for(customer, parcel, policy),
        channel=channel,
        language=language_for(customer, policy),
    )


def _draft(
    update: CaseUpdate,
    decision_id: str,
    plan: Plan,
    parcel: Snapshot,
    script: Script | None,
    voice: Voice,
    choices: tuple[Choice, ...] = (),
    aside: bool = False,
) -> str | None:
    policy = update.policy
    if voice.own_words and not policy.messages.enabled:
        raise RefusedError("This merchant's customers are sent no messages.")
    if not policy.messages.enabled or not (script or voice.own_words):
        return None

    manner = script or _blank_script(update, parcel, voice)
    if voice.own_words:
        letter = _in_own_words(update, voice.own_words, plan, manner)
    else:
        values = {"pickup_point": update.context.pickup_point or "", **voice.values}
        customer = update.context.customer
        occasion = Occasion(update.state.shipment_id, manner, plan, parcel, customer, values, voice.also, choices)
        letter = compose(occasion, policy, voice.wording)

    message_id = update.new_id("msg")
    update.record(
        e.MessageDrafted(
            at=update.at,
            message_id=message_id,
            decision_id=decision_id,
            priority=plan.priority,
            channel=manner.channel if letter.sms else Channel.EMAIL,
            tone=manner.tone,
            promise=script.promise if script else None,
            choices=choices,
            aside=aside,
            answers=voice.answers,
            group=_group(update, plan, letter),
            texts={form: text for form, text in letter._asdict().items() if text},
        )
    )
    return message_id


def _in_own_words(update: CaseUpdate, words: str, plan: Plan, script: Script) -> Letter:
    policy = update.policy
    letter = in_own_words(update.state.shipment_id, words, policy, script.language)
    if letter.sms is None and script.channel is Channel.SMS:
        raise RefusedError(f"That message is longer than {policy.messages.max_segments} SMS segments.")
    named = named_day(words, update.today)
    if named and named != plan.by and plan.resolution in (Resolution.RESCHEDULE, Resolution.PROCEED):
        told = day_in_words(plan.by) if plan.by else "no day"
        raise RefusedError(f"The message names {day_in_words(named)}, but dispatch has {told}. Give that day too.")
    return letter


def _group(update: CaseUpdate, plan: Plan, letter: Letter) -> str | None:
    """The same words to one customer about one order, or one incident."""
    parcel = update.state.parcel
    about = parcel.order_id or plan.incident_id
    if about is None or parcel.customer_id is None:
        return None
    words = letter.email.replace(update.state.shipment_id, "")
    return update.context.digest(f"{parcel.customer_id}|{parcel.merchant_id}|{about}|{words}")
