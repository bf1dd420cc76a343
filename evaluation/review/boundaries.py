"""Values that fall between two rules, as exactly 4 hours does between "over 4 hours" and "under 4 hours"."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.quantities import COUNTED, Quantity
from evaluation.review.wordstems import stems

_MOST_COMPARED = 200


def uncovered_boundaries(parsed: Parsed) -> Iterator[Finding]:
    for _, group in groupby(sorted(parsed.quantities, key=_dimension), key=_dimension):
        quantities = list(group)[:_MOST_COMPARED]
        for below in quantities:
            if _is_upper_end(below) and (above := _across_a_gap(below, quantities, parsed)):
                yield _finding(below, above)


def _dimension(quantity: Quantity) -> str:
    return "count" if quantity.unit in ("", *COUNTED) else quantity.dimension


def _is_upper_end(quantity: Quantity) -> bool:
    """Of a range of cases. "Within 2 days" and "at most 3" are deadlines and limits."""
    return quantity.side == "under" or (
        quantity.side == "up to" and not any(word in quantity.before for word in ("within", "most", "than", "max"))
    )


def _across_a_gap(below: Quantity, quantities: Sequence[Quantity], parsed: Parsed) -> Quantity | None:
    others = [other for other in quantities if other is not below and _on_one_scale(below, other, parsed)]
    if any(other.sentence is below.sentence and other.side == "over" and other.size == below.size for other in others):
        others = [other for other in others if other.sentence is below.sentence or other.side != "from"]
    above = min(
        (other for other in others if other.side in ("over", "from") and other.size >= below.size),
        key=lambda other: (other.size, other.side == "over", other.sentence is not below.sentence),
        default=None,
    )
    if above is None or (below.unit == "clock" and above.size != below.size) or not _leaves_a_gap(below, above):
        return None
    between = (other for other in others if other is not above and below.size <= other.size <= above.size)
    return None if any(_fills(other, below, above) for other in between) else above


def _fills(other: Quantity, below: Quantity, above: Quantity) -> bool:
    is_near = other.sentence.clause.heading in (below.sentence.clause.heading, above.sentence.clause.heading)
    return is_near and other.side in ("at", "up to") and "within" not in other.before


def _leaves_a_gap(below: Quantity, above: Quantity) -> bool:
    open_ends = (below.side == "under") + (above.side == "over")
    if _dimension(below) == "count":
        return above.size - below.size + open_ends > 1
    return above.size > below.size or open_ends == 2


def _on_one_scale(one: Quantity, other: Quantity, parsed: Parsed) -> bool:
    if one.sentence is other.sentence:
        return True
    is_same_value = one.size == other.size
    if one in parsed.stated and other in parsed.stated and not is_same_value:
        return parsed.stated[one].threshold is parsed.stated[other].threshold
    shared = len(stems(one.sentence.plain) & stems(other.sentence.plain))
    is_near = one.sentence.clause.heading == other.sentence.clause.heading
    return (is_near or shared >= 3) if is_same_value else is_near and shared >= 2


def _finding(below: Quantity, above: Quantity) -> Finding:
    gap = f"exactly {below}" if below.size == above.size else f"between {below} and {above}"
    return Finding(
        grade=Grade.MEDIUM,
        kind=Kind.UNCOVERED_BOUNDARY,
        subject=gap,
        explanation=f'"{below.side} {below}" and "{above.side} {above}" leave out a case that is {gap}.',
        recommendation=f"Say in {above.sentence.clause.id} what happens to a case that is {gap}.",
        quotations=tuple(dict.fromkeys([above.sentence.quotation, below.sentence.quotation])),
    )
