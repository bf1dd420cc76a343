"""Why a scan reports trouble. Each reason is a row of traits, which an operator can change or add to."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from playbook.rows import Count, Part, Row, RowChange
from playbook.vocabulary import Concern, Package, Situation, Status

ReasonName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]

# The rules themselves give these, so every policy has them.
INFORMATIONAL = "informational"
UNEXPLAINED = "unexplained"
AWAITING_PICKUP = "awaiting_pickup"
RETURNING = "returning"
NOT_RECEIVED = "not_received"
REPLACED_BUT_MOVING = "replaced_but_moving"
INSTRUCTION = "instruction"


class Handling(StrEnum):
    """Which part of the resolution table a reason leads to."""

    ATTEMPT = "attempt"
    NO_ACCESS = "no_access"
    DELAY = "delay"
    ADDRESS_NOT_FOUND = "address_not_found"
    UNIT_MISSING = "unit_missing"
    ADDRESS_UNINHABITABLE = "address_uninhabitable"
    REFUSED = "refused"
    NOT_ORDERED = "not_ordered"
    MINOR_DAMAGE = "minor_damage"
    MODERATE_DAMAGE = "moderate_damage"
    SEVERE_DAMAGE = "severe_damage"
    UNKNOWN_DAMAGE = "unknown_damage"
    LOST = "lost"
    MISDELIVERED = "misdelivered"
    SAFETY = "safety"
    INJECTION = "injection"
    UNEXPLAINED = "unexplained"
    INFORMATIONAL = "informational"
    OWN_ROW = "own_row"


REQUIRED = {
    INFORMATIONAL: Handling.INFORMATIONAL,
    UNEXPLAINED: Handling.UNEXPLAINED,
    **dict.fromkeys((AWAITING_PICKUP, RETURNING, NOT_RECEIVED, REPLACED_BUT_MOVING, INSTRUCTION), Handling.OWN_ROW),
}


class Effect(StrEnum):
    """What a reason with a row of its own does besides."""

    NO_ACTION = "no_action"  # it reports what is already happening, so dispatch is asked nothing
    OUT_OF_REACH = "out_of_reach"  # the parcel cannot be held while a person decides
    PASSING = "passing"  # it does not undo a hold, reroute or return
    ONCE = "once"  # the same reason again in one case changes nothing and tells nobody
    ENDS_CASE = "ends_case"
    ASKED_FOR = "asked_for"  # the recipient wants the trip, so the limit on attempts does not apply
    AFTER_DELIVERY = "after_delivery"  # the row also applies to a delivered parcel
    TELLS_WHILE_WAITING = "tells_while_waiting"  # the message promises nothing, so it need not wait for a person


class ReasonRow(Row):
    situation: Situation  # the nearest, for programs that know only situations
    effects: tuple[Effect, ...] = ()
    concerns: tuple[Concern, ...] = ()
    only_for: tuple[Package, ...] = ()  # for any other kind of parcel the reason is informational
    with_no_day: RowChange | None = None
    with_no_day_from_a_carrier: RowChange | None = None
    told_after_business_days: Count | None = None  # unless the parcel has moved by then

    def applies_to(self, package: Package) -> bool:
        return not self.only_for or package in self.only_for


class Reason(Part):
    means: str = Field(min_length=1, max_length=200)
    handling: Handling
    row: ReasonRow | None = None
    wording: str | None = None  # a key of the wording's `happened`; by default that of its handling
    tells_customer: bool = True
    silences_case: bool = False  # later scans of the case tell the customer nothing either
    needs_someone: bool = False  # the parcel cannot be left in a safe place or a locker
    in_notes: bool = True  # false for those that only the rules give
    on_any_scan: bool = False  # a note can raise it on a routine scan too
    routine_under: tuple[Status, ...] = ()  # statuses that already say as much

    @model_validator(mode="after")
    def _row_goes_with_own_row(self) -> Self:
        if (self.handling is Handling.OWN_ROW) != (self.row is not None):
            raise ValueError("give a row if, and only if, the handling is own_row")
        return self
