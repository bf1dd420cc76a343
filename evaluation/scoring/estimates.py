"""Figures with their 95% confidence intervals."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, sqrt
from statistics import NormalDist, fmean, stdev

from rules.frozen import Frozen

_Z = NormalDist().inv_cdf(0.975)


class Estimate(Frozen):
    """All None where there was nothing to measure."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class Share(Estimate):
    count: int = 0
    of: int = 0


def share(trials: Iterable[bool]) -> Share:
    """Wilson's interval, which stays honest on a small file and at 0% or 100%."""
    results = list(trials)
    count, of = sum(results), len(results)
    if not of:
        return Share()
    middle = (count + _Z**2 / 2) / (of + _Z**2)
    reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Share(value=count / of, low=abs(round(middle - reach, 4)), high=round(middle + reach, 4), count=count, of=of)


def quantile(values: Sequence[float], part: float) -> Estimate:
    """The interval comes from ranks, so it assumes no shape for the values."""
    if not values:
        return Estimate()
    ordered, rank = sorted(values), len(values) * part
    reach = _Z * sqrt(rank * (1 - part))
    value, low, high = (
        ordered[min(max(place, 1), len(ordered)) - 1] for place in (ceil(rank), floor(rank - reach), ceil(rank + reach))
    )
    return Estimate(value=value, low=low, high=high)


def mean(values: Sequence[float]) -> Estimate:
    """Of values that cannot be negative."""
    if len(values) < 2:
        return Estimate(value=values[0] if values else None)
    middle, reach = fmean(values), _Z * stdev(values) / sqrt(len(values))
    return Estimate(value=middle, low=max(0, middle - reach), high=middle + reach)
