"""Dispatch's answer to an action."""

from playbook.vocabulary import ActionKind
from rules import events as e
from rules.cases.effects import release_messages, withdraw_message
from rules.cases.timers import set_for_end_of
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import ReportAction
from rules.policy.escalation import DISPATCH_REFUSED, REPLACEMENT_WENT
from rules.terms import ActionStatus, Ending, Timer


def report_action(update: CaseUpdate, report: ReportAction) -> None:
    action = update.state.actions.get(report.action_id)
    if action is None:
        return
    if action.status is not ActionStatus.REQUESTED:
        _mind_a_crossed_replacement(update, action.request, report)
        return

    refused = report.status is ActionStatus.REFUSED
    if refused:
        withdraw_message(update, "dispatch refused what it promised")
    texts = {"reason": report.reason} if report.reason else None
    update.record(e.ActionSettled(at=update.at, action_id=report.action_id, status=report.status, texts=texts))
    if refused:
        _compensate(update, action.request)
    else:
        _watch_the_day(update, action.request)
        release_messages(update)


def _watch_the_day(update: CaseUpdate, accepted: e.ActionRequested) -> None:
    """A day that was already past when dispatch took it was promised to nobody."""
    is_current = accepted == update.state.last_move and not update.state.blocked
    if accepted.kind is ActionKind.REDELIVER and accepted.by and accepted.by >= update.today and is_current:
        set_for_end_of(update, Timer.PROMISED_DAY, accepted.by)


def _compensate(update: CaseUpdate, refused: e.ActionRequested) -> None:
    case = update.state.case
    if refused.locker_id and refused.locker_id == update.state.slot:
        update.record(e.SlotReleased(at=update.at, locker_id=refused.locker_id))
    if refused.kind is ActionKind.REPLACE and case and case.ending is Ending.REPLACED:
        update.record(e.CaseReopened(at=update.at))
    refer_to_person(update, DISPATCH_REFUSED, hold=refused.kind not in (ActionKind.HOLD, ActionKind.CREDIT))


def _mind_a_crossed_replacement(update: CaseUpdate, asked: e.ActionRequested, report: ReportAction) -> None:
    """It was withdrawn while it was on the wire, and no later action tells dispatch so."""
    actions = update.state.actions
    if asked.kind is not ActionKind.REPLACE or report.status is not ActionStatus.ACCEPTED:
        return
    is_undone = any(asked.action_id in action.request.withdraws for action in actions.values())
    if actions[asked.action_id].status is ActionStatus.WITHDRAWN and not is_undone:
        update.record(e.ActionSettled(at=update.at, action_id=asked.action_id, status=report.status))
        refer_to_person(update, REPLACEMENT_WENT, hold=False)
