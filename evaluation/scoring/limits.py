"""Bounds on the figures, for failing a build."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from evaluation.scoring.estimates import Share
from evaluation.scoring.scorecard import Figures


class Limit(NamedTuple):
    side: Literal["min", "max"]
    figure: str
    bound: float


def read_share(text: str) -> float:
    """`0.95` or `95%`. Raises ValueError with the fix."""
    try:
        value = round(float(text.strip().removesuffix("%")) / (100 if "%" in text else 1), 12)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise ValueError(f"{text!r} is not a share; write it as 0.95 or 95%.")
    return value


def read_limit(side: Literal["min", "max"], text: str) -> Limit:
    name, equals, bound = text.partition("=")
    figure = name.strip().replace("-", "_")
    if not equals or figure not in Figures.model_fields:
        raise ValueError(f"write FIGURE=SHARE, where FIGURE is one of {', '.join(Figures.model_fields)}.")
    return Limit(side, figure, read_share(bound))


def failed_limits(figures: Figures, limits: Iterable[Limit]) -> tuple[str, ...]:
    return tuple(filter(None, (_failure(getattr(figures, limit.figure), limit) for limit in limits)))


def _failure(share: Share, limit: Limit) -> str | None:
    side, figure, bound = limit
    if share.value is None:
        return f"{figure} has nothing to measure, so --{side} cannot be met."
    if share.value < bound if side == "min" else share.value > bound:
        return f"{figure} is {share.value:.2%}, {'below' if side == 'min' else 'above'} the limit of {bound:.2%}."
    return None
