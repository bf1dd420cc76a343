"""Each figure of a report, defined once."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, assert_never

from inbox.wording import share, span
from ledger.queries.counts import Counts

_HOUR = 3600


class Unit(Enum):
    COUNT = auto()
    RATE = auto()
    PERCENT = auto()
    HOURS = auto()
    MONEY = auto()


class Measure(NamedTuple):
    name: str  # in CSV, JSON and xlsx
    title: str
    unit: Unit
    part: Callable[[Counts], float]
    whole: Callable[[Counts], float] | None = None  # what the part is divided by
    of_parcels: bool = False  # a parcel has no reason, so this is not split by one

    def value(self, counts: Counts) -> float | None:
        """None where there is nothing to divide by."""
        if self.whole is None:
            return round(self.part(counts), 2)
        whole = self.whole(counts)
        if not whole:
            return None
        scale = 1 / _HOUR if self.unit is Unit.HOURS else 100
        return round(scale * self.part(counts) / whole, 2)

    def shown(self, counts: Counts, currency: str) -> str:
        return self.in_words(self.value(counts), currency)

    def in_words(self, value: float | None, currency: str) -> str:
        if value is None:
            return "–"
        match self.unit:
            case Unit.COUNT:
                return f"{value:,.0f}"
            case Unit.RATE:
                return f"{value:,.1f}"
            case Unit.PERCENT:
                return share(value, 100)
            case Unit.HOURS:
                return span(max(60, value * _HOUR))
            case Unit.MONEY:
                return f"{currency}{value:,.2f}"
            case _:
                assert_never(self.unit)


def _promises(counts: Counts) -> int:
    return counts.promises_kept + counts.promises_missed


PARCELS = Measure("parcels", "Parcels", Unit.COUNT, lambda c: c.parcels, of_parcels=True)
EXCEPTIONS = Measure("exceptions", "Exceptions", Unit.COUNT, lambda c: c.exceptions)
PER_100 = Measure(
    "exceptions_per_100", "Per 100 parcels", Unit.RATE, lambda c: c.exceptions, lambda c: c.parcels, of_parcels=True
)
FIRST_ATTEMPT = Measure(
    "first_attempt_success_percent",
    "First-attempt success",
    Unit.PERCENT,
    lambda c: c.first_trips_delivered,
    lambda c: c.first_trips,
    of_parcels=True,
)
ON_TIME = Measure(
    "on_time_percent",
    "On time",
    Unit.PERCENT,
    lambda c: c.dated_deliveries_on_time,
    lambda c: c.dated_deliveries,
    of_parcels=True,
)
STILL_OPEN = Measure("still_open", "Still open", Unit.COUNT, lambda c: c.still_open)
RECOVERED = Measure("recovered_percent", "Recovered", Unit.PERCENT, lambda c: c.delivered, lambda c: c.ended)
RETURNED = Measure("returned_percent", "Returned", Unit.PERCENT, lambda c: c.returned, lambda c: c.ended)
REPLACED = Measure("replaced_percent", "Replaced", Unit.PERCENT, lambda c: c.replaced, lambda c: c.ended)
TIME_TO_SETTLE = Measure("hours_to_settle", "Time to settle", Unit.HOURS, lambda c: c.seconds_open, lambda c: c.ended)
PROMISES_KEPT = Measure("promises_kept_percent", "Promises kept", Unit.PERCENT, lambda c: c.promises_kept, _promises)
CREDITS = Measure("credits", "Credits", Unit.MONEY, lambda c: c.credited)

MEASURES = (
    *(PARCELS, EXCEPTIONS, PER_100, FIRST_ATTEMPT, ON_TIME),
    *(STILL_OPEN, RECOVERED, RETURNED, REPLACED, TIME_TO_SETTLE, PROMISES_KEPT, CREDITS),
)
