"""A shipment's rows. Writing and rebuilding both come through here, so they cannot differ."""

from datetime import datetime

from ledger.core.bulk import Row
from ledger.core.kind import Change
from ledger.core.writes import Writes
from ledger.projections.outcomes import case_outcome, driver_of
from ledger.projections.work_orders import order_row
from ledger.tables import projections as tables
from playbook.vocabulary import Package
from rules import events as e
from rules.cases.state import Action, Case, Message, Shipment
from rules.trajectory import ANSWERS
from rules.work_orders.state import WorkOrder

TABLES = (
    tables.cases,
    tables.decisions,
    tables.model_calls,
    tables.work_orders,
    tables.messages,
    tables.actions,
    tables.reservations,
    tables.tallies,
    tables.parcel_tallies,
)


def project(writes: Writes, change: Change[Shipment]) -> None:
    _, _, recorded_at, before, event, state = change
    writes.parcels.note(before, state)
    knows_more = state.parcel is not before.parcel
    if type(event) is e.ScanRecorded:
        writes.tally(event.at, event.outcome)
        if not knows_more:
            return
    if state.case and (knows_more or state.case is not before.case or state.actions is not before.actions):
        writes.put(tables.cases, _case_row(state, state.case) | case_outcome(state, state.case, writes.zone))
    is_revised = state.open_order is not None and (knows_more or state.revision > before.revision)
    if state.order and (state.order is not before.order or is_revised):
        writes.put(tables.work_orders, _order_row(state, state.order))

    match event:
        case e.Decided():
            writes.put(tables.decisions, _decision_row(state, event, recorded_at))
            _add_model_calls(writes, state, event, recorded_at)
        case e.AdviceIgnored():
            _add_model_calls(writes, state, event, recorded_at)
        case e.MessageDrafted() | e.MessageMoved():
            writes.put(tables.messages, _message_row(state, state.messages[event.message_id]))
        case e.ActionRequested():
            for action_id in (event.action_id, *event.withdraws):
                writes.put(tables.actions, _action_row(state, state.actions[action_id]))
        case e.ActionSettled():
            writes.put(tables.actions, _action_row(state, state.actions[event.action_id]))
        case e.SlotReserved() | e.SlotReleased() | e.ArrivedForPickup():
            row = {"shipment_id": state.shipment_id, "locker_id": state.slot, "filled_at": state.slot_filled_at}
            writes.put(tables.reservations, row)


def summary_row(state: Shipment) -> Row:
    scans, parcel = state.tracking.scans, state.parcel
    return {
        "shipment_id": state.shipment_id,
        "version": state.version,
        "status": state.tracking.progress.status,
        "attempts": state.attempts,
        "customer_id": parcel.customer_id,
        "last_scan_at": scans[-1].at if scans else None,
        "quiet_since": state.quiet_since if state.should_be_moving else None,
        "zip_code": parcel.zip_code,
        "carrier": parcel.carrier,
        "merchant_id": parcel.merchant_id,
        "order_id": parcel.order_id,
        "depot_id": parcel.depot_id,
        "driver_id": parcel.driver_id,
        "promised_by": parcel.promised_by.isoformat() if parcel.promised_by else None,
    }


def _ids(state: Shipment, decision: e.Decided | None) -> Row:
    """A depot that is known only by the zip is in the decision, and not in the parcel."""
    parcel = state.parcel
    depot = decision.snapshot.depot if decision else None
    return {
        "customer_id": parcel.customer_id,
        "carrier": parcel.carrier,
        "zip_code": parcel.zip_code,
        "reason": decision.plan.reason if decision else None,
        "merchant_id": parcel.merchant_id,
        "depot_id": depot.depot_id if depot else parcel.depot_id,
    }


def _case_row(state: Shipment, case: Case) -> Row:
    decision = case.decision
    plan = (case.in_force or decision).plan if decision else None
    return {
        "case_id": case.case_id,
        "shipment_id": state.shipment_id,
        **_ids(state, decision),
        "order_id": state.parcel.order_id,
        "driver_id": driver_of(state),
        # A delivery can end a case before anything is decided.
        "reason": decision.plan.reason if decision else next(iter(case.facts.reasons), None),
        "situation": decision.plan.situation if decision else None,
        "phase": case.phase,
        "incident_id": decision.plan.incident_id if decision else None,
        "resolution": plan.resolution if plan else None,
        "due_day": plan.by.isoformat() if plan and plan.by else None,
        "perishable": state.parcel.package is Package.PERISHABLE,
        "opened_at": case.opened_at,
        "closed_at": case.closed_at,
        "ending": case.ending,
        "write_off": case.write_off,
    }


def _decision_row(state: Shipment, decision: e.Decided, recorded_at: datetime) -> Row:
    plan, exception = decision.plan, decision.exception
    return {
        "decision_id": decision.decision_id,
        "shipment_id": state.shipment_id,
        "version": state.version,
        "case_id": decision.case_id,
        **_ids(state, decision),
        "order_id": state.parcel.order_id,
        "driver_id": state.parcel.driver_id,
        "occurred_at": decision.at,
        "recorded_at": recorded_at,
        "seconds_taken": (recorded_at - exception.received_at).total_seconds() if exception else None,
        "priority": plan.priority,
        "situation": plan.situation,
        "resolution": plan.resolution,
        "person": plan.person,
        "decided_by": decision.decided_by,
        "code_digest": exception.code_digest if exception else None,
        "text_digest": exception.text_digest if exception else None,
    }


def _order_row(state: Shipment, order: WorkOrder) -> Row:
    decision = state.case.decision if state.case else None
    return {
        **order_row(state.shipment_id, state.version, state.revision, order),
        **_ids(state, decision),
        "tier": decision.snapshot.tier if decision else None,
        "parcel_order_id": state.parcel.order_id,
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
        "group_key": message.draft.group,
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


def _add_model_calls(
    writes: Writes, state: Shipment, event: e.Decided | e.AdviceIgnored, recorded_at: datetime
) -> None:
    answered: set[str] = set()
    for number, move in enumerate(event.trajectory):
        if move.model is None:
            continue
        is_first_answer = move.verdict in ANSWERS and move.step not in answered
        if is_first_answer:
            answered.add(move.step)
        row = {
            "shipment_id": state.shipment_id,
            "version": state.version,
            "number": number,
            "recorded_at": recorded_at,
            "tokens": move.tokens,
            "first_answer": is_first_answer,
            "resolution": move.findings.get("resolution"),
            **move.model_dump(include={"step", "model", "verdict", "cost", "seconds", "shared"}),
        }
        writes.put(tables.model_calls, row)
