"""The agents as one function from a brief to advice. Each step names the next, and none can repeat without end.

gate -> resolution <-> critic -> uncertainty -> dry run -> communication <-> its critic
                          \\-> arbiter <-----------/
"""

import logging
from collections.abc import Callable
from functools import partial

from agents.arbiter import arbitrate
from agents.briefing import Handbook
from agents.casework import BudgetSpentError, Casework, NoAnswerError, Staff
from agents.communication import communicate, phrasebook
from agents.critic import criticise, disagree
from agents.dry_run import dry_run
from agents.hearing import Hearing
from agents.provider import OUTAGES
from agents.resolution import propose
from agents.tables import advise_by_tables
from agents.uncertainty import weigh_doubt
from playbook.schema import Policy
from rules.advice import Advice, Brief, DecidedBy, Move
from rules.policy.escalation import BUDGET_SPENT, DOUBT
from rules.trajectory import AgentStep, AgentVerdict

log = logging.getLogger(__name__)


class Agents:
    """Safe to call from many threads."""

    def __init__(self, policy: Policy, staff: Staff, threshold: float, samples: int, only_doubted: bool) -> None:
        self._handbook, self._staff = Handbook(policy), staff
        self._threshold, self._only_doubted = threshold, only_doubted
        self._warned_of: set[str] = set()
        self._steps: dict[AgentStep, Callable[[Hearing], AgentStep | None]] = {
            AgentStep.RESOLUTION: propose,
            AgentStep.CRITIC: criticise,
            AgentStep.UNCERTAINTY: partial(weigh_doubt, threshold=threshold, samples=samples),
            AgentStep.DRY_RUN: dry_run,
            AgentStep.ARBITER: arbitrate,
            AgentStep.COMMUNICATION: partial(communicate, known=phrasebook()),
        }

    def __call__(self, brief: Brief) -> Advice:
        tables = advise_by_tables(brief, self._handbook.policy, self._threshold)
        gate, *rest = tables.trajectory
        if gate.verdict != AgentVerdict.PASSED:
            return tables
        if self._only_doubted and DOUBT not in tables.opinion.referrals:
            return tables._replace(trajectory=(gate.but(verdict=AgentVerdict.NOT_DOUBTED), *rest))
        if self._staff.daily.is_spent:
            capped = Move(step=AgentStep.BUDGET, verdict=AgentVerdict.DAILY_CAP)
            return tables._replace(decided_by=DecidedBy.FALLBACK, trajectory=(gate, capped, *rest))
        return self._hear(Hearing(brief, self._handbook, Casework(self._staff, brief.spent)), tables)

    def _hear(self, hearing: Hearing, tables: Advice) -> Advice:
        hearing.work.note(AgentStep.GATE, AgentVerdict.PASSED)
        try:
            self._run(hearing)
        except NoAnswerError:
            self._warn_once(hearing.work.moves[-1])
            return _fall_back(hearing, tables)
        except BudgetSpentError:
            _stop(hearing)
        return _advice(hearing, DecidedBy.MODEL if hearing.work.was_answered else DecidedBy.FALLBACK)

    def _warn_once(self, last: Move) -> None:
        """A model whose every answer is cut off trips no breaker, and would otherwise be paid for unnoticed."""
        if last.verdict not in OUTAGES and last.verdict not in self._warned_of:
            self._warned_of.add(last.verdict)
            log.warning("a model gave no usable answer (%s), so the policy's tables decided", last.verdict)

    def _run(self, hearing: Hearing) -> None:
        step: AgentStep | None = AgentStep.RESOLUTION
        while step:
            try:
                step = self._steps[step](hearing)
            except NoAnswerError:
                if hearing.objection is None:
                    raise
                step = disagree(hearing)  # an objection that was never met still stands


def _fall_back(hearing: Hearing, tables: Advice) -> Advice:
    """The tables take over. What a model had found by then is not acted on, and not forgotten either."""
    hearing.opinion, proposal = tables.opinion, hearing.proposal
    if proposal and hearing.differs(proposal.plan):
        hearing.call(DOUBT, views=(proposal.view, hearing.readers))
    if hearing.saw_danger:
        hearing.opinion = hearing.opinion.but(facts=hearing.brief.reading.facts.but(safety=True))
    for move in tables.trajectory[1:]:
        if not (move.step == AgentStep.COMMUNICATION and hearing.plan.blocking):
            hearing.work.note(AgentStep(move.step), AgentVerdict(move.verdict), **move.findings)
    return _advice(hearing, DecidedBy.FALLBACK)


def _stop(hearing: Hearing) -> None:
    if hearing.objection:
        disagree(hearing)
    elif hearing.opinion.facts is None:
        hearing.call(views=(hearing.proposal.view, hearing.readers) if hearing.proposal else ())
        hearing.recommend(hearing.readers)
    hearing.call(BUDGET_SPENT)


def _advice(hearing: Hearing, decided_by: DecidedBy) -> Advice:
    work = hearing.work
    return Advice(decided_by, hearing.opinion, tuple(work.moves), tuple(work.reasoning), hearing.wording)
