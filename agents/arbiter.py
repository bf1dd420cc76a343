"""A person settles a disagreement. The arbiter only says which side it would take."""

from agents.answers import Arbitration
from agents.case_calls import NoAnswerError
from agents.case_review import CaseReview, findings_of
from rules.advice import View
from rules.policy.plan import HOLD, PROCEED
from rules.trajectory import AgentVerdict


def arbitrate(review: CaseReview) -> None:
    first, second = review.opinion.views
    sides = _sides(review, first, second)

    def describe(answer: Arbitration) -> tuple[AgentVerdict, dict[str, object], str]:
        side = sides[answer.sides_with]
        findings: dict[str, object] = {"sides_with": side.agent, "resolution": side.disposition.resolution}
        return AgentVerdict.RECOMMENDED, findings, answer.reasoning

    task = review.briefing.arbiter(findings_of(first), findings_of(second), (*first.clauses, *second.clauses))
    try:
        answer = review.calls.ask(task, describe, strong=True)
    except NoAnswerError:
        return  # the disagreement stands without a recommendation
    side = sides[answer.sides_with]
    review.recommend(side)
    move = len(review.calls.moves) - 1
    own_view = View(agent="arbiter", disposition=review.plan.disposition, clauses=side.clauses, move=move)
    review.refer(views=(first, second, own_view))


def _sides(review: CaseReview, first: View, second: View) -> dict[str, View]:
    # A critic gives no facts of its own, so the first view's stand in for them unless it wants another resolution.
    if second.facts is None and second.disposition.resolution is first.disposition.resolution:
        second = second.but(facts=first.facts)
    waiting = PROCEED if review.brief.snapshot.delivered else HOLD
    return {"first": first, "second": second, "neither": View(agent="arbiter", disposition=waiting)}
