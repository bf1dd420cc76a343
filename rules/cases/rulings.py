"""A person's ruling on a work order."""

from typing import assert_never

from playbook.vocabulary import ActionKind, Resolution, Situation, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import redirecting_decision
from rules.cases.effects import is_diverted, request, withdraw
from rules.cases.instruction_checks import course_asked_for
from rules.cases.instructions import give_instruction, pass_vetoes
from rules.cases.moving_on import ON_THE_MOVE
from rules.cases.phases import Phase
from rules.cases.telling import Voice
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import close_order
from rules.commands import GiveInstruction, RefusedError, RuleOnWorkOrder, StaleError
from rules.instructions import Instruction, Source
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.policy.plan import REDELIVER, Disposition
from rules.terms import Ending, Verdict
from rules.work_orders.state import WorkOrder
from rules.work_orders.working import MAX_COMMENT_LENGTH, order_as_shown


def rule(update: CaseUpdate, ruling: RuleOnWorkOrder) -> None:
    order = order_as_shown(update.state, ruling.revision)
    if len(ruling.reason) > MAX_COMMENT_LENGTH or len(ruling.message or "") > MAX_EMAIL_LENGTH:
        raise RefusedError(f"A reason takes {MAX_COMMENT_LENGTH:,} characters at most, a message {MAX_EMAIL_LENGTH:,}.")
    if ruling.instruction and ruling.instruction.asks_for:
        _instruct(update, order, ruling, ruling.instruction)
        return
    match ruling.verdict:
        case Verdict.APPROVED | Verdict.ACKNOWLEDGED:
            _approve(update, order, ruling)
        case Verdict.OVERRIDDEN:
            _override(update, ruling)
        case Verdict.DISMISSED:
            _dismiss(update, order, ruling)
        case Verdict.OVERTAKEN:
            raise RefusedError("A person approves, overrides, dismisses or acknowledges.")
        case _:
            assert_never(ruling.verdict)


def vetoes_on_dismissal(update: CaseUpdate) -> tuple[Veto, ...]:
    """Closing a case as no exception sends a diverted parcel out for delivery again."""
    case = update.state.open_case
    if not (case and case.decision and is_diverted(update)):
        return ()
    return redirecting_decision(update, REDELIVER, DecidedBy.PERSON).vetoes_overridden


def _approve(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder) -> None:
    case = update.state.open_case
    if not (order.blocking and case and case.decision):
        # The action has gone ahead or the case is over, so there is nothing to release.
        if ruling.message:
            raise RefusedError("This decision has already gone ahead. Override it to send another message.")
        close_order(update, Verdict.ACKNOWLEDGED, ruling.by, order.recommended, ruling.reason)
    elif ruling.verdict is Verdict.ACKNOWLEDGED:
        raise RefusedError("A blocking work order needs a decision: approve, override or dismiss it.")
    elif update.state.awaiting:
        raise StaleError("A newer exception is still being decided, so the recommendation may change.")
    elif _has_turned_up(update) and not ruling.reason.strip():
        raise RefusedError("The parcel has been scanned since it was reported lost. Give a reason to replace it.")
    else:
        _set_disposition(update, ruling, case.decision.plan.disposition)


def _has_turned_up(update: CaseUpdate) -> bool:
    case = update.state.open_case
    if case is None or case.decision is None or case.decision.plan.situation is not Situation.LOST:
        return False
    return any(later.status in ON_THE_MOVE for later in update.state.tracking.since(case.reported_at))


def _override(update: CaseUpdate, ruling: RuleOnWorkOrder) -> None:
    case = update.state.case
    if ruling.disposition is None or ruling.disposition.resolution is Resolution.NOT_APPLICABLE:
        raise RefusedError("An override needs a resolution.")
    if not ruling.reason.strip():
        raise RefusedError("An override needs a reason.")
    if case is None or case.decision is None:
        raise RefusedError("There is no decision here to override.")
    if case.ending:
        update.record(e.CaseReopened(at=update.at))
    _set_disposition(update, ruling, ruling.disposition)


def _set_disposition(update: CaseUpdate, ruling: RuleOnWorkOrder, disposition: Disposition) -> None:
    decision = redirecting_decision(update, disposition, DecidedBy.PERSON)
    pass_vetoes(update, decision.vetoes_overridden, ruling.reason)
    close_order(update, ruling.verdict, ruling.by, disposition.resolution, ruling.reason)
    carry_out(update, decision, Voice(own_words=(ruling.message or "").strip() or None))


def _instruct(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder, instruction: Instruction) -> None:
    """The course is the one that the ruling names, else the instruction's own, else the one recommended."""
    if ruling.verdict not in (Verdict.APPROVED, Verdict.ACKNOWLEDGED, Verdict.OVERRIDDEN):
        raise RefusedError("An instruction goes only with an approval or an override.")
    case = update.state.open_case
    course = ruling.disposition if ruling.verdict is Verdict.OVERRIDDEN else None
    if course and not ruling.reason.strip():
        raise RefusedError("An override needs a reason.")
    if course is None and order.blocking and case and case.decision and not instruction.delivered:
        course = course_asked_for(instruction) or case.decision.plan.disposition

    instruction = instruction.but(message=ruling.message or instruction.message)
    give_instruction(
        update, GiveInstruction(ruling.shipment_id, Source.STAFF, instruction, ruling.by, None, ruling.reason), course
    )
    still_open = update.state.open_order
    if still_open and still_open.order_id == order.order_id and not (still_open.blocking and update.state.open_case):
        verdict = Verdict.OVERRIDDEN if course else Verdict.ACKNOWLEDGED
        close_order(update, verdict, ruling.by, course.resolution if course else order.recommended, ruling.reason)


def _dismiss(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder) -> None:
    pass_vetoes(update, vetoes_on_dismissal(update), ruling.reason)
    close_order(update, Verdict.DISMISSED, ruling.by, Resolution.NOT_APPLICABLE, ruling.reason)
    if update.state.open_case is None:
        return
    was_diverted = is_diverted(update)
    withdraw(update, "closed as no exception")
    if was_diverted:
        request(update, ActionKind.REDELIVER, order.priority)
    stays_replaced = update.state.phase is Phase.REPLACED and not was_diverted
    update.record(e.CaseClosed(at=update.at, ending=Ending.REPLACED if stays_replaced else Ending.DISMISSED))
