"""A person, or a lesson of theirs, says what a scan that could not be read was about."""

from playbook.reasons import UNEXPLAINED
from playbook.vocabulary import Situation
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import decision_on
from rules.cases.state import Shipment
from rules.cases.telling import Voice
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import close_order
from rules.commands import GiveReason, RefusedError, StaleError
from rules.facts import combined
from rules.labels import label
from rules.lessons.stream import check_reason
from rules.policy.escalation import DISAGREEMENT, DOUBT
from rules.policy.table import plan_for
from rules.reading import dangers_in, facts_of
from rules.terms import Verdict


def unread_exception(state: Shipment) -> e.ExceptionRaised | None:
    """The scan that a person waits on only because the readers doubted it or could not place it."""
    case, order = state.open_case, state.open_order
    if case is None or case.decision is None or order is None or not order.blocking or state.awaiting:
        return None
    plan = case.decision.plan
    is_unplaced = plan.situation is Situation.UNPLACED and plan.reason == UNEXPLAINED
    is_doubted = DOUBT in plan.referrals or DISAGREEMENT in plan.referrals
    has_no_other_cause = set(order.referrals) <= set(plan.referrals)
    return case.decision.exception if (is_unplaced or is_doubted) and has_no_other_cause else None


def give_reason(update: CaseUpdate, command: GiveReason) -> None:
    check_reason(command.reason, update.policy)
    exception = unread_exception(update.state)
    if exception is None or command.revision not in (None, update.state.revision):
        raise StaleError("This case no longer waits for someone to say what its scan means.")
    if command.revision is None and dangers_in(exception.reading):
        raise RefusedError("The scan may report a danger or an injection, so a person has to look at it.")

    read = exception.reading.facts
    said = facts_of([command.reason], read.delay_hours, update.policy).but(
        day=read.day, from_a_carrier=read.from_a_carrier
    )
    carried = exception.carried
    facts = combined(carried.but(reasons=tuple(name for name in carried.reasons if name != UNEXPLAINED)), said)
    facts = facts.but(injection=facts.injection or read.injection, safety=facts.safety or read.safety)

    parcel = update.snapshot()
    # The parcel has been held meanwhile, so even a reason that came before sets its course again.
    earlier = tuple(name for name in parcel.earlier_reasons if name not in facts.reasons)
    parcel = parcel.but(blocked=False, standing=None, unfit=False, earlier_reasons=earlier)
    plan = plan_for(facts, parcel, update.policy)
    if command.lesson_id:
        plan = plan.but(clauses=(*plan.clauses, command.lesson_id))
    update.record(
        e.ReasonGiven(at=update.at, reason=command.reason, by=command.by, scan_version=exception.scan_version)
    )
    close_order(update, Verdict.OVERRIDDEN, command.by, plan.resolution, f"The reason: {label(command.reason)}.")
    carry_out(update, decision_on(update, plan, facts, parcel, DecidedBy.PERSON), Voice())
