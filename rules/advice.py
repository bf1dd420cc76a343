"""What the agents are told about an exception, and what they answer."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field, JsonValue

from playbook.schema import Policy
from playbook.vocabulary import Channel, Status, Tone
from playbook.wording.phrasebook import ENGLISH
from rules.facts import Facts, Reading, combined
from rules.frozen import Frozen
from rules.messages.script import Wording
from rules.policy.plan import Disposition, Plan, Referral, Snapshot
from rules.policy.table import plan_for, redirected
from rules.policy.vetoes import broken_vetoes


class DecidedBy(StrEnum):
    RULES = "rules"
    MODEL = "model"
    FALLBACK = "fallback"
    PERSON = "person"
    CUSTOMER = "customer"
    DEADLINE = "deadline"


class Spend(Frozen):
    tokens: int = 0
    cost: float = 0


class Sighting(NamedTuple):
    """One earlier scan of the shipment."""

    at: datetime
    status: Status


class Brief(NamedTuple):
    shipment_id: str
    status: Status
    note: str  # as written: mask it before any model sees it
    reading: Reading
    carried: Facts  # from scans of this case that no decision has covered yet; already part of the reading
    snapshot: Snapshot
    timeline: tuple[Sighting, ...]
    private: tuple[str, ...]  # the customer's known name, address, phone and email
    channel: Channel
    tone: Tone
    spent: Spend  # on this case so far
    language: str = ENGLISH  # the customer's


class Move(Frozen):
    """One step of the agents' work. Prose is kept apart, in `Advice.reasoning`, so that it can be erased."""

    step: str
    verdict: str
    model: str | None = None
    prompt_version: str | None = None
    findings: dict[str, JsonValue] = Field(default_factory=dict)  # enums and numbers only
    tokens_in: int | None = 0  # None where the server did not say
    tokens_out: int | None = 0
    tokens_cached: int = 0  # of those in
    tokens_guessed: int = 0  # from the text's length, for what the server did not say
    cost: float = 0
    seconds: float = 0
    shared: bool = False  # the answer came from another call, so none was made for it

    @property
    def tokens(self) -> int:
        return (self.tokens_in or 0) + (self.tokens_out or 0) + self.tokens_guessed


class View(Frozen):
    """One side of a disagreement."""

    agent: str
    disposition: Disposition
    facts: Facts | None = None
    clauses: tuple[str, ...] = ()
    move: int | None = None  # its place in the trajectory, and so of its reasoning


class Opinion(Frozen):
    """The part of the agents' answer that shapes a plan."""

    facts: Facts | None = None  # None where the local reading stands
    doubt: float = 0
    referrals: tuple[Referral, ...] = ()
    recommendation: Disposition | None = None  # counts only where a person decides
    views: tuple[View, ...] = ()


class Advice(NamedTuple):
    decided_by: DecidedBy
    opinion: Opinion
    trajectory: tuple[Move, ...] = ()
    reasoning: tuple[str, ...] = ()  # one for each move, or none at all
    wording: Wording | None = None


def facts_given(opinion: Opinion, reading: Reading, carried: Facts) -> Facts:
    if opinion.facts is None:
        return reading.facts
    facts = combined(carried, opinion.facts)
    return facts.but(day=reading.facts.day or facts.day, from_a_carrier=reading.facts.from_a_carrier)


def advised_plan(opinion: Opinion, reading: Reading, carried: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """Agents supply facts and the table decides. Whatever the local reading would escalate stays escalated."""
    facts = facts_given(opinion, reading, carried)
    plan = plan_for(facts, parcel, policy)
    if facts != reading.facts:
        local = plan_for(reading.facts, parcel, policy)
        plan = plan.but(priority=min(plan.priority, local.priority)).referring(*local.referrals)
    plan = plan.referring(*opinion.referrals)
    if plan.blocking and opinion.recommendation and opinion.recommendation.resolution is not plan.resolution:
        recommended = redirected(plan, opinion.recommendation, facts, parcel, policy).referring(*plan.referrals)
        if not broken_vetoes(recommended, facts, parcel.but(unfit=parcel.unfit or plan.unfit), policy):
            return recommended
    return plan
