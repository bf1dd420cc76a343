"""Where a parcel's case stands, and which moves it can make from there."""

from enum import StrEnum
from typing import assert_never

from playbook.reasons import AWAITING_PICKUP
from playbook.vocabulary import Resolution
from rules.policy.plan import Plan


class Phase(StrEnum):
    NO_CASE = "no_case"
    ON_ITS_WAY = "on_its_way"
    TRIP_REQUESTED = "trip_requested"  # on its way at the customer's or a person's wish, whatever the count of attempts
    HELD = "held"
    AWAITING_ANSWER = "awaiting_answer"
    AWAITING_PICKUP = "awaiting_pickup"  # at or going to a locker, the depot or a carrier's pickup point
    HOLD_EXPIRED = "hold_expired"  # which is a ground for sending it back
    RETURNING = "returning"
    REPLACED = "replaced"
    CLOSED = "closed"


WAITING = frozenset({Phase.HELD, Phase.AWAITING_ANSWER, Phase.AWAITING_PICKUP})
DIVERTED = WAITING | {Phase.HOLD_EXPIRED, Phase.RETURNING, Phase.REPLACED}
MOVING = frozenset({Phase.ON_ITS_WAY, Phase.TRIP_REQUESTED})
_DECIDED_OR_CLOSED = MOVING | WAITING | {Phase.RETURNING, Phase.REPLACED, Phase.CLOSED}

# A decision can give an open case any course. Only a wait can expire, and only an ended case can give way to a new leg.
MOVES: dict[Phase, frozenset[Phase]] = {
    Phase.NO_CASE: frozenset({Phase.ON_ITS_WAY}),
    Phase.ON_ITS_WAY: _DECIDED_OR_CLOSED,
    Phase.TRIP_REQUESTED: _DECIDED_OR_CLOSED,
    Phase.HELD: _DECIDED_OR_CLOSED | {Phase.HOLD_EXPIRED},
    Phase.AWAITING_ANSWER: _DECIDED_OR_CLOSED | {Phase.HOLD_EXPIRED},
    Phase.AWAITING_PICKUP: _DECIDED_OR_CLOSED | {Phase.HOLD_EXPIRED},
    Phase.HOLD_EXPIRED: _DECIDED_OR_CLOSED,
    Phase.RETURNING: _DECIDED_OR_CLOSED,
    Phase.REPLACED: _DECIDED_OR_CLOSED | {Phase.NO_CASE},
    Phase.CLOSED: frozenset({Phase.ON_ITS_WAY, Phase.NO_CASE}),
}


class IllegalMoveError(Exception):
    """A fault in the rules. The command that led to it changes nothing."""


def check_move(before: Phase, after: Phase) -> None:
    if after is not before and after not in MOVES[before]:
        raise IllegalMoveError(f"A case cannot go from {before} to {after}.")


def phase_under(plan: Plan, trip_requested: bool) -> Phase:
    """Once the plan is carried out."""
    on_its_way = Phase.TRIP_REQUESTED if trip_requested else Phase.ON_ITS_WAY
    match plan.resolution:
        case Resolution.REPLACE:
            return Phase.REPLACED
        case Resolution.RETURN_TO_SENDER:
            return Phase.RETURNING
        case Resolution.REROUTE_TO_LOCKER:
            return Phase.AWAITING_PICKUP
        case Resolution.PROCEED | Resolution.NOT_APPLICABLE:
            return Phase.AWAITING_PICKUP if plan.reason == AWAITING_PICKUP else on_its_way
        case Resolution.RESCHEDULE:
            if not plan.holds:
                return on_its_way
            if plan.asks:
                return Phase.AWAITING_ANSWER
            return Phase.AWAITING_PICKUP if plan.awaits_pickup else Phase.HELD
        case _:
            assert_never(plan.resolution)
