"""Which rows of the policy's table some facts fall under."""

from playbook.schema import Family, Policy
from playbook.vocabulary import Package, Situation
from rules.facts import AddressProblem, Damage, Facts, Refusal
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.plan import Snapshot

_ONE_LEVEL_WORSE = {Damage.MINOR: Damage.MODERATE, Damage.MODERATE: Damage.SEVERE}


def damage_of(facts: Facts, parcel: Snapshot, policy: Policy) -> Damage:
    if parcel.package is Package.FRAGILE and policy.triage.fragile_damage_is_worse:
        return _ONE_LEVEL_WORSE.get(facts.damage, facts.damage)
    return facts.damage


def situations_of(facts: Facts, parcel: Snapshot, policy: Policy) -> list[Situation]:
    """Every situation that applies, in order of precedence."""
    damage = damage_of(facts, parcel, policy)
    if parcel.delivered:
        return _once_delivered(facts, damage)
    by_family: dict[Family, Situation | None] = {
        "injection": Situation.INJECTION if facts.injection else None,
        "lost": Situation.LOST if facts.lost else None,
        "refusal": _refusal(facts),
        "damage": _worse_than_minor(facts, damage, parcel),
        "address": _address(facts),
        "attempt": _attempt(facts, parcel, policy) if facts.counts_as_attempt else None,
        "delay": _delay(facts, parcel, policy) if facts.delayed else None,
    }
    found = [situation for family in policy.triage.precedence if (situation := by_family[family])]
    another_trip = found[:1] in ([Situation.FIRST_ATTEMPT], [Situation.SECOND_ATTEMPT])
    if facts.no_access and another_trip and not parcel.knows_access:
        found.append(Situation.NO_ACCESS)
    rest = {
        Situation.MISDELIVERED: facts.misdelivered,
        Situation.MINOR_DAMAGE: damage is Damage.MINOR,
        Situation.SAFETY: facts.safety,
    }
    return found + [situation for situation, applies in rest.items() if applies]


def _once_delivered(facts: Facts, damage: Damage) -> list[Situation]:
    applying = {
        Situation.INJECTION_DELIVERED: facts.injection,
        Situation.MISDELIVERED: facts.misdelivered or facts.lost,
        Situation.DAMAGED_DELIVERED: damage.rank > Damage.MINOR.rank,
        Situation.AFTER_DELIVERY: facts.fraud,
        Situation.MINOR_DAMAGE: damage is Damage.MINOR,
        Situation.SAFETY_DELIVERED: facts.safety,
    }
    return [situation for situation, applies in applying.items() if applies]


def _refusal(facts: Facts) -> Situation | None:
    if facts.refusal is Refusal.NONE:
        return None
    return Situation.REFUSED_DAMAGED if facts.refusal is Refusal.DAMAGED else Situation.REFUSED


def _worse_than_minor(facts: Facts, damage: Damage, parcel: Snapshot) -> Situation | None:
    match damage:
        case Damage.SEVERE:
            return Situation.SEVERE_DAMAGE
        case Damage.MODERATE if parcel.package is Package.PERISHABLE:
            return Situation.MODERATE_DAMAGE_PERISHABLE
        case Damage.MODERATE:
            return Situation.MODERATE_DAMAGE
        case Damage.UNKNOWN if facts.refusal is not Refusal.DAMAGED:  # which is replaced whatever the degree
            return Situation.UNKNOWN_DAMAGE
    return None


def _address(facts: Facts) -> Situation | None:
    if facts.address is AddressProblem.NONE:
        return None
    return Situation.ADDRESS_UNINHABITABLE if facts.fraud else Situation.ADDRESS_NOT_FOUND


def _attempt(facts: Facts, parcel: Snapshot, policy: Policy) -> Situation:
    came_before_the_day_asked_for = parcel.trip_allowed and facts.day is not None
    if parcel.attempts < policy.triage.max_attempts or came_before_the_day_asked_for:
        return Situation.FIRST_ATTEMPT if parcel.attempts <= 1 else Situation.SECOND_ATTEMPT
    if first_eligible(consider_lockers(parcel, policy)):
        return Situation.LAST_ATTEMPT
    if parcel.package is Package.PERISHABLE:
        return Situation.LAST_ATTEMPT_PERISHABLE
    return Situation.LAST_ATTEMPT_NO_LOCKER


def _delay(facts: Facts, parcel: Snapshot, policy: Policy) -> Situation:
    if parcel.package is not Package.PERISHABLE:
        return Situation.DELAY
    if facts.delay_hours is None:
        return Situation.PERISHABLE_LONG_DELAY if facts.day else Situation.PERISHABLE_UNKNOWN_DELAY
    too_long = facts.delay_hours >= policy.triage.perishable_delay_hours
    return Situation.PERISHABLE_LONG_DELAY if too_long else Situation.DELAY
