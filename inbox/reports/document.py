"""A report as JSON."""

from datetime import date
from typing import Self

from pydantic import BaseModel, Field

from inbox.reports.report import Report, measures_for
from inbox.reports.sheets import figures_of


class Figures(BaseModel):
    """Each set of figures is by name. One with nothing to divide by is null."""

    first_day: date
    last_day: date
    total: dict[str, float | None]
    interval: str = Field(description="day, week or month.")
    over_time: dict[date, dict[str, float | None]] = Field(description="By the first day of each interval.")
    by: dict[str, dict[str, dict[str, float | None]]] = Field(
        description='By reason, merchant, depot, carrier and driver, then by value. What has none is under "".'
    )

    @classmethod
    def of(cls, report: Report) -> Self:
        return cls(
            first_day=report.first_day,
            last_day=report.last_day,
            total=figures_of(report.total),
            interval=report.interval,
            over_time={day: figures_of(counts) for day, counts in report.over_time.items()},
            by={
                split: {name: figures_of(counts, measures_for(split)) for name, counts in breakdown.items()}
                for split, breakdown in report.breakdowns.items()
            },
        )
