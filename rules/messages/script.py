"""What a message has to say, apart from its words."""

from enum import StrEnum
from typing import NamedTuple

from playbook.reasons import Effect
from playbook.schema import Policy
from playbook.vocabulary import AT_THE_DOOR, DELAYS, Channel, Resolution, Situation, Step, Tone
from playbook.wording.phrasebook import ENGLISH, phrasebook_for
from rules.facts import AddressProblem, Facts
from rules.inputs import Customer
from rules.policy.plan import Plan, Snapshot
from rules.policy.vetoes import may_text


class Cause(StrEnum):
    """The keys under `happened` in the wording that code itself names. A policy may add others."""

    MISSED = "missed"
    NO_ACCESS = "no_access"
    ADDRESS = "address"
    UNIT = "unit"
    SCUFFED = "scuffed"
    DAMAGED = "damaged"
    REFUSED = "refused"
    DELAYED = "delayed"
    SPOILED = "spoiled"
    LOST = "lost"
    PROBLEM = "problem"
    ANSWERED = "answered"
    NO_ANSWER = "no_answer"
    NOT_COLLECTED = "not_collected"
    ARRANGED = "arranged"
    READY_FOR_PICKUP = "ready_for_pickup"
    PROMISE_MISSED = "promise_missed"


class Promise(StrEnum):
    """What we are doing about it."""

    REDELIVER = "redeliver"
    ESTIMATE = "estimate"
    NO_ESTIMATE = "no_estimate"
    ASK_ACCESS = "ask_access"
    ASK_ADDRESS = "ask_address"
    ASK_DAMAGE = "ask_damage"
    LOCKER = "locker"
    DEPOT_PICKUP = "depot_pickup"
    CHECKING = "checking"
    REPLACE = "replace"
    RETURN = "return"
    INSPECT = "inspect"
    CONFIRMED = "confirmed"
    NOTED = "noted"
    ON_ITS_WAY = "on_its_way"
    ASK_DAY = "ask_day"
    LOOKING = "looking"
    CARRIER_DAY = "carrier_day"
    ASK_CARRIER = "ask_carrier"
    NOTHING_MORE = "nothing_more"  # what happened is all that there is to say

    @property
    def is_about_the_day(self) -> bool:
        """It is worth nothing once the parcel has moved on."""
        return self in _ABOUT_THE_DAY


_ABOUT_THE_DAY = frozenset(
    {Promise.REDELIVER, Promise.ESTIMATE, Promise.NO_ESTIMATE, Promise.CARRIER_DAY, Promise.NOTHING_MORE}
)


class Choice(StrEnum):
    REDELIVER = "redeliver"
    LOCKER = "locker"
    AS_IT_IS = "as_it_is"
    REPLACEMENT = "replacement"

    @property
    def digit(self) -> int:
        """Fixed, so that a late reply to an earlier text still means what that text said."""
        return 1 if self in (Choice.REDELIVER, Choice.AS_IT_IS) else 2


class Script(NamedTuple):
    """Messages with one script can share their wording."""

    cause: str  # a key under `happened` in the wording
    promise: Promise
    tone: Tone
    channel: Channel
    language: str = ENGLISH


class Wording(NamedTuple):
    """What happened and what comes next, with placeholders. Code adds the greeting, credit, choices and footer."""

    script: Script
    text: str


_CAUSES = {
    Situation.FIRST_ATTEMPT: Cause.MISSED,
    Situation.SECOND_ATTEMPT: Cause.MISSED,
    Situation.LAST_ATTEMPT: Cause.MISSED,
    Situation.LAST_ATTEMPT_NO_LOCKER: Cause.MISSED,
    Situation.LAST_ATTEMPT_PERISHABLE: Cause.SPOILED,
    Situation.ADDRESS_NOT_FOUND: Cause.ADDRESS,
    Situation.ADDRESS_UNINHABITABLE: Cause.ADDRESS,
    Situation.MINOR_DAMAGE: Cause.SCUFFED,
    Situation.MODERATE_DAMAGE: Cause.DAMAGED,
    Situation.MODERATE_DAMAGE_PERISHABLE: Cause.DAMAGED,
    Situation.SEVERE_DAMAGE: Cause.DAMAGED,
    Situation.UNKNOWN_DAMAGE: Cause.DAMAGED,
    Situation.DAMAGED_DELIVERED: Cause.DAMAGED,
    Situation.REFUSED_DAMAGED: Cause.DAMAGED,
    Situation.REFUSED: Cause.REFUSED,
    Situation.DELAY: Cause.DELAYED,
    Situation.PERISHABLE_LONG_DELAY: Cause.DELAYED,
    Situation.PERISHABLE_UNKNOWN_DELAY: Cause.DELAYED,
    Situation.LOST: Cause.LOST,
}
_QUESTIONS = {Cause.MISSED: Promise.ASK_ACCESS, Cause.DAMAGED: Promise.ASK_DAMAGE, Cause.DELAYED: Promise.ASK_DAY}
_PROMISES = {
    Resolution.REROUTE_TO_LOCKER: Promise.LOCKER,
    Resolution.REPLACE: Promise.REPLACE,
    Resolution.RETURN_TO_SENDER: Promise.RETURN,
}


