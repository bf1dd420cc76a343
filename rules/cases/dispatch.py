"""Dispatch's answer to an action."""

from playbook.vocabulary import ActionKind
from rules import events as e
from rules.cases.effects import keep_slot_in, release_message, withdraw_message
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import ReportAction
from rules.policy.escalation import DISPATCH_REFUSED
from rules.terms import ActionStatus, Ending


def report_action(update: CaseUpdate, report: ReportAction) -> None:
    action = update.state.actions.get(report.action_id)
    if action is None or action.status is not ActionStatus.REQUESTED:
        return
    refused = report.status is ActionStatus.REFUSED
    if refused:
        withdraw_message(update, "dispatch refused what it promised")
    texts = {"reason": report.reason} if report.reason else None
    update.record(e.ActionSettled(at=update.at, action_id=report.action_id, status=report.status, texts=texts))
    if refused:
        _compensate(update, action.request)
    else:
        release_message(update)


def _compensate(update: CaseUpdate, refused: e.ActionRequested) -> None:
    if refused.locker_id and refused.locker_id == update.state.slot:
        keep_slot_in(update, None)
    if refused.kind is ActionKind.REPLACE and update.state.case and update.state.case.ending is Ending.REPLACED:
        update.record(e.CaseReopened(at=update.at))
    refer_to_person(update, DISPATCH_REFUSED, hold=refused.kind not in (ActionKind.HOLD, ActionKind.CREDIT))
