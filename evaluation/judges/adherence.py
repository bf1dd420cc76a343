"""Does an answer follow the playbook? Each breach cites its clauses."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from evaluation.handled import Handled
from evaluation.judges.expectation import Expectation
from evaluation.judges.findings import Finding, finding
from playbook.calendar import local_day
from playbook.reasons import Effect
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
    plan, expected = decision.plan, Expectation(decision.facts, decision.snapshot, policy)
    disputed = plan.blocking and decision.opinion.recommendation is not None
    answer = Handling(plan.resolution, plan.person, plan.steps, plan.locker_id, plan.credit, plan.by, disputed)
    return breaches(answer, expected) + tone_breaches(row.message and row.message.tone, row, expected)


def breaches(answer: Handling, expected: Expectation) -> list[Finding]:
    if expected.is_outside_the_table:
        return [] if answer.resolution is expected.kept else list(_vetoes(answer, expected))
    if answer.resolution is None or answer.resolution is expected.kept:
        return [*_people(answer, expected), *_credit(answer, expected)]
    return [
        *_vetoes(answer, expected),
        *_table(answer, expected),
        *_people(answer, expected),
        *_credit(answer, expected),
    ]


def tone_breaches(tone: Tone | None, row: Handled, expected: Expectation) -> list[Finding]:
    due = (row.customer and row.customer.tone_preference) or expected.policy.messages.tones[expected.parcel.tier]
    return [] if tone in (None, due) else [finding(f"The tone must be {due}, not {tone}.", "M1", needs_the_note=False)]


def is_left_to_a_person(expected: Expectation) -> bool:
    return any(need.person is Oversight.DECIDES for need in _needs(_table_answer(expected), expected))


def _vetoes(answer: Handling, expected: Expectation) -> Iterator[Finding]:
    resolution, parcel = answer.resolution, expected.parcel
    clause = {veto: rule.clause for veto, rule in expected.policy.vetoes.items()}
    reroutes = resolution is Resolution.REROUTE_TO_LOCKER
    if reroutes and (obstacle := _locker_obstacle(answer.locker_id, expected)):
        yield finding(obstacle, clause[Veto.INELIGIBLE_LOCKER], "L1", needs_the_note=False)
    if parcel.delivered and resolution in _MOVES:
        yield finding("The parcel is already delivered.", clause[Veto.ALREADY_DELIVERED], needs_the_note=False)
    if parcel.replaced and resolution is Resolution.REPLACE:
        yield finding("The parcel was replaced before.", clause[Veto.OVER_COMPENSATION], needs_the_note=False)
    goes_on = resolution is Resolution.PROCEED and not parcel.delivered and not parcel.standing
    if (parcel.unfit or expected.damage is Damage.SEVERE) and (reroutes or goes_on or answer.redelivers):
        yield finding("The parcel is unfit to deliver.", clause[Veto.UNFIT_FOR_DELIVERY])
    own = expected.own_rows.values()
    is_asked_for = parcel.trip_allowed or any(Effect.ASKED_FOR in row.effects for row in own)
    is_going_back = parcel.going_back or any(row.resolution is Resolution.RETURN_TO_SENDER for row in own)
    has_grounds = expected.facts.refusal is not Refusal.NONE or parcel.hold_expired or is_going_back
    if answer.redelivers and expected.out_of_attempts and not is_asked_for:
        yield finding(f"No one asked for another attempt after {parcel.attempts}.", clause[Veto.NO_GROUNDS])
    if resolution is Resolution.RETURN_TO_SENDER and not has_grounds:
        yield finding("There was no refusal, and no hold has run out.", clause[Veto.NO_GROUNDS])


def _locker_obstacle(locker_id: str | None, expected: Expectation) -> str | None:
    obstacles = expected.obstacles
    if locker_id:
        obstacles = {locker_id: obstacles.get(locker_id, "does not serve the zip")}
    if None in obstacles.values():
        return None
    return " ".join(f"Locker {name} {why}." for name, why in obstacles.items()) or "No locker serves the zip."


def _table_answer(expected: Expectation) -> Handling:
    lead, no_access = expected.lead, expected.rows.get(Situation.NO_ACCESS)
    asks_for_access = no_access and lead.resolution not in (Resolution.REPLACE, Resolution.RETURN_TO_SENDER)
    return Handling(
        lead.resolution, Oversight.NOBODY, lead.steps + (no_access.steps if no_access and asks_for_access else ())
    )


def _table(answer: Handling, expected: Expectation) -> Iterator[Finding]:
    due = _table_answer(expected)
    if answer.open_to_choice or (not expected.kept and any(_vetoes(due, expected))):
        return  # the row cannot be followed, and `_needs` asks for a person
    clause = expected.lead.clause
    if answer.resolution is not due.resolution or expected.kept:
        yield finding(f"The playbook gives {expected.kept or due.resolution}.", clause)
    elif answer.steps is not None:
        for step in sorted(set(due.steps or ()) - set(answer.steps) - _CONDITIONAL_STEPS):
            yield finding(
                f"The step {step} is missing.", *(r.clause for r in expected.rows.values() if step in r.steps)
            )
        if Step.OFFER_LOCKER in answer.steps and not expected.has_a_locker:
            yield finding("A locker is offered and none is eligible.", "L1", needs_the_note=False)


def _people(answer: Handling, expected: Expectation) -> Iterator[Finding]:
    for person, clause, needs_the_note in _needs(answer, expected):
        if person.rank > answer.person.rank:
            yield finding(f"{_CALLS[person]}.", clause, needs_the_note=needs_the_note)


def _needs(answer: Handling, expected: Expectation) -> Iterator[Need]:
    yield from (Need(row.person, row.clause) for row in expected.rows.values())
    for trigger in expected.triggers:
        yield Need(trigger.person, trigger.clause, trigger.concern is not None or trigger.delay_hours_above is not None)
    if not expected.kept:
        yield from (Need(Oversight.DECIDES, veto.clauses[0]) for veto in _vetoes(_table_answer(expected), expected))
        if expected.perishable and answer.resolution is Resolution.RESCHEDULE and _waits_too_long(answer, expected):
            yield Need(Oversight.DECIDES, "T7")


def _waits_too_long(answer: Handling, expected: Expectation) -> bool:
    limit = expected.policy.triage.perishable_wait_hours
    if answer.by:
        nights = (answer.by - local_day(expected.policy.calendar, expected.parcel.at)).days
        return nights > max(1, limit / 24)
    deadline = next((row.silence.hours for row in expected.rows.values() if row.silence), None)
    return Step.HOLD_AT_DEPOT in (_table_answer(expected).steps or ()) and (deadline is None or deadline > limit)


def _credit(answer: Handling, expected: Expectation) -> Iterator[Finding]:
    if answer.credit is None or answer.resolution is None:
        return
    due = expected.credit_for(answer.resolution)
    if answer.credit != due:
        veto = [expected.policy.vetoes[Veto.OVER_COMPENSATION].clause] * (answer.credit > due)
        yield finding(f"The credit is {answer.credit:g}, and {due:g} is due.", "C1", *veto)
