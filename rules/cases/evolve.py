"""How each event changes a shipment. Nothing here decides anything, so no policy is needed to replay the log."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from playbook.reasons import Effect
from playbook.vocabulary import ActionKind, Outcome, Status
from rules import events as e
from rules.advice import DecidedBy, Move, Spend
from rules.cases.phases import MOVING, WAITING, Phase, phase_under
from rules.cases.state import Action, Case, Message, Shipment, Stall
from rules.instructions import FOR_THE_DRIVER, SETS_A_COURSE
from rules.messages.script import Promise
from rules.terms import ActionStatus, Ending, Timer
from rules.tracking.history import Bearing, TrackedScan
from rules.work_orders.state import order_after

_EXPIRES_A_HOLD = frozenset({Timer.ANSWER, Timer.DEPOT_HOLD, Timer.HOLD_REVIEW})


def evolve(state: Shipment, event: e.Event) -> Shipment:
    if type(event) is e.ScanRecorded:
        return _scanned(state, event)
    return _STEPS[type(event)](state._replace(version=state.version + 1), event)


def replay(shipment_id: str, events: Iterable[e.Event]) -> Shipment:
    return reduce(evolve, events, Shipment(shipment_id))


def _revised(state: Shipment) -> Shipment:
    return state._replace(revision=state.revision + 1)


def _in_phase(state: Shipment, phase: Phase) -> Shipment:
    case = state.open_case
    return state._replace(case=case._replace(phase=phase)) if case else state


def _scanned(state: Shipment, scan: e.ScanRecorded) -> Shipment:
    status = scan.status
    tracked = TrackedScan(
        scan.at, status.rank, scan.digest, status, scan.note_digest, scan.event_digest,
        scan.flagged, scan.bearing, scan.attempt_number,
    )  # fmt: skip
    tracking = state.tracking.with_scan(tracked, scan.progress)
    stall = state.stall if scan.bearing is Bearing.INFORMATIONAL else Stall.NONE
    # By position: nearly every event is a scan, and `_replace` is four times slower.
    state = Shipment(state.shipment_id, state.version + 1, tracking, scan.parcel or state.parcel, stall, *state[5:])
    if state.case and _starts_a_leg(scan, state.case):
        return state._replace(case=None, last_move=None, unfit=False, struck=0)
    return state


def _starts_a_leg(scan: e.ScanRecorded, case: Case) -> bool:
    picked_up = scan.status is Status.PICKED_UP and scan.outcome is not Outcome.DUPLICATE
    return picked_up and case.ending is not None and scan.at > case.reported_at


def _case_opened(state: Shipment, event: e.CaseOpened) -> Shipment:
    case = Case(event.case_id, event.at, event.history, reported_at=event.at, driver_id=state.parcel.driver_id)
    return state._replace(case=case, stall=Stall.NONE)


def _case_reopened(state: Shipment, _: e.CaseReopened) -> Shipment:
    assert state.case
    phase = Phase.ON_ITS_WAY if state.phase is Phase.CLOSED or state.replacement is None else state.phase
    return state._replace(case=state.case._replace(phase=phase, ending=None, write_off=None, closed_at=None))


def _case_closed(state: Shipment, event: e.CaseClosed) -> Shipment:
    assert state.case
    case = state.case._replace(ending=event.ending, write_off=event.write_off, closed_at=event.at)
    if event.ending is Ending.REPLACED:
        return _revised(state)._replace(case=case)
    # A message drafted after the delivery, such as "please inspect it", is not overtaken by it.
    message_id = state.message_id if state.message and state.message.unsent else None
    case = case._replace(phase=Phase.CLOSED)
    return _revised(state)._replace(case=case, awaiting=None, last_move=None, unfit=False, message_id=message_id)


def _exception_raised(state: Shipment, event: e.ExceptionRaised) -> Shipment:
    assert state.case
    facts = event.reading.facts
    case = state.case._replace(facts=facts, reported_at=max(state.case.reported_at, event.at))
    came_too_early = facts.day is not None and facts.day == state.asked_day
    if case.phase is Phase.TRIP_REQUESTED and facts.counts_as_attempt and not came_too_early:
        case = case._replace(phase=Phase.ON_ITS_WAY)
    return _revised(state)._replace(case=case, awaiting=event)


def _decided(state: Shipment, event: e.Decided) -> Shipment:
    assert state.case
    plan, case = event.plan, _charged(state.case, event.trajectory)
    state = _revised(state)._replace(awaiting=None, unfit=state.unfit or plan.unfit)
    if plan.holds and event.decided_by is DecidedBy.PERSON and state.order and state.order.closed_at == event.at:
        state = state._replace(order=state.order._replace(ruled_hold=True))
    if plan.carries_on and not plan.blocking:
        return state._replace(case=case._replace(facts=case.decision.facts if case.decision else event.facts))

    case = case._replace(decision=event, facts=event.facts)
    if plan.blocking:
        return state._replace(case=case, message_id=None)

    if Effect.ASKED_FOR in plan.effects and plan.redelivers:
        state = state._replace(asked_day=plan.by)
    trip_requested = case.phase is Phase.TRIP_REQUESTED or Effect.ASKED_FOR in plan.effects
    if case.is_answered:
        trip_requested = plan.redelivers
    phase = phase_under(plan, trip_requested)
    reasons = tuple(dict.fromkeys((*case.reasons, plan.reason)))
    case = case._replace(phase=phase, in_force=event, reasons=reasons, ready_at=None)
    # Only a person can have sent an unfit parcel on. One that an incident holds has yet to be judged.
    unfit = state.unfit and (phase not in MOVING or state.tracking.progress.ended) and plan.incident_id is None
    return state._replace(case=case, unfit=unfit, message_id=None)


def _advice_ignored(state: Shipment, event: e.AdviceIgnored) -> Shipment:
    return state._replace(case=state.case and _charged(state.case, event.trajectory))


def _charged(case: Case, trajectory: tuple[Move, ...]) -> Case:
    tokens = sum(move.tokens for move in trajectory)
    cost = sum(move.cost for move in trajectory)
    if not tokens and not cost:
        return case
    return case._replace(spent=Spend(tokens=case.spent.tokens + tokens, cost=case.spent.cost + cost))


def _hold_lifted(state: Shipment, _: e.HoldLifted) -> Shipment:
    return _in_phase(_revised(state), Phase.ON_ITS_WAY)._replace(last_move=None, message_id=None)


def _arrived_for_pickup(state: Shipment, event: e.ArrivedForPickup) -> Shipment:
    assert state.case
    case = state.case._replace(phase=Phase.AWAITING_PICKUP, ready_at=event.at)
    return _revised(state)._replace(case=case, slot_filled_at=event.at if state.slot else None, message_id=None)


def _turned_round(state: Shipment, _: e.TurnedRound) -> Shipment:
    return _in_phase(_revised(state), Phase.RETURNING)._replace(last_move=None, message_id=None)


def _action_requested(state: Shipment, request: e.ActionRequested) -> Shipment:
    actions = dict(state.actions)
    for action_id in request.withdraws:
        actions[action_id] = actions[action_id]._replace(status=ActionStatus.WITHDRAWN)
    actions[request.action_id] = Action(request, state.version, state.case.case_id if state.case else None)
    last_move = state.last_move if request.kind is ActionKind.CREDIT else request
    return state._replace(actions=actions, last_move=last_move)


def _action_settled(state: Shipment, event: e.ActionSettled) -> Shipment:
    action = state.actions[event.action_id]._replace(status=event.status)
    state = state._replace(actions={**state.actions, event.action_id: action})
    if action.stands and _calls_it_back(action.request, state.case):
        return state._replace(tracking=state.tracking.called_back(action.request.at))
    if event.status is not ActionStatus.REFUSED:
        return state
    if state.last_move and state.last_move.action_id == event.action_id:
        state = _in_phase(state, Phase.ON_ITS_WAY)._replace(last_move=None)
    return state._replace(message_id=None)


def _calls_it_back(request: e.ActionRequested, case: Case | None) -> bool:
    """Someone asked for this delivery knowing that the parcel was on its way back."""
    if request.kind is not ActionKind.REDELIVER or case is None or case.in_force is None:
        return False
    return case.in_force.decided_by in (DecidedBy.PERSON, DecidedBy.CUSTOMER) and case.in_force.snapshot.going_back


def _message_drafted(state: Shipment, draft: e.MessageDrafted) -> Shipment:
    message = Message(draft, state.version, draft.channel, draft.at)
    state = state._replace(messages={**state.messages, draft.message_id: message})
    if not draft.aside:
        return state._replace(message_id=draft.message_id)
    if draft.promise is Promise.LOOKING and state.open_order:
        return state._replace(order=state.open_order._replace(acknowledged=True))
    return state


def _message_moved(state: Shipment, event: e.MessageMoved) -> Shipment:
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
    return state._replace(messages={**state.messages, event.message_id: message})


def _reply_received(state: Shipment, event: e.ReplyReceived) -> Shipment:
    state = state._replace(replies=(*state.replies, event.reply_id))
    return _revised(state) if event.kind.is_news else state


def _instruction_given(state: Shipment, event: e.InstructionGiven) -> Shipment:
    if event.waits:
        return _revised(state)._replace(requested_at=state.version, requested=(*state.requested, *event.asks_for))
    if not SETS_A_COURSE.isdisjoint(event.asks_for):
        state = state._replace(asked_day=event.day)
    if not FOR_THE_DRIVER.isdisjoint(event.asks_for):
        state = state._replace(directed_at=state.version)
    return _revised(state)._replace(instructed_at=state.version)


def _timer_set(state: Shipment, event: e.TimerSet) -> Shipment:
    return state._replace(timers={**state.timers, event.timer: event.due_at})


def _timer_cancelled(state: Shipment, event: e.TimerCancelled | e.TimerFired) -> Shipment:
    return state._replace(timers={timer: due_at for timer, due_at in state.timers.items() if timer is not event.timer})


def _timer_fired(state: Shipment, event: e.TimerFired) -> Shipment:
    state = _timer_cancelled(_order_changed(state, event), event)
    if event.timer is Timer.STALL:
        return state._replace(stall=Stall.NOTICED)
    if event.timer in _EXPIRES_A_HOLD and state.phase in WAITING:
        return _in_phase(state, Phase.HOLD_EXPIRED)
    return state


def _order_changed(state: Shipment, event: e.Event) -> Shipment:
    return state._replace(order=order_after(state.order, event))


def _work_order_raised(state: Shipment, event: e.WorkOrderRaised) -> Shipment:
    order = order_after(state.order, event)
    if order and state.case and (decision := state.case.decision):
        plan = decision.plan
        order = order._replace(
            case_id=decision.case_id, situation=plan.situation, recommended=plan.resolution, recommends_hold=plan.holds
        )
    return _revised(state)._replace(order=order)


def _work_order_closed(state: Shipment, event: e.WorkOrderClosed) -> Shipment:
    stall = Stall.NONE if state.stall is Stall.NOTICED else state.stall
    order = order_after(state.order, event)
    order = order and order._replace(closed_in=state.version)
    return _revised(state)._replace(order=order, stall=stall, requested_at=None, requested=())


# An event that is missing here raises, so a new one cannot be replayed without a step of its own.
_STEPS: dict[type[e.Event], Callable[[Shipment, Any], Shipment]] = {
    e.ParcelDescribed: lambda state, event: state._replace(parcel=event.parcel),
    e.CaseOpened: _case_opened,
    e.CaseReopened: _case_reopened,
    e.CaseClosed: _case_closed,
    e.ExceptionRaised: _exception_raised,
    e.ReasonGiven: lambda state, _: state,
    e.Decided: _decided,
    e.AdviceIgnored: _advice_ignored,
    e.HoldLifted: _hold_lifted,
    e.ArrivedForPickup: _arrived_for_pickup,
    e.TurnedRound: _turned_round,
    e.Abandoned: lambda state, _: state._replace(stall=Stall.ABANDONED),
    e.SlotReserved: lambda state, event: state._replace(slot=event.locker_id, slot_filled_at=None),
    e.SlotReleased: lambda state, _: state._replace(slot=None, slot_filled_at=None),
    e.ActionRequested: _action_requested,
    e.ActionSettled: _action_settled,
    e.MessageDrafted: _message_drafted,
    e.MessageMoved: _message_moved,
    e.ReplyReceived: _reply_received,
    e.InstructionGiven: _instruction_given,
    e.AttemptStruck: lambda state, _: _revised(state)._replace(struck=state.struck + 1),
    e.TimerSet: _timer_set,
    e.TimerCancelled: _timer_cancelled,
    e.TimerFired: _timer_fired,
    e.WorkOrderRaised: _work_order_raised,
    e.WorkOrderAssigned: _order_changed,
    e.WorkOrderSnoozed: _order_changed,
    e.Commented: lambda state, _: state,
    e.WorkOrderClosed: _work_order_closed,
    e.ShipmentErased: lambda state, _: state._replace(erased=True),
}
