"""Gather what a message says: its sentences, and the names, dates, places and amounts that fill them."""

from collections.abc import Mapping
from textwrap import shorten
from types import MappingProxyType
from typing import NamedTuple

from playbook.reasons import AWAITING_PICKUP
from playbook.schema import Policy
from playbook.vocabulary import Channel, Resolution, Situation, Step, Tone
from playbook.wording.phrasebook import Phrasebook, phrasebook_for
from rules.inputs import Customer
from rules.messages.checks import wording_faults
from rules.messages.layout import Content, as_email, as_sms, fits
from rules.messages.script import Cause, Choice, Promise, Script, Wording, choices_in
from rules.messages.sms import to_gsm
from rules.messages.templates import template_for
from rules.policy.plan import Plan, Snapshot

MAX_EMAIL_LENGTH = 4_000
_LONGEST_PLACE = 100  # of a pickup point, or of the customer's own words for a place

_OUR_FAULT = frozenset({Cause.SCUFFED, Cause.DAMAGED, Cause.DELAYED, Cause.SPOILED, Cause.LOST})
_IF_NO_ANSWER = {Resolution.RETURN_TO_SENDER: "extras.else_returned", Resolution.REPLACE: "extras.else_replaced"}

_NOT_GIVEN_NAMES = frozenset({"CO", "CORP", "GMBH", "INC", "JR", "LLC", "LLP", "LTD", "PLC", "SR"})


class Letter(NamedTuple):
    """One message in both forms, because the channel can change before it is sent."""

    sms: str | None  # None if it cannot be made to fit
    email: str
    subject: str


class Occasion(NamedTuple):
    shipment_id: str
    script: Script
    plan: Plan
    parcel: Snapshot
    customer: Customer | None
    values: Mapping[str, str] = MappingProxyType({})  # for placeholders that the plan cannot fill: depot_address
    also: tuple[str, ...] = ()  # the keys of further sentences that it must have
    choices: tuple[Choice, ...] | None = None  # by default, those that go with the plan


def compose(occasion: Occasion, policy: Policy, wording: Wording | None = None) -> Letter:
    """Wording written for another script, as when the last locker slot has since gone, gives way to the template."""
    script = occasion.script
    book = phrasebook_for(policy, script.language)
    content = Content(
        book=book,
        tone=script.tone,
        template=template_for(script, policy),
        values=_values(occasion, book),
        required=_required(occasion),
        courtesies=_courtesies(occasion),
        choices=choices_in(occasion.plan, script.promise) if occasion.choices is None else occasion.choices,
    )
    bodies = dict.fromkeys(Channel, content.template)
    if wording and wording.script == script and not wording_faults(wording, policy):
        bodies[script.channel] = _one_line(wording.text)
    return Letter(
        sms=as_sms(content, bodies[Channel.SMS]),
        email=as_email(content, bodies[Channel.EMAIL]),
        subject=book.say("frame.subject", script.tone, parcel=content.values["parcel"]),
    )


def in_own_words(shipment_id: str, text: str, policy: Policy, language: str | None = None) -> Letter:
    """A person's text goes as it is. An SMS still says who we are and how to stop."""
    book = phrasebook_for(policy, language)
    sms = _one_line(text)
    if policy.company.lower() not in sms.lower():
        sms = f"{policy.company}: {sms}"
    opt_out = book.say("frame.opt_out")
    if opt_out not in sms:
        sms = f"{sms} {opt_out}"
    sms = to_gsm(sms)
    subject = book.say("frame.subject", parcel=_one_line(shipment_id))
    return Letter(sms if fits(sms, policy) else None, text.strip(), subject)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _values(occasion: Occasion, book: Phrasebook) -> dict[str, str]:
    plan, customer = occasion.plan, occasion.customer
    values = {
        "company": book.policy.company,
        "name": _name(customer, occasion.script.tone),
        "parcel": occasion.shipment_id,
        "credit": book.money(plan.credit),
    }
    if plan.by:
        values["date"] = book.date(plan.by)
    if plan.silence:
        values["hours"] = book.number(plan.silence.hours)
    if customer:
        values["active_credit"] = book.money(customer.active_credit)
    for locker in occasion.parcel.lockers:
        if locker.locker_id == plan.locker_id:
            values["locker_address"] = locker.address
            values["locker_hours"] = locker.operating_hours
    if depot := occasion.parcel.depot:
        values["depot_address"] = depot.address
        values["depot_hours"] = depot.operating_hours
    values.update({name: shorten(text, _LONGEST_PLACE, placeholder="...") for name, text in occasion.values.items()})
    return {name: _one_line(value) for name, value in values.items()}


def _name(customer: Customer | None, tone: Tone) -> str:
    words = ((customer and customer.name) or "").split()
    if not words or words[-1].strip(".").upper() in _NOT_GIVEN_NAMES:
        return " ".join(words)
    if len(words) > 1 and words[0].endswith(","):  # "Ng, Alice"
        words = [*words[1:], words[0].removesuffix(",")]
    starts_with_title = words[0].endswith(".")  # "Dr. Ng"
    if tone is Tone.CASUAL and not starts_with_title:
        return words[0]
    return " ".join(words)


def _required(occasion: Occasion) -> tuple[str, ...]:
    plan = occasion.plan
    keys = list(occasion.also)
    if occasion.script.promise is Promise.DEPOT_PICKUP:
        keys.append("extras.depot_address" if occasion.parcel.depot else "extras.depot_unknown")
    if plan.reason == AWAITING_PICKUP and occasion.script.promise is Promise.NOTHING_MORE:
        keys.append("extras.pickup_point" if occasion.values.get("pickup_point") else "extras.pickup_unknown")
        keys += ["extras.collect_by"] if plan.by else []
    if plan.silence and plan.silence.then in _IF_NO_ANSWER:
        keys.append(_IF_NO_ANSWER[plan.silence.then])
    if plan.credit:
        keys.append("extras.credit")
    return tuple(keys)


def _courtesies(occasion: Occasion) -> tuple[str, ...]:
    script, plan, customer = occasion.script, occasion.plan, occasion.customer
    keys = []
    if Step.INSPECT in plan.steps and script.promise is not Promise.INSPECT:
        keys.append("extras.we_inspect" if plan.situation is Situation.DELAY else "extras.please_inspect")
    if Step.OFFER_WINDOW in plan.steps:
        keys.append("extras.time_window")
    if customer and customer.active_credit > 0 and script.cause in _OUR_FAULT:
        keys.append("extras.active_credit")
    return tuple(keys)
