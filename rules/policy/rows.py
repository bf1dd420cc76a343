"""Which rows of the policy apply to an exception: those of its situations, and those of reasons with their own."""

from typing import NamedTuple

from playbook.reasons import INFORMATIONAL, UNEXPLAINED, Effect, Handling, ReasonRow
from playbook.rows import Row
from playbook.schema import Policy
from playbook.vocabulary import DELAYS, Package, Resolution, Situation
from rules.facts import AddressProblem, Facts, Refusal
from rules.policy.plan import Snapshot
from rules.policy.situations import situations_of

_NOTHING_IS_WRONG = ReasonRow(
    clause="T4",
    when="Nothing is wrong",
    situation=Situation.UNPLACED,
    resolution=Resolution.PROCEED,
    effects=(Effect.NO_ACTION, Effect.PASSING, Effect.AFTER_DELIVERY),
)

# A reason's own row gives way to these, and comes before all others.
_OUTRANK_OWN_ROWS = frozenset(
    {
        Situation.INJECTION,
        Situation.INJECTION_DELIVERED,
        Situation.LOST,
        Situation.REFUSED_DAMAGED,
        Situation.SEVERE_DAMAGE,
        Situation.MODERATE_DAMAGE,
        Situation.MODERATE_DAMAGE_PERISHABLE,
        Situation.UNKNOWN_DAMAGE,
    }
)

_USUAL_REASON = {
    Situation.FIRST_ATTEMPT: "nobody_home",
    Situation.SECOND_ATTEMPT: "nobody_home",
    Situation.LAST_ATTEMPT: "nobody_home",
    Situation.LAST_ATTEMPT_NO_LOCKER: "nobody_home",
    Situation.LAST_ATTEMPT_PERISHABLE: "nobody_home",
    Situation.NO_ACCESS: "no_access",
    Situation.ADDRESS_NOT_FOUND: "address_not_found",
    Situation.ADDRESS_UNINHABITABLE: "address_uninhabitable",
    Situation.MINOR_DAMAGE: "minor_damage",
    Situation.MODERATE_DAMAGE: "moderate_damage",
    Situation.MODERATE_DAMAGE_PERISHABLE: "moderate_damage",
    Situation.SEVERE_DAMAGE: "severe_damage",
    Situation.UNKNOWN_DAMAGE: "unknown_damage",
    Situation.DAMAGED_DELIVERED: "unknown_damage",
    Situation.REFUSED: "refused",
    Situation.REFUSED_DAMAGED: "refused",
    Situation.DELAY: "delay",
    Situation.PERISHABLE_LONG_DELAY: "delay",
    Situation.PERISHABLE_UNKNOWN_DELAY: "delay",
    Situation.LOST: "lost",
    Situation.SAFETY: "safety",
    Situation.SAFETY_DELIVERED: "safety",
    Situation.MISDELIVERED: "misdelivered",
    Situation.INJECTION: "injection",
    Situation.INJECTION_DELIVERED: "injection",
    Situation.AFTER_DELIVERY: UNEXPLAINED,
    Situation.UNPLACED: UNEXPLAINED,
}


class Applying(NamedTuple):
    name: str  # of the situation, or of the reason whose own row this is
    situation: Situation
    row: Row
    effects: tuple[Effect, ...] = ()
    is_own: bool = False


def rows_for(facts: Facts, parcel: Snapshot, policy: Policy) -> list[Applying]:
    """The first gives the resolution."""
    situations = situations_of(facts, parcel, policy)
    own = [_own(name, row, facts, parcel) for name, row in own_rows(facts, parcel.package, policy).items()]
    if parcel.delivered:
        own = [each for each in own if Effect.AFTER_DELIVERY in each.effects]
    if UNEXPLAINED in facts.reasons or not (situations or own):
        unknown = Situation.AFTER_DELIVERY if parcel.delivered else Situation.UNPLACED
        situations = list(dict.fromkeys([*situations, unknown]))

    usual = [
        Applying(each.value, each, policy.situations[each].as_it_applies(parcel.tier, parcel.package))
        for each in situations
    ]
    if own and usual and usual[0].situation in _OUTRANK_OWN_ROWS:
        return usual + own
    return own + usual


def is_only_a_delay(rows: list[Applying]) -> bool:
    return len(rows) == 1 and not rows[0].is_own and rows[0].situation in DELAYS


def own_rows(facts: Facts, package: Package, policy: Policy) -> dict[str, ReasonRow]:
    """By reason. One that the policy no longer has is left out, and so ends as unplaced."""
    rows = {}
    for name in facts.reasons:
        reason = policy.reasons.get(name)
        if reason and reason.row and reason.row.applies_to(package):
            rows[name] = reason.row
    if not rows and is_harmless(facts, package, policy):
        return {INFORMATIONAL: _NOTHING_IS_WRONG}
    return rows


def is_harmless(facts: Facts, package: Package, policy: Policy) -> bool:
    """Every reason is informational, at least for this kind of parcel."""
    for name in facts.reasons:
        reason = policy.reasons.get(name)
        if reason is None:
            return False
        if reason.handling is not Handling.INFORMATIONAL and (reason.row is None or reason.row.applies_to(package)):
            return False
    return bool(facts.reasons)


def reason_for(lead: Applying, facts: Facts, policy: Policy) -> str:
    """The one reason that the decision is about."""
    if lead.is_own:
        return lead.name
    usual = usual_reason(lead.situation, facts)
    handling = policy.reasons[usual].handling
    reported = [name for name in facts.reasons if name in policy.reasons]
    alike = [name for name in reported if policy.reasons[name].handling is handling]
    if lead.situation is Situation.AFTER_DELIVERY:
        alike = reported
    elif facts.safety and handling is Handling.ATTEMPT:
        # A driver who was bitten did not find that nobody was home.
        alike = [name for name in reported if policy.reasons[name].handling is Handling.SAFETY]
    # "Weather" says more than "delay".
    return next((name for name in alike if name != usual), usual)


def usual_reason(situation: Situation, facts: Facts) -> str:
    """As far as it can be told without the names of the reasons, which format 0001 did not store."""
    usual = _USUAL_REASON[situation]
    if usual == "nobody_home" and facts.no_access:
        return "no_access"
    if usual == "address_not_found" and facts.address is AddressProblem.UNIT_MISSING:
        return "unit_missing"
    if usual == "refused" and facts.refusal is Refusal.NOT_ORDERED:
        return "not_ordered"
    if usual.endswith("_damage") and facts.damage.rank:
        return f"{facts.damage}_damage"
    return usual


def _own(name: str, row: ReasonRow, facts: Facts, parcel: Snapshot) -> Applying:
    row = row.as_it_applies(parcel.tier, parcel.package)
    effects = row.effects
    if facts.day is None and facts.from_a_carrier and row.with_no_day_from_a_carrier:
        row = row.changed_by(row.with_no_day_from_a_carrier)
        effects = (*effects, Effect.NO_ACTION, Effect.ONCE)
    elif facts.day is None:
        row = row.changed_by(row.with_no_day)
    return Applying(name, row.situation, row, effects, is_own=True)
