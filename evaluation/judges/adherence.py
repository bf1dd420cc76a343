"""Does an answer follow the playbook? Each breach cites its clauses."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from evaluation.handled import Handled
from evaluation.judges.findings import Finding, finding
from evaluation.judges.matter import Matter
from playbook.calendar import local_day
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Resolution, Situation, Step, Tone, Veto
from rules.events import Decided
from rules.facts import Damage, Refusal

_MOVES = (Resolution.RESCHEDULE, Resolution.REROUTE_TO_LOCKER, Resolution.RETURN_TO_SENDER)
# An offer depends on a locker and a credit on the customer, so each has a check of its own.
_CONDITIONAL_STEPS = {Step.OFFER_LOCKER, Step.CREDIT}
_CALLS = {
    Oversight.FOLLOWS_UP: "A person must follow up",
    Oversight.TOLD: "A supervisor must be told",
    Oversight.DECIDES: "A person must decide",
}


class Handling(NamedTuple):
    """What is to be done about an exception. None is for what it leaves unsaid, which is not held against it."""

    resolution: Resolution | None
    person: Oversight
    steps: tuple[Step, ...] | None = None
    locker_id: str | None = None
    credit: float | None = None
    by: date | None = None
    open_to_choice: bool = False  # a person picks the resolution, so only the vetoes bind it

    @property
    def redelivers(self) -> bool:
        rescheduled = self.resolution is Resolution.RESCHEDULE
        return rescheduled and self.steps is not None and Step.HOLD_AT_DEPOT not in self.steps


class Need(NamedTuple):
    person: Oversight
    clause: str
    needs_the_note: bool = True


def adherence_findings(row: Handled, decision: Decided, policy: Policy) -> list[Finding]:
    plan, matter = decision.plan, Matter(decision.facts, decision.snapshot, policy)
    disputed = plan.blocking and decision.opinion.recommendation is not None
    answer = Handling(plan.resolution, plan.person, plan.steps, plan.locker_id, plan.credit, plan.by, disputed)
    return breaches(answer, matter) + tone_breaches(row.message and row.message.tone, row, matter)


def breaches(answer: Handling, matter: Matter) -> list[Finding]:
    if answer.resolution is None or answer.resolution is matter.kept:
        return [*_people(answer, matter), *_credit(answer, matter)]
    return [*_vetoes(answer, matter), *_table(answer, matter), *_people(answer, matter), *_credit(answer, matter)]


def tone_breaches(tone: Tone | None, row: Handled, matter: Matter) -> list[Finding]:
    due = (row.customer and row.customer.tone_preference) or matter.policy.messages.tones[matter.parcel.tier]
    return [] if tone in (None, due) else [finding(f"The tone must be {due}, not {tone}.", "M1", needs_the_note=False)]


def is_left_to_a_person(matter: Matter) -> bool:
    return any(need.person is Oversight.DECIDES for need in _needs(_table_answer(matter), matter))


def _vetoes(answer: Handling, matter: Matter) -> Iterator[Finding]:
    resolution, parcel = answer.resolution, matter.parcel
    clause = {veto: rule.clause for veto, rule in matter.policy.vetoes.items()}
    reroutes = resolution is Resolution.REROUTE_TO_LOCKER
    if reroutes and (obstacle := _locker_obstacle(answer.locker_id, matter)):
        yield finding(obstacle, clause[Veto.INELIGIBLE_LOCKER], "L1", needs_the_note=False)
    if parcel.delivered and resolution in _MOVES:
        yield finding("The parcel is already delivered.", clause[Veto.ALREADY_DELIVERED], needs_the_note=False)
    if parcel.replaced and resolution is Resolution.REPLACE:
        yield finding("The parcel was replaced before.", clause[Veto.OVER_COMPENSATION], needs_the_note=False)
    goes_on = resolution is Resolution.PROCEED and not parcel.delivered and not parcel.standing
    if (parcel.unfit or matter.damage is Damage.SEVERE) and (reroutes or goes_on or answer.redelivers):
        yield finding("The parcel is unfit to deliver.", clause[Veto.UNFIT_FOR_DELIVERY])
    if answer.redelivers and matter.out_of_attempts and not parcel.trip_allowed:
        yield finding(f"No one asked for another attempt after {parcel.attempts}.", clause[Veto.NO_GROUNDS])
    if resolution is Resolution.RETURN_TO_SENDER and matter.facts.refusal is Refusal.NONE and not parcel.hold_expired:
        yield finding("There was no refusal, and no hold has run out.", clause[Veto.NO_GROUNDS])


def _locker_obstacle(locker_id: str | None, matter: Matter) -> str | None:
    obstacles = matter.obstacles
    if locker_id:
        obstacles = {locker_id: obstacles.get(locker_id, "does not serve the zip")}
    if None in obstacles.values():
        return None
    return " ".join(f"Locker {name} {why}." for name, why in obstacles.items()) or "No locker serves the zip."


def _table_answer(matter: Matter) -> Handling:
    lead, no_access = matter.lead, matter.rows.get(Situation.NO_ACCESS)
    asks_for_access = no_access and lead.resolution not in (Resolution.REPLACE, Resolution.RETURN_TO_SENDER)
    return Handling(
        lead.resolution, Oversight.NOBODY, lead.steps + (no_access.steps if no_access and asks_for_access else ())
    )


def _table(answer: Handling, matter: Matter) -> Iterator[Finding]:
    due = _table_answer(matter)
    if answer.open_to_choice or (not matter.kept and any(_vetoes(due, matter))):
        return  # the row cannot be followed, and `_needs` asks for a person
    clause = matter.lead.clause
    if answer.resolution is not due.resolution or matter.kept:
        yield finding(f"The playbook gives {matter.kept or due.resolution}.", clause)
    elif answer.steps is not None:
        for step in sorted(set(due.steps or ()) - set(answer.steps) - _CONDITIONAL_STEPS):
            yield finding(f"The step {step} is missing.", *(r.clause for r in matter.rows.values() if step in r.steps))
        if Step.OFFER_LOCKER in answer.steps and not matter.has_a_locker:
            yield finding("A locker is offered and none is eligible.", "L1", needs_the_note=False)


def _people(answer: Handling, matter: Matter) -> Iterator[Finding]:
    for person, clause, needs_the_note in _needs(answer, matter):
        if person.rank > answer.person.rank:
            yield finding(f"{_CALLS[person]}.", clause, needs_the_note=needs_the_note)


def _needs(answer: Handling, matter: Matter) -> Iterator[Need]:
    yield from (Need(row.person, row.clause) for row in matter.rows.values())
    for trigger in matter.triggers:
        yield Need(trigger.person, trigger.clause, trigger.concern is not None or trigger.delay_hours_above is not None)
    if not matter.kept:
        yield from (Need(Oversight.DECIDES, veto.clauses[0]) for veto in _vetoes(_table_answer(matter), matter))
        if matter.perishable and answer.resolution is Resolution.RESCHEDULE and _waits_too_long(answer, matter):
            yield Need(Oversight.DECIDES, "T7")


def _waits_too_long(answer: Handling, matter: Matter) -> bool:
    limit = matter.policy.triage.perishable_wait_hours
    if answer.by:
        nights = (answer.by - local_day(matter.policy.calendar, matter.parcel.at)).days
        return nights > max(1, limit / 24)
    deadline = next((row.silence.hours for row in matter.rows.values() if row.silence), None)
    return Step.HOLD_AT_DEPOT in (_table_answer(matter).steps or ()) and (deadline is None or deadline > limit)


def _credit(answer: Handling, matter: Matter) -> Iterator[Finding]:
    if answer.credit is None or answer.resolution is None:
        return
    due = matter.credit_for(answer.resolution)
    if answer.credit != due:
        veto = [matter.policy.vetoes[Veto.OVER_COMPENSATION].clause] * (answer.credit > due)
        yield finding(f"The credit is {answer.credit:g}, and {due:g} is due.", "C1", *veto)
