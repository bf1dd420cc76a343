"""What a status and its note say, as types. Nothing else of a note reaches a decision."""

from datetime import date
from enum import StrEnum

from playbook.reasons import INFORMATIONAL
from playbook.vocabulary import Ranked
from rules.frozen import Frozen


class Damage(Ranked):
    NONE = "none"
    MINOR = "minor"
    UNKNOWN = "unknown"  # damaged, and the note does not say how badly
    MODERATE = "moderate"
    SEVERE = "severe"


class AddressProblem(StrEnum):
    NONE = "none"
    NOT_FOUND = "not_found"
    UNIT_MISSING = "unit_missing"
    UNINHABITABLE = "uninhabitable"


class Refusal(StrEnum):
    NONE = "none"
    OTHER = "other"
    DAMAGED = "damaged"
    NOT_ORDERED = "not_ordered"


class Facts(Frozen):
    """The plain reading of the status is included: an empty ATTEMPTED note gives `attempted`."""

    attempted: bool = False  # a doorstep attempt failed
    no_access: bool = False
    address: AddressProblem = AddressProblem.NONE
    damage: Damage = Damage.NONE  # as it reads, before a fragile parcel makes it worse
    refusal: Refusal = Refusal.NONE
    delayed: bool = False
    delay_hours: float | None = None  # None when the length is unknown
    lost: bool = False
    misdelivered: bool = False
    safety: bool = False
    injection: bool = False
    reasons: tuple[str, ...] = ()  # by their names in the policy
    day: date | None = None  # named for the next delivery
    from_a_carrier: bool = False  # its own code or estimate says so

    @property
    def fraud(self) -> bool:
        return self.address is AddressProblem.UNINHABITABLE

    @property
    def counts_as_attempt(self) -> bool:
        at_the_door = self.attempted or self.no_access
        return at_the_door and self.address is AddressProblem.NONE and self.refusal is Refusal.NONE


class Rival(Frozen):
    """Another way to read the same note, and the chance that it is the right one."""

    facts: Facts
    chance: float


class Reading(Frozen):
    """The likeliest facts and their rivals. Rivals that would change the outcome add up to the doubt."""

    facts: Facts = Facts()
    rivals: tuple[Rival, ...] = ()
    given: str | None = None  # the reason, where a column or a code gave it: no reader or agent doubts it


NOTHING_READ = Reading()
NO_FACTS = NOTHING_READ.facts


def combined(earlier: Facts, later: Facts) -> Facts:
    """All that either reports. Where both speak, the worse damage or delay, a possible fraud, else the later wins."""
    if earlier == NO_FACTS:
        return later
    both = earlier.model_copy(update=later.model_dump(exclude_defaults=True))
    reasons = dict.fromkeys((*later.reasons, *earlier.reasons))
    if len(reasons) > 1:
        reasons.pop(INFORMATIONAL, None)
    return both.but(
        reasons=tuple(reasons),
        damage=max(earlier.damage, later.damage, key=lambda damage: damage.rank),
        delay_hours=max({earlier.delay_hours, later.delay_hours}, key=lambda hours: -1 if hours is None else hours),
        address=earlier.address if earlier.fraud else both.address,
    )
