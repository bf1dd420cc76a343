"""A report as plain rows, for CSV, xlsx and JSON."""

from collections.abc import Iterable, Iterator
from datetime import date

from inbox.reports.claims import Claim
from inbox.reports.measures import MEASURES, Measure
from inbox.reports.report import Report, measures_for
from ledger.queries.counts import Counts
from rules.labels import label

Row = dict[str, object]

FIGURE_COLUMNS = ("by", "name", *(measure.name for measure in MEASURES))
CLAIM_COLUMNS = Claim._fields


def figures_of(counts: Counts, measures: Iterable[Measure] = MEASURES) -> dict[str, float | None]:
    return {measure.name: measure.value(counts) for measure in measures}


def figure_rows(report: Report) -> Iterator[Row]:
    """The total, each interval, and then each breakdown."""
    yield {"by": "total", "name": None, **figures_of(report.total)}
    for day, counts in report.over_time.items():
        yield {"by": report.interval, "name": day, **figures_of(counts)}
    for split, breakdown in report.breakdowns.items():
        for name, counts in breakdown.items():
            yield {"by": split, "name": name or None, **figures_of(counts, measures_for(split))}


def title_of(report: Report) -> str:
    scope = report.scope
    filters = {"Merchant": scope.merchant_id, "Depot": scope.depot_id, "Carrier": scope.carrier}
    parts = [f"{name} {value}" for name, value in filters.items() if value]
    if scope.reason:
        parts.append(label(scope.reason))
    return " · ".join([*parts, period_of(report.first_day, report.last_day)])


def period_of(first: date, last: date) -> str:
    end = f"{day_in_words(last)}, {last.year}"
    if first == last:
        return end
    if first.year == last.year:
        return f"{day_in_words(first)} to {end}"
    return f"{day_in_words(first)}, {first.year} to {end}"


def day_in_words(day: date) -> str:
    return f"{day:%b} {day.day}"
