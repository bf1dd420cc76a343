"""Does a decision hold together, and does its message say what was decided?"""

import re
from collections.abc import Iterator

from evaluation.handled import Handled, Message
from evaluation.judges.findings import Finding, finding
from playbook.schema import Policy
from playbook.vocabulary import Channel, Resolution, Step
from rules.events import Decided
from rules.messages.sms import segments, to_gsm
from rules.policy.plan import Plan

# Shorter runs of words, such as "could not find the address", are shared by chance.
_WORDS_IN_A_QUOTATION = 9
_ID_ENDING = 10  # a long id is cut to this to fit an SMS

_PROMISES = {
    Resolution.REPLACE: re.compile(r"\breplac(?:e|ed|ing|ement)\b"),
    Resolution.REROUTE_TO_LOCKER: re.compile(r"\blocker\b"),
    Resolution.RETURN_TO_SENDER: re.compile(r"\bsender\b"),
}
_PLACEHOLDER = re.compile(r"\{[a-z_]{1,30}\}")


def coherence_findings(row: Handled, decision: Decided, policy: Policy) -> list[Finding]:
    found = [*_within_the_plan(decision.plan), *_whether_to_write(row.message, decision)]
    if row.message:
        found += [*_omissions(row, row.message, decision, policy), *_additions(row, row.message, decision, policy)]
    return found


def is_owed_a_message(decision: Decided) -> bool:
    plan = decision.plan
    nothing_to_say = plan.resolution is Resolution.PROCEED and Step.INSPECT not in plan.steps
    return not (plan.blocking or plan.carries_on or nothing_to_say or (decision.facts.injection and plan.holds))


def _within_the_plan(plan: Plan) -> Iterator[Finding]:
    reroutes = plan.resolution is Resolution.REROUTE_TO_LOCKER
    faults = {
        "An exception is resolved as N/A.": plan.resolution is Resolution.NOT_APPLICABLE,
        "The parcel is rerouted and no locker is named.": reroutes and not plan.locker_id,
        "A locker is named and the parcel is not rerouted.": not reroutes and plan.locker_id,
        f"The parcel is both held and set to {plan.resolution}.": (
            plan.holds and plan.resolution is not Resolution.RESCHEDULE
        ),
        "The credit and the CREDIT step disagree.": bool(plan.credit) != (Step.CREDIT in plan.steps),
        "The decision cites no clause.": not plan.clauses,
    }
    return (finding(fault, *plan.clauses[:1]) for fault, is_present in faults.items() if is_present)


def _whether_to_write(message: Message | None, decision: Decided) -> Iterator[Finding]:
    if message and decision.plan.blocking:
        yield finding("The customer is written to before a person has decided.", "M2")
    if not message and is_owed_a_message(decision):
        yield finding("The customer is told nothing.", "M2")


def _omissions(row: Handled, message: Message, decision: Decided, policy: Policy) -> Iterator[Finding]:
    plan, text = decision.plan, _plain(message.text)
    due = {
        ("who we are", "M2"): policy.company,
        ("the parcel", "M2"): (row.shipment_id or "")[-_ID_ENDING:],
        ("the date", "M2"): f"{plan.by:%b} {plan.by.day}" if plan.by else "",
        ("the credit", "M2"): _money(plan.credit, policy) if plan.credit else "",
    }
    for locker in decision.snapshot.lockers:
        if locker.locker_id == plan.locker_id:
            due["the locker's address", "M3"] = locker.address.partition(",")[0]
            due["the locker's hours", "M3"] = locker.operating_hours
            due["the option of home redelivery", "M3"] = "redelivery"
    for (what, clause), words in due.items():
        if _plain(words) not in text:
            yield finding(f"The message leaves out {what}.", clause)


def _additions(row: Handled, message: Message, decision: Decided, policy: Policy) -> Iterator[Finding]:
    wording = _own_wording(row, message, policy)
    for resolution, promise in _PROMISES.items():
        if promise.search(wording) and resolution not in _may_be_mentioned(decision.plan):
            yield finding(f"The message speaks of {resolution}, and the decision is {decision.plan.resolution}.", "M2")
    if "credit" in wording and not decision.plan.credit and not (row.customer and row.customer.active_credit):
        yield finding("The message speaks of a credit that was not given.", "M2", "C1")
    if _PLACEHOLDER.search(wording):
        yield finding("The message has a placeholder left in it.", "M2")
    if not _runs_of_words(row.note).isdisjoint(_runs_of_words(message.text)):
        yield finding("The message quotes the driver's note.", "M2")
    if message.channel is Channel.SMS and segments(message.text) > policy.messages.max_segments:
        yield finding(f"The SMS takes {segments(message.text)} segments.", "M4")


def _may_be_mentioned(plan: Plan) -> set[Resolution | None]:
    """The course taken, any that is on offer, and any that follows if the customer does nothing."""
    return {
        plan.resolution,
        plan.silence.then if plan.silence else None,
        Resolution.REROUTE_TO_LOCKER if Step.OFFER_LOCKER in plan.steps else None,
        Resolution.REPLACE if plan.asks and "damage" in plan.situation else None,
        Resolution.RETURN_TO_SENDER if plan.awaits_pickup else None,
    }


def _own_wording(row: Handled, message: Message, policy: Policy) -> str:
    """Without names and ids, since a Mr Locker is promised no locker."""
    text, name = _plain(message.text), (row.customer and row.customer.name) or ""
    shipment_id = row.shipment_id or ""
    for filled in (shipment_id, shipment_id[-_ID_ENDING:], policy.company, name, *name.split()[:1]):
        if filled:
            text = re.sub(rf"(?<!\w){re.escape(_plain(filled))}(?!\w)", "", text)
    return text


def _plain(text: str) -> str:
    return " ".join(to_gsm(text).casefold().split())


def _money(amount: float, policy: Policy) -> str:
    return policy.currency_symbol + f"{amount:.2f}".removesuffix(".00")


def _runs_of_words(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(*(words[start:] for start in range(_WORDS_IN_A_QUOTATION)), strict=False))
