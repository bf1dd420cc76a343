"""What each uncertainty threshold would cost in people's work and let through in errors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from evaluation.gate import is_doubted_at_any_threshold, plan_again
from evaluation.scoring.grading import Grade, Marked, grade
from playbook.schema import Policy
from rules.frozen import Frozen
from rules.policy.plan import Plan

_BINS = 10

Fate = tuple[Grade, bool]  # and whether a person has to decide


class Point(Frozen):
    """Shares of all labelled rows."""

    threshold: float | None  # None where a person decides every exception
    silent_errors: float
    deferred: float
    sent_to_person: float
    cut: float | None  # the share of the fully automatic desk's silent errors that is gone; None if it has none


class Bin(Frozen):
    confidence: float
    accuracy: float
    decisions: int


class Calibration(Frozen):
    ece: float
    brier: float
    bins: list[Bin]


class Fork(NamedTuple):
    """How a row fares if the gate lets it through, and if the gate stops it."""

    doubt: float | None  # None where the row never came to the gate
    through: Fate
    stopped: Fate


def fork(marked: Marked, policy: Policy, in_use: float) -> Fork:
    def fate(plan: Plan | None) -> Fate:
        return grade(plan, marked.label), bool(plan and plan.blocking)

    if decision := marked.row.decision:
        gates = (is_doubted_at_any_threshold(decision, in_use), True)
        return Fork(decision.opinion.doubt, *(fate(plan_again(decision, policy, shut)) for shut in gates))
    return Fork(None, fate(None), fate(None))


def sweep(forks: Sequence[Fork], in_use: float) -> list[Point]:
    """From fully automatic to fully manual, at the threshold in use and at each that changes anything."""
    automatic = sum(each.through[0] is Grade.SILENT for each in forks)
    return [_point(threshold, fates, automatic) for threshold, fates in _closing_the_gate(forks, in_use)]


def best_within(points: Sequence[Point], workload: float, in_use: float) -> Point | None:
    """The fewest silent errors for that share deferred, then the least work, then the least change of setting."""

    def cost(point: Point) -> tuple[float, ...]:
        return point.silent_errors, point.deferred, point.sent_to_person, abs((point.threshold or 0) - in_use)

    affordable = (point for point in points if point.threshold is not None and point.deferred <= workload)
    return min(affordable, key=cost, default=None)


def calibration(forks: Sequence[Fork]) -> Calibration | None:
    """Confidence is one less the doubt, and is held against the decision that the gate was shown."""
    bets = [(1 - each.doubt, each.through[0] is Grade.RIGHT) for each in forks if each.doubt is not None]
    if not bets:
        return None
    binned: defaultdict[int, list[tuple[float, bool]]] = defaultdict(list)
    for bet in bets:
        binned[min(int(round(bet[0] * _BINS, 6)), _BINS - 1)].append(bet)
    bins = [_bin(binned[place]) for place in sorted(binned)]
    return Calibration(
        ece=sum(abs(one.confidence - one.accuracy) * one.decisions for one in bins) / len(bets),
        brier=fmean((confidence - right) ** 2 for confidence, right in bets),
        bins=bins,
    )


def _bin(bets: list[tuple[float, bool]]) -> Bin:
    confidences, results = zip(*bets, strict=True)
    return Bin(confidence=fmean(confidences), accuracy=fmean(results), decisions=len(bets))


def _closing_the_gate(forks: Sequence[Fork], in_use: float) -> Iterator[tuple[float | None, Counter[Fate]]]:
    """The gate stops doubt above its threshold, so each step down stops the rows at the threshold before."""
    fates = Counter(each.through for each in forks)
    by_doubt: defaultdict[float, list[Fork]] = defaultdict(list, {1.0: [], in_use: [], 0.0: []})
    for each in forks:
        if each.doubt is not None:
            by_doubt[each.doubt].append(each)
    for threshold in sorted(by_doubt, reverse=True):
        yield threshold, fates
        fates.subtract(each.through for each in by_doubt[threshold])
        fates.update(each.stopped for each in by_doubt[threshold])
    yield None, fates


def _point(threshold: float | None, fates: Counter[Fate], automatic: int) -> Point:
    silent, rows = fates[Grade.SILENT, False], fates.total()
    return Point(
        threshold=threshold,
        silent_errors=silent / rows,
        deferred=(fates[Grade.DEFERRED, False] + fates[Grade.DEFERRED, True]) / rows,
        sent_to_person=sum(count for (_, blocking), count in fates.items() if blocking) / rows,
        cut=1 - silent / automatic if automatic else None,
    )
