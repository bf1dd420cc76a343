"""Gather one scope's figures."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby
from typing import assert_never

from inbox.reports.measures import MEASURES, Measure
from ledger.core.store import Ledger
from ledger.queries.counts import Counts, Split, counts_by, days_with_scans, total_of
from ledger.queries.scope import FIRST_DAY, LAST_DAY, Scope

BREAKDOWNS = (Split.REASON, Split.MERCHANT, Split.DEPOT, Split.CARRIER, Split.DRIVER)

_MOST_DAYS, _MOST_WEEKS = 92, 104


class Interval(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass
class Report:
    scope: Scope
    first_day: date
    last_day: date
    total: Counts
    interval: Interval
    over_time: dict[date, Counts]  # by the first day of each interval, with none missing
    breakdowns: dict[Split, dict[str, Counts]]  # those with most exceptions first


def measures_for(split: Split) -> list[Measure]:
    return [measure for measure in MEASURES if not (measure.of_parcels and split is Split.REASON)]


def latest_day(ledger: Ledger) -> date:
    """The last day with scans, so that a rehearsal of last month has figures too."""
    return _known_days(ledger)[1]


def gather(ledger: Ledger, scope: Scope, splits: Collection[Split] = BREAKDOWNS) -> Report:
    """A scope with no first or last day runs as far as the scans do."""
    earliest, today = _known_days(ledger)
    last_day = min(max(scope.last_day or max(today, scope.first_day or today), FIRST_DAY), LAST_DAY)
    first_day = min(max(scope.first_day or earliest, FIRST_DAY), last_day)
    scope = scope._replace(first_day=first_day, last_day=last_day)
    with ledger.reading() as connection:
        daily = counts_by(connection, scope, Split.DAY, today)
        breakdowns = {split: _ranked(counts_by(connection, scope, split, today)) for split in splits}

    days = [first_day + timedelta(days=offset) for offset in range((last_day - first_day).days + 1)]
    interval = _interval_for(len(days))
    over_time = {
        max(start, first_day): total_of(daily.get(day.isoformat(), Counts()) for day in its_days)
        for start, its_days in groupby(days, key=lambda day: _start_of(interval, day))
    }
    return Report(scope, first_day, last_day, total_of(daily.values()), interval, over_time, breakdowns)


def _known_days(ledger: Ledger) -> tuple[date, date]:
    today = ledger.clock().astimezone(ledger.policy.calendar.timezone).date()
    with ledger.reading() as connection:
        first, last = days_with_scans(connection) or (today, today)
    return min(first, today), min(last, today)


def _ranked(counts: dict[str, Counts]) -> dict[str, Counts]:
    return dict(sorted(counts.items(), key=lambda each: (-each[1].exceptions, -each[1].parcels, each[0])))


def _interval_for(days: int) -> Interval:
    if days <= _MOST_DAYS:
        return Interval.DAY
    return Interval.WEEK if days <= 7 * _MOST_WEEKS else Interval.MONTH


def _start_of(interval: Interval, day: date) -> date:
    match interval:
        case Interval.DAY:
            return day
        case Interval.WEEK:
            return day - timedelta(days=day.weekday())
        case Interval.MONTH:
            return day.replace(day=1)
        case _:
            assert_never(interval)
