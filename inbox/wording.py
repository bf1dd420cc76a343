"""The policy's names, and times and numbers, as the pages say them."""

from datetime import datetime, tzinfo

from babel import Locale

from rules.labels import label
from rules.terms import DESK

_AGENTS = {
    "resolution": "Resolution agent",
    "communication": "Communication agent",
    "readers": "Note readers",
    "table": "Policy table",
}


def agent_name(step: str) -> str:
    return _AGENTS.get(step) or label(step)


def subject(shipment_id: str) -> str:
    """What a work order is about: a shipment, or a part of the desk itself."""
    return f"Desk: {shipment_id.split(':')[1]}" if shipment_id.startswith(DESK) else shipment_id


def course(resolution: str | None, holds: bool | None) -> str:
    """A hold's resolution is that of a redelivery."""
    return "Hold at the depot" if holds else label(resolution)


def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


def money(amount: float | None, currency: str) -> str:
    return "–" if amount is None else f"{currency}{amount:,.2f}"


def span(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    for limit, unit, name in ((60, 1, "s"), (2 * 3600, 60, "min"), (48 * 3600, 3600, "h")):
        if seconds < limit:
            return f"{seconds / unit:.0f} {name}"
    return f"{seconds / 86400:,.0f} days"


def time_left(due_at: datetime, now: datetime) -> str:
    seconds = (due_at - now).total_seconds()
    return f"in {span(max(60, seconds))}" if seconds > 0 else f"{span(max(60, -seconds))} overdue"


def moment(at: datetime, zone: tzinfo, now: datetime) -> str:
    local, today = at.astimezone(zone), now.astimezone(zone)
    year = "" if local.year == today.year else f" {local.year}"
    return f"{local:%b} {local.day}{year}, {local:%H:%M}"


def share(part: float, whole: float) -> str:
    """Never rounded to none or to all unless it is."""
    if not whole:
        return "–"
    percent = 100 * part / whole
    return "<1%" if 0 < percent < 1 else ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def cost(amount: float) -> str:
    """In the currency of the configured prices, which is not known here. A model with no price has no cost to show."""
    return "–" if not amount else "<0.01" if amount < 0.01 else f"{amount:,.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
