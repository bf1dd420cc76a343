"""A recorded decision, made again with the uncertainty gate open or shut."""

from evaluation.steps import acted_on
from playbook.schema import Policy
from rules.cases.replaying import plan_under
from rules.events import Decided
from rules.policy.escalation import DOUBT
from rules.policy.plan import Plan


def was_doubted(decision: Decided) -> bool:
    return DOUBT in decision.opinion.referrals


def is_doubted_at_any_threshold(decision: Decided, threshold: float) -> bool:
    """As when a model's samples outvote its answer. `threshold` is the one that the decision was made under."""
    outvoted = any(move.findings.get("upheld") is False for move in acted_on(decision.trajectory))
    return was_doubted(decision) and (outvoted or decision.opinion.doubt <= threshold)


def plan_again(decision: Decided, policy: Policy, doubted: bool) -> Plan:
    """For a decision that a scan led to. The agents' opinion and the circumstances are as recorded."""
    opinion = decision.opinion
    if doubted != was_doubted(decision):
        others = tuple(call for call in opinion.referrals if call != DOUBT)
        opinion = opinion.but(referrals=(DOUBT, *others) if doubted else others)
    return plan_under(decision, opinion, policy)
