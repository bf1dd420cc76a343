"""Whether an instruction makes sense, whether it can go ahead without a person, and so what a customer is offered."""

from datetime import date, timedelta
from typing import NamedTuple

from playbook.calendar import add_business_days, is_business_day
from playbook.vocabulary import ActionKind, Package, Resolution, Status
from rules.cases.phases import Phase
from rules.cases.state import Shipment
from rules.cases.update import CaseUpdate
from rules.commands import InstructionError
from rules.inputs import Locker
from rules.instructions import MAX_TEXT_LENGTH, Instruction, Source
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.messages.script import Choice
from rules.policy.days import can_wait_until, past_any_incident
from rules.policy.escalation import CANNOT_BE_LEFT, CUSTOMER_ASKED, NEW_ADDRESS
from rules.policy.lockers import consider_lockers
from rules.policy.plan import HOLD, REDELIVER, Disposition, Referral
from rules.policy.vetoes import may_be_left
from rules.timeline import day_in_words

FURTHEST_DAY = timedelta(days=365)
LARGEST_CREDIT = 1_000_000
_TEXTS = ("address", "details", "safe_place", "neighbour", "locker_id", "message")
_FOR_STAFF_ALONE = frozenset({"credit", "message", "strike_attempt", "delivered"})
_FOR_THE_DESK_TO_SEE = CUSTOMER_ASKED.but(person=CANNOT_BE_LEFT.person)  # the parcel is not stopped for it
_AFTER_DELIVERY = frozenset({"credit", "message", "replace", "strike_attempt"})


class Offers(NamedTuple):
    """What a customer can choose that goes ahead by itself. A new address is always for a person."""

    days: tuple[date, ...] = ()
    may_be_left: bool = False
    lockers: tuple[Locker, ...] = ()
    collect: bool = False
    details: bool = False
    send_back: bool = False
    replace: bool = False


def tidied(instruction: Instruction) -> Instruction:
    """Each text on one line, but for a message. Raises InstructionError for one that is empty or too long."""
    changes = {}
    for name in _TEXTS:
        text = getattr(instruction, name)
        if text is None:
            continue
        longest = MAX_EMAIL_LENGTH if name == "message" else MAX_TEXT_LENGTH
        printable = "".join(each for each in text if each.isprintable() or each.isspace())
        changes[name] = printable.strip() if name == "message" else " ".join(printable.split())
        label = name.replace("_", " ")
        if not changes[name]:
            raise InstructionError("empty", f"The {label} is empty.")
        if len(changes[name]) > longest:
            raise InstructionError("too_long", f"The {label} takes {longest:,} characters at most.")
    return instruction.model_copy(update=changes)


def check_instruction(update: CaseUpdate, instruction: Instruction, source: Source) -> None:
    """Raises InstructionError for what nobody may ask."""
    asks_for = set(instruction.asks_for)
    progress = update.state.tracking.progress
    if not asks_for:
        raise InstructionError("empty", "The instruction asks for nothing.")
    if source.is_customer and asks_for & _FOR_STAFF_ALONE:
        raise InstructionError("not_allowed", "Only staff can ask for that.")
    if instruction.courses > 1 and not _is_a_replacement_elsewhere(instruction):
        raise InstructionError("contradiction", "Ask for one thing to be done with the parcel.")
    if progress.ended and not asks_for <= _AFTER_DELIVERY and not _is_a_replacement_elsewhere(instruction):
        gone = "returned" if progress.status is Status.RETURNED else "delivered"
        raise InstructionError(gone, f"The parcel has already been {gone}.")
    if instruction.credit is not None and not 0 < instruction.credit <= LARGEST_CREDIT:
        raise InstructionError("bad_amount", f"A credit is more than 0 and at most {LARGEST_CREDIT:,}.")
    if instruction.strike_attempt and not update.state.attempts:
        raise InstructionError("no_attempt", "There is no attempt to strike.")
    if instruction.day:
        _check_day(update, instruction.day)
    if instruction.wants_locker:
        _check_locker(update, instruction.locker_id)
    if instruction.collect and source.is_customer and not _can_be_collected(update):
        raise InstructionError("no_collection", "This parcel cannot wait at the depot.")


def course_asked_for(instruction: Instruction) -> Disposition | None:
    if instruction.replace:
        return Disposition(resolution=Resolution.REPLACE)
    if instruction.wants_a_trip:
        return REDELIVER
    if instruction.wants_locker:
        return Disposition(resolution=Resolution.REROUTE_TO_LOCKER, locker_id=instruction.locker_id)
    if instruction.collect or instruction.hold:
        return HOLD
    if instruction.send_back:
        return Disposition(resolution=Resolution.RETURN_TO_SENDER)
    return None


def person_needed(update: CaseUpdate, instruction: Instruction, source: Source) -> Referral | None:
    """For a customer's instruction. The vetoes are checked afterwards."""
    if instruction.address:
        return NEW_ADDRESS
    course = course_asked_for(instruction)
    if not carrier_takes(update, course):
        return _FOR_THE_DESK_TO_SEE
    if course is None:
        return _FOR_THE_DESK_TO_SEE if is_past_directions(update.state) else None
    if instruction.wants_it_left and not may_be_left(update.snapshot(), update.policy):
        # A parcel that is coming anyway is not stopped for this.
        is_coming_anyway = update.state.standing is None and instruction.day is None
        return CANNOT_BE_LEFT if is_coming_anyway else CANNOT_BE_LEFT.but(person=CUSTOMER_ASKED.person)
    if not _is_the_customers_to_direct(update) or instruction.hold:
        return CUSTOMER_ASKED
    if instruction.send_back and source is not Source.PAGE:
        return CUSTOMER_ASKED
    if instruction.replace and not _is_offered_a_replacement(update):
        return CUSTOMER_ASKED
    if instruction.day and instruction.day not in _days_on_offer(update):
        return CUSTOMER_ASKED
    return None


