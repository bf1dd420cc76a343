"""How far a model is trusted. The agents do the same work in each role, and the role says what comes of it."""

from enum import StrEnum
from typing import assert_never

from playbook.schema import Policy
from rules.advice import Advice, Brief, Move, Opinion, View, advised_plan
from rules.policy.escalation import DOUBT
from rules.policy.plan import Plan
from rules.policy.table import outcome_of, plan_for
from rules.trajectory import AgentStep, AgentVerdict


class Role(StrEnum):
    SHADOW = "shadow"  # its answer is recorded, and changes nothing
    DOUBT = "doubt"  # it may send a case to a person
    SETTLE = "settle"  # it may also settle the readers' doubt, have its reading acted on, and write to customers


def in_role(role: Role, by_models: Advice, by_tables: Advice, brief: Brief, policy: Policy) -> Advice:
    """`policy` is the parcel's own."""
    match role:
        case Role.SETTLE:
            return by_models
        case Role.DOUBT:
            return _raising_doubt(by_models, by_tables, brief, policy)
        case Role.SHADOW:
            return _in_shadow(by_models, by_tables, brief, policy)
        case _:
            assert_never(role)


def _in_shadow(by_models: Advice, by_tables: Advice, brief: Brief, policy: Policy) -> Advice:
    plan = _plan(by_models.opinion, brief, policy)
    recorded = Move(
        step=AgentStep.SHADOW,
        verdict=AgentVerdict.RECORDED,
        findings={
            "decided_by": by_models.decided_by,
            "reason": plan.reason,
            "resolution": plan.resolution,
            "person": plan.person,
        },
    )
    trajectory = (*by_models.trajectory, recorded, *by_tables.trajectory[1:])
    return by_tables._replace(trajectory=trajectory, reasoning=_padded(by_models.reasoning, len(trajectory)))


def _raising_doubt(by_models: Advice, by_tables: Advice, brief: Brief, policy: Policy) -> Advice:
    """The readers' facts and their doubt stand. Only a danger or an injection is added to the facts."""
    theirs = by_models.opinion
    local = plan_for(brief.reading.facts, brief.snapshot, policy)
    referrals = (*by_tables.opinion.referrals, *theirs.referrals)
    opinion = Opinion(doubt=max(by_tables.opinion.doubt, theirs.doubt), views=theirs.views)

    if theirs.facts:
        read = plan_for(theirs.facts, brief.snapshot, policy)
        if outcome_of(read) != outcome_of(local):
            referrals = (*referrals, DOUBT)
            views = (
                View(agent="resolution_agent", disposition=read.disposition, facts=theirs.facts, clauses=read.clauses),
                View(agent="readers", disposition=local.disposition, facts=brief.reading.facts, clauses=local.clauses),
            )
            opinion = opinion.but(views=theirs.views or views)
        if theirs.facts.safety or theirs.facts.injection:
            facts = brief.reading.facts.but(safety=theirs.facts.safety, injection=theirs.facts.injection)
            opinion = opinion.but(facts=facts)
    return by_models._replace(opinion=opinion.but(referrals=tuple(dict.fromkeys(referrals))), wording=None)


def _plan(opinion: Opinion, brief: Brief, policy: Policy) -> Plan:
    return advised_plan(opinion, brief.reading, brief.carried, brief.snapshot, policy)


def _padded(reasoning: tuple[str, ...], length: int) -> tuple[str, ...]:
    return (*reasoning, *[""] * (length - len(reasoning)))
