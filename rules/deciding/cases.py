"""What scans do to a case: open it, add to it, end it."""

from playbook.vocabulary import Situation, Status
from rules import events as e
from rules.commands import with_injection
from rules.deciding.course import ending_by_scan
from rules.deciding.effects import keep_slot_in, stand_down, withdraw_moves
from rules.deciding.orders import raise_order
from rules.deciding.turn import Turn
from rules.escalation import OUTLASTS_DELIVERY, POSSIBLE_FRAUD, priority_of
from rules.facts import NO_FACTS, AddressProblem, Damage, Facts, Reading, Refusal, Rival, combined
from rules.notes import carries_instructions
from rules.plan import Call
from rules.terms import Ending, Verdict


def raise_exception(turn: Turn, reading: Reading, status: Status, scan_version: int, warnings: tuple[str, ...]) -> None:
    carried = _still_to_be_decided(turn, reading.facts)
    _open_case(turn, status)
    if (customer := turn.around.customer) and customer.name and carries_instructions(customer.name):
        reading = with_injection(reading)
    if carried != NO_FACTS:
        rivals = tuple(Rival(facts=combined(carried, rival.facts), chance=rival.chance) for rival in reading.rivals)
        reading = Reading(facts=combined(carried, reading.facts), rivals=rivals or _rivals_awaiting(turn, reading))
    turn.record(
        e.ExceptionRaised(
            at=turn.at,
            decision_id=turn.new_id("dec", "scan", len(turn.state.trail.marks)),
            scan_version=scan_version,
            received_at=turn.around.now,
            status=status,
            priority=priority_of(reading.facts, turn.circumstances(), turn.policy),
            reading=reading,
            carried=carried,
            warnings=(*warnings, *_assumptions(turn)),
        )
    )


def close_on_scan(turn: Turn, status: Status) -> None:
    case = turn.state.open_case
    if case and case.reported_at > turn.at:
        if turn.state.trail.progress.ended:
            _decide_again_as_delivered(turn)
        return
    ending = ending_by_scan(status)
    if case or turn.state.trail.progress.ended:
        _keep_only_lasting_calls(turn)
        withdraw_moves(turn)
        keep_slot_in(turn, None)
    if case:
        stand_down(turn, f"the parcel was {ending} first")
        turn.record(e.CaseClosed(at=turn.at, ending=ending))


def lift_hold(turn: Turn) -> None:
    """A held parcel that goes out again is no longer waiting, so its deadline must not send it back."""
    case, standing = turn.state.open_case, turn.state.standing
    if case and case.decision and standing and standing.holds and not turn.state.blocked and turn.at > case.decision.at:
        stand_down(turn, "the parcel went out for delivery first")
        withdraw_moves(turn)
        turn.record(e.HoldLifted(at=turn.at))


def _open_case(turn: Turn, status: Status) -> None:
    case = turn.state.case
    if case and case.ending is Ending.REPLACED:
        turn.record(e.CaseReopened(at=turn.at))  # more news of the parcel that was replaced is no new exception
    elif case is None or case.ending:
        case_id = turn.new_id("case", status, case and case.case_id)
        turn.record(e.CaseOpened(at=turn.at, case_id=case_id, history=turn.around.history))


def _still_to_be_decided(turn: Turn, new: Facts) -> Facts:
    """What an earlier scan reported stays in view until it is decided, and a late scan cannot erase it."""
    state, case = turn.state, turn.state.open_case
    if case is None:
        return NO_FACTS
    is_decided = not state.awaiting and not state.blocked
    if turn.at < case.reported_at:
        return NO_FACTS if is_decided and case.is_answered else case.facts
    if is_decided:
        # Asking for an address must not take the place of an unanswered question about damage.
        still_asking = state.standing and state.standing.asks and case.facts.damage is not Damage.NONE
        return Facts(damage=case.facts.damage) if still_asking and new.address is not AddressProblem.NONE else NO_FACTS
    if not new.counts_as_attempt:
        return case.facts
    # A driver has since stood at the door with the parcel.
    address = case.facts.address if case.facts.fraud else AddressProblem.NONE
    return case.facts.but(address=address, refusal=Refusal.NONE, lost=False, no_access=False)


def _rivals_awaiting(turn: Turn, new: Reading) -> tuple[Rival, ...]:
    """Doubt about a note that was never decided on does not go away because a clearer one follows."""
    earlier = turn.state.awaiting.reading.rivals if turn.state.awaiting else ()
    return tuple(Rival(facts=combined(rival.facts, new.facts), chance=rival.chance) for rival in earlier)


def _assumptions(turn: Turn) -> list[str]:
    parcel = turn.state.parcel
    made = {
        "The customer is unknown and is taken as STANDARD.": turn.around.customer is None,
        "The package type is unknown and is taken as STANDARD.": parcel.package is None,
    }
    return [assumption for assumption, is_made in made.items() if is_made]


def _decide_again_as_delivered(turn: Turn) -> None:
    """The exception is dated after a delivery that has only now come in."""
    case = turn.state.case
    assert case
    exception = turn.state.awaiting or (case.decision and case.decision.exception)
    stand_down(turn, "the parcel was delivered first")
    withdraw_moves(turn)
    keep_slot_in(turn, None)
    if exception:
        turn.record(exception.but(decision_id=turn.new_id("dec")))


def _keep_only_lasting_calls(turn: Turn) -> None:
    order, awaiting = turn.state.open_order, turn.state.awaiting
    if order and not any(call.trigger in OUTLASTS_DELIVERY for call in order.calls):
        turn.record(e.WorkOrderClosed(at=turn.around.now, order_id=order.order_id, verdict=Verdict.OVERTAKEN))
    # The agents' answer will be ignored, and a danger to a driver must not be lost with it.
    if awaiting and (calls := _lasting_calls(turn, awaiting.reading.facts)):
        raise_order(turn, calls, awaiting.priority)


def _lasting_calls(turn: Turn, facts: Facts) -> tuple[Call, ...]:
    row = turn.policy.situations[Situation.SAFETY_DELIVERED]
    safety = Call(trigger=Situation.SAFETY_DELIVERED.value, person=row.person, clause=row.clause)
    return (*([safety] if facts.safety else []), *([POSSIBLE_FRAUD] if facts.fraud else []))
