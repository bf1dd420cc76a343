"""The agents as one function from a brief to advice. Each step names the next, and none can repeat without end.

gate -> resolution <-> critic -> uncertainty -> dry run -> communication <-> its critic
                          \\-> arbiter <-----------/
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from agents.arbiter import arbitrate
from agents.case_calls import BudgetSpentError, CaseCalls, Models, NoAnswerError
from agents.case_review import CaseReview
from agents.communication import communicate, phrasebook
from agents.critic import criticise, disagree
from agents.dry_run import dry_run
from agents.handbook import handbook_for
from agents.provider import OUTAGES
from agents.resolution import propose
from agents.roles import Role, in_role
from agents.tables import advise_by_tables
from agents.uncertainty import weigh_doubt
from playbook.schema import Policy
from rules.advice import Advice, Brief, DecidedBy, Move
from rules.policy.escalation import BUDGET_SPENT, DOUBT
from rules.policy.local import policy_for
from rules.trajectory import AgentStep, AgentVerdict

log = logging.getLogger(__name__)


class Terms(NamedTuple):
    """What the agents are allowed, and asked, to do."""

    threshold: float
    samples: int
    only_doubted: bool = False
    role: Role = Role.SETTLE
    writes: bool = True  # messages to customers, if the role allows it


class Agents:
    """Safe to call from many threads."""

    def __init__(self, policy: Policy, models: Models, terms: Terms) -> None:
        self._policy = policy
        self._models = models
        self._terms = terms
        self._warned_of: set[str] = set()
        self._steps: dict[AgentStep, Callable[[CaseReview], AgentStep | None]] = {
            AgentStep.RESOLUTION: propose,
            AgentStep.CRITIC: criticise,
            AgentStep.UNCERTAINTY: partial(weigh_doubt, threshold=terms.threshold, samples=terms.samples),
            AgentStep.DRY_RUN: dry_run,
            AgentStep.ARBITER: arbitrate,
        }
        if terms.writes and terms.role is Role.SETTLE:
            self._steps[AgentStep.COMMUNICATION] = partial(communicate, known=phrasebook())

    def __call__(self, brief: Brief) -> Advice:
        tables = advise_by_tables(brief, self._policy, self._terms.threshold)
        gate, *rest = tables.trajectory
        if gate.verdict != AgentVerdict.PASSED:
            return tables
        if self._terms.only_doubted and DOUBT not in tables.opinion.referrals:
            return tables._replace(trajectory=(gate.but(verdict=AgentVerdict.NOT_DOUBTED), *rest))

        policy = policy_for(brief.snapshot, self._policy)
        review = CaseReview(brief, handbook_for(policy), CaseCalls(self._models, brief.spent))
        return in_role(self._terms.role, self._advice(review, tables), tables, brief, policy)

    def _advice(self, review: CaseReview, tables: Advice) -> Advice:
        review.calls.note(AgentStep.GATE, AgentVerdict.PASSED)
        if self._models.daily.is_spent:
            review.calls.note(AgentStep.BUDGET, AgentVerdict.DAILY_CAP)
            return _fall_back(review, tables)
        try:
            self._run(review)
        except NoAnswerError:
            self._warn_once(review.calls.moves[-1])
            return _fall_back(review, tables)
        except BudgetSpentError:
            _stop(review)
        return _advice(review, DecidedBy.MODEL if review.calls.was_answered else DecidedBy.FALLBACK)

    def _warn_once(self, last: Move) -> None:
        """A model whose every answer is cut off trips no breaker, and would otherwise be paid for unnoticed."""
        if last.verdict not in OUTAGES and last.verdict not in self._warned_of:
            self._warned_of.add(last.verdict)
            log.warning("a model gave no usable answer (%s), so the policy's tables decided", last.verdict)

    def _run(self, review: CaseReview) -> None:
        step: AgentStep | None = AgentStep.RESOLUTION
        while step in self._steps:
            try:
                step = self._steps[step](review)
            except NoAnswerError:
                if review.objection is None:
                    raise
                step = disagree(review)  # an objection that was never met still stands


def _fall_back(review: CaseReview, tables: Advice) -> Advice:
    """The tables take over. What a model had found by then is not acted on, and not forgotten either."""
    review.opinion, proposal = tables.opinion, review.proposal
    if proposal and review.differs(proposal.facts):
        review.refer(DOUBT, views=(proposal.view, review.readers))
    if review.saw_danger:
        review.opinion = review.opinion.but(facts=review.brief.reading.facts.but(safety=True))
    for move in tables.trajectory[1:]:
        if not (move.step == AgentStep.COMMUNICATION and review.plan.blocking):
            review.calls.note(AgentStep(move.step), AgentVerdict(move.verdict), **move.findings)
    return _advice(review, DecidedBy.FALLBACK)


def _stop(review: CaseReview) -> None:
    if review.objection:
        disagree(review)
    elif review.opinion.facts is None:
        review.refer(views=(review.proposal.view, review.readers) if review.proposal else ())
        review.recommend(review.readers)
    review.refer(BUDGET_SPENT)


def _advice(review: CaseReview, decided_by: DecidedBy) -> Advice:
    calls = review.calls
    return Advice(decided_by, review.opinion, tuple(calls.moves), tuple(calls.reasoning), review.wording)
