"""A person's ruling on a work order."""

from playbook.vocabulary import Resolution, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.commands import RefusedError, Rule, StaleError
from rules.deciding.course import Voice, carry_out, change_of_course
from rules.deciding.effects import DIVERSIONS, keep_slot_in, request, stand_down
from rules.deciding.orders import MAX_COMMENT_LENGTH, order_as_shown
from rules.deciding.turn import Turn
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.plan import REDELIVER, Course
from rules.state import WorkOrder
from rules.terms import ActionKind, Ending, Verdict


def rule(turn: Turn, ruling: Rule) -> None:
    order = order_as_shown(turn, ruling.revision)
    if len(ruling.reason) > MAX_COMMENT_LENGTH or len(ruling.message or "") > MAX_EMAIL_LENGTH:
        raise RefusedError(f"A reason takes {MAX_COMMENT_LENGTH:,} characters at most, a message {MAX_EMAIL_LENGTH:,}.")
    match ruling.verdict:
        case Verdict.APPROVED | Verdict.ACKNOWLEDGED:
            _approve(turn, order, ruling)
        case Verdict.OVERRIDDEN:
            _override(turn, order, ruling)
        case Verdict.DISMISSED:
            _dismiss(turn, order, ruling)
        case _:
            raise RefusedError("A person approves, overrides, dismisses or acknowledges.")


def vetoes_on_dismissal(turn: Turn) -> tuple[Veto, ...]:
    """Closing a case as no exception sends a diverted parcel out for delivery again."""
    case = turn.state.open_case
    if not (case and case.decision and _is_diverted(turn)):
        return ()
    return change_of_course(turn, REDELIVER, DecidedBy.PERSON).vetoes_overridden


def _approve(turn: Turn, order: WorkOrder, ruling: Rule) -> None:
    case = turn.state.open_case
    if not (order.blocking and case and case.decision):
        # The action has gone ahead or the case is over, so there is nothing to release.
        if ruling.message:
            raise RefusedError("This decision has already gone ahead. Override it to send another message.")
        _close(turn, order, ruling, Verdict.ACKNOWLEDGED, order.recommended)
    elif ruling.verdict is Verdict.ACKNOWLEDGED:
        raise RefusedError("A blocking work order needs a decision: approve, override or dismiss it.")
    elif turn.state.awaiting:
        raise StaleError("A newer exception is still being decided, so the recommendation may change.")
    else:
        _set_course(turn, order, ruling, case.decision.plan.course)


def _override(turn: Turn, order: WorkOrder, ruling: Rule) -> None:
    case = turn.state.case
    if ruling.course is None or ruling.course.resolution is Resolution.NOT_APPLICABLE:
        raise RefusedError("An override needs a resolution.")
    if not ruling.reason.strip():
        raise RefusedError("An override needs a reason.")
    if case is None or case.decision is None:
        raise RefusedError("There is no decision here to override.")
    if case.ending:
        turn.record(e.CaseReopened(at=turn.at))
    _set_course(turn, order, ruling, ruling.course)


def _set_course(turn: Turn, order: WorkOrder, ruling: Rule, course: Course) -> None:
    decision = change_of_course(turn, course, DecidedBy.PERSON)
    _pass_vetoes(turn, ruling, decision.vetoes_overridden)
    _close(turn, order, ruling, ruling.verdict, course.resolution)
    carry_out(turn, decision, Voice(own_words=(ruling.message or "").strip() or None))


def _dismiss(turn: Turn, order: WorkOrder, ruling: Rule) -> None:
    _pass_vetoes(turn, ruling, vetoes_on_dismissal(turn))
    _close(turn, order, ruling, Verdict.DISMISSED, Resolution.NOT_APPLICABLE)
    if turn.state.open_case is None:
        return
    stand_down(turn, "closed as no exception")
    keep_slot_in(turn, None)
    if _is_diverted(turn):
        request(turn, ActionKind.REDELIVER, order.priority)
    turn.record(e.CaseClosed(at=turn.at, ending=Ending.DISMISSED))


def _is_diverted(turn: Turn) -> bool:
    move = turn.state.last_move
    return move is not None and move.kind in DIVERSIONS and not turn.state.trail.progress.ended


def _pass_vetoes(turn: Turn, ruling: Rule, broken: tuple[Veto, ...]) -> None:
    for veto in (turn.policy.vetoes[name] for name in broken):
        if not veto.overridable:
            raise RefusedError(f"Clause {veto.clause} forbids that, and no one may override it.")
        if not ruling.reason.strip():
            raise RefusedError(f"Clause {veto.clause} forbids that. Give a reason to override it.")


def _close(turn: Turn, order: WorkOrder, ruling: Rule, verdict: Verdict, resolution: Resolution | None) -> None:
    texts = {"reason": ruling.reason.strip()} if ruling.reason.strip() else None
    turn.record(
        e.WorkOrderClosed(
            at=turn.at, order_id=order.order_id, verdict=verdict, by=ruling.by, resolution=resolution, texts=texts
        )
    )
