"""The critic reads the resolution agent's findings, and never its reasoning."""

from agents.answers import Critique
from agents.case_review import CaseReview, findings_of
from playbook.vocabulary import Situation
from rules.advice import View
from rules.policy.escalation import DISAGREEMENT
from rules.trajectory import AgentStep, AgentVerdict

ROUNDS = 2
_FEWEST_WORDS_OF_A_GAP = 3

# All that a note can add to a reason which a column or a code gave.
_DAMAGE = (
    Situation.MINOR_DAMAGE,
    Situation.MODERATE_DAMAGE,
    Situation.MODERATE_DAMAGE_PERISHABLE,
    Situation.SEVERE_DAMAGE,
    Situation.UNKNOWN_DAMAGE,
    Situation.REFUSED_DAMAGED,
    Situation.DAMAGED_DELIVERED,
)
_DANGER = (Situation.SAFETY, Situation.SAFETY_DELIVERED, Situation.INJECTION, Situation.INJECTION_DELIVERED)


def criticise(review: CaseReview) -> AgentStep:
    proposal = review.proposal
    assert proposal
    task = review.briefing.critic(findings_of(proposal.view))
    critique = review.calls.ask(task, lambda said: _describe(review, said), strong=True)
    verdict = _verdict(review, critique)
    if verdict is AgentVerdict.ACCEPT or _can_be_set_aside(review, critique):
        review.objection = None
        return AgentStep.UNCERTAINTY
    review.objection = (_view(review, critique), review.calls.reasoning[-1])
    review.rejected.append(proposal)
    if verdict is AgentVerdict.REVISE and len(review.rejected) < ROUNDS:
        return AgentStep.RESOLUTION
    return disagree(review)


def disagree(review: CaseReview) -> AgentStep:
    assert review.proposal
    assert review.objection
    review.refer(DISAGREEMENT, views=(review.proposal.view, review.objection[0]))
    review.recommend(review.readers)
    review.objection = None
    return AgentStep.ARBITER


def _describe(review: CaseReview, critique: Critique) -> tuple[AgentVerdict, dict[str, object], str]:
    cited = list(review.handbook.known([critique.clause]))
    return _verdict(review, critique), {"resolution": critique.resolution, "clauses": cited}, critique.gap


def _verdict(review: CaseReview, critique: Critique) -> AgentVerdict:
    if critique.verdict != "revise":
        return AgentVerdict(critique.verdict)
    assert review.proposal
    proposed = review.proposal.view
    cited = review.handbook.known([critique.clause])
    names_a_gap = len(critique.gap.split()) >= _FEWEST_WORDS_OF_A_GAP
    asks_for_no_change = cited == proposed.clauses and critique.resolution is proposed.disposition.resolution
    if not cited or not names_a_gap or asks_for_no_change or _doubts_a_given_reason(review, critique):
        return AgentVerdict.UNGROUNDED
    return AgentVerdict.REVISE


def _can_be_set_aside(review: CaseReview, critique: Critique) -> bool:
    assert review.proposal
    if _verdict(review, critique) is not AgentVerdict.UNGROUNDED:
        return False
    concurs = critique.resolution is review.proposal.view.disposition.resolution
    return concurs or _doubts_a_given_reason(review, critique)


def _doubts_a_given_reason(review: CaseReview, critique: Critique) -> bool:
    assert review.proposal
    if not review.brief.reading.given or review.differs(review.proposal.facts):
        return False
    screened = {review.policy.situations[situation].clause for situation in (*_DAMAGE, *_DANGER)}
    return screened.isdisjoint(review.handbook.known([critique.clause]))


def _view(review: CaseReview, critique: Critique) -> View:
    cited = review.handbook.known([critique.clause])
    disposition = review.disposition(critique.resolution, cited)
    return View(agent="critic", disposition=disposition, clauses=cited, move=len(review.calls.moves) - 1)
