"""The one entry to the rules: a shipment and a command in, events out."""

from collections.abc import Callable
from typing import Any

from playbook.schema import Policy
from rules import commands as c
from rules.deciding import advice, deadlines, dispatch, messaging, orders, replies, rulings, scans
from rules.deciding.effects import withdraw_message
from rules.deciding.turn import Turn
from rules.events import Event, ShipmentErased
from rules.state import Shipment


def decide(state: Shipment, command: c.Command, around: c.Surroundings, policy: Policy) -> list[Event]:
    """Raises RefusedError for a command that is not allowed. One that changes nothing gives no events."""
    if isinstance(command, c.RecordScan):
        return scans.record_scan(state, command, around, policy)
    turn = Turn(state, around, policy, around.now)
    _DECIDERS[type(command)](turn, command)
    return turn.events


def _erase(turn: Turn, _: c.EraseShipment) -> None:
    if turn.state.version and not turn.state.erased:
        withdraw_message(turn, "the customer's data was erased")
        turn.record(ShipmentErased(at=turn.at))


_DECIDERS: dict[type[c.Command], Callable[[Turn, Any], None]] = {
    c.DescribeParcel: scans.describe_parcel,
    c.TakeAdvice: advice.take_advice,
    c.Rule: rulings.rule,
    c.Assign: orders.assign,
    c.Snooze: orders.snooze,
    c.Comment: orders.comment,
    c.CallAPerson: orders.call_with_note,
    c.CloseNotice: orders.close_notice,
    c.ReportAction: dispatch.report_action,
    c.ReportMessage: messaging.report_message,
    c.TakeReply: replies.take_reply,
    c.AskWhich: replies.ask_which,
    c.FireTimer: deadlines.fire_timer,
    c.EraseShipment: _erase,
}
