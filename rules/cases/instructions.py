"""Carry out an instruction, whoever it comes from."""

from dataclasses import replace
from datetime import date

from playbook.reasons import INSTRUCTION
from playbook.vocabulary import ActionKind, Oversight, Priority, Status, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.cases import instruction_checks as checks
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import decision_on, redirecting_decision
from rules.cases.effects import release_messages, request
from rules.cases.lifecycle import open_case
from rules.cases.phases import MOVING
from rules.cases.scans import follow_recorded
from rules.cases.telling import Voice, answer_at_once, tell_aside
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import close_order, priority_so_far, refer_to_person
from rules.commands import GiveInstruction, InstructionError, RecordScan, RefusedError, StaleError
from rules.facts import NOTHING_READ, Facts
from rules.inputs import Scan
from rules.instructions import SETS_A_COURSE, Instruction, Source
from rules.messages.script import Cause, Promise
from rules.policy.escalation import CUSTOMER_ASKED
from rules.policy.plan import REDELIVER, Disposition, Referral
from rules.policy.table import plan_for, with_safeguards
from rules.policy.vetoes import may_be_left, veto_referral
from rules.terms import Verdict
from rules.tracking.recording import recorded
from rules.work_orders.working import MAX_COMMENT_LENGTH

_ANSWERED_BY_DETAILS = frozenset({Promise.ASK_ACCESS, Promise.ASK_ADDRESS})


def give_instruction(update: CaseUpdate, given: GiveInstruction, chosen: Disposition | None = None) -> None:
    """`chosen` is the course that a ruling names, which the instruction's day, address and details go with."""
    if not update.state.version:
        raise InstructionError("unknown", "There is no such shipment.")
    if given.revision is not None and given.revision != update.state.revision:
        raise StaleError("The case has changed since this was shown. Look at it again.")
    given = replace(given, instruction=checks.tidied(given.instruction))
    checks.check_instruction(update, given.instruction, given.source)
    course = chosen or _course_for(update, given.instruction)

    if not given.source.is_customer:
        _check_for_staff(update, given, course)
    elif _replaces_what_waits(update, given, course):
        close_order(update, Verdict.OVERTAKEN)
    elif referrals := _obstacles(update, given, course):
        leave_to_a_person(update, given.source, given.instruction, *referrals)
        return
    _carry_out(update, given, course)


def leave_to_a_person(
    update: CaseUpdate, source: Source, instruction: Instruction | None, *referrals: Referral, acknowledge: bool = True
) -> None:
    """They get it with the fields filled in, and a customer who texted hears so once."""
    if instruction and instruction.asks_for:
        update.record(_event(update, source, None, instruction, waits=True))
    is_blocking = any(referral.person is Oversight.DECIDES for referral in referrals)
    if is_blocking and not update.state.open_case and not update.state.tracking.progress.ended:
        _open_for_a_person(update, referrals)
    else:
        refer_to_person(update, *referrals)
    order = update.state.open_order
    if acknowledge and source is Source.REPLY and order and not order.acknowledged:
        answer_at_once(update, Voice(Cause.ANSWERED, Promise.LOOKING, answers=True))


def pass_vetoes(update: CaseUpdate, broken: tuple[Veto, ...], reason: str) -> None:
    for veto in (update.policy.vetoes[name] for name in broken):
        if not veto.overridable:
            raise RefusedError(f"Clause {veto.clause} forbids that, and no one may override it.")
        if not reason.strip():
            raise RefusedError(f"Clause {veto.clause} forbids that. Give a reason to override it.")


def _course_for(update: CaseUpdate, instruction: Instruction) -> Disposition | None:
    """None where the parcel goes on as it is, and only its directions change."""
    state = update.state
    course = checks.course_asked_for(instruction)
    if course is None:
        answers_us = state.message is not None and state.message.draft.promise in _ANSWERED_BY_DETAILS
        is_free = not (state.blocked or state.awaiting)
        return REDELIVER if instruction.details and answers_us and is_free and state.open_case else None
    if course == REDELIVER and not (instruction.day or instruction.release) and _is_coming_anyway(update):
        return None
    return course


