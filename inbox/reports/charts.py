"""Figures laid out for the templates to draw. Places are in percent, so a chart fits any width."""

from datetime import date
from math import ceil, floor, log10
from typing import NamedTuple

from inbox.reports.measures import EXCEPTIONS, FIRST_ATTEMPT, PER_100, RECOVERED, Measure, Unit
from inbox.reports.report import Report
from ledger.queries.counts import Counts, Split
from rules.labels import label

PLOTTED = (EXCEPTIONS, PER_100, FIRST_ATTEMPT, RECOVERED)


class Bar(NamedTuple):
    name: str
    size: int
    tone: str = ""


class Point(NamedTuple):
    day: date
    value: float | None
    x: float
    y: float  # from the top


class Plot(NamedTuple):
    measure: Measure
    top: float
    points: list[Point]

    @property
    def is_columns(self) -> bool:
        return self.measure.unit is Unit.COUNT

    @property
    def drawn(self) -> list[Point]:
        return [point for point in self.points if point.value is not None]


def plots_of(report: Report) -> list[Plot]:
    """There are none where all the scans fall in one interval."""
    if sum(map(any, report.over_time.values())) < 2:
        return []
    return [_plot(report, measure) for measure in PLOTTED]


def reasons_of(report: Report) -> list[Bar]:
    by_reason = report.breakdowns[Split.REASON].items()
    return [Bar(label(name) or "Not decided", counts.exceptions) for name, counts in by_reason if counts.exceptions]


def endings_of(total: Counts) -> list[Bar]:
    return [
        Bar("Delivered", total.delivered),
        Bar("Replaced", total.replaced),
        Bar("Returned", total.returned),
        Bar("Closed otherwise", total.dismissed),
        Bar("Still open", total.still_open, "quiet"),
    ]


def _plot(report: Report, measure: Measure) -> Plot:
    values = {day: measure.value(counts) for day, counts in report.over_time.items()}
    top = 100 if measure.unit is Unit.PERCENT else _round_up(max(value or 0 for value in values.values()))
    points = []
    for place, (day, value) in enumerate(values.items()):
        x = 100 * (place + 0.5) / len(values)
        y = 100 - 100 * (value or 0) / top
        points.append(Point(day, value, round(x, 2), round(y, 2)))
    return Plot(measure, top, points)


def _round_up(most: float) -> float:
    """To an even round number, so that the line halfway up has a round number too."""
    step = 2 * 10 ** max(0, floor(log10(max(most, 2) / 2)))
    return float(step * max(1, ceil(most / step)))
