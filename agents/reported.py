"""From what a model reports of a note to facts, by the rules that the local readers' reports go through."""

from datetime import date

from agents.answers import Noted, Resolved
from playbook.calendar import local_day
from playbook.schema import Policy
from rules.advice import Brief
from rules.days import quoted_day
from rules.facts import Facts, combined
from rules.reading import facts_for, facts_with_given


def facts_in(answer: Noted | Resolved, brief: Brief, policy: Policy) -> Facts:
    reasons = {answer.reason}
    if answer.also:
        reasons.add(answer.also)
    return facts_from(reasons, answer.delay_hours, _day_in(answer, brief, policy), brief, policy)


def facts_from(reasons: set[str], hours: float | None, day: date | None, brief: Brief, policy: Policy) -> Facts:
    """With earlier scans' facts, and any danger or day that the readers found."""
    local = brief.reading.facts
    if brief.reading.given:
        noted = facts_with_given(brief.reading.given, reasons, hours, policy)
    else:
        noted = facts_for(brief.status, reasons, hours, policy)
    facts = combined(brief.carried, noted)
    return facts.but(safety=facts.safety or local.safety, day=local.day or day, from_a_carrier=local.from_a_carrier)


def _day_in(answer: Noted | Resolved, brief: Brief, policy: Policy) -> date | None:
    """The model points at the words and code works out the date, so no model can invent one."""
    if not answer.day:
        return None
    today = local_day(policy.calendar, brief.snapshot.at)
    return quoted_day(answer.day, brief.note, today)
