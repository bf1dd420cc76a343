"""What a page shows of any stream with work orders: its timeline and its comments."""

from datetime import datetime, tzinfo
from typing import NamedTuple

from ledger.core.log import Entry
from rules import events as e
from rules.timeline import tell

MAX_TIMELINE = 300

_MILESTONES = (e.Decided, e.WorkOrderRaised, e.WorkOrderClosed, e.ReplyReceived, e.InstructionGiven, e.Commented)


class Said(NamedTuple):
    at: datetime
    by: str  # a person's name, or a scan's status
    text: str | None  # None once erased


class Line(NamedTuple):
    at: datetime
    headline: str
    quote: str | None
    is_milestone: bool


def timeline_of(history: list[Entry], zone: tzinfo) -> list[Line]:
    """Newest first. A scan is dated as it was made, and the rest as it was logged."""
    lines = []
    for _, recorded_at, event in reversed(history[-MAX_TIMELINE:]):
        at = event.at if isinstance(event, e.ScanRecorded) else recorded_at
        lines.append(Line(at, *tell(event, zone), is_milestone=isinstance(event, _MILESTONES)))
    return lines


def comments_in(history: list[Entry]) -> list[Said]:
    events = (entry.event for entry in history)
    return [Said(each.at, each.by, tell(each).quote) for each in events if isinstance(each, e.Commented)]
