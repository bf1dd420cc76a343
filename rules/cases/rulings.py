"""A person's ruling on a work order."""

from playbook.vocabulary import ActionKind, Resolution, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import Voice, carry_out, redirecting_decision
from rules.cases.effects import DIVERSIONS, keep_slot_in, request, stand_down
from rules.cases.state import WorkOrder
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import MAX_COMMENT_LENGTH, order_as_shown
from rules.commands import RefusedError, RuleOnWorkOrder, StaleError
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.policy.plan import REDELIVER, Disposition
from rules.terms import Ending, Verdict


def rule(update: CaseUpdate, ruling: RuleOnWorkOrder) -> None:
    order = order_as_shown(update, ruling.revision)
    if len(ruling.reason) > MAX_COMMENT_LENGTH or len(ruling.message or "") > MAX_EMAIL_LENGTH:
        raise RefusedError(f"A reason takes {MAX_COMMENT_LENGTH:,} characters at most, a message {MAX_EMAIL_LENGTH:,}.")
    match ruling.verdict:
        case Verdict.APPROVED | Verdict.ACKNOWLEDGED:
            _approve(update, order, ruling)
        case Verdict.OVERRIDDEN:
            _override(update, order, ruling)
        case Verdict.DISMISSED:
            _dismiss(update, order, ruling)
        case _:
            raise RefusedError("A person approves, overrides, dismisses or acknowledges.")


def vetoes_on_dismissal(update: CaseUpdate) -> tuple[Veto, ...]:
    """Closing a case as no exception sends a diverted parcel out for delivery again."""
    case = update.state.open_case
    if not (case and case.decision and _is_diverted(update)):
        return ()
    return redirecting_decision(update, REDELIVER, DecidedBy.PERSON).vetoes_overridden


def _approve(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder) -> None:
    case = update.state.open_case
    if not (order.blocking and case and case.decision):
        # The action has gone ahead or the case is over, so there is nothing to release.
        if ruling.message:
            raise RefusedError("This decision has already gone ahead. Override it to send another message.")
        _close(update, order, ruling, Verdict.ACKNOWLEDGED, order.recommended)
    elif ruling.verdict is Verdict.ACKNOWLEDGED:
        raise RefusedError("A blocking work order needs a decision: approve, override or dismiss it.")
    elif update.state.awaiting:
        raise StaleError("A newer exception is still being decided, so the recommendation may change.")
    else:
        _set_disposition(update, order, ruling, case.decision.plan.disposition)


def _override(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder) -> None:
    case = update.state.case
    if ruling.disposition is None or ruling.disposition.resolution is Resolution.NOT_APPLICABLE:
        raise RefusedError("An override needs a resolution.")
    if not ruling.reason.strip():
        raise RefusedError("An override needs a reason.")
    if case is None or case.decision is None:
        raise RefusedError("There is no decision here to override.")
    if case.ending:
        update.record(e.CaseReopened(at=update.at))
    _set_disposition(update, order, ruling, ruling.disposition)


def _set_disposition(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder, disposition: Disposition) -> None:
    decision = redirecting_decision(update, disposition, DecidedBy.PERSON)
    _pass_vetoes(update, ruling, decision.vetoes_overridden)
    _close(update, order, ruling, ruling.verdict, disposition.resolution)
    carry_out(update, decision, Voice(own_words=(ruling.message or "").strip() or None))


def _dismiss(update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder) -> None:
    _pass_vetoes(update, ruling, vetoes_on_dismissal(update))
    _close(update, order, ruling, Verdict.DISMISSED, Resolution.NOT_APPLICABLE)
    if update.state.open_case is None:
        return
    stand_down(update, "closed as no exception")
    keep_slot_in(update, None)
    if _is_diverted(update):
        request(update, ActionKind.REDELIVER, order.priority)
    update.record(e.CaseClosed(at=update.at, ending=Ending.DISMISSED))


def _is_diverted(update: CaseUpdate) -> bool:
    move = update.state.last_move
    return move is not None and move.kind in DIVERSIONS and not update.state.tracking.progress.ended


def _pass_vetoes(update: CaseUpdate, ruling: RuleOnWorkOrder, broken: tuple[Veto, ...]) -> None:
    for veto in (update.policy.vetoes[name] for name in broken):
        if not veto.overridable:
            raise RefusedError(f"Clause {veto.clause} forbids that, and no one may override it.")
        if not ruling.reason.strip():
            raise RefusedError(f"Clause {veto.clause} forbids that. Give a reason to override it.")


def _close(
    update: CaseUpdate, order: WorkOrder, ruling: RuleOnWorkOrder, verdict: Verdict, resolution: Resolution | None
) -> None:
    texts = {"reason": ruling.reason.strip()} if ruling.reason.strip() else None
    update.record(
        e.WorkOrderClosed(
            at=update.at, order_id=order.order_id, verdict=verdict, by=ruling.by, resolution=resolution, texts=texts
        )
    )
