"""Where the model and the local readers differ, or either is unsure, see whether the model agrees with itself."""

from collections import Counter

from agents.answers import Noted, facts_in, labels_of
from agents.casework import NoAnswerError
from agents.hearing import Hearing, Proposal
from agents.provider import OUTAGES
from rules.advice import Brief
from rules.facts import NO_FACTS, Facts
from rules.policy.escalation import DOUBT
from rules.policy.table import doubt_in, outcome_of
from rules.trajectory import AgentStep, AgentVerdict


def weigh_doubt(hearing: Hearing, threshold: float, samples: int) -> AgentStep | None:
    brief, proposal = hearing.brief, hearing.proposal
    assert proposal
    readers_doubt = doubt_in(brief.reading, brief.snapshot, hearing.policy)
    needs_samples = hearing.differs(proposal.plan) or proposal.unsure or readers_doubt > threshold
    doubt, upheld = _poll(hearing, proposal, samples) if needs_samples else (0, True)
    if not _may_settle(brief, proposal, threshold):
        doubt = max(doubt, readers_doubt)
    doubted = doubt > threshold or not upheld
    verdict = AgentVerdict.DOUBTED if doubted else AgentVerdict.PASSED
    hearing.work.note(AgentStep.UNCERTAINTY, verdict, doubt=doubt, readers_doubt=readers_doubt, upheld=upheld)
    hearing.opinion = hearing.opinion.but(doubt=doubt)
    if not doubted:
        return AgentStep.DRY_RUN
    hearing.call(DOUBT, views=(proposal.view, hearing.readers))
    hearing.recommend(proposal.by_the_table if upheld and doubt < 0.5 else hearing.readers)
    return None


def _may_settle(brief: Brief, proposal: Proposal, threshold: float) -> bool:
    """A model cannot settle the readers' doubt of an earlier note, which it has not seen, or explain away a danger."""
    danger = sum(rival.chance for rival in brief.reading.rivals if rival.facts.safety)
    return brief.carried == NO_FACTS and (proposal.facts.safety or danger <= threshold)


def _poll(hearing: Hearing, proposal: Proposal, samples: int) -> tuple[float, bool]:
    """The share that differ from the commonest outcome, and whether that outcome is the proposal's."""
    answers = hearing.work.sample(hearing.briefing.sample(), samples, lambda noted: _judge(hearing, noted))
    read = [_facts(hearing, answer) for answer in answers if isinstance(answer, Noted)]
    if not read and any(why in OUTAGES for why in answers):
        raise NoAnswerError
    votes = Counter(outcome_of(hearing.plan_for(facts)) for facts in read)
    most = max(votes.values(), default=0)
    return round(1 - most / samples, 3), most > 0 and votes[outcome_of(proposal.plan)] == most


def _facts(hearing: Hearing, noted: Noted) -> Facts:
    return hearing.with_known(facts_in(noted, hearing.brief.status))


def _judge(hearing: Hearing, noted: Noted) -> tuple[AgentVerdict, dict[str, object], str]:
    facts = _facts(hearing, noted)
    findings = {"facts": labels_of(facts), "delay_hours": facts.delay_hours}
    return AgentVerdict.SAMPLED, {**findings, "resolution": hearing.plan_for(facts).resolution}, ""
