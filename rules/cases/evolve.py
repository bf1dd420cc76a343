"""How each event changes a shipment. Nothing here decides anything, so no policy is needed to replay the log."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from playbook.vocabulary import ActionKind, Outcome, Resolution, Status
from rules import events as e
from rules.advice import Move, Spend
from rules.cases.state import Action, Case, Message, Shipment, WorkOrder
from rules.terms import ActionStatus, Ending, Timer
from rules.tracking.history import Progress, TrackedScan

Changes = dict[str, Any]


def evolve(state: Shipment, event: e.Event) -> Shipment:
    if type(event) is e.ScanRecorded:
        return _scanned(state, event)
    return state._replace(version=state.version + 1, **_CHANGES[type(event)](state, event))


def replay(shipment_id: str, events: Iterable[e.Event]) -> Shipment:
    return reduce(evolve, events, Shipment(shipment_id))


def _revised(state: Shipment, **changes: Any) -> Changes:
    return {"revision": state.revision + 1, **changes}


def _case(state: Shipment, **changes: Any) -> Case | None:
    return state.case and state.case._replace(**changes)


def _order(state: Shipment, **changes: Any) -> WorkOrder | None:
    return state.order and state.order._replace(**changes)


def _scanned(state: Shipment, scan: e.ScanRecorded) -> Shipment:
    status = scan.status
    tracked = TrackedScan(
        scan.at, status.rank, scan.digest, status, scan.note_digest, scan.event_digest,
        scan.flagged, scan.is_attempt, scan.attempt_number,
    )  # fmt: skip
    progress = Progress(scan.status_now or status, scan.own_attempts, scan.feed_attempts, scan.last_attempt_at)
    tracking, parcel = state.tracking.with_scan(tracked, progress), scan.parcel or state.parcel
    # By position: nearly every event is a scan, and `_replace` is four times slower.
    state = Shipment(state.shipment_id, state.version + 1, tracking, parcel, False, *state[5:])
    if state.case and _starts_a_leg(scan, state.case):
        return state._replace(case=None, standing=None, last_move=None, unfit=False)
    return state


def _starts_a_leg(scan: e.ScanRecorded, case: Case) -> bool:
    picked_up = scan.status is Status.PICKED_UP and scan.outcome is not Outcome.DUPLICATE
    return picked_up and case.ending is not None and scan.at > case.reported_at


def _case_opened(state: Shipment, event: e.CaseOpened) -> Changes:
    return {"case": Case(event.case_id, event.at, event.history, reported_at=event.at)}


def _case_closed(state: Shipment, event: e.CaseClosed) -> Changes:
    changes = _revised(state, case=_case(state, ending=event.ending, closed_at=event.at))
    if event.ending is Ending.REPLACED:
        return changes
    changes |= {"awaiting": None, "standing": None, "last_move": None, "unfit": False}
    # A message drafted after the delivery, such as "please inspect it", is not overtaken by it.
    return changes if state.message and state.message.unsent else changes | {"message_id": None}


def _exception_raised(state: Shipment, event: e.ExceptionRaised) -> Changes:
    assert state.case
    facts = event.reading.facts
    case = state.case._replace(
        facts=facts,
        reported_at=max(state.case.reported_at, event.at),
        trip_allowed=state.case.trip_allowed and not facts.counts_as_attempt,
    )
    return _revised(state, case=case, awaiting=event)


def _decided(state: Shipment, event: e.Decided) -> Changes:
    assert state.case
    plan, case = event.plan, _charged(state.case, event.trajectory)
    changes = _revised(state, awaiting=None, unfit=state.unfit or plan.unfit)
    if plan.carries_on and not plan.blocking:
        return changes | {"case": case._replace(facts=case.decision.facts if case.decision else event.facts)}
    case = case._replace(decision=event, facts=event.facts)
    if plan.blocking:
        return changes | {"case": case, "message_id": None}
    if case.is_answered:
        case = case._replace(trip_allowed=plan.redelivers)
    on_its_way = plan.redelivers or plan.resolution is Resolution.PROCEED
    return changes | {
        "case": case._replace(in_force=event, hold_expired=False),
        "standing": None if on_its_way else plan.disposition,
        "unfit": changes["unfit"] and not on_its_way,  # only a person can have sent an unfit parcel on
        "message_id": None,
    }


def _charged(case: Case, trajectory: tuple[Move, ...]) -> Case:
    tokens, cost = sum(move.tokens for move in trajectory), sum(move.cost for move in trajectory)
    if not tokens and not cost:
        return case
    return case._replace(spent=Spend(tokens=case.spent.tokens + tokens, cost=case.spent.cost + cost))


def _action_requested(state: Shipment, request: e.ActionRequested) -> Changes:
    action = Action(request, state.version + 1, state.case and state.case.case_id)
    return {
        "actions": {**state.actions, request.action_id: action},
        "last_move": state.last_move if request.kind is ActionKind.CREDIT else request,
        "replaced": state.replaced or request.kind is ActionKind.REPLACE,
        "credited": state.credited + request.amount,
    }


def _action_settled(state: Shipment, event: e.ActionSettled) -> Changes:
    action = state.actions[event.action_id]._replace(status=event.status)
    changes: Changes = {"actions": {**state.actions, event.action_id: action}}
    if event.status is not ActionStatus.REFUSED:
        return changes
    changes |= {"credited": state.credited - action.request.amount, "message_id": None}
    if action.request.kind is ActionKind.REPLACE:
        changes["replaced"] = False
    if state.last_move and state.last_move.action_id == event.action_id:
        changes |= {"last_move": None, "standing": None}
    return changes


def _message_drafted(state: Shipment, draft: e.MessageDrafted) -> Changes:
    message = Message(draft, state.version + 1, draft.channel, draft.at)
    current = state.message_id if draft.aside else draft.message_id
    return {"messages": {**state.messages, draft.message_id: message}, "message_id": current}


def _message_moved(state: Shipment, event: e.MessageMoved) -> Changes:
    before = state.messages[event.message_id]
    kept_id = before.provider_id if event.attempt == before.attempt else None
    message = before._replace(
        channel=event.channel,
        moved_at=event.at,
        status=event.status,
        attempt=event.attempt,
        reason=event.reason,
        provider_id=event.provider_id or kept_id,
    )
    return {"messages": {**state.messages, event.message_id: message}}


def _timer_cancelled(state: Shipment, event: e.TimerCancelled | e.TimerFired) -> Changes:
    return {"timers": {timer: due_at for timer, due_at in state.timers.items() if timer is not event.timer}}


def _timer_fired(state: Shipment, event: e.TimerFired) -> Changes:
    if event.timer is Timer.WORK_ORDER:
        return {"order": _order(state, overdue=True)}
    if event.timer is Timer.STALL:
        return {"stalled": True}
    expired = event.timer is not Timer.LOCKER_PICKUP
    return _timer_cancelled(state, event) | {"case": _case(state, hold_expired=expired)}


def _work_order_raised(state: Shipment, event: e.WorkOrderRaised) -> Changes:
    order = state.open_order or WorkOrder(event.order_id, None, event.at, event.due_at, event.priority, ())
    if decision := state.case and state.case.decision:
        plan = decision.plan
        order = order._replace(case_id=decision.case_id, situation=plan.situation, recommended=plan.resolution)
    order = order._replace(due_at=event.due_at, priority=event.priority, referrals=event.referrals)
    return _revised(state, order=order._replace(snoozed_until=None) if event.is_news else order)


def _work_order_closed(state: Shipment, event: e.WorkOrderClosed) -> Changes:
    order = _order(state, verdict=event.verdict, ruled=event.resolution, closed_by=event.by, closed_at=event.at)
    return _revised(state, order=order)


_CHANGES: dict[type[e.Event], Callable[[Shipment, Any], Changes]] = {
    e.ParcelDescribed: lambda _, event: {"parcel": event.parcel},
    e.CaseOpened: _case_opened,
    e.CaseReopened: lambda state, _: {"case": _case(state, ending=None, closed_at=None)},
    e.CaseClosed: _case_closed,
    e.ExceptionRaised: _exception_raised,
    e.Decided: _decided,
    e.AdviceIgnored: lambda state, event: {"case": state.case and _charged(state.case, event.trajectory)},
    e.HoldLifted: lambda state, _: _revised(state, standing=None, last_move=None, message_id=None),
    e.SlotReserved: lambda _, event: {"slot": event.locker_id},
    e.SlotReleased: lambda *_: {"slot": None},
    e.ActionRequested: _action_requested,
    e.ActionSettled: _action_settled,
    e.MessageDrafted: _message_drafted,
    e.MessageMoved: _message_moved,
    e.ReplyReceived: lambda state, event: _revised(state, replies=(*state.replies, event.reply_id)),
    e.TimerSet: lambda state, event: {"timers": {**state.timers, event.timer: event.due_at}},
    e.TimerCancelled: _timer_cancelled,
    e.TimerFired: _timer_fired,
    e.WorkOrderRaised: _work_order_raised,
    e.WorkOrderAssigned: lambda state, event: {"order": _order(state, assignee=event.assignee)},
    e.WorkOrderSnoozed: lambda state, event: {"order": _order(state, snoozed_until=event.until)},
    e.Commented: lambda *_: {},
    e.WorkOrderClosed: _work_order_closed,
    e.ShipmentErased: lambda *_: {"erased": True},
}
