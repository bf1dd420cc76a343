"""Put the model's facts through the table, and its action past the vetoes, before anything is committed."""

from agents.hearing import Hearing
from agents.resolution import follows_the_table
from rules.policy.escalation import DISAGREEMENT
from rules.policy.vetoes import veto_referral
from rules.trajectory import AgentStep, AgentVerdict


def dry_run(hearing: Hearing) -> AgentStep | None:
    proposal = hearing.proposal
    assert proposal
    plan, agrees = proposal.plan, follows_the_table(hearing, proposal)
    disposition = plan.disposition if agrees else proposal.view.disposition
    vetoes = [] if agrees and plan.carries_on else hearing.vetoes(disposition, proposal.facts)
    verdict = AgentVerdict.VETOED if vetoes else AgentVerdict.PASSED if agrees else AgentVerdict.DISAGREED
    hearing.work.note(AgentStep.DRY_RUN, verdict, resolution=plan.resolution, vetoes=list(vetoes))
    if verdict is AgentVerdict.PASSED:
        hearing.opinion = hearing.opinion.but(facts=proposal.facts)
        return AgentStep.COMMUNICATION
    other = hearing.readers if agrees else proposal.by_the_table
    hearing.call(*(veto_referral(veto, hearing.policy) for veto in vetoes), DISAGREEMENT, views=(proposal.view, other))
    hearing.recommend(other)
    return None if vetoes else AgentStep.ARBITER  # a veto leaves nothing to arbitrate
