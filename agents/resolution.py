"""The resolution agent, and the checkpoint that its answers must pass."""

from agents.answers import Resolved
from agents.case_calls import NoAnswerError
from agents.case_review import CaseReview, Proposal, findings_of
from agents.reported import facts_from, facts_in
from playbook.vocabulary import Resolution
from rules.advice import View
from rules.policy.rows import Applying, rows_for
from rules.trajectory import AgentStep, AgentVerdict

DRAWS = 2

_WHY_DROPPED = {
    AgentVerdict.MISSING_CLAUSE: "Your last answer must cite an id from clauses.",
    AgentVerdict.CONTRADICTION: "Your last answer contradicted the scan.",
    AgentVerdict.REPEATED: "Your last answer repeated the rejected one.",
}


def propose(review: CaseReview) -> AgentStep | None:
    verdict = AgentVerdict.PASSED
    for draw in range(DRAWS):
        proposal = _ask(review, draw, _WHY_DROPPED.get(verdict))
        if proposal.facts.injection:  # no other model is to read it
            facts = review.brief.reading.facts.but(injection=True, safety=proposal.facts.safety)
            review.opinion = review.opinion.but(facts=facts)
            return None
        verdict = _checkpoint(review, proposal)
        review.calls.note(AgentStep.CHECKPOINT, verdict)
        if verdict is not AgentVerdict.CONTRADICTION:
            review.saw_danger = proposal.facts.safety
            review.briefing.show_clauses_for(proposal.facts)
        if verdict is AgentVerdict.PASSED:
            review.proposal = proposal
            return AgentStep.CRITIC
    raise NoAnswerError


def follows_the_table(review: CaseReview, proposal: Proposal) -> bool:
    """The table may depart from its row, to keep a hold under way or for an incident. The agent may name either."""
    proposed = proposal.view.disposition.resolution
    plan = proposal.plan
    if proposed is plan.resolution:
        return True
    departs_from_its_row = plan.carries_on or plan.incident_id or plan.untaken
    return bool(departs_from_its_row) and proposed is _leading_row(review, proposal).row.resolution


def _leading_row(review: CaseReview, proposal: Proposal) -> Applying:
    return rows_for(proposal.facts, review.brief.snapshot, review.policy)[0]


def _ask(review: CaseReview, draw: int, dropped: str | None) -> Proposal:
    def describe(answer: Resolved) -> tuple[AgentVerdict, dict[str, object], str]:
        findings = findings_of(_proposal(review, answer).view) | {"sure": answer.sure}
        return AgentVerdict.PROPOSED, findings, answer.reasoning

    task = review.briefing.resolution(draw, **_objection(review), dropped=dropped)
    return _proposal(review, review.calls.ask(task, describe))


def _objection(review: CaseReview) -> dict[str, object]:
    if review.objection is None:
        return {}
    view, gap = review.objection
    return {"rejected": findings_of(review.rejected[-1].view), "critic_says": {"clauses": view.clauses, "gap": gap}}


def _proposal(review: CaseReview, answer: Resolved) -> Proposal:
    facts = facts_in(answer, review.brief, review.policy)
    cited = review.handbook.known([answer.clause])
    view = View(
        agent="resolution_agent",
        disposition=review.disposition(answer.resolution, cited),
        facts=facts,
        clauses=cited,
        move=len(review.calls.moves) - 1,
    )
    return Proposal(view, facts, review.plan_for(facts), unsure=not answer.sure)


def _checkpoint(review: CaseReview, proposal: Proposal) -> AgentVerdict:
    if _contradicts_the_scan(review, proposal):
        return AgentVerdict.CONTRADICTION
    if not proposal.view.clauses:
        return AgentVerdict.MISSING_CLAUSE
    if any(_gist(proposal) == _gist(rejected) for rejected in review.rejected):
        return AgentVerdict.REPEATED
    # It read something that the readers did not, so it had to guess what the policy says of that.
    is_unseen = _leading_row(review, proposal).row.clause not in review.briefing.clauses
    if is_unseen and not follows_the_table(review, proposal):
        return AgentVerdict.UNSEEN_CLAUSE
    return AgentVerdict.PASSED


def _contradicts_the_scan(review: CaseReview, proposal: Proposal) -> bool:
    brief = review.brief
    plain = facts_from(set(), None, None, brief, review.policy)
    if not brief.note.strip() and proposal.facts != plain:
        return True
    moves_it = proposal.view.disposition.resolution not in (Resolution.PROCEED, Resolution.REPLACE)
    return brief.snapshot.delivered and moves_it


def _gist(proposal: Proposal) -> object:
    return proposal.facts, proposal.view.disposition.resolution