def _is_coming_anyway(update: CaseUpdate) -> bool:
    state = update.state
    is_moving = state.phase in MOVING or state.open_case is None
    return is_moving and not (checks.is_past_directions(state) or state.blocked or state.awaiting)


def _replaces_what_waits(update: CaseUpdate, given: GiveInstruction, course: Disposition | None) -> bool:
    """As "Friday" does "Saturday", while that is all that a person was wanted for and nobody has taken it up."""
    state, order = update.state, update.state.open_order
    if order is None or order.referrals != (CUSTOMER_ASKED,) or order.assignee or not state.requested:
        return False
    if SETS_A_COURSE.isdisjoint(given.instruction.asks_for) or not SETS_A_COURSE.issuperset(state.requested):
        return False
    trial = CaseUpdate(state, update.context, update.house_policy, update.at)
    close_order(trial, Verdict.OVERTAKEN)
    return not _obstacles(trial, given, course)


def _obstacles(update: CaseUpdate, given: GiveInstruction, course: Disposition | None) -> list[Referral]:
    if referral := checks.person_needed(update, given.instruction, given.source):
        return [referral]
    if course is None:
        return []
    trial = CaseUpdate(update.state, update.context, update.house_policy, update.at)
    decision = _decision(trial, given, course)
    referrals = [veto_referral(veto, update.policy) for veto in decision.vetoes_overridden]
    if course.action is ActionKind.REPLACE:
        referrals += with_safeguards(decision.plan, decision.snapshot, update.policy).referrals
    return referrals


def _check_for_staff(update: CaseUpdate, given: GiveInstruction, course: Disposition | None) -> None:
    instruction, policy = given.instruction, update.policy
    if len(given.reason) > MAX_COMMENT_LENGTH:
        raise RefusedError(f"A reason takes {MAX_COMMENT_LENGTH:,} characters at most.")
    if course and update.state.awaiting:
        raise StaleError("A newer exception is still being decided. Try again in a moment.")
    if course and instruction.day and not course.redelivers:
        raise InstructionError("contradiction", "A day goes only with a delivery to the door.")
    needs_dispatch = course is not None or instruction.wants_a_trip or instruction.details is not None
    takes = policy.carrier(update.state.parcel.carrier).takes
    if needs_dispatch and not checks.carrier_takes(update, course):
        raise InstructionError("carrier", "This parcel's carrier does not take that action.")
    if instruction.credit and ActionKind.CREDIT not in takes:
        raise InstructionError("carrier", "This parcel's carrier takes no credit.")
    if instruction.wants_it_left and not may_be_left(update.snapshot(), policy) and not given.reason.strip():
        raise RefusedError("Clause I2 forbids that. Give a reason to override it.")
    if instruction.credit and update.state.credited + instruction.credit > policy.credits.largest:
        pass_vetoes(update, (Veto.OVER_COMPENSATION,), given.reason)


def _carry_out(update: CaseUpdate, given: GiveInstruction, course: Disposition | None) -> None:
    instruction = given.instruction
    update.direct(update.context.directions.changed_by(instruction))
    update.record(_event(update, given.source, given.by, instruction, waits=False, reason=given.reason))
    if instruction.strike_attempt:
        update.record(e.AttemptStruck(at=update.at, by=given.by or given.source))
    if instruction.delivered:
        _mark_delivered(update)

    voice = _voice(given)
    if course:
        _set_course(update, given, course, voice)
        return
    has_directions = instruction.wants_a_trip or instruction.details is not None
    day = _promised_day(update)
    if has_directions and _is_coming_anyway(update):
        request(update, ActionKind.REDELIVER, priority_so_far(update), by=day)
    if instruction.credit:
        request(update, ActionKind.CREDIT, Priority.P4, amount=instruction.credit)
    if has_directions:
        voice = voice._replace(promise=Promise.CONFIRMED if day else Promise.NOTED)
    if has_directions or instruction.credit or instruction.message:
        tell_aside(update, voice, day, instruction.credit or 0)
        release_messages(update)


