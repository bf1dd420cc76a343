"""A recorded decision, made again under another policy."""

from playbook.schema import Policy
from rules.advice import Opinion, advised_plan
from rules.events import Decided
from rules.policy.local import policy_for
from rules.policy.lockers import shortlisted
from rules.policy.plan import Plan
from rules.reading import read_again


def plan_under(decision: Decided, opinion: Opinion, policy: Policy) -> Plan:
    """For a decision that a scan led to. The parcel's snapshot, and any incident in it, are as recorded."""
    exception, parcel = decision.exception, decision.snapshot
    assert exception
    policy = policy_for(parcel, policy)
    plan = advised_plan(opinion, read_again(exception.reading, policy), exception.carried, parcel, policy)
    plan, _ = shortlisted(plan, parcel, policy)
    return plan
