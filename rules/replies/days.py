"""The day that a reply asks for."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from playbook.calendar import add_business_days
from rules.replies.offer import Offer
from rules.replies.parts import Part, Role, roles_in

DAY_ROLES = frozenset({Role.DAY, Role.DAY_WANTED, Role.DAY_FROM, Role.DAY_AFTER, Role.DAY_REFUSED, Role.DAY_EXPECTED})


class DayAsked(NamedTuple):
    day: date | None = None
    is_clear: bool = True


def day_asked(parts: Sequence[Part], offer: Offer) -> DayAsked:
    parts = _as_corrected(parts)
    if any(day is None for part in parts for day in part.days):
        return DayAsked(is_clear=False)
    expected = day_expected(offer)
    if any(day != expected for day in _days(parts, Role.DAY_EXPECTED)):
        return DayAsked(is_clear=False)

    refused = [day for day in _days(parts, Role.DAY_REFUSED) if day > offer.today]
    earliest = _days(parts, Role.DAY_FROM)
    earliest += [add_business_days(offer.calendar, day, 1) for day in _days(parts, Role.DAY_AFTER)]
    wanted = _days(parts, Role.DAY, Role.DAY_WANTED) or sorted(earliest)[-1:]
    if not wanted:
        return _instead_of(refused, expected, offer)

    day = wanted[0]
    is_one_day = len(set(wanted)) == 1
    is_possible = day > offer.today and day not in refused and all(day >= each for each in earliest)
    return DayAsked(day, is_one_day and is_possible and not _may_be_a_day_away(parts))


def day_expected(offer: Offer) -> date:
    return offer.promised_day or add_business_days(offer.calendar, offer.today, 1)


def _as_corrected(parts: Sequence[Part]) -> Sequence[Part]:
    """In "Thursday, no wait, Friday" only Friday counts."""
    for place in reversed(range(len(parts))):
        later = parts[place:]
        if parts[place].role is Role.CORRECTION and roles_in(later) & {Role.DAY, Role.DAY_WANTED}:
            return later
    return parts


def _instead_of(refused: list[date], expected: date, offer: Offer) -> DayAsked:
    """To refuse the day on which we were coming is to ask for the next. Any other refusal names no day."""
    if not refused:
        return DayAsked()
    if refused != [expected]:
        return DayAsked(is_clear=False)
    return DayAsked(add_business_days(offer.calendar, expected, 1))


def _may_be_a_day_away(parts: Sequence[Part]) -> bool:
    """As in "Friday, I'm at work" and "away Wed Thu", where nothing says that the day is a wanted one."""
    roles = roles_in(parts)
    if Role.DAY in roles and Role.ABSENT in roles and Role.DAY_WANTED not in roles:
        return True
    return any((one.role, other.role) == (Role.DAY_REFUSED, Role.DAY) for one, other in pairwise(parts))


def _days(parts: Sequence[Part], *roles: Role) -> list[date]:
    return [day for part in parts if part.role in roles for day in part.days if day]
