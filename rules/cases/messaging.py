"""What became of a message, and what follows for a customer who had to be told."""

from rules import events as e
from rules.cases.effects import cancel_timers
from rules.cases.state import Message
from rules.cases.timers import start_waiting
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import ReportMessage
from rules.messages.handover import UNCONFIRMED
from rules.policy.escalation import MESSAGE_NOT_SENT, MESSAGE_UNCONFIRMED, UNREACHABLE
from rules.terms import MessageStatus

_REACHED = frozenset({MessageStatus.SENT, MessageStatus.DELIVERED})
_NEVER_REACHED = frozenset({MessageStatus.FAILED, MessageStatus.DROPPED, MessageStatus.NOT_SENT})


def report_message(update: CaseUpdate, report: ReportMessage) -> None:
    message = update.state.messages.get(report.message_id)
    if message is None or not _moves_forward(message, report):
        return
    update.record(
        e.MessageMoved(
            at=update.at,
            message_id=report.message_id,
            priority=message.draft.priority,
            status=report.status,
            attempt=report.attempt,
            channel=report.channel or message.channel,
            reason=report.reason,
            provider_id=report.provider_id,
            not_before=report.not_before,
        )
    )
    if report.message_id == update.state.message_id:
        _follow(update, report.status)
    if report.status is MessageStatus.FAILED and report.reason == UNCONFIRMED:
        refer_to_person(update, MESSAGE_UNCONFIRMED)


def _moves_forward(message: Message, report: ReportMessage) -> bool:
    """Receipts come late, twice and out of order. Of two that each claim to be the last word, the first stands."""
    if message.status in _NEVER_REACHED or message.status is MessageStatus.DELIVERED:
        return False
    return (report.attempt, report.status.rank) > (message.attempt, message.status.rank)


def _follow(update: CaseUpdate, status: MessageStatus) -> None:
    case = update.state.open_case
    if not (case and case.decision) or not (case.decision.plan.asks or case.decision.plan.awaits_pickup):
        return
    if status in _REACHED:
        start_waiting(update, case.decision.plan)
    elif status in _NEVER_REACHED:
        refer_to_person(update, MESSAGE_NOT_SENT if status is MessageStatus.NOT_SENT else UNREACHABLE)
    elif status is MessageStatus.QUEUED and case.decision.plan.asks:
        cancel_timers(update)  # the question never arrived, so the time to answer starts with the next try
