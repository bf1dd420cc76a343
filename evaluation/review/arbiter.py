"""One finding for each fault, where reviewers saw the same words differently."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from evaluation.asking import Answer, Ask
from evaluation.review.asking import prompt
from evaluation.review.findings import Finding, Kind

MAX_QUESTIONS = 20

_OF_SUBSTANCE = {Kind.BREACH, Kind.CONTRADICTION, Kind.UNCOVERED_BOUNDARY, Kind.CHANGED, Kind.ADDED}


class Verdict(Answer):
    stands: int
    reason: str


def arbitrate(findings: Iterable[Finding], ask: Ask | None) -> list[Finding]:
    settled, questions = [], 0
    for views in _by_fault(findings):
        chosen, reason = views[0], "the gravest view stands"
        if ask and questions < MAX_QUESTIONS and _is_open(views):
            questions += 1
            chosen, reason = _ask(views, ask) or (chosen, reason)
        settled.append(_settle(chosen, views, reason))
    return settled


def _by_fault(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Each list starts with its gravest view."""
    faults: list[list[Finding]] = []
    by_place: defaultdict[str, list[list[Finding]]] = defaultdict(list)
    for finding in sorted(
        findings, key=lambda one: (-one.grade.rank, one.found_by != "rules", list(Kind).index(one.kind))
    ):
        places = [quotation.clause for quotation in finding.quotations] or [finding.subject]
        known = (views for place in places for views in by_place[place] if _is_same_fault(finding, views))
        if (views := next(known, None)) is None:
            faults.append(views := [])
        views.append(finding)
        for place in places:
            by_place[place].append(views)
    return faults


def _is_same_fault(finding: Finding, views: Sequence[Finding]) -> bool:
    """Two numbers that one reviewer finds changed in one sentence are two faults."""
    if _is_sibling(finding, views[0]):
        return False
    return any(_is_alike(finding, view) and _overlap(finding, view) for view in views)


def _is_sibling(one: Finding, other: Finding) -> bool:
    same_check = (one.reviewers, one.found_by, one.kind) == (other.reviewers, other.found_by, other.kind)
    return same_check and one.kind in (Kind.CHANGED, Kind.BREACH) and one.subject != other.subject


def _is_alike(one: Finding, other: Finding) -> bool:
    return one.kind is other.kind or {one.kind, other.kind} <= _OF_SUBSTANCE


def _overlap(one: Finding, other: Finding) -> bool:
    pairs = [(ours, theirs) for ours in one.quotations for theirs in other.quotations if ours.clause == theirs.clause]
    return not one.quotations or any(ours.text in theirs.text or theirs.text in ours.text for ours, theirs in pairs)


def _is_open(views: Sequence[Finding]) -> bool:
    """No model talks down a breach that the rules found."""
    is_vetoed = any(view.kind is Kind.BREACH and view.found_by == "rules" for view in views)
    return not is_vetoed and len({(view.kind, view.grade) for view in views}) > 1


def _ask(views: Sequence[Finding], ask: Ask) -> tuple[Finding, str] | None:
    shown = {"reviewers", "kind", "grade", "explanation", "quotations"}
    data = [{"number": number, **view.model_dump(mode="json", include=shown)} for number, view in enumerate(views, 1)]
    verdict = ask("review_arbiter", prompt("arbiter"), json.dumps(data, ensure_ascii=False), Verdict)
    return (views[verdict.stands - 1], verdict.reason) if verdict and 1 <= verdict.stands <= len(views) else None


def _settle(chosen: Finding, views: Sequence[Finding], reason: str) -> Finding:
    others = dict.fromkeys(
        f"{view.reviewers[0]} saw {view.kind.replace('_', ' ')} ({view.grade})"
        for view in views
        if (view.kind, view.grade) != (chosen.kind, chosen.grade)
    )
    reviewers = tuple(dict.fromkeys(reviewer for view in (chosen, *views) for reviewer in view.reviewers))
    quotations = tuple(
        dict.fromkeys(
            quotation for view in (chosen, *views) if view.found_by == chosen.found_by for quotation in view.quotations
        )
    )
    arbitration = "; ".join([*others, reason]) if others else None
    return chosen.model_copy(update={"reviewers": reviewers, "quotations": quotations, "arbitration": arbitration})
