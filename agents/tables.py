"""The agents' steps with no model: the table proposes, the second reader doubts, and a template writes."""

from functools import lru_cache

from agents.gate import solvability
from playbook.schema import Policy
from playbook.vocabulary import Resolution
from rules.advice import Advice, Brief, DecidedBy, Move, Opinion
from rules.messages.script import script_for
from rules.policy.escalation import DOUBT
from rules.policy.local import policy_for
from rules.policy.table import doubt_in, plan_for
from rules.trajectory import AgentStep, AgentVerdict

DOUBT_THRESHOLD = 0.2


def advise_by_tables(brief: Brief, policy: Policy, threshold: float = DOUBT_THRESHOLD) -> Advice:
    policy = policy_for(brief.snapshot, policy)
    plan = plan_for(brief.reading.facts, brief.snapshot, policy)
    doubt = doubt_in(brief.reading, brief.snapshot, policy)
    doubted = doubt > threshold
    writes = not (doubted or plan.blocking) and script_for(plan, brief.reading.facts, brief.tone, brief.channel)
    gate = solvability(brief, plan, policy, threshold)
    trajectory = _trajectory(gate, plan.resolution, doubt, doubted, bool(writes))
    return Advice(DecidedBy.RULES, Opinion(doubt=doubt, referrals=(DOUBT,) if doubted else ()), trajectory)


@lru_cache(maxsize=4_096)
def _trajectory(
    gate: AgentVerdict, proposed: Resolution, doubt: float, doubted: bool, writes: bool
) -> tuple[Move, ...]:
    """There is no dry run: the table's plan has already been past the vetoes."""
    weighed = AgentVerdict.DOUBTED if doubted else AgentVerdict.PASSED
    return (
        Move(step=AgentStep.GATE, verdict=gate),
        Move(step=AgentStep.RESOLUTION, verdict=AgentVerdict.PROPOSED, findings={"resolution": proposed}),
        Move(step=AgentStep.UNCERTAINTY, verdict=weighed, findings={"doubt": doubt}),
        *([Move(step=AgentStep.COMMUNICATION, verdict=AgentVerdict.TEMPLATE)] if writes else []),
    )
