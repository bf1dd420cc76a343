"""The critic reads the resolution agent's findings, and never its reasoning."""

from agents.answers import Review
from agents.hearing import Hearing, findings_of
from rules.advice import View
from rules.policy.escalation import DISAGREEMENT
from rules.trajectory import AgentStep, AgentVerdict

ROUNDS = 2
_FEWEST_WORDS_OF_A_GAP = 3


def criticise(hearing: Hearing) -> AgentStep:
    proposal = hearing.proposal
    assert proposal
    task = hearing.briefing.critic({name: found for name, found in findings_of(proposal.view).items() if found})
    review = hearing.work.ask(task, lambda review: _judge(hearing, review), strong=True)
    verdict = _verdict(hearing, review)
    concurs = review.resolution is proposal.view.disposition.resolution
    if verdict is AgentVerdict.ACCEPT or (verdict is AgentVerdict.UNGROUNDED and concurs):
        hearing.objection = None
        return AgentStep.UNCERTAINTY
    hearing.objection = (_view(hearing, review), hearing.work.reasoning[-1])
    hearing.rejected.append(proposal)
    if verdict is AgentVerdict.REVISE and len(hearing.rejected) < ROUNDS:
        return AgentStep.RESOLUTION
    return disagree(hearing)


def disagree(hearing: Hearing) -> AgentStep:
    assert hearing.proposal
    assert hearing.objection
    hearing.call(DISAGREEMENT, views=(hearing.proposal.view, hearing.objection[0]))
    hearing.recommend(hearing.readers)
    hearing.objection = None
    return AgentStep.ARBITER


def _judge(hearing: Hearing, review: Review) -> tuple[AgentVerdict, dict[str, object], str]:
    cited = list(hearing.handbook.known([review.clause]))
    return _verdict(hearing, review), {"resolution": review.resolution, "clauses": cited}, review.gap


def _verdict(hearing: Hearing, review: Review) -> AgentVerdict:
    grounded = hearing.handbook.known([review.clause]) and len(review.gap.split()) >= _FEWEST_WORDS_OF_A_GAP
    return AgentVerdict.UNGROUNDED if review.verdict == "revise" and not grounded else AgentVerdict(review.verdict)


def _view(hearing: Hearing, review: Review) -> View:
    """The critic names no steps. They are those of its clause, where that gives its resolution."""
    cited, parcel = hearing.handbook.known([review.clause]), hearing.brief.snapshot
    rows = (row.as_it_applies(parcel.tier, parcel.package) for row in hearing.policy.situations.values())
    steps = next((row.steps for row in rows if row.clause in cited and row.resolution is review.resolution), ())
    disposition = hearing.disposition(review.resolution, steps)
    return View(agent="critic", disposition=disposition, clauses=cited, move=len(hearing.work.moves) - 1)
