"""The policy in sentences. They are made from its data, so a changed number cannot leave a stale text."""

import re
from collections.abc import Iterator, Mapping
from datetime import time
from typing import NamedTuple

from playbook.rows import Row, RowChange
from playbook.schema import Citation, Policy, PriorityRule, Trigger
from playbook.vocabulary import Oversight

PRIORITY_CLAUSE = "P"

_CALLS = {
    Oversight.NOBODY: "",
    Oversight.FOLLOWS_UP: "a person follows up",
    Oversight.TOLD: "a supervisor is told",
    Oversight.DECIDES: "a person decides",
}


class Clause(NamedTuple):
    id: str
    text: str


def clauses(policy: Policy) -> dict[str, str]:
    """The text of every clause, by id, followed by what the operator's own playbook says of it."""
    texts = dict(each_clause(policy))
    for situation, citations in policy.citations.items():
        texts[policy.situations[situation].clause] += "".join(map(_cite, citations))
    return texts


def each_clause(policy: Policy) -> Iterator[Clause]:
    """Raises KeyError for a {name} that no key of the policy fills."""
    values = {key: _spell(value) for section in policy.sections for key, value in section}
    for clause_id, text in _unfilled(policy):
        yield Clause(clause_id, re.sub(r"\{(\w+)\}", lambda name: values[name[1]], text))


def _cite(citation: Citation) -> str:
    page = f", page {citation.page}" if citation.page else ""
    return f' {citation.source}{page}: "{" ".join(citation.text.split())}"'


def _unfilled(policy: Policy) -> Iterator[tuple[str, str]]:
    yield from policy.triage.clauses.items()
    ranks = (f"{priority} for {_priority_text(rule)}" for priority, rule in policy.priorities.items())
    yield PRIORITY_CLAUSE, f"Priority is {'; '.join(ranks)}; else P4."
    yield from ((row.clause, _row_text(row)) for row in policy.situations.values())
    yield from ((reason.row.clause, _row_text(reason.row)) for reason in policy.reasons.values() if reason.row)
    yield from ((trigger.clause, _trigger_text(trigger)) for trigger in policy.triggers.values())
    yield from ((veto.clause, veto.text) for veto in policy.vetoes.values())
    for section in policy.sections:
        if section is not policy.triage:
            yield from section.clauses.items()


def _spell(value: object) -> str:
    match value:
        case float():
            return f"{value:g}"
        case time():
            return f"{value:%H:%M}"
        case tuple():
            return ", ".join(map(_spell, value))
        case Mapping():
            return " and ".join(f"{_spell(amount)} ({key})" for key, amount in value.items()) or "nothing"
    return str(value)


def _priority_text(rule: PriorityRule) -> str:
    attempts = [f"attempt {rule.from_attempt} or later"] if rule.from_attempt else []
    return " or ".join([*rule.tiers, *rule.packages, *rule.concerns, *attempts])


def _row_text(row: Row) -> str:
    changes = [*row.tiers.items(), *row.packages.items()]
    return " ".join([f"{row.when}: {_course(row)}.", *(f"For {who}: {_course(change)}." for who, change in changes)])


def _course(row: Row | RowChange) -> str:
    parts = [", ".join(filter(None, [row.resolution, *(row.steps or ())])), _CALLS[row.person or Oversight.NOBODY]]
    if row.silence:
        parts.append(f"with no answer in {row.silence.hours:g} hours, {row.silence.then or _CALLS[Oversight.DECIDES]}")
    return "; ".join(filter(None, parts))


def _trigger_text(trigger: Trigger) -> str:
    conditions = [
        trigger.tiers and f"the customer is {' or '.join(trigger.tiers)}",
        trigger.packages and f"the parcel is {' or '.join(trigger.packages)}",
        trigger.concern and f"the exception reports: {trigger.concern.replace('_', ' ')}",
        trigger.attempt and f"it is attempt {trigger.attempt}",
        trigger.history_from is not None
        and f"they had {trigger.history_from} or more exceptions in the {{history_days}} days before",
        trigger.delay_hours_above is not None and f"the delay is more than {trigger.delay_hours_above:g} hours",
    ]
    when = " and ".join(condition for condition in conditions if isinstance(condition, str)) or "there is an exception"
    return f"When {when}, {_CALLS[trigger.person] or 'no one is told'}.{'' if trigger.enabled else ' (Turned off.)'}"
