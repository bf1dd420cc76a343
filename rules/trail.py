"""A shipment's scans in one total order. Status and attempts come from that order, so arrival cannot matter."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial, reduce
from operator import attrgetter
from typing import NamedTuple

from playbook.schema import Triage
from playbook.vocabulary import CLOSING_STATUSES, EXCEPTION_STATUSES, Status

MAX_SCANS_PER_SHIPMENT = 10_000

_TURNING_POINTS = CLOSING_STATUSES | EXCEPTION_STATUSES | {Status.PICKED_UP}
_status = attrgetter("status")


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
    progress: Progress = Progress()
    # The marks' digests again, flat, so that one is found among thousands without a loop in Python.
    event_digests: tuple[str, ...] = ()
    note_digests: tuple[str, ...] = ()

    def place_of(self, mark: Mark) -> int:
        return bisect_left(self.marks, mark[:3])

    def holds(self, mark: Mark, place: int) -> bool:
        return place < len(self.marks) and self.marks[place].digest == mark.digest

    def with_mark(self, mark: Mark, progress: Progress) -> "Trail":
        place = self.place_of(mark)
        marks = (*self.marks[:place], mark, *self.marks[place:])
        event_digests = (*self.event_digests, mark.event_digest) if mark.event_digest else self.event_digests
        return Trail(marks, progress, event_digests, (*self.note_digests, mark.note_digest))


def is_duplicate(trail: Trail, mark: Mark, place: int, triage: Triage) -> bool:
    if mark.event_digest and mark.event_digest in trail.event_digests:
        return True
    if not mark.flagged and mark.note_digest not in trail.note_digests:
        return False
    return _repeats_any(mark, _before(trail.marks, place), triage) or _repeats_any(mark, trail.marks[place:], triage)


def is_overtaken(trail: Trail, place: int) -> bool:
    """Whether a known delivery or return comes after this place."""
    return not CLOSING_STATUSES.isdisjoint(map(_status, trail.marks[place:]))


def progress_with(trail: Trail, mark: Mark, place: int, duplicate: bool, triage: Triage) -> Progress:
    if place == len(trail.marks):
        return trail.progress if duplicate else _advance(trail.progress, mark, triage)
    longer = trail.with_mark(mark, trail.progress)
    is_new_id = mark.event_digest not in trail.event_digests
    if mark.status not in _TURNING_POINTS and is_new_id and _ends_with_an_original(longer, triage):
        return trail.progress  # the parcel only passed through, and a later scan says where it is
    return reduce(partial(_advance, triage=triage), _originals(longer.marks, triage), Progress())


def _ends_with_an_original(trail: Trail, triage: Triage) -> bool:
    last = trail.marks[-1]
    if last.event_digest and trail.event_digests.count(last.event_digest) > 1:
        return False
    is_alone = not last.flagged and trail.note_digests.count(last.note_digest) == 1
    return is_alone or not _repeats_any(last, _before(trail.marks, len(trail.marks) - 1), triage)


def _originals(marks: Iterable[Mark], triage: Triage) -> Iterator[Mark]:
    """Those that repeat no earlier one."""
    ids: set[str | None] = set()
    latest: dict[Status | tuple[Status, str], Mark] = {}
    for mark in marks:
        alike = latest.get(mark.status if mark.flagged else (mark.status, mark.note_digest))
        if not (mark.event_digest and mark.event_digest in ids) and not (alike and _repeats_any(mark, [alike], triage)):
            yield mark
        ids.add(mark.event_digest)
        latest[mark.status] = latest[mark.status, mark.note_digest] = mark


def _before(marks: tuple[Mark, ...], place: int) -> Iterator[Mark]:
    return map(marks.__getitem__, range(place - 1, -1, -1))


def _repeats_any(mark: Mark, nearest_first: Iterable[Mark], triage: Triage) -> bool:
    minutes = triage.duplicate_minutes
    reach = 60 * (max(minutes, triage.flagged_duplicate_hours * 60) if mark.flagged else minutes)
    for other in nearest_first:
        if abs(other.at - mark.at).total_seconds() > reach:
            break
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
