"""What became of a message, and what follows for a customer who had to be told."""

from rules.commands import ReportMessage
from rules.deciding.deadlines import start_waiting
from rules.deciding.effects import move_message
from rules.deciding.orders import call_a_person
from rules.deciding.turn import Turn
from rules.escalation import MESSAGE_NOT_SENT, UNREACHABLE
from rules.state import Message
from rules.terms import MessageStatus

_REACHED = frozenset({MessageStatus.SENT, MessageStatus.DELIVERED})
_NEVER_REACHED = frozenset({MessageStatus.FAILED, MessageStatus.DROPPED, MessageStatus.NOT_SENT})


def report_message(turn: Turn, report: ReportMessage) -> None:
    message = turn.state.messages.get(report.message_id)
    if message is None or not _moves_forward(message, report):
        return
    move_message(
        turn,
        message,
        report.status,
        attempt=report.attempt,
        channel=report.channel or message.channel,
        reason=report.reason,
        provider_id=report.provider_id,
        not_before=report.not_before,
    )
    if report.message_id == turn.state.message_id:
        _follow(turn, report.status)


def _moves_forward(message: Message, report: ReportMessage) -> bool:
    """Receipts come late, twice and out of order."""
    if message.status in _NEVER_REACHED:
        return False
    return (report.attempt, report.status.rank) > (message.attempt, message.status.rank)


def _follow(turn: Turn, status: MessageStatus) -> None:
    case = turn.state.open_case
    if not (case and case.decision) or not (case.decision.plan.asks or case.decision.plan.awaits_pickup):
        return
    if status in _REACHED:
        start_waiting(turn, case.decision.plan)
    elif status in _NEVER_REACHED:
        call_a_person(turn, MESSAGE_NOT_SENT if status is MessageStatus.NOT_SENT else UNREACHABLE)