def _set_course(update: CaseUpdate, given: GiveInstruction, course: Disposition, voice: Voice) -> None:
    instruction = given.instruction
    decision = _decision(update, given, course)
    pass_vetoes(update, decision.vetoes_overridden, given.reason)
    plan = decision.plan
    if instruction.credit:
        plan = plan.but(credit=instruction.credit)
    if given.source.is_customer:
        plan = plan.but(tells_customer=True)
    elif update.state.blocked or (update.state.open_order and update.state.requested_at):
        case = update.state.case
        agrees = case is not None and case.decision is not None and case.decision.plan.disposition == course
        verdict = Verdict.APPROVED if agrees else Verdict.OVERRIDDEN
        close_order(update, verdict, given.by or given.source, course.resolution, given.reason)
    if plan.redelivers:
        voice = voice._replace(promise=Promise.CONFIRMED)
    carry_out(update, decision.but(plan=plan), voice)


def _decision(update: CaseUpdate, given: GiveInstruction, course: Disposition) -> e.Decided:
    """It opens a case if the parcel has none."""
    instruction = given.instruction
    day = None
    if course.redelivers:
        kept_day = None if instruction.release else _day_to_keep(update)
        day = instruction.day or kept_day or checks.next_day(update)
    if update.state.open_case is None:
        open_case(update, INSTRUCTION)
    by = DecidedBy.CUSTOMER if given.source.is_customer else DecidedBy.PERSON
    return redirecting_decision(update, course, by, asked=True, day=day, to_collect=instruction.collect)


def _promised_day(update: CaseUpdate) -> date | None:
    trip = update.state.trip
    if trip is None or trip.by is None or trip.by < update.today or not _is_coming_anyway(update):
        return None
    return trip.by


def _day_to_keep(update: CaseUpdate) -> date | None:
    """A day that was asked for outlasts a question about the door."""
    asked_day = update.later_day_asked_for
    if asked_day and asked_day < checks.next_day(update):
        asked_day = None  # it lies inside an incident
    return _promised_day(update) or asked_day


def _voice(given: GiveInstruction) -> Voice:
    instruction = given.instruction
    places = {
        "new_address": instruction.address,
        "safe_place": instruction.safe_place,
        "neighbour": instruction.neighbour,
    }
    values = {name: text for name, text in places.items() if text}
    return Voice(
        cause=Cause.ANSWERED if given.source.is_customer else Cause.ARRANGED,
        own_words=instruction.message,
        answers=given.source is Source.REPLY,
        also=tuple(f"extras.{name}" for name in values),
        values=values,
    )


def _event(
    update: CaseUpdate, source: Source, by: str | None, instruction: Instruction, waits: bool, reason: str = ""
) -> e.InstructionGiven:
    texts = {"instruction": instruction.model_dump_json(exclude_defaults=True)}
    if not waits:
        texts |= update.context.directions.as_texts()
    if instruction.address and not waits:
        texts["address"] = instruction.address
    if reason.strip():
        texts["reason"] = reason.strip()
    return e.InstructionGiven(
        at=update.at, source=source, by=by, asks_for=instruction.asks_for, day=instruction.day, waits=waits, texts=texts
    )


def _open_for_a_person(update: CaseUpdate, referrals: tuple[Referral, ...]) -> None:
    """A person needs a recommendation to approve or override. Here it is to go on as before."""
    open_case(update, INSTRUCTION)
    facts, parcel = Facts(reasons=(INSTRUCTION,)), update.snapshot()
    plan = plan_for(facts, parcel, update.policy).but(referrals=()).referring(*referrals)
    carry_out(update, decision_on(update, plan, facts, parcel, DecidedBy.RULES), Voice())


def _mark_delivered(update: CaseUpdate) -> None:
    state = update.state
    at = max(update.at, state.tracking.scans[-1].at) if state.tracking.scans else update.at
    scan = Scan(state.shipment_id, at, Status.DELIVERED, "Marked as delivered by the desk")
    command = RecordScan(state.shipment_id, scan, NOTHING_READ)
    if event := recorded(state.tracking, state.parcel, command, update.context.digest, update.policy):
        follow_recorded(update, command, event)
