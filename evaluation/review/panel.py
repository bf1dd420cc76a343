"""Parse once, run the three reviewers side by side, and settle their findings into one review."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple

from evaluation.asking import Ask
from evaluation.review import comparison, compliance, risk
from evaluation.review.arbiter import arbitrate
from evaluation.review.asking import model_findings
from evaluation.review.findings import Finding, Kind, Reviewer, Value, overall_grade
from evaluation.review.parsing import Parsed, parse
from playbook.clauses import clauses
from playbook.documents.document import Document
from playbook.schema import Policy

MAX_RECOMMENDATIONS = 5
MAX_CONTESTED = 10

Method = Literal["rules", "rules and model", "rules, as the model failed"]

_RULES: dict[Reviewer, Callable[[Parsed], Iterable[Finding]]] = {
    "compliance": compliance.findings,
    "risk": risk.findings,
    "comparison": comparison.findings,
}


class ClauseUse(NamedTuple):
    """How one of the policy's clauses has fared in stored decisions."""

    clause: str
    decisions: int
    overrides: int
    disputes: int


class Contested(Value):
    clause: str
    text: str
    decisions: int
    overrides: int
    disputes: int


class Review(Value):
    document: str
    clauses: int
    policy_version: str
    grade: str
    reviewers: dict[Reviewer, Method]
    findings: list[Finding]
    recommendations: list[str]
    differences: list[comparison.Difference]
    contested_clauses: list[Contested] | None
    """None where no history was given."""


def review(
    document: Document,
    policy: Policy,
    ask: Ask | None = None,
    history: Iterable[tuple[str, int, int, int]] | None = None,
) -> Review:
    """`history` holds rows shaped like `ClauseUse`."""
    parsed = parse(document, policy)
    with ThreadPoolExecutor(len(_RULES)) as pool:
        opinions = dict(zip(_RULES, pool.map(lambda reviewer: _opinion(reviewer, parsed, ask), _RULES), strict=True))
    findings = _gravest_first(arbitrate((one for _, found in opinions.values() for one in found), ask), document)
    return Review(
        document=document.source,
        clauses=len(document.clauses),
        policy_version=policy.fingerprint,
        grade=overall_grade(findings),
        reviewers={reviewer: method for reviewer, (method, _) in opinions.items()},
        findings=findings,
        recommendations=list(dict.fromkeys(finding.recommendation for finding in findings))[:MAX_RECOMMENDATIONS],
        differences=list(comparison.differences(parsed)),
        contested_clauses=None if history is None else _contested(map(ClauseUse._make, history), policy),
    )


def _opinion(reviewer: Reviewer, parsed: Parsed, ask: Ask | None) -> tuple[Method, list[Finding]]:
    asked = model_findings(reviewer, parsed, ask) if ask else None
    method: Method = "rules" if ask is None else "rules, as the model failed" if asked is None else "rules and model"
    found = (*_RULES[reviewer](parsed), *(asked or ()))
    return method, [finding.model_copy(update={"reviewers": (reviewer,)}) for finding in found]


def _gravest_first(findings: list[Finding], document: Document) -> list[Finding]:
    position = {clause.id: at for at, clause in enumerate(document.clauses)}

    def order(finding: Finding) -> tuple[int, bool, int]:
        at = position[finding.quotations[0].clause] if finding.quotations else len(position)
        return -finding.grade.rank, finding.kind is not Kind.BREACH, at

    return sorted(findings, key=order)


def _contested(history: Iterable[ClauseUse], policy: Policy) -> list[Contested]:
    texts = clauses(policy)
    uses = sorted(
        (use for use in history if use.overrides or use.disputes), key=lambda use: -use.overrides - use.disputes
    )
    return [
        Contested(**use._asdict(), text=texts.get(use.clause, "No longer in the policy."))
        for use in uses[:MAX_CONTESTED]
    ]
