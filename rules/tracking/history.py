"""A parcel's scans in one total order. Status and attempts come from that order, so arrival cannot matter."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from playbook.calendar import local_day
from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, Status
from rules.normalise.limits import MAX_ATTEMPT

MAX_SCANS_PER_SHIPMENT = 10_000


class Bearing(IntEnum):
    """What a scan's reason means for where the parcel stands."""

    PLAIN = 0
    ATTEMPT = 1  # a doorstep attempt failed
    INFORMATIONAL = 2  # it changes nothing
    RETURNING = 3


class TrackedScan(NamedTuple):
    """What is kept of a scan. The first three fields are its place in the order."""

    at: datetime
    rank: int
    digest: str
    status: Status
    note_digest: str
    event_digest: str | None
    flagged: bool
    bearing: Bearing
    attempt_number: int


class Progress(NamedTuple):
    """Where the present leg stands."""

    status: Status | None = None
    own_attempts: int = 0
    feed_attempts: int = 0
    last_attempt_at: datetime | None = None
    returning: bool = False

    @property
    def attempts(self) -> int:
        return max(self.own_attempts, self.feed_attempts)

    @property
    def ended(self) -> bool:
        return self.status in CLOSING_STATUSES


WITHOUT_ATTEMPTS = tuple(map(Progress, Status))  # by the rank of the status


class Tracking(NamedTuple):
    scans: tuple[TrackedScan, ...] = ()
    progress: Progress = Progress()
    last_closing: TrackedScan | None = None
    # The scans' event digests again, flat, so that one is found among thousands without a loop in Python.
    event_digests: tuple[str, ...] = ()
    called_back_at: datetime | None = None  # when it was last sent out again after it had been turned round

    def place_of(self, tracked: TrackedScan) -> int:
        scans = self.scans
        if not scans or tracked.at > scans[-1].at:
            return len(scans)
        return bisect_left(scans, tracked[:3])

    def holds(self, tracked: TrackedScan, place: int) -> bool:
        return place < len(self.scans) and self.scans[place].digest == tracked.digest

    def with_scan(self, tracked: TrackedScan, progress: Progress) -> "Tracking":
        scans, _, last_closing, event_digests, called_back_at = self
        place = self.place_of(tracked)
        if tracked.status in CLOSING_STATUSES and not self.is_overtaken(tracked):
            last_closing = tracked
        if tracked.event_digest:
            event_digests += (tracked.event_digest,)
        scans = scans[:place] + (tracked,) + scans[place:]  # noqa: RUF005
        return Tracking(scans, progress, last_closing, event_digests, called_back_at)

    def called_back(self, at: datetime) -> "Tracking":
        """Dispatch has agreed to a delivery that was asked for at this time, so the next one is to the recipient."""
        is_turned_since = any(later.bearing is Bearing.RETURNING for later in self.since(at))
        if not self.progress.returning or self.progress.ended or is_turned_since:
            return self
        return self._replace(progress=self.progress._replace(returning=False), called_back_at=at)

    def was_called_back_since(self, at: datetime) -> bool:
        return self.called_back_at is not None and at <= self.called_back_at

    def turns_it_round(self, tracked: TrackedScan) -> bool:
        return tracked.bearing is Bearing.RETURNING and not self.was_called_back_since(tracked.at)

    def is_overtaken(self, tracked: TrackedScan) -> bool:
        """Whether a known delivery or return comes after it."""
        return self.last_closing is not None and self.last_closing[:3] > tracked[:3]

    def since(self, moment: datetime) -> Iterator[TrackedScan]:
        """The later scans that say where the parcel is, newest first."""
        for tracked in reversed(self.scans):
            if tracked.at <= moment:
                return
            if tracked.bearing is not Bearing.INFORMATIONAL:
                yield tracked

    @property
    def last_moved_at(self) -> datetime | None:
        for tracked in reversed(self.scans):
            if tracked.bearing is not Bearing.INFORMATIONAL:
                return tracked.at
        return self.scans[0].at if self.scans else None


def is_duplicate(tracking: Tracking, tracked: TrackedScan, place: int, policy: Policy) -> bool:
    scans = tracking.scans
    if tracked.event_digest and tracked.event_digest in tracking.event_digests:
        return True
    is_the_usual_scan = place == len(scans) and tracked.bearing is not Bearing.ATTEMPT and not tracked.flagged
    reach = policy.triage.duplicate_minutes * 60
    if not scans or (is_the_usual_scan and (tracked.at - scans[-1].at).total_seconds() > reach):
        return False
    if place and _repeats_any(tracked, _before(scans, place), policy):
        return True
    return place < len(scans) and _repeats_any(tracked, map(scans.__getitem__, range(place, len(scans))), policy)


