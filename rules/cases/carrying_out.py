"""Put a decision into effect: the slot, the actions for dispatch, the message and the timers."""

from playbook.reasons import AWAITING_PICKUP, INFORMATIONAL, Effect
from playbook.vocabulary import ActionKind, Resolution, Situation, Status, Step
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.deciding import sends_it_out_again
from rules.cases.effects import (
    is_diverted,
    pass_on_directions,
    release_messages,
    request,
    withdraw,
    withdraw_all_but_the_trip,
)
from rules.cases.moving_on import follow_it_off_the_round, follow_scan, scan_that_overtakes
from rules.cases.phases import MOVING, Phase
from rules.cases.telling import Voice, answer_at_once, tell_of_decision
from rules.cases.timers import start_waiting, start_watching
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.messages.script import Promise
from rules.policy.escalation import MESSAGE_NOT_SENT
from rules.policy.plan import HOLD, Plan
from rules.terms import Ending, WriteOff

_FOR_DISPATCH = frozenset({Step.INSPECT, Step.TRACE})
_TAKES_IT_ELSEWHERE = frozenset({ActionKind.REROUTE, ActionKind.RETURN})
_REACHES_THE_CUSTOMER = frozenset({Resolution.PROCEED, Resolution.REROUTE_TO_LOCKER})


def carry_out(update: CaseUpdate, decision: e.Decided, voice: Voice) -> None:
    plan = decision.plan
    if plan.blocking:
        _wait_for_a_person(update, decision, voice)
        return
    if plan.carries_on:
        _record(update, decision)
    else:
        _set_course(update, decision, voice)
    _close_if_over(update, plan)
    pass_on_directions(update, plan.priority)
    release_messages(update)


def ending_by_scan(status: Status | None) -> Ending:
    return Ending.RETURNED if status is Status.RETURNED else Ending.DELIVERED


def _record(update: CaseUpdate, decision: e.Decided) -> None:
    plan = decision.plan
    update.record(decision)
    if plan.referrals:
        refer_to_person(update, *plan.referrals, priority=plan.priority)
    if plan.carries_on and not plan.blocking:
        _credit(update, plan)


def _wait_for_a_person(update: CaseUpdate, decision: e.Decided, voice: Voice) -> None:
    withdraw(update, "a person has to decide first", in_favour_of=HOLD, keep_slot=True)
    _record(update, decision)
    order = update.state.open_order
    if Effect.TELLS_WHILE_WAITING in decision.plan.effects and order and not order.acknowledged:
        answer_at_once(update, Voice(decision.plan.wording, Promise.LOOKING, answers=voice.answers))


def _set_course(update: CaseUpdate, decision: e.Decided, voice: Voice) -> None:
    plan = decision.plan
    if later := scan_that_overtakes(update, decision):
        withdraw(update, "overtaken by a newer scan")
        _record(update, decision)
        _credit(update, plan)
        follow_scan(update, later.status, later.at)
        return

    undone = _actions_undone(update, decision)
    kind = _action_for(update, decision, undone)
    if sends_it_out_again(update, plan) and update.state.standing:
        voice = voice._replace(promise=voice.promise or Promise.ON_ITS_WAY)
    if _leaves_the_delivery_alone(update, plan):
        withdraw_all_but_the_trip(update, "overtaken by a newer decision")
    else:
        withdraw(update, "overtaken by a newer decision", in_favour_of=plan)
    _record(update, decision)
    if plan.locker_id and plan.locker_id != update.state.slot:
        update.record(e.SlotReserved(at=update.at, locker_id=plan.locker_id))
    if kind:
        steps = tuple(step for step in plan.steps if step in _FOR_DISPATCH)
        request(update, kind, plan.priority, steps=steps, locker_id=plan.locker_id, by=plan.by, withdraws=undone)
    _credit(update, plan)
    tell_of_decision(update, decision, voice)
    start_watching(update, plan)
    if update.state.message is None:
        _wait_untold(update, plan)
    if decision.exception and plan.resolution is Resolution.PROCEED and Effect.ENDS_CASE not in plan.effects:
        follow_it_off_the_round(update, decision.at)


def _leaves_the_delivery_alone(update: CaseUpdate, plan: Plan) -> bool:
    state = update.state
    if state.phase not in MOVING or is_diverted(update) or state.tracking.progress.ended:
        return False
    is_slight = plan.situation is Situation.MINOR_DAMAGE or plan.reason == INFORMATIONAL
    return is_slight and plan.resolution is Resolution.PROCEED


def _action_for(update: CaseUpdate, decision: e.Decided, undone: tuple[str, ...]) -> ActionKind | None:
    plan = decision.plan
    if Effect.NO_ACTION in plan.effects:
        # It was held while a person thought, so dispatch has to hear what they agreed to.
        was_held_for_this = decision.decided_by is DecidedBy.PERSON and is_diverted(update)
        is_past_dispatch = plan.reason == AWAITING_PICKUP or Effect.ENDS_CASE in plan.effects
        if not was_held_for_this or is_past_dispatch:
            return None
        return plan.action or ActionKind.REDELIVER
    if sends_it_out_again(update, plan):
        return ActionKind.REDELIVER
    if plan.action is None and undone:
        return ActionKind.HOLD  # the parcel has arrived, so this stops only its replacement
    return plan.action


def _actions_undone(update: CaseUpdate, decision: e.Decided) -> tuple[str, ...]:
    """The reroute, return or replacement that this decision takes the place of."""
    plan, state = decision.plan, update.state
    kinds = set() if state.tracking.progress.ended else set(_TAKES_IT_ELSEWHERE)
    if decision.decided_by is DecidedBy.PERSON and _needs_no_replacement(update, plan):
        kinds.add(ActionKind.REPLACE)
    return tuple(
        action_id
        for action_id, action in state.actions.items()
        if action.stands and action.case_id == decision.case_id and action.request.kind in kinds
        if (action.request.kind, action.request.locker_id) != (plan.action, plan.locker_id)
    )


def _needs_no_replacement(update: CaseUpdate, plan: Plan) -> bool:
    """The customer gets the parcel itself after all, or it is the replacement that a person has overridden."""
    state = update.state
    assert state.case
    if state.tracking.progress.ended and state.unfit:
        return False
    if plan.redelivers or plan.resolution in _REACHES_THE_CUSTOMER:
        return True
    return state.phase is Phase.REPLACED and state.case.decision is state.case.in_force


def _credit(update: CaseUpdate, plan: Plan) -> None:
    if plan.credit:
        request(update, ActionKind.CREDIT, plan.priority, amount=plan.credit)


def _wait_untold(update: CaseUpdate, plan: Plan) -> None:
    """No deadline runs against a customer who was never asked."""
    if plan.asks and plan.silence:
        refer_to_person(update, MESSAGE_NOT_SENT)
    else:
        start_waiting(update, plan)


def _close_if_over(update: CaseUpdate, plan: Plan) -> None:
    progress = update.state.tracking.progress
    if update.state.phase is Phase.REPLACED:
        update.record(e.CaseClosed(at=update.at, ending=Ending.REPLACED))
    elif progress.ended:
        update.record(e.CaseClosed(at=update.at, ending=ending_by_scan(progress.status)))
    elif Effect.ENDS_CASE in plan.effects:
        update.record(e.CaseClosed(at=update.at, ending=Ending.DISMISSED, write_off=WriteOff.CANCELLED))
