"""Turn a scan into the event that records it. Nine scans in ten need nothing more."""

from functools import lru_cache

from playbook.reasons import RETURNING
from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, EXCEPTION_STATUSES, Outcome, Package, Status
from rules.commands import Digest, RecordScan, RefusedError
from rules.events import DIGEST_LENGTH, NOTE_DIGEST_LENGTH, ScanRecorded
from rules.facts import NOTHING_READ, Facts
from rules.inputs import Scan
from rules.policy.rows import is_harmless
from rules.terms import Parcel
from rules.tracking.history import MAX_SCANS_PER_SHIPMENT, Bearing, TrackedScan, Tracking, is_duplicate, progress_with
from rules.tracking.parcel import learned_from_scan, texts_about


def recorded(
    tracking: Tracking, known: Parcel, command: RecordScan, digest: Digest, policy: Policy
) -> ScanRecorded | None:
    """None for a scan that is already stored."""
    scan = command.scan
    package = scan.package or known.package or Package.STANDARD
    tracked = _tracked(scan, _bearing(command, package, policy), digest)
    place = tracking.place_of(tracked)
    if tracking.holds(tracked, place):
        return None
    if len(tracking.scans) >= MAX_SCANS_PER_SHIPMENT:
        raise RefusedError(f"This shipment already has {MAX_SCANS_PER_SHIPMENT:,} scans, which is the limit.")

    duplicate = is_duplicate(tracking, tracked, place, policy)
    progress = progress_with(tracking, tracked, place, duplicate, policy)
    parcel = learned_from_scan(known, scan, digest, is_late=place < len(tracking.scans))
    outcome = Outcome.DUPLICATE if duplicate else _outcome(command, tracking, tracked, package, policy)
    texts = texts_about(scan.note, scan.address, scan.pickup_point, known, parcel)
    return ScanRecorded.of(tracked, outcome, parcel, progress, texts)


def _bearing(command: RecordScan, package: Package, policy: Policy) -> Bearing:
    status = command.scan.status
    if status is Status.RETURNING:
        return Bearing.RETURNING
    if command.reading is NOTHING_READ:
        return Bearing.PLAIN
    facts = command.reading.facts
    if RETURNING in facts.reasons:
        return Bearing.RETURNING
    if facts.counts_as_attempt:
        return Bearing.ATTEMPT
    # A routine status still moves the parcel, unless the feed itself calls the scan informational.
    says_nothing = status in EXCEPTION_STATUSES or (command.scan.reason is not None and status not in CLOSING_STATUSES)
    if says_nothing and is_harmless(facts, package, policy):
        return Bearing.INFORMATIONAL
    return Bearing.PLAIN


def _outcome(
    command: RecordScan, tracking: Tracking, tracked: TrackedScan, package: Package, policy: Policy
) -> Outcome:
    if command.reading is NOTHING_READ:
        return Outcome.ROUTINE
    facts = command.reading.facts
    if is_harmless(facts, package, policy) or _status_says_as_much(facts, tracked.status, policy):
        return Outcome.ROUTINE
    if tracking.is_overtaken(tracked) and not (facts.safety or facts.fraud):
        return Outcome.STALE
    return Outcome.EXCEPTION


def _status_says_as_much(facts: Facts, status: Status, policy: Policy) -> bool:
    reasons = [policy.reasons.get(name) for name in facts.reasons]
    return bool(reasons) and all(reason and status in reason.routine_under for reason in reasons)


def _tracked(scan: Scan, bearing: Bearing, digest: Digest) -> TrackedScan:
    return TrackedScan(
        scan.at,
        scan.status.rank,
        digest(_whole(scan))[:DIGEST_LENGTH],
        scan.status,
        _note_digest(scan.note, scan.reason, digest),
        digest(scan.event_id)[:DIGEST_LENGTH] if scan.event_id else None,
        scan.flagged_duplicate,
        bearing,
        (scan.attempt_number or 0) if bearing is Bearing.ATTEMPT else 0,
    )


@lru_cache(maxsize=1_024)  # most notes are a carrier's stock phrases
def _note_digest(note: str, reason: str | None, digest: Digest) -> str:
    # With no text, the reason is all that tells two scans of one status apart.
    said = "".join(note.casefold().split()) or reason
    return digest(said)[:NOTE_DIGEST_LENGTH] if said else ""


def _whole(scan: Scan) -> str:
    """Stored digests are made of exactly this text: change it, and old scans are no longer known as repeats."""
    zip_code, carrier = scan.as_written or (scan.zip_code, scan.carrier)
    return (
        f"{scan.at.timestamp()}\x1f{scan.status!s}\x1f{scan.note}\x1f{scan.customer_id}\x1f{scan.address}\x1f"
        f"{zip_code}\x1f{scan.package!s}\x1f{scan.size!s}\x1f{scan.attempt_number}\x1f"
        f"{scan.flagged_duplicate}\x1f{scan.event_id}\x1f{carrier}"
    )
