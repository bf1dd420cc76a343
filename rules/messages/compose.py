"""Fill wording with names, dates, places and amounts, for both channels."""

from collections.abc import Iterator
from typing import NamedTuple

from playbook.schema import Policy
from playbook.vocabulary import Channel, Resolution, Step, Tone
from rules.inputs import Customer
from rules.messages import templates
from rules.messages.checks import PLACEHOLDER, wording_faults
from rules.messages.script import Cause, Promise, Script, Wording, choices_in
from rules.messages.sms import segments, to_gsm
from rules.messages.templates import in_tone, template_for
from rules.policy.plan import Plan, Snapshot

MAX_EMAIL_LENGTH = 4_000

_OUR_FAULT = frozenset({Cause.SCUFFED, Cause.DAMAGED, Cause.DELAYED, Cause.SPOILED, Cause.LOST})
_IF_NO_ANSWER = {Resolution.RETURN_TO_SENDER: templates.ELSE_RETURNED, Resolution.REPLACE: templates.ELSE_REPLACED}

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


def compose(occasion: Occasion, policy: Policy, wording: Wording | None = None) -> Letter:
    """Wording written for another script, as when the last locker slot has since gone, gives way to the template."""
    script, values = occasion.script, _values(occasion, policy)
    bodies = dict.fromkeys(Channel, template_for(script))
    if wording and wording.script == script and not wording_faults(wording):
        bodies[script.channel] = " ".join(wording.text.split())
    drafts = _sms_drafts(occasion, bodies[Channel.SMS], values)
    return Letter(
        sms=next((draft for draft in drafts if fits(draft, policy)), None),
        email=_fill(_email(occasion, bodies[Channel.EMAIL], values), values),
        subject=_fill(templates.SUBJECT, values),
    )


def in_own_words(shipment_id: str, text: str, policy: Policy) -> Letter:
    """A person's text goes as it is. An SMS still says who we are and how to stop."""
    sms = " ".join(text.split())
    sms = sms if policy.company.lower() in sms.lower() else f"{policy.company}: {sms}"
    sms = to_gsm(sms if templates.OPT_OUT in sms else f"{sms} {templates.OPT_OUT}")
    subject = _fill(templates.SUBJECT, {"company": policy.company, "parcel": _one_line(shipment_id)})
    return Letter(sms if fits(sms, policy) else None, text.strip(), subject)


def fits(sms: str, policy: Policy) -> bool:
    return segments(sms) <= policy.messages.max_segments


def _fill(text: str, values: dict[str, str]) -> str:
    """One pass, so that a brace in someone's name stays a brace."""
    return PLACEHOLDER.sub(lambda name: values[name[1]], text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _values(occasion: Occasion, policy: Policy) -> dict[str, str]:
    shipment_id, script, plan, parcel, customer = occasion
    locker = next((locker for locker in parcel.lockers if locker.locker_id == plan.locker_id), None)
    return {
        "company": policy.company,
        "name": _name(customer, script.tone),
        "parcel": _one_line(shipment_id),
        "date": f"{plan.by:%a %b} {plan.by.day}" if plan.by else "",
        "hours": f"{plan.silence.hours:g}" if plan.silence else "",
        "locker_address": _one_line(locker.address) if locker else "",
        "locker_hours": _one_line(locker.operating_hours) if locker else "",
        "credit": _money(plan.credit, policy),
        "active_credit": _money(customer.active_credit if customer else 0, policy),
    }


def _name(customer: Customer | None, tone: Tone) -> str:
    words = ((customer and customer.name) or "").split()
    if not words or words[-1].strip(".").upper() in _NOT_GIVEN_NAMES:
        return " ".join(words)
    if len(words) > 1 and words[0].endswith(","):  # "Ng, Alice"
        words = [*words[1:], words[0].removesuffix(",")]
    # "Dr. Ng" does not start with a first name.
    return words[0] if tone is Tone.CASUAL and not words[0].endswith(".") else " ".join(words)


def _money(amount: float, policy: Policy) -> str:
    return f"{policy.currency_symbol}{amount:.2f}".removesuffix(".00")


def _essentials(occasion: Occasion) -> list[str]:
    plan, tone = occasion.plan, occasion.script.tone
    if_no_answer = _IF_NO_ANSWER.get(plan.silence.then) if plan.silence and plan.silence.then else None
    credit = in_tone(templates.CREDIT, tone) if plan.credit else None
    return [sentence for sentence in (if_no_answer, credit) if sentence]


def _courtesies(occasion: Occasion) -> list[str]:
    _, script, plan, _, customer = occasion
    inspected = Step.INSPECT in plan.steps and script.promise is not Promise.INSPECT
    relevant = {
        templates.ALSO_INSPECT: inspected and script.cause is not Cause.DELAYED,
        templates.WE_INSPECT: inspected and script.cause is Cause.DELAYED,
        templates.TIME_WINDOW: Step.OFFER_WINDOW in plan.steps,
        templates.ACTIVE_CREDIT: bool(customer and customer.active_credit > 0) and script.cause in _OUR_FAULT,
    }
    return [in_tone(sentence, script.tone) for sentence, is_relevant in relevant.items() if is_relevant]


def _greeting(values: dict[str, str], tone: Tone) -> str:
    return in_tone(templates.GREETING if values["name"] else templates.GREETING_NO_NAME, tone)


def _email(occasion: Occasion, body: str, values: dict[str, str]) -> str:
    script = occasion.script
    options = " or ".join(templates.CHOICES[choice] for choice in choices_in(occasion.plan, script.promise))
    offer = [f"You can choose {options}."] if options else []
    message = " ".join([body, *_essentials(occasion), *offer, *_courtesies(occasion)])
    return f"{_greeting(values, script.tone)}\n\n{message}\n\n{in_tone(templates.SIGN_OFF, script.tone)}\n{{company}}"


def _sms_drafts(occasion: Occasion, body: str, values: dict[str, str]) -> Iterator[str]:
    """From the fullest text to the barest that still says everything required."""
    script = occasion.script
    options = [f"{c.digit} for {templates.CHOICES[c]}" for c in choices_in(occasion.plan, script.promise)]
    required = [*_essentials(occasion), *([f"Reply {' or '.join(options)}."] if options else [])]
    template, courtesies = template_for(script), _courtesies(occasion)
    greeted = f"{_greeting(values, script.tone)} {body[0].lower()}{body[1:]}" if values["name"] else body
    for sentences in ([greeted, *required, *courtesies], [body, *required, *courtesies], [template, *required]):
        yield _sms(sentences, values)
    clipped = {"parcel": values["parcel"][-10:], "locker_address": values["locker_address"].partition(",")[0]}
    yield _sms([template, *required], values | clipped)


def _sms(sentences: list[str], values: dict[str, str]) -> str:
    return to_gsm(_fill(" ".join(["{company}:", *sentences, templates.OPT_OUT]), values))
