"""Where people keep overruling one reason in the same way, the change to the policy that would match them."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from ledger.queries.decisions import StoredDecision, decisions_by_id
from ledger.tables.projections import decisions, work_orders
from playbook.clauses import clauses
from playbook.reasons import UNEXPLAINED, Handling
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Situation, Step
from rules.advice import DecidedBy
from rules.policy.plan import Disposition
from rules.terms import Verdict

FEWEST_RULINGS = 20
LEAST_SHARE = 0.8
LATEST_RULINGS = 100  # of each reason, so that a habit that has changed is soon forgotten
REPLAYED = 100

# A person always looks at these, whatever they usually find.
_NEVER = frozenset({Handling.SAFETY, Handling.INJECTION, Handling.UNEXPLAINED, Handling.INFORMATIONAL})
_CHOSEN_STEPS = frozenset({Step.HOLD_AT_DEPOT, Step.INSPECT, Step.TRACE})


class Suggestion(NamedTuple):
    reason: str
    disposition: Disposition
    alike: int
    rulings: int
    change: dict[str, Any]  # keys of a policy file


def suggestions(connection: Connection, policy: Policy) -> Iterator[Suggestion]:
    order = work_orders.c
    overruled = select(order.reason).where(order.closed_at.is_not(None), order.verdict == Verdict.OVERRIDDEN)
    often = overruled.group_by(order.reason).having(func.count() >= FEWEST_RULINGS * LEAST_SHARE)
    for name in sorted(filter(None, connection.scalars(often))):
        reason = policy.reasons.get(name)
        if reason and reason.in_notes and reason.handling not in _NEVER and name != UNEXPLAINED:
            yield from _for_reason(connection, name, policy)


def latest_decisions(connection: Connection, reason: str) -> list[StoredDecision]:
    """Those that a scan led to, for a what-if."""
    decision = decisions.c
    query = select(decision.decision_id).where(decision.reason == reason, decision.seconds_taken.is_not(None))
    ids = connection.scalars(query.order_by(decision.occurred_at.desc()).limit(REPLAYED)).all()
    return list(decisions_by_id(connection, ids).values())


def _for_reason(connection: Connection, name: str, policy: Policy) -> Iterator[Suggestion]:
    order, decision = work_orders.c, decisions.c
    its_decision = (
        (decision.case_id == order.case_id)
        & (decision.recorded_at == order.closed_at)
        & (decision.decided_by == DecidedBy.PERSON)
        & (order.verdict == Verdict.OVERRIDDEN)
    )
    query = (
        select(order.situation, decision.decision_id)
        .outerjoin(decisions, its_decision)
        .where(order.reason == name, order.closed_by.is_not(None))
        .order_by(order.closed_at.desc())
    )
    rulings = connection.execute(query.limit(LATEST_RULINGS)).all()
    overrides = decisions_by_id(connection, [ruling.decision_id for ruling in rulings if ruling.decision_id])
    ways = Counter(
        (Situation(ruling.situation), _way_of(overrides[ruling.decision_id]))
        for ruling in rulings
        if ruling.decision_id
    )
    if len(rulings) < FEWEST_RULINGS or not ways:
        return
    (situation, disposition), alike = ways.most_common(1)[0]
    change = _change(name, situation, disposition, policy)
    if alike >= LEAST_SHARE * len(rulings) and change:
        yield Suggestion(name, disposition, alike, len(rulings), change)


def _way_of(stored: StoredDecision) -> Disposition:
    plan = stored.decision.plan
    return Disposition(resolution=plan.resolution, steps=tuple(step for step in plan.steps if step in _CHOSEN_STEPS))


def _change(name: str, situation: Situation, way: Disposition, policy: Policy) -> dict[str, Any] | None:
    """None where the policy says so already."""
    reason = policy.reasons[name]
    row = reason.row or policy.situations[situation]
    if (row.resolution, row.steps) == (way.resolution, way.steps):
        return None
    person = Oversight.TOLD if row.person is Oversight.DECIDES else row.person
    keys: dict[str, Any] = {
        "resolution": str(way.resolution),
        "steps": list(map(str, way.steps)),
        "person": str(person),
    }
    if reason.row:
        return {"reasons": {name: {"row": keys}}}
    # A reason that shares its situation's row gets one of its own, unless it has to go on counting as an attempt.
    if reason.wording and reason.handling is not Handling.ATTEMPT:
        clause = next(f"R{number}" for number in count(len(policy.situations)) if f"R{number}" not in clauses(policy))
        own = {"clause": clause, "when": reason.means, "situation": str(situation), **keys}
        return {"reasons": {name: {"handling": str(Handling.OWN_ROW), "row": own}}}
    return {"situations": {str(situation): keys}}
