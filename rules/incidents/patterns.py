"""Find what no single parcel shows: many delays in one place, and one driver's run of failed attempts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from playbook.schema import Patterns
from rules.incidents.scope import Scope, area_of


class Seen(NamedTuple):
    """One exception."""

    at: datetime
    shipment_id: str
    reason: str
    zip_code: str | None
    depot_id: str | None
    driver_id: str | None


class Burst(NamedTuple):
    reason: str
    scope: Scope
    delays: Sequence[Seen]


def bursts_in(delays: Iterable[Seen], patterns: Patterns) -> Iterator[Burst]:
    """The latest in each place. `delays` are oldest first. A depot's comes before, and stands for, its areas'."""
    by_depot: defaultdict[tuple[str, Scope], list[Seen]] = defaultdict(list)
    by_area: defaultdict[tuple[str, Scope], list[Seen]] = defaultdict(list)
    for delay in delays:
        if delay.depot_id:
            by_depot[delay.reason, Scope(depot_id=delay.depot_id)].append(delay)
        if area := area_of(delay.zip_code):
            by_area[delay.reason, Scope(zips=(area,))].append(delay)

    span = timedelta(minutes=patterns.incident_minutes)
    explained: set[Seen] = set()
    for (reason, scope), seen in (*by_depot.items(), *by_area.items()):
        unexplained = [delay for delay in seen if delay not in explained]
        for window in _windows(unexplained, span, patterns.incident_delays):
            if _parcels_in(window) >= patterns.incident_delays:
                explained.update(seen)
                yield Burst(reason, scope, window)
                break


def runs_in(attempts: Iterable[Seen], patterns: Patterns) -> Iterator[Sequence[Seen]]:
    """Each driver's latest run of attempts that are too close together to have been made. They are oldest first."""
    by_driver: defaultdict[str, list[Seen]] = defaultdict(list)
    for attempt in attempts:
        if attempt.driver_id:
            by_driver[attempt.driver_id].append(attempt)

    span = timedelta(minutes=patterns.driver_minutes)
    for seen in by_driver.values():
        for window in _windows(seen, span, patterns.driver_attempts):
            zips = {attempt.zip_code for attempt in window if attempt.zip_code}
            if _parcels_in(window) >= patterns.driver_attempts and len(zips) >= patterns.driver_zips:
                yield window
                break


def _windows(seen: Sequence[Seen], span: timedelta, fewest: int) -> Iterator[Sequence[Seen]]:
    """Latest first: all that lie within `span` before each, where they are enough."""
    first = len(seen)
    for last in reversed(range(len(seen))):
        while first and seen[last].at - seen[first - 1].at <= span:
            first -= 1
        if last + 1 - first >= fewest:
            yield seen[first : last + 1]


def _parcels_in(window: Sequence[Seen]) -> int:
    return len({each.shipment_id for each in window})
