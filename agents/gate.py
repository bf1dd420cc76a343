"""Before any call: could a model change anything here, and may it read the note?"""

from playbook.schema import Policy
from playbook.vocabulary import Situation
from rules.advice import Brief
from rules.policy.plan import Plan
from rules.trajectory import AgentVerdict

_MOST_SUSPICION = 0.2  # putting up with more doubt must not let more injections through to a model
# Only the note could settle these.
_WITH_NO_NOTE = {
    Situation.UNPLACED: AgentVerdict.NO_CLAUSE,
    Situation.UNKNOWN_DAMAGE: AgentVerdict.NO_DATA,
    Situation.PERISHABLE_UNKNOWN_DELAY: AgentVerdict.NO_DATA,
}


def solvability(brief: Brief, plan: Plan, policy: Policy, threshold: float) -> AgentVerdict:
    """`plan` is the table's, for the local reading. Where this does not pass, the tables decide alone."""
    reading = brief.reading
    suspicion = sum(rival.chance for rival in reading.rivals if rival.facts.injection)
    if reading.facts.injection or suspicion > min(threshold, _MOST_SUSPICION):
        return AgentVerdict.INJECTION
    reason = policy.reasons.get(plan.reason)
    if reason and not reason.in_notes:
        return AgentVerdict.NO_ACTION  # the rules raised it, so there is nothing to read
    if not plan.blocking:
        return AgentVerdict.PASSED
    if plan.situation in _WITH_NO_NOTE and not any(map(str.isalnum, brief.note)):
        return _WITH_NO_NOTE[plan.situation]
    vetoed = any(referral.trigger.startswith("veto_") for referral in plan.referrals)
    if vetoed or plan.situation is Situation.AFTER_DELIVERY:
        return AgentVerdict.NO_ACTION
    return AgentVerdict.PASSED
