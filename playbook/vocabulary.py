"""The closed sets of words that scans, decisions and the policy share."""

from enum import StrEnum


class Ranked(StrEnum):
    """Members are declared from least to most."""

    rank: int

    def __init__(self, _value: str) -> None:
        self.rank = len(type(self).__members__)


class Status(Ranked):
    """Declared in the order that breaks a tie between scans of the same instant."""

    LABEL_CREATED = "LABEL_CREATED"
    PICKED_UP = "PICKED_UP"
    SCANNED = "SCANNED"
    IN_TRANSIT = "IN_TRANSIT"
    OUT_FOR_DELIVERY = "OUT_FOR_DELIVERY"
    WEATHER_DELAY = "WEATHER_DELAY"
    DELAYED = "DELAYED"
    EXCEPTION = "EXCEPTION"
    ATTEMPTED = "ATTEMPTED"
    ADDRESS_ISSUE = "ADDRESS_ISSUE"
    DAMAGED = "DAMAGED"
    REFUSED = "REFUSED"
    LOST = "LOST"
    READY_FOR_PICKUP = "READY_FOR_PICKUP"
    RETURNING = "RETURNING"
    DELIVERED = "DELIVERED"
    COLLECTED = "COLLECTED"
    RETURNED = "RETURNED"


EXCEPTION_STATUSES = frozenset(
    {
        Status.ATTEMPTED,
        Status.ADDRESS_ISSUE,
        Status.DAMAGED,
        Status.REFUSED,
        Status.WEATHER_DELAY,
        Status.DELAYED,
        Status.LOST,
        Status.EXCEPTION,
    }
)
DELIVERED_STATUSES = frozenset({Status.DELIVERED, Status.COLLECTED})
CLOSING_STATUSES = DELIVERED_STATUSES | {Status.RETURNED}


class Outcome(StrEnum):
    EXCEPTION = "exception"
    ROUTINE = "routine"
    DUPLICATE = "duplicate"
    STALE = "stale"
    REJECTED = "rejected"


class Resolution(StrEnum):
    RESCHEDULE = "RESCHEDULE"
    REROUTE_TO_LOCKER = "REROUTE_TO_LOCKER"
    REPLACE = "REPLACE"
    RETURN_TO_SENDER = "RETURN_TO_SENDER"
    PROCEED = "PROCEED"
    NOT_APPLICABLE = "N/A"


class Step(Ranked):
    HOLD_AT_DEPOT = "HOLD_AT_DEPOT"
    ASK_CUSTOMER = "ASK_CUSTOMER"
    OFFER_LOCKER = "OFFER_LOCKER"
    OFFER_WINDOW = "OFFER_WINDOW"
    INSPECT = "INSPECT"
    TRACE = "TRACE"
    CREDIT = "CREDIT"


class ActionKind(StrEnum):
    REDELIVER = "redeliver"
    HOLD = "hold"
    REROUTE = "reroute"
    REPLACE = "replace"
    RETURN = "return"
    CREDIT = "credit"


class Situation(StrEnum):
    """One row of the policy's resolution table."""

    FIRST_ATTEMPT = "first_attempt"
    SECOND_ATTEMPT = "second_attempt"
    LAST_ATTEMPT = "last_attempt"
    LAST_ATTEMPT_NO_LOCKER = "last_attempt_no_locker"
    LAST_ATTEMPT_PERISHABLE = "last_attempt_perishable"
    NO_ACCESS = "no_access"
    ADDRESS_NOT_FOUND = "address_not_found"
    ADDRESS_UNINHABITABLE = "address_uninhabitable"
    MINOR_DAMAGE = "minor_damage"
    MODERATE_DAMAGE = "moderate_damage"
    MODERATE_DAMAGE_PERISHABLE = "moderate_damage_perishable"
    SEVERE_DAMAGE = "severe_damage"
    UNKNOWN_DAMAGE = "unknown_damage"
    REFUSED = "refused"
    REFUSED_DAMAGED = "refused_damaged"
    DELAY = "delay"
    PERISHABLE_LONG_DELAY = "perishable_long_delay"
    PERISHABLE_UNKNOWN_DELAY = "perishable_unknown_delay"
    LOST = "lost"
    SAFETY = "safety"
    SAFETY_DELIVERED = "safety_delivered"
    MISDELIVERED = "misdelivered"
    DAMAGED_DELIVERED = "damaged_delivered"
    AFTER_DELIVERY = "after_delivery"
    INJECTION = "injection"
    INJECTION_DELIVERED = "injection_delivered"
    UNPLACED = "unplaced"


AT_THE_DOOR = frozenset(
    {
        Situation.FIRST_ATTEMPT,
        Situation.SECOND_ATTEMPT,
        Situation.LAST_ATTEMPT,
        Situation.LAST_ATTEMPT_NO_LOCKER,
        Situation.LAST_ATTEMPT_PERISHABLE,
        Situation.ADDRESS_NOT_FOUND,
    }
)


DELAYS = frozenset({Situation.DELAY, Situation.PERISHABLE_LONG_DELAY, Situation.PERISHABLE_UNKNOWN_DELAY})


class Concern(StrEnum):
    """What a priority or a trigger can ask about an exception."""

    SAFETY = "safety"
    FRAUD = "fraud"
    DAMAGE = "damage"
    LOSS = "loss"
    ATTEMPT = "attempt"
    REFUSAL = "refusal"
    NOT_ORDERED = "not_ordered"


class Oversight(Ranked):
    """How much of a supervisor a case needs. A follow-up is a notice that does not count as an escalation."""

    NOBODY = "nobody"
    FOLLOWS_UP = "follows_up"
    TOLD = "told"
    DECIDES = "decides"


class Priority(Ranked):
    """Rank 0 is worked first."""

    P1 = "P1"
    P2 = "P2"
    P3 = "P3"
    P4 = "P4"


class Tier(StrEnum):
    STANDARD = "STANDARD"
    PREMIUM = "PREMIUM"
    VIP = "VIP"


class Package(StrEnum):
    STANDARD = "STANDARD"
    FRAGILE = "FRAGILE"
    PERISHABLE = "PERISHABLE"


class Size(Ranked):
    SMALL = "SMALL"
    MEDIUM = "MEDIUM"
    LARGE = "LARGE"


class Capacity(StrEnum):
    AVAILABLE = "AVAILABLE"
    LIMITED = "LIMITED"
    FULL = "FULL"


class Channel(StrEnum):
    SMS = "SMS"
    EMAIL = "EMAIL"


class Tone(StrEnum):
    FORMAL = "FORMAL"
    CASUAL = "CASUAL"


class Veto(StrEnum):
    INELIGIBLE_LOCKER = "ineligible_locker"
    ALREADY_DELIVERED = "already_delivered"
    NO_SMS_CONSENT = "no_sms_consent"
    UNFIT_FOR_DELIVERY = "unfit_for_delivery"
    NO_GROUNDS = "no_grounds"
    OVER_COMPENSATION = "over_compensation"
