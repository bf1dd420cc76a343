"""What became of a message, and what follows for a customer who had to be told."""

from rules.commands import ReportMessage
from rules.deciding.deadlines import start_waiting
from rules.deciding.effects import cancel_timers, move_message
from rules.deciding.orders import call_a_person
from rules.deciding.turn import Turn
from rules.escalation import MESSAGE_NOT_SENT, MESSAGE_UNCONFIRMED, UNREACHABLE
from rules.handover import UNCONFIRMED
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
    if report.status is MessageStatus.FAILED and report.reason == UNCONFIRMED:
        call_a_person(turn, MESSAGE_UNCONFIRMED)


def _moves_forward(message: Message, report: ReportMessage) -> bool:
    """Receipts come late, twice and out of order. Of two that each claim to be the last word, the first stands."""
    if message.status in _NEVER_REACHED or message.status is MessageStatus.DELIVERED:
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
    elif status is MessageStatus.QUEUED and case.decision.plan.asks:
        cancel_timers(turn)  # the question never arrived, so the time to answer starts with the next try
