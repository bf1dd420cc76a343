"""A shipment's scans in one total order. Status and attempts come from that order, so arrival cannot matter."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from playbook.schema import Triage
from playbook.vocabulary import CLOSING_STATUSES, Status

MAX_SCANS_PER_SHIPMENT = 10_000


class Mark(NamedTuple):
    """What is kept of a scan. The first three fields are its place in the order."""

    at: datetime
    rank: int
    digest: str
    status: Status
    note_digest: str
    event_digest: str | None
    flagged: bool
    is_attempt: bool
    attempt_number: int


class Progress(NamedTuple):
    """Where the present leg stands."""

    status: Status | None = None
    own_attempts: int = 0
    feed_attempts: int = 0
    last_attempt_at: datetime | None = None

    @property
    def attempts(self) -> int:
        return max(self.own_attempts, self.feed_attempts)

    @property
    def ended(self) -> bool:
        return self.status in CLOSING_STATUSES


class Trail(NamedTuple):
    marks: tuple[Mark, ...] = ()
    event_digests: tuple[str, ...] = ()
    progress: Progress = Progress()

    def place_of(self, mark: Mark) -> int:
        return bisect_left(self.marks, mark[:3])

    def holds(self, mark: Mark, place: int) -> bool:
        return place < len(self.marks) and self.marks[place].digest == mark.digest

    def with_mark(self, mark: Mark, progress: Progress) -> "Trail":
        place = self.place_of(mark)
        event_digests = (*self.event_digests, mark.event_digest) if mark.event_digest else self.event_digests
        return Trail((*self.marks[:place], mark, *self.marks[place:]), event_digests, progress)


def is_duplicate(trail: Trail, mark: Mark, place: int, triage: Triage) -> bool:
    return (
        mark.event_digest in trail.event_digests
        or _repeats_any(mark, _before(trail.marks, place), triage)
        or _repeats_any(mark, trail.marks[place:], triage)
    )


def is_overtaken(trail: Trail, place: int) -> bool:
    """Whether a known delivery or return comes after this place."""
    return any(later.status in CLOSING_STATUSES for later in trail.marks[place:])


def progress_with(trail: Trail, mark: Mark, place: int, duplicate: bool, triage: Triage) -> Progress:
    if place == len(trail.marks):
        return trail.progress if duplicate else _advance(trail.progress, mark, triage)
    marks = (*trail.marks[:place], mark, *trail.marks[place:])
    progress, seen = Progress(), set[str]()
    for index, each in enumerate(marks):
        if each.event_digest not in seen and not _repeats_any(each, _before(marks, index), triage):
            progress = _advance(progress, each, triage)
        if each.event_digest:
            seen.add(each.event_digest)
    return progress


def _before(marks: tuple[Mark, ...], place: int) -> Iterator[Mark]:
    return map(marks.__getitem__, range(place - 1, -1, -1))


def _repeats_any(mark: Mark, nearest_first: Iterable[Mark], triage: Triage) -> bool:
    minutes = triage.duplicate_minutes
    reach = timedelta(minutes=max(minutes, triage.flagged_duplicate_hours * 60) if mark.flagged else minutes)
    for other in takewhile(lambda other: abs(other.at - mark.at) <= reach, nearest_first):
        if other.status is mark.status and (mark.flagged or other.note_digest == mark.note_digest):
            return True
    return False


def _advance(progress: Progress, mark: Mark, triage: Triage) -> Progress:
    status, own, feed, last_attempt_at = progress
    if status in CLOSING_STATUSES and mark.status not in CLOSING_STATUSES:
        return Progress(mark.status) if mark.status is Status.PICKED_UP else progress
    if mark.is_attempt:
        feed = max(feed, mark.attempt_number)
        if last_attempt_at is None or mark.at - last_attempt_at > timedelta(minutes=triage.attempt_gap_minutes):
            own, last_attempt_at = own + 1, mark.at
    return Progress(mark.status, own, feed, last_attempt_at)
