"""Where the model and the local readers differ, or either is unsure, see whether the model agrees with itself."""

from collections import Counter

from agents.answers import Noted
from agents.case_calls import NoAnswerError
from agents.case_review import CaseReview, Proposal, findings_in
from agents.provider import OUTAGES
from agents.reported import facts_in
from rules.advice import Brief
from rules.facts import NO_FACTS
from rules.policy.escalation import DOUBT
from rules.policy.table import doubt_in
from rules.trajectory import AgentStep, AgentVerdict


def weigh_doubt(review: CaseReview, threshold: float, samples: int) -> AgentStep | None:
    brief, proposal = review.brief, review.proposal
    assert proposal
    readers_doubt = doubt_in(brief.reading, brief.snapshot, review.policy)
    needs_samples = review.differs(proposal.facts) or proposal.unsure or readers_doubt > threshold
    doubt, upheld = 0.0, True
    if needs_samples:
        doubt, upheld = _poll(review, proposal, samples)
    if not _may_settle(brief, proposal, threshold):
        doubt = max(doubt, readers_doubt)
    doubted = doubt > threshold or not upheld
    verdict = AgentVerdict.DOUBTED if doubted else AgentVerdict.PASSED
    review.calls.note(AgentStep.UNCERTAINTY, verdict, doubt=doubt, readers_doubt=readers_doubt, upheld=upheld)
    review.opinion = review.opinion.but(doubt=doubt)
    if not doubted:
        return AgentStep.DRY_RUN
    review.refer(DOUBT, views=(proposal.view, review.readers))
    review.recommend(proposal.by_the_table if upheld and doubt < 0.5 else review.readers)
    return None


def _may_settle(brief: Brief, proposal: Proposal, threshold: float) -> bool:
    """A model cannot settle the readers' doubt of an earlier note, which it has not seen, or explain away a danger."""
    danger = sum(rival.chance for rival in brief.reading.rivals if rival.facts.safety)
    return brief.carried == NO_FACTS and (proposal.facts.safety or danger <= threshold)


def _poll(review: CaseReview, proposal: Proposal, samples: int) -> tuple[float, bool]:
    """The share that differ from the commonest outcome, and whether that outcome is the proposal's."""
    answers = review.calls.sample(review.briefing.sample(), samples, lambda noted: _describe(review, noted))
    read = [facts_in(answer, review.brief, review.policy) for answer in answers if isinstance(answer, Noted)]
    if not read and any(why in OUTAGES for why in answers):
        raise NoAnswerError
    votes = Counter(review.outcome(facts) for facts in read)
    most = max(votes.values(), default=0)
    upheld = most > 0 and votes[review.outcome(proposal.facts)] == most
    return round(1 - most / samples, 3), upheld


def _describe(review: CaseReview, noted: Noted) -> tuple[AgentVerdict, dict[str, object], str]:
    facts = facts_in(noted, review.brief, review.policy)
    return AgentVerdict.SAMPLED, findings_in(facts) | {"resolution": review.plan_for(facts).resolution}, ""
