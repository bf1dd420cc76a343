"""One run of the agents on each question, marked as four desks would have used it."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from agents.reported import facts_from
from agents.roles import Role, in_role
from evaluation.exam.questions import Question
from evaluation.scoring.grading import Grade
from rules.advice import Advice, DecidedBy, Move
from rules.policy.plan import Plan
from rules.policy.table import plan_for
from rules.trajectory import OBJECTIONS, AgentStep, AgentVerdict


class Setup(StrEnum):
    READERS = "readers_alone"
    AGENT = "agent_alone"  # its first reading, straight through the table: no setting allows this
    DOUBT = "agent_with_critic_raising_doubt"
    SETTLE = "agent_with_critic_settling"


class Attempt(NamedTuple):
    """What one setup made of one question."""

    grade: Grade
    reason: str
    has_its_reason: bool | None
    fell_back: bool
    moves: Sequence[Move]


class Marked(NamedTuple):
    question: Question
    attempts: dict[Setup, Attempt]
    critic_objected: bool | None  # to the first answer that reached it; None if none did
    criticised_grade: Grade | None  # of that answer

    def grade(self, setup: Setup) -> Grade:
        return self.attempts[setup].grade


def mark(question: Question, advice: Advice) -> Marked:
    moves = advice.trajectory
    fell_back = advice.decided_by is DecidedBy.FALLBACK
    doubting = in_role(Role.DOUBT, advice, question.by_readers, question.brief, question.policy)
    attempts = {
        Setup.READERS: _attempt(question, question.plan_under(question.by_readers), False, ()),
        Setup.AGENT: _agent_alone(question, moves),
        Setup.DOUBT: _attempt(question, question.plan_under(doubting), fell_back, moves),
        Setup.SETTLE: _attempt(question, question.plan_under(advice), fell_back, moves),
    }
    return Marked(question, attempts, *_first_critique(question, moves))


def _attempt(question: Question, plan: Plan, fell_back: bool, moves: Sequence[Move]) -> Attempt:
    return Attempt(question.grade(plan), plan.reason, question.has_its_reason(plan), fell_back, moves)


def _agent_alone(question: Question, moves: Sequence[Move]) -> Attempt:
    for place, move in enumerate(moves):
        if _is_a_models_proposal(move):
            return _attempt(question, _plan_from(question, move), False, moves[: place + 1])
    return _attempt(question, question.plan_under(question.by_readers), True, moves)


def _first_critique(question: Question, moves: Sequence[Move]) -> tuple[bool | None, Grade | None]:
    proposal = None
    for move in moves:
        if _is_a_models_proposal(move):
            proposal = move
        elif proposal and move.step == AgentStep.CRITIC and "resolution" in move.findings:
            return move.verdict in OBJECTIONS, question.grade(_plan_from(question, proposal))
    return None, None


def _is_a_models_proposal(move: Move) -> bool:
    return move.model is not None and move.verdict == AgentVerdict.PROPOSED


def _plan_from(question: Question, proposal: Move) -> Plan:
    reasons = proposal.findings["reasons"]
    hours = proposal.findings.get("delay_hours")
    day = proposal.findings.get("day")
    assert isinstance(reasons, list)
    assert hours is None or isinstance(hours, int | float)
    named_day = date.fromisoformat(str(day)) if day else None
    facts = facts_from(set(map(str, reasons)), hours, named_day, question.brief, question.policy)
    return plan_for(facts, question.brief.snapshot, question.policy)
