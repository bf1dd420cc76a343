"""How each clause has fared: how often it was applied, overridden by a person and disputed by a critic."""

from collections import Counter
from collections.abc import Iterable

from evaluation.review.panel import ClauseUse
from evaluation.scoring.rulings import History, rulings_in
from evaluation.steps import disputed_clauses
from rules.events import Decided
from rules.terms import Verdict


def clause_uses(decisions: Iterable[Decided], ruled: Iterable[History]) -> list[ClauseUse]:
    applied, disputed = Counter[str](), Counter[str]()
    for decision in decisions:
        if decision.exception:
            applied.update(decision.plan.clauses)
            disputed.update(disputed_clauses(decision))
    overridden = Counter(
        clause
        for history in ruled
        for _, decision, ruling in rulings_in(history)
        if ruling.verdict in (Verdict.OVERRIDDEN, Verdict.DISMISSED)
        for clause in decision.plan.clauses
    )
    return [ClauseUse(key, applied[key], overridden[key], disputed[key]) for key in sorted(applied | disputed)]
