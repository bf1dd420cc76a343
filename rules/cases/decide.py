"""The one entry to the rules: a shipment and a command in, events out."""

from collections.abc import Callable
from typing import Any

from playbook.schema import Policy
from rules import commands as c
from rules.cases import (
    advice,
    deadlines,
    dispatch,
    giving_reasons,
    incidents,
    instructions,
    messaging,
    replies,
    rulings,
    scans,
    work_orders,
)
from rules.cases.effects import move_message
from rules.cases.state import Shipment
from rules.cases.update import CaseUpdate
from rules.events import Event, ShipmentErased
from rules.terms import MessageStatus


def decide(state: Shipment, command: c.Command, context: c.Context, policy: Policy) -> list[Event]:
    """Raises RefusedError for a command that is not allowed. One that changes nothing gives no events."""
    if isinstance(command, c.RecordScan):
        return scans.record_scan(state, command, context, policy)
    update = CaseUpdate(state, context, policy, context.now)
    _DECIDERS[type(command)](update, command)
    return update.events


def _erase(update: CaseUpdate, _: c.EraseShipment) -> None:
    if not update.state.version or update.state.erased:
        return
    for message in update.state.messages.values():
        if message.unsent:
            move_message(update, message, MessageStatus.DROPPED, "the customer's data was erased")
    update.record(ShipmentErased(at=update.at))


_DECIDERS: dict[type[c.Command], Callable[[CaseUpdate, Any], None]] = {
    c.DescribeParcel: scans.describe_parcel,
    c.TakeAdvice: advice.take_advice,
    c.RuleOnWorkOrder: rulings.rule,
    c.GiveInstruction: instructions.give_instruction,
    c.GiveReason: giving_reasons.give_reason,
    c.FollowIncident: incidents.follow_incident,
    c.Assign: work_orders.work_on_order,
    c.Snooze: work_orders.work_on_order,
    c.Comment: work_orders.work_on_order,
    c.ReferToPerson: work_orders.refer_with_note,
    c.ReportAction: dispatch.report_action,
    c.ReportMessage: messaging.report_message,
    c.TakeReply: replies.take_reply,
    c.AskWhich: replies.ask_which,
    c.FireTimer: deadlines.fire_timer,
    c.EraseShipment: _erase,
}
