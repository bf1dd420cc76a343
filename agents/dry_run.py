"""Put the model's facts through the table, and its action past the vetoes, before anything is committed."""

from agents.case_review import CaseReview, Proposal
from agents.resolution import follows_the_table
from playbook.vocabulary import Veto
from rules.policy.escalation import DISAGREEMENT
from rules.policy.vetoes import veto_referral
from rules.trajectory import AgentStep, AgentVerdict


def dry_run(review: CaseReview) -> AgentStep | None:
    proposal = review.proposal
    assert proposal
    agrees = follows_the_table(review, proposal)
    vetoes = _vetoes(review, proposal, agrees)
    if agrees and not vetoes:
        review.calls.note(AgentStep.DRY_RUN, AgentVerdict.PASSED, resolution=proposal.plan.resolution, vetoes=[])
        review.opinion = review.opinion.but(facts=proposal.facts)
        return AgentStep.COMMUNICATION

    verdict = AgentVerdict.VETOED if vetoes else AgentVerdict.DISAGREED
    review.calls.note(AgentStep.DRY_RUN, verdict, resolution=proposal.plan.resolution, vetoes=list(vetoes))
    other = review.readers if agrees else proposal.by_the_table
    referrals = [veto_referral(veto, review.policy) for veto in vetoes]
    review.refer(*referrals, DISAGREEMENT, views=(proposal.view, other))
    review.recommend(other)
    if vetoes:
        return None  # a veto leaves nothing to arbitrate
    return AgentStep.ARBITER


def _vetoes(review: CaseReview, proposal: Proposal, agrees: bool) -> list[Veto]:
    if not agrees:
        return review.vetoes(proposal.view.disposition, proposal.facts)
    if proposal.plan.carries_on:
        return []
    return review.vetoes(proposal.plan.disposition, proposal.facts)
