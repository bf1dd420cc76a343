"""An action that the parcel's carrier does not take is not sent and not promised."""

from playbook.reasons import Effect
from playbook.schema import Policy
from playbook.vocabulary import ActionKind, Resolution, Step
from rules.facts import Facts
from rules.policy.escalation import CARRIER_CANNOT
from rules.policy.plan import Plan, Snapshot

# A carrier tries again, and sends a parcel back, without being asked. Left any other way, the parcel would stop.
_HAPPENS_ANYWAY = frozenset({ActionKind.REDELIVER, ActionKind.RETURN})
_OFFERS = {Step.OFFER_LOCKER: ActionKind.REROUTE, Step.OFFER_WINDOW: ActionKind.REDELIVER}


def as_the_carrier_takes(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    takes = policy.carrier(parcel.carrier).takes
    if len(takes) == len(ActionKind) or Effect.NO_ACTION in plan.effects:
        return plan
    steps = tuple(step for step in plan.steps if step not in _OFFERS or _OFFERS[step] in takes)
    if plan.action is None or plan.action in takes or plan.blocking:
        return plan.but(steps=steps)

    plan = plan.but(
        steps=(), locker_id=None, silence=None, effects=(*plan.effects, Effect.NO_ACTION), untaken=plan.action
    )
    if plan.untaken in _HAPPENS_ANYWAY:
        return plan.but(by=facts.day if plan.redelivers else None)
    return plan.but(resolution=Resolution.PROCEED, by=facts.day).referring(CARRIER_CANNOT)
