"""A review as a report."""

from collections import Counter

from evaluation.reports.report import Badge, BarChart, Cell, Figure, Mood, Notes, Report, Section, Table
from evaluation.review.findings import Finding, Grade, Quotation
from evaluation.review.panel import Contested, Review

_MOODS: dict[str, Mood] = {"HIGH": "bad", "MEDIUM": "warn", "LOW": "plain", "COMPLIANT": "good"}


def review_report(review: Review) -> Report:
    grades = Counter(finding.grade for finding in review.findings)
    each = "; ".join(f"{reviewer}: {method}" for reviewer, method in review.reviewers.items())
    methods = "Reviewed by rules, with no model" if set(review.reviewers.values()) == {"rules"} else each.capitalize()
    return Report(
        title=f"Playbook review: {review.document}",
        subtitle=f"{review.clauses} clauses against policy {review.policy_version}. {methods}.",
        figures=[
            Figure("Overall grade", review.grade, mood=_MOODS[review.grade]),
            *(Figure(f"{grade.title()} findings", str(grades[grade])) for grade in reversed(Grade)),
        ],
        sections=[*_findings(review), _differences(review), *_contested(review.contested_clauses)],
    )


def _findings(review: Review) -> list[Section]:
    rows = [_row(finding) for finding in review.findings]
    table = Table("Findings", ["Grade", "Finding", "Quotation"], rows, when_empty="No findings.")
    if not rows:
        return [table]
    kinds = BarChart("Findings by kind", dict(Counter(map(_kind, review.findings)).most_common()))
    return [Notes("Recommendations", review.recommendations, numbered=True), table, kinds]


def _row(finding: Finding) -> list[Cell]:
    arbiter = f"\nArbiter: {finding.arbitration}" if finding.arbitration else ""
    source = ", found by a model" if finding.found_by == "model" else ""
    quotations = "\n".join(map(_cited, finding.quotations)) or "Nothing to quote."
    said = f"{_kind(finding)}{source}. {finding.explanation}{arbiter}"
    return [Badge(finding.grade, _MOODS[finding.grade]), said, quotations]


def _kind(finding: Finding) -> str:
    return finding.kind.replace("_", " ").capitalize()


def _cited(quotation: Quotation) -> str:
    place = [quotation.heading, quotation.clause, f"page {quotation.page}" if quotation.page else ""]
    return f"“{quotation.text}” ({', '.join(filter(None, place))})"


def _differences(review: Review) -> Table:
    return Table(
        "Numbers against the policy",
        ["Change", "Subject", "Policy", "Playbook", "Clause"],
        [
            [one.change, one.subject, one.policy or "", one.document or "", one.clause or ""]
            for one in review.differences
        ],
        note="A number that only one of the two gives is listed here but not graded." * bool(review.differences),
        when_empty="Every number is the same.",
    )


def _contested(contested: list[Contested] | None) -> list[Section]:
    if contested is None:
        return []
    columns = ["Clause", "Text", "Decisions", "Overridden", "Disputed"]
    rows: list[list[Cell]] = [[one.clause, one.text, one.decisions, one.overrides, one.disputes] for one in contested]
    return [Table("Clauses most overridden and disputed", columns, rows, when_empty="None has been.")]
