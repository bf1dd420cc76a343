"""Place values along a chart's axis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    ticks: list[float]
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def scale(values: Iterable[float], start: float, end: float) -> Scale:
    """From `start` to `end` in pixels, with round ticks. It takes in zero, so that lengths compare honestly."""
    spread = [0.0, *values]
    low, high = min(spread), max(spread) if any(spread) else 1
    magnitude = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(magnitude * times for times in (1, 2, 5, 10) if magnitude * times * 5 >= (high - low) * 0.999)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return Scale([step * tick for tick in range(first, last + 1)], start, end)
