"""What a customer is owed."""

from playbook.schema import Policy
from playbook.vocabulary import ActionKind, Package, Resolution
from rules.facts import Damage, Facts
from rules.policy.plan import Snapshot
from rules.policy.situations import damage_of


def credit_due(resolution: Resolution, facts: Facts, parcel: Snapshot, policy: Policy) -> float:
    """The largest credit that applies, less what this shipment has had already."""
    if ActionKind.CREDIT not in policy.carrier(parcel.carrier).takes:
        return 0
    damage, credits = damage_of(facts, parcel, policy), policy.credits
    earned = [
        (credits.minor_damage, damage is Damage.MINOR),
        (credits.worse_damage, damage.rank >= Damage.MODERATE.rank),
        (credits.replaced_perishable, resolution is Resolution.REPLACE and parcel.package is Package.PERISHABLE),
    ]
    largest = max((amounts.get(parcel.tier, 0) for amounts, applies in earned if applies), default=0)
    return max(0, largest - parcel.credited)
