"""Make the event for a decision, with the vetoes that it would break."""

from datetime import date

from playbook.reasons import INSTRUCTION, Effect
from playbook.vocabulary import ActionKind, Resolution, Situation
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.effects import is_diverted
from rules.cases.phases import Phase
from rules.cases.update import CaseUpdate
from rules.facts import Facts, combined
from rules.policy.lockers import shortlisted
from rules.policy.plan import REDELIVER, Disposition, Plan, Snapshot
from rules.policy.table import plan_for, redirected
from rules.policy.vetoes import broken_vetoes


def decision_on(update: CaseUpdate, plan: Plan, facts: Facts, parcel: Snapshot, by: DecidedBy) -> e.Decided:
    assert update.state.case
    plan, parcel = shortlisted(plan, parcel, update.policy)
    return e.Decided(
        at=update.at,
        decision_id=update.new_id("dec"),
        case_id=update.state.case.case_id,
        decided_by=by,
        policy_version=update.house_policy.fingerprint,
        plan=plan,
        facts=facts,
        snapshot=parcel,
    )


def redirecting_decision(
    update: CaseUpdate,
    disposition: Disposition,
    by: DecidedBy,
    *,
    asked: bool = False,
    day: date | None = None,
    to_collect: bool = False,
) -> e.Decided:
    """`asked` means that the recipient or the sender wants this, which is a ground for a further trip or a return."""
    policy = update.policy
    parcel = update.snapshot().but(blocked=False)
    if asked:
        parcel = parcel.but(trip_allowed=True, return_asked=disposition.action is ActionKind.RETURN)
    plan, facts = _starting_point(update, disposition, parcel)
    if day:
        facts = facts.but(day=day, from_a_carrier=False)
    if to_collect:
        plan = plan.but(situation=Situation.LAST_ATTEMPT_NO_LOCKER)
    plan = redirected(plan, disposition, facts, parcel, policy)
    if day and plan.redelivers and plan.untaken is None:
        plan = plan.but(by=day)

    checked = REDELIVER if sends_it_out_again(update, plan) else plan
    vetoes = broken_vetoes(checked, facts, parcel, policy)
    return decision_on(update, plan, facts, parcel, by).but(vetoes_overridden=tuple(vetoes))


def sends_it_out_again(update: CaseUpdate, plan: Plan) -> bool:
    """To let a held, rerouted, returning or replaced parcel proceed is to deliver it."""
    if plan.resolution is not Resolution.PROCEED or Effect.NO_ACTION in plan.effects:
        return False
    if update.state.tracking.progress.ended:
        return False
    return is_diverted(update) or update.state.phase is Phase.REPLACED


def _starting_point(update: CaseUpdate, disposition: Disposition, parcel: Snapshot) -> tuple[Plan, Facts]:
    case = update.state.case
    assert case
    if case.decision is None:
        facts = Facts(reasons=(INSTRUCTION,))
        return plan_for(facts, parcel, update.policy), facts
    plan = case.decision.plan
    if plan.carries_on and case.in_force and disposition == update.state.standing:
        # Going on as before takes up the earlier question and its deadline again.
        return case.in_force.plan.but(priority=plan.priority), combined(case.in_force.facts, case.facts)
    return plan, case.facts
