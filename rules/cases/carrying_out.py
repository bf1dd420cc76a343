"""Put a decision into effect: the slot, the actions for dispatch and the message."""

from collections.abc import Mapping
from typing import NamedTuple

from playbook.vocabulary import ActionKind, Channel, Resolution, Status, Step
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.effects import is_held, keep_slot_in, release_message, request, stand_down
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import RefusedError
from rules.facts import combined
from rules.messages.compose import Letter, Occasion, compose, in_own_words
from rules.messages.script import Script, Wording, channel_for, choices_in, language_for, script_for, tone_for
from rules.policy.plan import Disposition, Plan
from rules.policy.table import redirected
from rules.policy.vetoes import broken_vetoes
from rules.terms import Ending

_ACTIONS = {
    Resolution.RESCHEDULE: ActionKind.REDELIVER,
    Resolution.REROUTE_TO_LOCKER: ActionKind.REROUTE,
    Resolution.REPLACE: ActionKind.REPLACE,
    Resolution.RETURN_TO_SENDER: ActionKind.RETURN,
}
_FOR_DISPATCH = frozenset({Step.INSPECT, Step.TRACE})


class Voice(NamedTuple):
    """How the customer is told, where that is not the template for the case's own cause."""

    cause: str | None = None
    wording: Wording | None = None
    own_words: str | None = None


def carry_out(update: CaseUpdate, decision: e.Decided, voice: Voice, details: Mapping[str, str] | None = None) -> None:
    plan = decision.plan
    if not plan.carries_on or plan.blocking:
        stand_down(update, "a person has to decide first" if plan.blocking else "overtaken by a newer decision")
    update.record(decision)
    if plan.referrals:
        refer_to_person(update, *plan.referrals, priority=plan.priority)
    if plan.blocking:
        return
    if not plan.carries_on:
        keep_slot_in(update, plan.locker_id)
        _request_move(update, plan, details)
    if plan.credit:
        request(update, ActionKind.CREDIT, plan.priority, amount=plan.credit)
    _draft_message(update, decision, voice)
    if ending := _ending(update):
        update.record(e.CaseClosed(at=update.at, ending=ending))
    release_message(update)


def redirecting_decision(
    update: CaseUpdate, disposition: Disposition, by: DecidedBy, trip_allowed: bool = False
) -> e.Decided:
    """The decision that would set the case on this course, with the vetoes that it would break."""
    case = update.state.case
    assert case
    assert case.decision
    parcel = update.snapshot().but(trip_allowed=trip_allowed or case.trip_allowed, blocked=False)
    plan, facts = case.decision.plan, case.facts
    if plan.carries_on and case.in_force and disposition == update.state.standing:
        # Going on as before takes up the earlier question and its deadline again.
        plan, facts = case.in_force.plan.but(priority=plan.priority), combined(case.in_force.facts, facts)
    plan = redirected(plan, disposition, facts, parcel, update.policy)
    return e.Decided(
        at=update.at,
        decision_id=update.new_id("dec"),
        case_id=case.case_id,
        decided_by=by,
        policy_version=update.policy.fingerprint,
        plan=plan,
        facts=facts,
        snapshot=parcel,
        vetoes_overridden=tuple(broken_vetoes(plan, facts, parcel, update.policy)),
    )


def letter_for(update: CaseUpdate, decision: e.Decided, voice: Voice) -> tuple[Script | None, Letter | None]:
    customer, parcel, policy = update.context.customer, decision.snapshot, update.policy
    channel = channel_for(customer, update.context.opted_out, parcel, policy)
    tone, language = tone_for(customer, parcel, policy), language_for(customer, policy)
    script = script_for(decision.plan, decision.facts, tone, channel, voice.cause, language)
    if voice.own_words:
        letter = in_own_words(update.state.shipment_id, voice.own_words, policy, language)
        if letter.sms is None and channel is Channel.SMS:
            raise RefusedError(f"That message is longer than {policy.messages.max_segments} SMS segments.")
        return script, letter
    if script is None:
        return None, None
    return script, compose(
        Occasion(update.state.shipment_id, script, decision.plan, parcel, customer), policy, voice.wording
    )


def _request_move(update: CaseUpdate, plan: Plan, details: Mapping[str, str] | None) -> None:
    kind = ActionKind.HOLD if plan.holds else _ACTIONS.get(plan.resolution)
    if kind is None and is_held(update) and not update.state.tracking.progress.ended:
        kind = ActionKind.REDELIVER  # to proceed, a held parcel has to be let go
    if kind:
        steps = tuple(step for step in plan.steps if step in _FOR_DISPATCH)
        request(update, kind, plan.priority, details, steps=steps, locker_id=plan.locker_id, by=plan.by)


def _draft_message(update: CaseUpdate, decision: e.Decided, voice: Voice) -> None:
    script, letter = letter_for(update, decision, voice)
    if letter is None:
        return
    customer, parcel = update.context.customer, decision.snapshot
    channel = channel_for(customer, update.context.opted_out, parcel, update.policy)
    update.record(
        e.MessageDrafted(
            at=update.at,
            message_id=update.new_id("msg"),
            decision_id=decision.decision_id,
            priority=decision.plan.priority,
            channel=channel if letter.sms else Channel.EMAIL,
            tone=tone_for(customer, parcel, update.policy),
            promise=script and script.promise,
            choices=choices_in(decision.plan, script.promise) if script else (),
            texts={form: text for form, text in letter._asdict().items() if text},
        )
    )


def ending_by_scan(status: Status | None) -> Ending:
    return Ending.RETURNED if status is Status.RETURNED else Ending.DELIVERED


def _ending(update: CaseUpdate) -> Ending | None:
    state = update.state
    if state.standing and state.standing.resolution is Resolution.REPLACE:
        return Ending.REPLACED
    return ending_by_scan(state.tracking.progress.status) if state.tracking.progress.ended else None
