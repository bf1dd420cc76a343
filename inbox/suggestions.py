"""The dashboard's suggestions, each with its what-if."""

from functools import lru_cache
from typing import NamedTuple

from ledger.core.store import Ledger
from ledger.lessons.suggesting import Suggestion, latest_decisions, suggestions
from playbook.documents.rendering import keys_yaml
from playbook.loader import changed_policy
from rules.cases.replaying import plan_under
from rules.policy.table import outcome_of


class WhatIf(NamedTuple):
    replayed: int
    changed: int
    blocking_before: int
    blocking_after: int


def suggestions_to_show(ledger: Ledger) -> list[tuple[Suggestion, str, WhatIf]]:
    shown = []
    with ledger.reading() as connection:
        for suggestion in suggestions(connection, ledger.policy):
            keys = keys_yaml(suggestion.change)
            policy = _with(ledger.policy, keys)
            decisions = [stored.decision for stored in latest_decisions(connection, suggestion.reason)]
            plans = [(decision.plan, plan_under(decision, decision.opinion, policy)) for decision in decisions]
            what_if = WhatIf(
                replayed=len(plans),
                changed=sum(outcome_of(before) != outcome_of(after) for before, after in plans),
                blocking_before=sum(before.blocking for before, _ in plans),
                blocking_after=sum(after.blocking for _, after in plans),
            )
            shown.append((suggestion, keys, what_if))
    return shown


_with = lru_cache(maxsize=32)(changed_policy)
