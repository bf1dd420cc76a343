"""What the customer's page says about a parcel, in their language."""

from collections.abc import Iterator
from typing import assert_never

from ledger.core.store import Dossier
from playbook.calendar import local_day
from playbook.vocabulary import Status
from playbook.wording.phrasebook import Phrasebook
from rules.cases.phases import Phase
from rules.instructions import Instruction
from rules.policy.plan import Plan
from rules.terms import WriteOff


def where_it_stands(dossier: Dossier, book: Phrasebook) -> list[str]:
    state = dossier.state
    progress = state.tracking.progress
    is_with_a_person = state.blocked or _waiting_instruction(dossier) is not None
    sentences = []
    if progress.ended:
        sentences.append(book.say("page.returned" if progress.status is Status.RETURNED else "page.delivered"))
    elif state.case and state.case.write_off is WriteOff.CANCELLED:
        sentences.append(book.say("page.cancelled"))
    elif not state.blocked:
        sentences.extend(_course(dossier, book))
    if is_with_a_person:
        sentences.append(book.say("page.with_a_person"))
    return sentences


def what_was_chosen(dossier: Dossier, book: Phrasebook) -> list[str]:
    """Their address on file is never shown, since a link can be passed on."""
    if dossier.state.tracking.progress.ended:
        return []
    directions = dossier.context.directions
    waiting = _waiting_instruction(dossier)
    sentences = []
    if directions.safe_place:
        sentences.append(book.say("extras.safe_place", safe_place=directions.safe_place))
    if directions.neighbour:
        sentences.append(book.say("extras.neighbour", neighbour=directions.neighbour))
    if directions.details:
        sentences.append(book.say("page.your_details", details=directions.details))
    if directions.new_address:
        sentences.append(book.say("extras.new_address", new_address=directions.new_address))
    if waiting and waiting.address:
        sentences.append(book.say("page.your_address", address=waiting.address))
    return sentences


def plan_in_force(dossier: Dossier) -> Plan | None:
    case = dossier.state.open_case
    return case.in_force.plan if case and case.in_force else None


def _waiting_instruction(dossier: Dossier) -> Instruction | None:
    state = dossier.state
    if state.requested_at is None or state.open_order is None:
        return None
    written = dossier.texts.get(state.requested_at, {}).get("instruction", "{}")
    return Instruction.model_validate_json(written)


def _course(dossier: Dossier, book: Phrasebook) -> Iterator[str]:
    phase = dossier.state.phase
    match phase:
        case Phase.NO_CASE | Phase.CLOSED | Phase.ON_ITS_WAY | Phase.TRIP_REQUESTED:
            yield _coming(dossier, book)
        case Phase.HELD | Phase.HOLD_EXPIRED:
            yield book.say("page.held")
        case Phase.AWAITING_ANSWER:
            yield book.say("page.needs_answer")
        case Phase.AWAITING_PICKUP:
            yield from _waiting_to_be_collected(dossier, book)
        case Phase.RETURNING:
            yield book.say("page.returning")
        case Phase.REPLACED:
            yield book.say("page.replaced")
        case _:
            assert_never(phase)


def _coming(dossier: Dossier, book: Phrasebook) -> str:
    """A day is promised only once dispatch has accepted it."""
    state, plan = dossier.state, plan_in_force(dossier)
    today = local_day(book.policy.calendar, dossier.context.now)
    day = plan.by if plan and plan.redelivers else None
    if state.tracking.progress.returning:
        return book.say("page.returning")
    if day and day > today and plan and plan.untaken:
        return book.say("promised.carrier_day", date=book.date(day))
    if day and day > today:
        return book.say("page.arranging_day" if state.unanswered_actions else "page.coming_on", date=book.date(day))
    if state.tracking.progress.status is Status.OUT_FOR_DELIVERY:
        return book.say("page.out_for_delivery")
    if day == today:
        return book.say("page.coming_on", date=book.date(today))
    return book.say("page.on_its_way")


def _waiting_to_be_collected(dossier: Dossier, book: Phrasebook) -> Iterator[str]:
    state, context, plan = dossier.state, dossier.context, plan_in_force(dossier)
    locker = next((each for each in context.lockers if each.locker_id == state.slot), None)
    if locker:
        yield book.say(_locker_key(dossier), locker_address=locker.address, locker_hours=locker.operating_hours)
    elif plan and plan.awaits_pickup and plan.by:
        yield book.say("promised.depot_pickup", date=book.date(plan.by))
        if depot := context.depot:
            yield book.say("extras.depot_address", depot_address=depot.address, depot_hours=depot.operating_hours)
        return
    else:
        yield book.say("happened.awaiting_pickup", parcel=state.shipment_id)
        key = "extras.pickup_point" if context.pickup_point else "extras.pickup_unknown"
        yield book.say(key, pickup_point=context.pickup_point)
    has_arrived = state.case is not None and state.case.ready_at is not None
    # A locker's days are counted again when the parcel gets there.
    if plan and plan.by and not (locker and has_arrived):
        yield book.say("extras.collect_by", date=book.date(plan.by))


def _locker_key(dossier: Dossier) -> str:
    state = dossier.state
    if state.case and state.case.ready_at:
        return "extras.in_locker"
    return "page.arranging_locker" if state.unanswered_actions else "page.to_locker"
