"""What the policy's data says of one exception.

This is worked out afresh and on purpose: a judge that called the resolution table would share its faults.
"""

from dataclasses import dataclass
from functools import cached_property

from playbook.reasons import INFORMATIONAL, UNEXPLAINED, Effect, ReasonRow
from playbook.rows import Row
from playbook.schema import Family, Policy, Trigger
from playbook.vocabulary import AT_THE_DOOR, DELAYS, ActionKind, Concern, Oversight, Package, Resolution, Situation
from rules.facts import AddressProblem, Damage, Facts, Refusal
from rules.inputs import Locker
from rules.normalise.postcodes import areas_of
from rules.policy.local import policy_for
from rules.policy.lockers import needs_someone
from rules.policy.plan import Snapshot

_LEAVES_A_COURSE_ALONE = {Situation.DELAY, Situation.MINOR_DAMAGE, Situation.SAFETY}
_NOTHING_TO_A_REPLACED_PARCEL = {Situation.PERISHABLE_LONG_DELAY, Situation.PERISHABLE_UNKNOWN_DELAY}


@dataclass
class Expectation:
    facts: Facts
    parcel: Snapshot
    policy: Policy

    def __post_init__(self) -> None:
        self.policy = policy_for(self.parcel, self.policy)

    @cached_property
    def own_rows(self) -> dict[str, ReasonRow]:
        """Of the reasons that have a row of their own."""
        parcel, found = self.parcel, {}
        for name in self.facts.reasons:
            row = self.policy.reasons[name].row if name in self.policy.reasons else None
            if row is None or not row.applies_to(parcel.package):
                continue
            if parcel.delivered and Effect.AFTER_DELIVERY not in row.effects:
                continue
            row = row.as_it_applies(parcel.tier, parcel.package)
            if self.facts.day is None:
                carriers_own = row.with_no_day_from_a_carrier if self.facts.from_a_carrier else None
                row = row.changed_by(carriers_own or row.with_no_day)
            found[name] = row.model_copy(update={"resolution": Resolution.PROCEED}) if parcel.delivered else row
        return found

    @property
    def is_outside_the_table(self) -> bool:
        """A delay that an incident or a cancellation covers, a repeat, a harmless scan, or a carrier's limits."""
        parcel = self.parcel
        latest = [self.policy.reasons[name].row for name in parcel.earlier_reasons[-1:] if name in self.policy.reasons]
        was_cancelled = any(row and Effect.ENDS_CASE in row.effects for row in latest)
        is_covered = (parcel.incident is not None or was_cancelled) and set(self.rows) <= DELAYS
        is_a_repeat = any(
            Effect.ONCE in row.effects and name in parcel.earlier_reasons for name, row in self.own_rows.items()
        )
        takes_only_some = len(self.policy.carrier(parcel.carrier).takes) < len(ActionKind)
        return is_covered or is_a_repeat or takes_only_some or self.facts.reasons == (INFORMATIONAL,)

    @property
    def perishable(self) -> bool:
        return self.parcel.package is Package.PERISHABLE

    @property
    def out_of_attempts(self) -> bool:
        return self.parcel.attempts >= self.policy.triage.max_attempts

    @cached_property
    def damage(self) -> Damage:
        degrees = [Damage.MINOR, Damage.MODERATE, Damage.SEVERE]
        worse = self.parcel.package is Package.FRAGILE and self.policy.triage.fragile_damage_is_worse
        read = self.facts.damage
        return degrees[degrees.index(read) + 1] if worse and read in degrees[:-1] else read

    @cached_property
    def obstacles(self) -> dict[str, str | None]:
        """For each locker near the parcel, why it cannot take it."""
        return {locker.locker_id: self._obstacle(locker) for locker in self.parcel.lockers}

    @property
    def has_a_locker(self) -> bool:
        return None in self.obstacles.values()

    @cached_property
    def rows(self) -> dict[str, Row]:
        """Those that apply. The first gives the resolution."""
        applying = self._after_delivery() if self.parcel.delivered else self._on_the_way()
        tier, package = self.parcel.tier, self.parcel.package
        if UNEXPLAINED in self.facts.reasons or not (applying or self.own_rows):
            applying.append(Situation.AFTER_DELIVERY if self.parcel.delivered else Situation.UNPLACED)
        usual: dict[str, Row] = {each: self.policy.situations[each].as_it_applies(tier, package) for each in applying}
        harm = self.facts.injection or self.facts.lost or self.damage not in (Damage.NONE, Damage.MINOR)
        return {**usual, **self.own_rows} if harm else {**self.own_rows, **usual}

    @property
    def lead(self) -> Row:
        return next(iter(self.rows.values()))

    @property
    def kept(self) -> Resolution | None:
        """The course already under way, where this exception is no reason to change it."""
        standing, situation = self.parcel.standing, next(iter(self.rows))
        own = self.own_rows.get(situation)
        if own:
            is_grave = own.person is Oversight.DECIDES or Effect.ENDS_CASE in own.effects
            takes_it_away = own.resolution in (Resolution.REPLACE, Resolution.RETURN_TO_SENDER)
            if self.parcel.going_back and not (is_grave or takes_it_away):
                return standing.resolution if standing else Resolution.PROCEED
            return standing.resolution if standing and Effect.PASSING in own.effects else None
        is_over = situation in AT_THE_DOOR | _LEAVES_A_COURSE_ALONE | {Situation.REFUSED}
        if (self.parcel.settled and situation in AT_THE_DOOR) or (self.parcel.going_back and is_over):
            return standing.resolution if standing else Resolution.PROCEED
        if standing and standing.resolution is Resolution.REPLACE:
            return Resolution.PROCEED if situation in _LEAVES_A_COURSE_ALONE | _NOTHING_TO_A_REPLACED_PARCEL else None
        passing = situation in _LEAVES_A_COURSE_ALONE and not self.parcel.delivered
        return standing.resolution if standing and passing else None

    @property
    def triggers(self) -> list[Trigger]:
        return [trigger for trigger in self.policy.triggers.values() if trigger.enabled and self._meets(trigger)]

    def credit_for(self, resolution: Resolution) -> float:
        credits, tier = self.policy.credits, self.parcel.tier
        by_damage = {Damage.MINOR: credits.minor_damage} | dict.fromkeys(
            (Damage.MODERATE, Damage.SEVERE), credits.worse_damage
        )
        for_damage = by_damage.get(self.damage, {}).get(tier, 0)
        replaced = self.perishable and resolution is Resolution.REPLACE
        return max(0, max(for_damage, credits.replaced_perishable.get(tier, 0) * replaced) - self.parcel.credited)

    def _obstacle(self, locker: Locker) -> str | None:
        parcel, rules = self.parcel, self.policy.lockers
        if parcel.size is None:
            return "cannot be used for a parcel of unknown size"
        obstacles = {
            f"is {locker.capacity_status}": parcel.size not in rules.takes[locker.capacity_status],
            "has no free slot": locker.free_slots is not None and locker.free_slots <= 0,
            f"is too small for a {parcel.size} parcel": locker.max_package_size.rank < parcel.size.rank,
            "is not refrigerated": parcel.package in rules.refrigerate and not locker.refrigerated,
            "does not serve the zip": {locker.zip_code, *locker.serves_zips}.isdisjoint(areas_of(parcel.zip_code)),
            "cannot take a signature or a payment": needs_someone(parcel, self.policy),
        }
        return next((obstacle for obstacle, stands in obstacles.items() if stands), None)

    def _after_delivery(self) -> list[Situation]:
        facts = self.facts
        return _those(
            (Situation.INJECTION_DELIVERED, facts.injection),
            (Situation.MISDELIVERED, facts.misdelivered or facts.lost),
            (Situation.DAMAGED_DELIVERED, self.damage not in (Damage.NONE, Damage.MINOR)),
            (Situation.AFTER_DELIVERY, facts.fraud),
            (Situation.MINOR_DAMAGE, self.damage is Damage.MINOR),
            (Situation.SAFETY_DELIVERED, facts.safety),
        )

    def _on_the_way(self) -> list[Situation]:
        families, facts = self._families(), self.facts
        ranked = [situation for family in self.policy.triage.precedence for situation in families[family][:1]]
        another_trip = ranked[:1] in ([Situation.FIRST_ATTEMPT], [Situation.SECOND_ATTEMPT])
        besides = _those(
            (Situation.NO_ACCESS, facts.no_access and another_trip and not self.parcel.knows_access),
            (Situation.MISDELIVERED, facts.misdelivered),
            (Situation.MINOR_DAMAGE, self.damage is Damage.MINOR),
            (Situation.SAFETY, facts.safety),
        )
        return ranked + besides

    def _families(self) -> dict[Family, list[Situation]]:
        """In each, the first is the one that applies."""
        facts, damage, hours = self.facts, self.damage, self.facts.delay_hours
        tried, spoiling = facts.counts_as_attempt, facts.delayed and self.perishable
        is_the_last = tried and self.out_of_attempts and not (self.parcel.trip_allowed and facts.day)
        return {
            "injection": _those((Situation.INJECTION, facts.injection)),
            "lost": _those((Situation.LOST, facts.lost)),
            "refusal": _those(
                (Situation.REFUSED_DAMAGED, facts.refusal is Refusal.DAMAGED),
                (Situation.REFUSED, facts.refusal is not Refusal.NONE),
            ),
            "damage": _those(
                (Situation.SEVERE_DAMAGE, damage is Damage.SEVERE),
                (Situation.MODERATE_DAMAGE_PERISHABLE, damage is Damage.MODERATE and self.perishable),
                (Situation.MODERATE_DAMAGE, damage is Damage.MODERATE),
                (Situation.UNKNOWN_DAMAGE, damage is Damage.UNKNOWN and facts.refusal is not Refusal.DAMAGED),
            ),
            "address": _those(
                (Situation.ADDRESS_UNINHABITABLE, facts.fraud),
                (Situation.ADDRESS_NOT_FOUND, facts.address is not AddressProblem.NONE),
            ),
            "attempt": _those(
                (Situation.LAST_ATTEMPT, is_the_last and self.has_a_locker),
                (Situation.LAST_ATTEMPT_PERISHABLE, is_the_last and self.perishable),
                (Situation.LAST_ATTEMPT_NO_LOCKER, is_the_last),
                (Situation.SECOND_ATTEMPT, tried and self.parcel.attempts > 1),
                (Situation.FIRST_ATTEMPT, tried),
            ),
            "delay": _those(
                (Situation.PERISHABLE_UNKNOWN_DELAY, spoiling and hours is None and facts.day is None),
                (Situation.PERISHABLE_LONG_DELAY, spoiling and hours is None),
                (
                    Situation.PERISHABLE_LONG_DELAY,
                    spoiling and (hours or 0) >= self.policy.triage.perishable_delay_hours,
                ),
                (Situation.DELAY, facts.delayed),
            ),
        }

    def _meets(self, trigger: Trigger) -> bool:
        parcel = self.parcel
        unmet = (
            trigger.tiers and parcel.tier not in trigger.tiers,
            trigger.packages and parcel.package not in trigger.packages,
            trigger.concern and not self._reports(trigger.concern),
            trigger.attempt and parcel.attempts != trigger.attempt,
            parcel.history < (trigger.history_from or 0),
            trigger.delay_hours_above is not None and (self.facts.delay_hours or 0) <= trigger.delay_hours_above,
        )
        return not any(unmet)

    def _reports(self, concern: Concern) -> bool:
        facts = self.facts
        if any(concern in row.concerns for row in self.own_rows.values()):
            return True
        return {
            Concern.ATTEMPT: facts.counts_as_attempt,
            Concern.DAMAGE: self.damage is not Damage.NONE or facts.refusal is Refusal.DAMAGED,
            Concern.FRAUD: facts.fraud,
            Concern.LOSS: facts.lost or facts.misdelivered,
            Concern.NOT_ORDERED: facts.refusal is Refusal.NOT_ORDERED,
            Concern.REFUSAL: facts.refusal is not Refusal.NONE,
            Concern.SAFETY: facts.safety,
        }[concern]


def _those(*candidates: tuple[Situation, bool]) -> list[Situation]:
    return [situation for situation, applies in candidates if applies]