def is_past_directions(state: Shipment) -> bool:
    """No driver is going to bring it to the door, as things stand."""
    progress = state.tracking.progress
    if state.phase is Phase.TRIP_REQUESTED:
        return False
    if state.phase in (Phase.RETURNING, Phase.REPLACED) or progress.returning:
        return True
    if state.open_case:
        return False
    is_written_off = state.case is not None and state.case.write_off is not None
    return is_written_off or progress.status is Status.READY_FOR_PICKUP


def carrier_takes(update: CaseUpdate, course: Disposition | None) -> bool:
    """Details alone travel with a redelivery."""
    kind = course.action if course else ActionKind.REDELIVER
    return kind is None or kind in update.policy.carrier(update.state.parcel.carrier).takes


def offers(update: CaseUpdate) -> Offers:
    if update.state.tracking.progress.ended:
        return Offers()
    takes = update.policy.carrier(update.state.parcel.carrier).takes
    redelivers = ActionKind.REDELIVER in takes
    if not _is_the_customers_to_direct(update):
        return Offers(details=redelivers and not is_past_directions(update.state))
    return Offers(
        days=_days_on_offer(update) if redelivers else (),
        may_be_left=redelivers and may_be_left(update.snapshot(), update.policy),
        lockers=_eligible_lockers(update) if ActionKind.REROUTE in takes else (),
        collect=ActionKind.HOLD in takes and _can_be_collected(update),
        details=redelivers,
        send_back=ActionKind.RETURN in takes,
        replace=ActionKind.REPLACE in takes and _is_offered_a_replacement(update),
    )


def next_day(update: CaseUpdate) -> date:
    """The first day on which a van can bring it."""
    tomorrow = add_business_days(update.policy.calendar, update.today, 1)
    return past_any_incident(tomorrow, update.snapshot(), update.policy) or tomorrow


def _is_a_replacement_elsewhere(instruction: Instruction) -> bool:
    return instruction.replace and set(instruction.asks_for) <= {*_AFTER_DELIVERY, "address", "details"}


def _check_day(update: CaseUpdate, day: date) -> None:
    incident = update.context.incident
    if day < update.today:
        raise InstructionError("past_day", f"{day_in_words(day)}, {day.year}, is in the past.")
    if day > update.today + FURTHEST_DAY:
        raise InstructionError("far_day", f"A day can be {FURTHEST_DAY.days} days ahead at most.")
    if not is_business_day(update.policy.calendar, day):
        raise InstructionError("not_worked", f"{day_in_words(day)} is not a working day.")
    if incident and day <= incident.until:
        raise InstructionError("incident", f"An incident stops deliveries there until {day_in_words(incident.until)}.")


def _check_locker(update: CaseUpdate, locker_id: str | None) -> None:
    verdicts = consider_lockers(update.snapshot(), update.policy)
    wanted = [verdict for verdict in verdicts if locker_id in (None, verdict.locker_id)]
    if any(verdict.eligible for verdict in wanted):
        return
    if not wanted:
        raise InstructionError("no_locker_near", "No such locker serves this address.")
    raise InstructionError("no_locker", f"Locker {wanted[0].locker_id} cannot take it: {wanted[0].reason}.")


def _eligible_lockers(update: CaseUpdate) -> tuple[Locker, ...]:
    parcel = update.snapshot()
    by_id = {locker.locker_id: locker for locker in parcel.lockers}
    return tuple(by_id[each.locker_id] for each in consider_lockers(parcel, update.policy) if each.eligible)


def _can_be_collected(update: CaseUpdate) -> bool:
    return update.state.parcel.package is not Package.PERISHABLE and not update.state.unfit


def _is_the_customers_to_direct(update: CaseUpdate) -> bool:
    """Not while it is being decided, has been written off, or is in someone else's hands."""
    state = update.state
    case, progress = state.case, state.tracking.progress
    if state.blocked or state.awaiting or state.unfit or progress.returning:
        return False
    if case is None:
        return progress.status is not Status.READY_FOR_PICKUP
    in_force = case.in_force
    if case.write_off or case.phase is Phase.REPLACED:
        return False
    if case.phase is Phase.RETURNING:  # they may change their own mind, but not the desk's or a deadline's
        return in_force is not None and in_force.snapshot.return_asked
    if case.phase is Phase.HELD:
        return False
    is_at_a_carriers_point = case.phase is Phase.AWAITING_PICKUP and not (in_force and in_force.plan.awaits_pickup)
    return not is_at_a_carriers_point


def _is_offered_a_replacement(update: CaseUpdate) -> bool:
    message = update.state.message
    return message is not None and Choice.REPLACEMENT in message.draft.choices


def _days_on_offer(update: CaseUpdate) -> tuple[date, ...]:
    policy, parcel, first = update.policy, update.snapshot(), next_day(update)
    ahead = (update.today + timedelta(days=count + 1) for count in range(policy.instructions.days_ahead))
    worked = (day for day in ahead if day >= first and is_business_day(policy.calendar, day))
    return tuple(day for day in worked if can_wait_until(day, parcel, policy))
