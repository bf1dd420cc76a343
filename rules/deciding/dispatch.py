"""Dispatch's answer to an action."""

from rules import events as e
from rules.commands import ReportAction
from rules.deciding.effects import keep_slot_in, release_message, withdraw_message
from rules.deciding.orders import call_a_person
from rules.deciding.turn import Turn
from rules.escalation import DISPATCH_REFUSED
from rules.terms import ActionKind, ActionStatus, Ending


def report_action(turn: Turn, report: ReportAction) -> None:
    action = turn.state.actions.get(report.action_id)
    if action is None or action.status is not ActionStatus.REQUESTED:
        return
    refused = report.status is ActionStatus.REFUSED
    if refused:
        withdraw_message(turn, "dispatch refused what it promised")
    texts = {"reason": report.reason} if report.reason else None
    turn.record(e.ActionSettled(at=turn.at, action_id=report.action_id, status=report.status, texts=texts))
    if refused:
        _compensate(turn, action.request)
    else:
        release_message(turn)


def _compensate(turn: Turn, refused: e.ActionRequested) -> None:
    if refused.locker_id and refused.locker_id == turn.state.slot:
        keep_slot_in(turn, None)
    if refused.kind is ActionKind.REPLACE and turn.state.case and turn.state.case.ending is Ending.REPLACED:
        turn.record(e.CaseReopened(at=turn.at))
    call_a_person(turn, DISPATCH_REFUSED, hold=refused.kind not in (ActionKind.HOLD, ActionKind.CREDIT))
