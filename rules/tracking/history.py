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


class TrackedScan(NamedTuple):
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


class Tracking(NamedTuple):
    scans: tuple[TrackedScan, ...] = ()
    progress: Progress = Progress()
    # The marks' digests again, flat, so that one is found among thousands without a loop in Python.
    event_digests: tuple[str, ...] = ()
    note_digests: tuple[str, ...] = ()

    def place_of(self, tracked: TrackedScan) -> int:
        return bisect_left(self.scans, tracked[:3])

    def holds(self, tracked: TrackedScan, place: int) -> bool:
        return place < len(self.scans) and self.scans[place].digest == tracked.digest

    def with_scan(self, tracked: TrackedScan, progress: Progress) -> "Tracking":
        place = self.place_of(tracked)
        scans = (*self.scans[:place], tracked, *self.scans[place:])
        event_digests = (*self.event_digests, tracked.event_digest) if tracked.event_digest else self.event_digests
        return Tracking(scans, progress, event_digests, (*self.note_digests, tracked.note_digest))


def is_duplicate(tracking: Tracking, tracked: TrackedScan, place: int, triage: Triage) -> bool:
    if tracked.event_digest and tracked.event_digest in tracking.event_digests:
        return True
    if not tracked.flagged and tracked.note_digest not in tracking.note_digests:
        return False
    return _repeats_any(tracked, _before(tracking.scans, place), triage) or _repeats_any(
        tracked, tracking.scans[place:], triage
    )


def is_overtaken(tracking: Tracking, place: int) -> bool:
    """Whether a known delivery or return comes after this place."""
    return not CLOSING_STATUSES.isdisjoint(map(_status, tracking.scans[place:]))


def progress_with(tracking: Tracking, tracked: TrackedScan, place: int, duplicate: bool, triage: Triage) -> Progress:
    if place == len(tracking.scans):
        return tracking.progress if duplicate else _advance(tracking.progress, tracked, triage)
    longer = tracking.with_scan(tracked, tracking.progress)
    is_new_id = tracked.event_digest not in tracking.event_digests
    if tracked.status not in _TURNING_POINTS and is_new_id and _ends_with_an_original(longer, triage):
        return tracking.progress  # the parcel only passed through, and a later scan says where it is
    return reduce(partial(_advance, triage=triage), _originals(longer.scans, triage), Progress())


def _ends_with_an_original(tracking: Tracking, triage: Triage) -> bool:
    last = tracking.scans[-1]
    if last.event_digest and tracking.event_digests.count(last.event_digest) > 1:
        return False
    is_alone = not last.flagged and tracking.note_digests.count(last.note_digest) == 1
    return is_alone or not _repeats_any(last, _before(tracking.scans, len(tracking.scans) - 1), triage)


def _originals(scans: Iterable[TrackedScan], triage: Triage) -> Iterator[TrackedScan]:
    """Those that repeat no earlier one."""
    ids: set[str | None] = set()
    latest: dict[Status | tuple[Status, str], TrackedScan] = {}
    for tracked in scans:
        alike = latest.get(tracked.status if tracked.flagged else (tracked.status, tracked.note_digest))
        if not (tracked.event_digest and tracked.event_digest in ids) and not (
            alike and _repeats_any(tracked, [alike], triage)
        ):
            yield tracked
        ids.add(tracked.event_digest)
        latest[tracked.status] = latest[tracked.status, tracked.note_digest] = tracked


def _before(scans: tuple[TrackedScan, ...], place: int) -> Iterator[TrackedScan]:
    return map(scans.__getitem__, range(place - 1, -1, -1))


def _repeats_any(tracked: TrackedScan, nearest_first: Iterable[TrackedScan], triage: Triage) -> bool:
    minutes = triage.duplicate_minutes
    reach = 60 * (max(minutes, triage.flagged_duplicate_hours * 60) if tracked.flagged else minutes)
    for other in nearest_first:
        if abs(other.at - tracked.at).total_seconds() > reach:
            break
        if other.status is tracked.status and (tracked.flagged or other.note_digest == tracked.note_digest):
            return True
    return False


def _advance(progress: Progress, tracked: TrackedScan, triage: Triage) -> Progress:
    status, own, feed, last_attempt_at = progress
    if status in CLOSING_STATUSES and tracked.status not in CLOSING_STATUSES:
        return Progress(tracked.status) if tracked.status is Status.PICKED_UP else progress
    if tracked.is_attempt:
        feed = max(feed, tracked.attempt_number)
        if last_attempt_at is None or tracked.at - last_attempt_at > timedelta(minutes=triage.attempt_gap_minutes):
            own, last_attempt_at = own + 1, tracked.at
    return Progress(tracked.status, own, feed, last_attempt_at)