def script_for(
    plan: Plan, facts: Facts, tone: Tone, channel: Channel, cause: str | None = None, language: str = ENGLISH
) -> Script | None:
    """None where there is nothing to tell the customer."""
    if plan.carries_on or not plan.tells_customer or (facts.injection and plan.holds):
        return None
    cause = cause or _cause(plan, facts)
    promise = _promise(plan, facts)
    return Script(cause, promise, tone, channel, language) if promise else None


def choices_in(plan: Plan, promise: Promise) -> tuple[Choice, ...]:
    if promise is Promise.ASK_DAMAGE:
        return (Choice.AS_IT_IS, Choice.REPLACEMENT)
    if plan.awaits_pickup:
        return (Choice.REDELIVER,)
    if Step.OFFER_LOCKER in plan.steps:
        return (Choice.LOCKER,) if plan.asks else (Choice.REDELIVER, Choice.LOCKER)
    return ()


def tone_for(customer: Customer | None, parcel: Snapshot, policy: Policy) -> Tone:
    return (customer and customer.tone_preference) or policy.messages.tones[parcel.tier]


def language_for(customer: Customer | None, policy: Policy) -> str:
    return phrasebook_for(policy, customer.language if customer else None).language


def channel_for(customer: Customer | None, opted_out: bool, parcel: Snapshot, policy: Policy) -> Channel:
    wanted = (customer and customer.preferred_channel) or policy.messages.channels[parcel.tier]
    reachable = open_channels(customer, opted_out, policy)
    return wanted if wanted in reachable or not reachable else reachable[0]


def open_channels(customer: Customer | None, opted_out: bool, policy: Policy) -> list[Channel]:
    if customer is None:
        return []
    reaches = {Channel.SMS: customer.phone and may_text(customer, opted_out, policy), Channel.EMAIL: customer.email}
    return [channel for channel, is_open in reaches.items() if is_open]


def _cause(plan: Plan, facts: Facts) -> str:
    cause = _CAUSES.get(plan.situation, Cause.PROBLEM)
    if plan.wording and cause is not Cause.SPOILED:
        return plan.wording
    if cause is Cause.MISSED and facts.no_access:
        return Cause.NO_ACCESS
    if cause is Cause.ADDRESS and facts.address is AddressProblem.UNIT_MISSING:
        return Cause.UNIT
    return cause


def _promise(plan: Plan, facts: Facts) -> Promise | None:
    if plan.untaken:
        return Promise.CARRIER_DAY if plan.by else Promise.ASK_CARRIER
    if Effect.NO_ACTION in plan.effects:
        return Promise.NOTHING_MORE
    if plan.resolution is Resolution.PROCEED:
        return Promise.INSPECT if Step.INSPECT in plan.steps else None
    if plan.resolution is not Resolution.RESCHEDULE:
        return _PROMISES[plan.resolution]
    if plan.asks and plan.silence:
        return _QUESTIONS.get(_CAUSES.get(plan.situation, Cause.PROBLEM), Promise.ASK_ADDRESS)
    if plan.holds:
        return Promise.DEPOT_PICKUP if plan.awaits_pickup else Promise.CHECKING
    if plan.by is None:
        return Promise.NO_ESTIMATE
    if Effect.ASKED_FOR in plan.effects:
        return Promise.CONFIRMED
    was_at_the_door = facts.attempted or plan.situation in AT_THE_DOOR
    return Promise.REDELIVER if was_at_the_door and plan.situation not in DELAYS else Promise.ESTIMATE
