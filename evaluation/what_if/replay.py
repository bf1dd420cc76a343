"""Each recorded decision beside the one that another policy would have made."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime

from evaluation.gate import plan_again, was_doubted
from evaluation.steps import doubt_is_the_readers
from playbook.rows import Silence
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Priority, Resolution, Step
from rules.events import Decided
from rules.frozen import Frozen
from rules.policy.local import policy_for
from rules.policy.plan import Plan
from rules.policy.table import doubt_in


class Gist(Frozen):
    """What a plan does. Plans that differ only in their reasons have the same gist."""

    resolution: Resolution
    steps: tuple[Step, ...]
    locker_id: str | None
    person: Oversight
    priority: Priority
    credit: float
    by: date | None
    silence: Silence | None


class Change(Frozen):
    shipment_id: str
    decision_id: str
    at: datetime
    before: Gist
    after: Gist
    clauses: tuple[str, ...]  # of the new decision


class Total(Frozen):
    before: int | float
    after: int | float
    change: int | float


class WhatIf(Frozen):
    policy_version: str
    recorded_under: dict[str, int]  # decisions by the version of their policy
    since: date | None
    replayed: int
    not_replayed: int  # people's, customers' and deadlines' decisions
    changed: int
    totals: dict[str, Total]
    changes: list[Change]


class _Tally:
    """A case has one work order however many of its decisions call for it."""

    def __init__(self) -> None:
        self._called: set[str] = set()
        self._blocked: set[str] = set()
        self._replaced: set[str] = set()
        self._recommended: set[str] = set()
        self._credits: list[float] = []

    def add(self, case_id: str, plan: Plan) -> None:
        if plan.referrals:
            self._called.add(case_id)
        if plan.blocking:
            self._blocked.add(case_id)
        elif plan.credit:
            self._credits.append(plan.credit)
        if plan.resolution is Resolution.REPLACE:
            (self._recommended if plan.blocking else self._replaced).add(case_id)

    def totals(self) -> dict[str, float]:
        return {
            "work_orders": len(self._called),
            "blocking_work_orders": len(self._blocked),
            "replacements": len(self._replaced),
            "replacements_recommended": len(self._recommended - self._replaced),
            "credits": len(self._credits),
            "credit_amount": round(float(sum(self._credits)), 2),
        }


def what_if(history: Iterable[tuple[str, Decided]], policy: Policy, threshold: float, since: date | None) -> WhatIf:
    """`history` holds shipment ids and their decisions. `threshold` is for doubt that is worked out again."""
    before, after, versions, changes, others = _Tally(), _Tally(), Counter[str](), [], 0
    for shipment_id, decision in history:
        if decision.exception is None:
            others += 1
            continue
        plan = plan_again(decision, policy, _is_doubted(decision, policy, threshold))
        versions[decision.policy_version] += 1
        before.add(decision.case_id, decision.plan)
        after.add(decision.case_id, plan)
        if plan != decision.plan and _gist(plan) != _gist(decision.plan):
            changes.append(_change(shipment_id, decision, plan))
    return WhatIf(
        policy_version=policy.fingerprint,
        recorded_under=versions,
        since=since,
        replayed=versions.total(),
        not_replayed=others,
        changed=len(changes),
        totals=_compared(before.totals(), after.totals()),
        changes=changes,
    )


def _is_doubted(decision: Decided, policy: Policy, threshold: float) -> bool:
    """Whether two readings lead to different outcomes depends on the policy. A model's doubt cannot be had again."""
    assert decision.exception
    if decision.policy_version == policy.fingerprint or not doubt_is_the_readers(decision.trajectory):
        return was_doubted(decision)
    doubt = doubt_in(decision.exception.reading, decision.snapshot, policy_for(decision.snapshot, policy))
    # The threshold of the day is not recorded, so an unchanged doubt keeps the verdict that it had.
    return was_doubted(decision) if doubt == decision.opinion.doubt else doubt > threshold


def _gist(plan: Plan) -> Gist:
    return Gist(**{name: getattr(plan, name) for name in Gist.model_fields})


def _change(shipment_id: str, decision: Decided, plan: Plan) -> Change:
    return Change(
        shipment_id=shipment_id,
        decision_id=decision.decision_id,
        at=decision.at,
        before=_gist(decision.plan),
        after=_gist(plan),
        clauses=plan.clauses,
    )


def _compared(before: dict[str, float], after: dict[str, float]) -> dict[str, Total]:
    return {
        name: Total(before=before[name], after=after[name], change=round(after[name] - before[name], 2))
        for name in before
    }
