"""Rows for the projections. Writing and rebuilding both come through here, so they cannot differ."""

from collections import Counter, defaultdict
from datetime import date, datetime

from sqlalchemy import Connection, Table

from ledger.core.bulk import IfPresent, Row, write
from ledger.tables import projections as tables
from rules import events as e
from rules.cases.state import Action, Case, Message, Shipment, WorkOrder
from rules.trajectory import ANSWERS


class Projector:
    """Gathers a batch's rows. A row written twice is written once, as it ends up."""

    def __init__(self) -> None:
        self.shipments: dict[str, Shipment] = {}
        self._rows: defaultdict[Table, dict[object, Row]] = defaultdict(dict)
        self._tallies: Counter[tuple[date, str]] = Counter()

    def shipment_event(self, before: Shipment, event: e.Event, state: Shipment, recorded_at: datetime) -> None:
        self.shipments[state.shipment_id] = state
        if type(event) is e.ScanRecorded:
            self._tallies[event.at.date(), event.outcome] += 1
            return
        if state.case and state.case is not before.case:
            self._rows[tables.cases][state.case.case_id] = _case_row(state, state.case)
        if state.order and (state.order is not before.order or (state.open_order and state.revision > before.revision)):
            self._rows[tables.work_orders][state.order.order_id] = _order_row(state, state.order)
        match event:
            case e.Decided():
                self._rows[tables.decisions][event.decision_id] = _decision_row(state, event, recorded_at)
                self._model_calls(state, event, recorded_at)
            case e.AdviceIgnored():
                self._model_calls(state, event, recorded_at)
            case e.MessageDrafted() | e.MessageMoved():
                self._rows[tables.messages][event.message_id] = _message_row(state, state.messages[event.message_id])
            case e.ActionRequested() | e.ActionSettled():
                self._rows[tables.actions][event.action_id] = _action_row(state, state.actions[event.action_id])
            case e.SlotReserved() | e.SlotReleased():
                row = {"shipment_id": state.shipment_id, "locker_id": state.slot, "recorded_at": recorded_at}
                self._rows[tables.reservations][state.shipment_id] = row

    def reference_event(self, stream_id: str, version: int, event: e.Event) -> None:
        match event:
            case e.CustomerImported():
                self._rows[tables.customers][stream_id] = {
                    "customer_id": stream_id,
                    "version": version,
                    "profile": event.profile.model_dump_json(exclude_defaults=True),
                    "phone_digest": event.phone_digest,
                    "erased_at": event.erased_at,
                }
            case e.LockerImported(locker=locker):
                row = {"locker_id": stream_id, "version": version, "data": locker.model_dump_json()}
                self._rows[tables.lockers][stream_id] = row
                for zip_code in (locker.zip_code, *locker.serves_zips):
                    self._rows[tables.locker_zips][zip_code, stream_id] = {"zip_code": zip_code, "locker_id": stream_id}
            case e.SwitchSet():
                row = {"name": stream_id, "version": version, "is_on": event.on, "reason": event.reason}
                self._rows[tables.switches][stream_id] = row

    def flush(self, connection: Connection) -> None:
        write(connection, tables.shipments, list(map(_shipment_row, self.shipments.values())), IfPresent.REPLACE)
        for table, rows in self._rows.items():
            write(connection, table, list(rows.values()), IfPresent.REPLACE)
        # Every writer adds to the same few rows, so these come last and in key order.
        counts = sorted(self._tallies.items())
        tallies = [{"day": day.isoformat(), "outcome": outcome, "scans": scans} for (day, outcome), scans in counts]
        write(connection, tables.tallies, tallies, IfPresent.ADD)

    def _model_calls(self, state: Shipment, event: e.Decided | e.AdviceIgnored, recorded_at: datetime) -> None:
        answers = [(move.step, n) for n, move in enumerate(event.trajectory) if move.model and move.verdict in ANSWERS]
        first_answers = dict(reversed(answers))
        for number, move in enumerate(event.trajectory):
            if move.model:
                self._rows[tables.model_calls][state.shipment_id, state.version, number] = {
                    "shipment_id": state.shipment_id,
                    "version": state.version,
                    "number": number,
                    "recorded_at": recorded_at,
                    "tokens": move.tokens,
                    "first_answer": first_answers.get(move.step) == number,
                    "resolution": move.findings.get("resolution"),
                    **move.model_dump(include={"step", "model", "verdict", "cost", "seconds", "shared"}),
                }


def _shipment_row(state: Shipment) -> Row:
    scans, progress = state.tracking.scans, state.tracking.progress
    return {
        "shipment_id": state.shipment_id,
        "version": state.version,
        "status": progress.status,
        "attempts": progress.attempts,
        "customer_id": state.parcel.customer_id,
        "last_scan_at": scans[-1].at if scans else None,
        "should_be_moving": state.should_be_moving,
    }


def _case_row(state: Shipment, case: Case) -> Row:
    return {
        "case_id": case.case_id,
        "shipment_id": state.shipment_id,
        "customer_id": state.parcel.customer_id,
        "carrier": state.parcel.carrier,
        "situation": case.decision and case.decision.plan.situation,
        "opened_at": case.opened_at,
        "closed_at": case.closed_at,
        "ending": case.ending,
    }


def _decision_row(state: Shipment, decision: e.Decided, recorded_at: datetime) -> Row:
    plan, exception = decision.plan, decision.exception
    return {
        "decision_id": decision.decision_id,
        "shipment_id": state.shipment_id,
        "version": state.version,
        "case_id": decision.case_id,
        "occurred_at": decision.at,
        "recorded_at": recorded_at,
        "seconds_taken": exception and (recorded_at - exception.received_at).total_seconds(),
        "priority": plan.priority,
        "situation": plan.situation,
        "resolution": plan.resolution,
        "person": plan.person,
        "decided_by": decision.decided_by,
    }


def _order_row(state: Shipment, order: WorkOrder) -> Row:
    decision = state.case and state.case.decision
    row = order._asdict()
    del row["referrals"], row["overdue"]
    return row | {
        "shipment_id": state.shipment_id,
        "customer_id": state.parcel.customer_id,
        "revision": state.revision,
        "blocking": order.blocking,
        "triggers": f" {' '.join(dict.fromkeys(call.trigger for call in order.referrals))} ",
        "tier": decision and decision.snapshot.tier,
        "zip_code": state.parcel.zip_code,
        "carrier": state.parcel.carrier,
        "version": state.version,
        "seconds_open": order.closed_at and max(0, (order.closed_at - order.opened_at).total_seconds()),
    }


def _message_row(state: Shipment, message: Message) -> Row:
    row = message._asdict()
    del row["draft"]
    return row | {
        "message_id": message.draft.message_id,
        "shipment_id": state.shipment_id,
        "decision_id": message.draft.decision_id,
        "customer_id": state.parcel.customer_id,
        "tone": message.draft.tone,
    }


def _action_row(state: Shipment, action: Action) -> Row:
    request = action.request
    return {
        "action_id": request.action_id,
        "shipment_id": state.shipment_id,
        "version": action.version,
        "case_id": action.case_id,
        "kind": request.kind,
        "locker_id": request.locker_id,
        "amount": request.amount,
        "status": action.status,
        "requested_at": request.at,
    }