def progress_with(tracking: Tracking, tracked: TrackedScan, place: int, duplicate: bool, policy: Policy) -> Progress:
    if place == len(tracking.scans):
        return tracking.progress if duplicate else _advance(tracking.progress, tracked, tracking, policy)
    if not duplicate and _only_passes_through(tracking, tracked, policy):
        return tracking.progress

    progress = Progress()
    for original in _originals(tracking.with_scan(tracked, progress).scans, policy):
        progress = _advance(progress, original, tracking, policy)
    return progress


def _only_passes_through(tracking: Tracking, late: TrackedScan, policy: Policy) -> bool:
    """A later scan says where the parcel is, and this one cannot change the count of attempts."""
    progress, scans = tracking.progress, tracking.scans
    last = scans[-1]
    if late.status in CLOSING_STATUSES or late.bearing is Bearing.RETURNING:
        return False
    if late.status is Status.PICKED_UP and tracking.last_closing:
        return False
    counts = late.bearing is Bearing.ATTEMPT or (late.status is Status.OUT_FOR_DELIVERY and progress.attempts)
    if counts and (progress.own_attempts < MAX_ATTEMPT or late.attempt_number > progress.feed_attempts):
        return False
    if last.bearing is Bearing.INFORMATIONAL:
        return False
    if last.event_digest and tracking.event_digests.count(last.event_digest) > 1:
        return False
    return not _repeats_any(last, _before(scans, len(scans) - 1), policy)


def _originals(scans: tuple[TrackedScan, ...], policy: Policy) -> Iterator[TrackedScan]:
    """Those that repeat no earlier one."""
    ids: set[str | None] = set()
    for place, tracked in enumerate(scans):
        is_known = tracked.event_digest is not None and tracked.event_digest in ids
        if not is_known and not _repeats_any(tracked, _before(scans, place), policy):
            yield tracked
        ids.add(tracked.event_digest)


def _before(scans: tuple[TrackedScan, ...], place: int) -> Iterator[TrackedScan]:
    return map(scans.__getitem__, range(place - 1, -1, -1))


def _repeats_any(tracked: TrackedScan, nearest_first: Iterable[TrackedScan], policy: Policy) -> bool:
    triage = policy.triage
    reach = triage.duplicate_minutes * 60
    if tracked.flagged:
        reach = max(reach, triage.flagged_duplicate_hours * 3_600)
    may_be_restamped = tracked.bearing is Bearing.ATTEMPT

    for other in nearest_first:
        is_near = abs(other.at - tracked.at).total_seconds() <= reach
        if may_be_restamped:
            is_same_day = local_day(policy.calendar, other.at) == local_day(policy.calendar, tracked.at)
            may_be_restamped = is_same_day and other.status is not Status.OUT_FOR_DELIVERY
        if not is_near and not may_be_restamped:
            return False
        if other.status is not tracked.status:
            continue
        says_the_same = other.note_digest == tracked.note_digest
        if is_near and (tracked.flagged or says_the_same):
            return True
        earlier, later = sorted((other, tracked))
        is_the_same_attempt = may_be_restamped and says_the_same and other.bearing is Bearing.ATTEMPT
        if is_the_same_attempt and later.attempt_number <= earlier.attempt_number:
            return True
    return False


def _advance(progress: Progress, tracked: TrackedScan, tracking: Tracking, policy: Policy) -> Progress:
    status, own, feed, last_attempt_at, returning = progress
    closes = tracked.status in CLOSING_STATUSES
    if status in CLOSING_STATUSES and not closes:
        return Progress(tracked.status) if tracked.status is Status.PICKED_UP else progress
    if tracked.bearing is Bearing.INFORMATIONAL:
        return progress if status else Progress(Status.SCANNED)

    if returning or tracking.turns_it_round(tracked):
        return Progress(Status.RETURNED if closes else Status.RETURNING, own, feed, last_attempt_at, True)
    if tracked.bearing is Bearing.ATTEMPT:
        feed = max(feed, tracked.attempt_number)
        gap = timedelta(minutes=policy.triage.attempt_gap_minutes)
        if own < MAX_ATTEMPT and (last_attempt_at is None or tracked.at - last_attempt_at > gap):
            own, last_attempt_at = own + 1, tracked.at
    if own or feed:
        return Progress(tracked.status, own, feed, last_attempt_at)
    return WITHOUT_ATTEMPTS[tracked.rank]
