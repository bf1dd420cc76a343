"""The agents' steps with no model: the table proposes, the second reader doubts, and a template writes."""

from playbook.schema import Policy
from rules.advice import Advice, Brief, DecidedBy, Move, Opinion
from rules.escalation import DOUBT
from rules.table import doubt_in, plan_for

DOUBT_THRESHOLD = 0.2


def advise_by_tables(brief: Brief, policy: Policy, threshold: float = DOUBT_THRESHOLD) -> Advice:
    plan = plan_for(brief.reading.facts, brief.circumstances, policy)
    doubt = doubt_in(brief.reading, brief.circumstances, policy)
    doubted = doubt > threshold
    trajectory = (
        Move(step="resolution", verdict="proposed", findings={"resolution": plan.resolution}),
        Move(step="uncertainty", verdict="doubted" if doubted else "passed", findings={"doubt": doubt}),
    )
    return Advice(DecidedBy.RULES, Opinion(doubt=doubt, calls=(DOUBT,) if doubted else ()), trajectory)
