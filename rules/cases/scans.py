"""Triage: store the scan, say what kind it is, and pass on what it means for the case."""

from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, Outcome, Status
from rules import events as e
from rules.cases.deadlines import restart_pickup
from rules.cases.lifecycle import close_on_scan, lift_hold, raise_exception
from rules.cases.state import Shipment
from rules.cases.update import CaseUpdate
from rules.commands import Context, DescribeParcel, Digest, RecordScan, RefusedError
from rules.facts import Facts, Reading
from rules.inputs import Scan, ShipmentDetails
from rules.normalise.errors import unquoted
from rules.terms import DESK, Parcel
from rules.tracking.history import MAX_SCANS_PER_SHIPMENT, TrackedScan, is_duplicate, is_overtaken, progress_with


def record_scan(state: Shipment, command: RecordScan, context: Context, policy: Policy) -> list[e.Event]:
    scan, tracking = command.scan, state.tracking
    tracked = _tracked(command, context.digest)
    place = tracking.place_of(tracked)
    if tracking.holds(tracked, place):
        return []
    _check_room(state)
    duplicate = is_duplicate(tracking, tracked, place, policy.triage)
    overtaken = is_overtaken(tracking, place)
    outcome = Outcome.DUPLICATE if duplicate else _outcome(command, overtaken)
    progress = progress_with(tracking, tracked, place, duplicate, policy.triage)
    parcel = _learned(state.parcel, scan, context.digest, is_late=place < len(tracking.scans))
    recorded = e.ScanRecorded(
        at=scan.at,
        status=scan.status,
        outcome=outcome,
        digest=tracked.digest,
        note_digest=tracked.note_digest,
        event_digest=tracked.event_digest,
        flagged=tracked.flagged,
        is_attempt=tracked.is_attempt,
        attempt_number=tracked.attempt_number,
        parcel=parcel,
        status_now=None if progress.status is scan.status else progress.status,
        own_attempts=progress.own_attempts,
        feed_attempts=progress.feed_attempts,
        last_attempt_at=progress.last_attempt_at,
        texts=_texts(scan.note, scan.address, state.parcel, parcel),
    )
    if outcome is not Outcome.EXCEPTION and state.case is None and state.order is None:
        return [recorded]  # nine scans in ten end here
    update = CaseUpdate(state, context, policy, scan.at)
    update.record(recorded)
    # A second delivery scan, such as a photo's upload, does not settle what was reported of the first.
    if scan.status in CLOSING_STATUSES and not duplicate and not tracking.progress.ended:
        close_on_scan(update, scan.status)
    _follow(update, command, recorded, state.version + 1, overtaken)
    return update.events


def describe_parcel(update: CaseUpdate, command: DescribeParcel) -> None:
    if parcel := _learned(update.state.parcel, command.details, update.context.digest):
        texts = _texts("", command.details.address, update.state.parcel, parcel)
        update.record(e.ParcelDescribed(at=update.at, parcel=parcel, texts=texts))


def _follow(
    update: CaseUpdate, command: RecordScan, recorded: e.ScanRecorded, scan_version: int, overtaken: bool
) -> None:
    facts = command.reading.facts
    if recorded.outcome is Outcome.EXCEPTION:
        reading = Reading(facts=_what_outlasts_delivery(facts)) if overtaken else command.reading
        raise_exception(update, reading, recorded.status, scan_version, tuple(map(unquoted, command.scan.warnings)))
    elif recorded.outcome is Outcome.ROUTINE and recorded.status is Status.OUT_FOR_DELIVERY:
        lift_hold(update)
    elif recorded.outcome is Outcome.ROUTINE and recorded.status is Status.READY_FOR_PICKUP:
        restart_pickup(update)


def _check_room(state: Shipment) -> None:
    if len(state.tracking.scans) >= MAX_SCANS_PER_SHIPMENT:
        raise RefusedError(f"This shipment already has {MAX_SCANS_PER_SHIPMENT:,} scans, which is the limit.")
    if state.shipment_id.startswith(DESK):
        raise RefusedError(f"A shipment_id cannot start with {DESK!r}, which is kept for the desk's own notices.")


def _outcome(command: RecordScan, overtaken: bool) -> Outcome:
    if not command.reports_trouble:
        return Outcome.ROUTINE
    facts = command.reading.facts
    return Outcome.STALE if overtaken and not (facts.safety or facts.fraud) else Outcome.EXCEPTION


def _what_outlasts_delivery(facts: Facts) -> Facts:
    kept = Facts(safety=facts.safety, injection=facts.injection)
    return kept.but(address=facts.address) if facts.fraud else kept


def _tracked(command: RecordScan, digest: Digest) -> TrackedScan:
    scan = command.scan
    is_attempt = command.reading.facts.counts_as_attempt
    return TrackedScan(
        at=scan.at,
        rank=scan.status.rank,
        digest=digest(_whole(scan)),
        status=scan.status,
        note_digest=digest("".join(scan.note.casefold().split())) if scan.note else "",
        event_digest=digest(scan.event_id) if scan.event_id else None,
        flagged=scan.flagged_duplicate,
        is_attempt=is_attempt,
        attempt_number=(scan.attempt_number or 0) if is_attempt else 0,
    )


def _whole(scan: Scan) -> str:
    """Stored digests are made of exactly this text: change it, and old scans are no longer known as repeats."""
    zip_code, carrier = scan.as_written or (scan.zip_code, scan.carrier)
    return (
        f"{scan.at.timestamp()}\x1f{scan.status!s}\x1f{scan.note}\x1f{scan.customer_id}\x1f{scan.address}\x1f"
        f"{zip_code}\x1f{scan.package!s}\x1f{scan.size!s}\x1f{scan.attempt_number}\x1f"
        f"{scan.flagged_duplicate}\x1f{scan.event_id}\x1f{carrier}"
    )


def _learned(known: Parcel, told: Scan | ShipmentDetails, digest: Digest, is_late: bool = False) -> Parcel | None:
    """The parcel with these details added, or None if they add nothing. A late scan only fills blanks."""
    merged = {
        "customer_id": told.customer_id or known.customer_id,
        "address_digest": digest(told.address) if told.address else known.address_digest,
        "zip_code": told.zip_code or known.zip_code,
        "package": told.package or known.package,
        "size": told.size or known.size,
        "carrier": told.carrier or known.carrier,
    }
    if is_late:
        merged |= known.model_dump(exclude_none=True)
    return None if merged == vars(known) else Parcel.model_validate(merged)


def _texts(note: str, address: str | None, known: Parcel, learned: Parcel | None) -> dict[str, str] | None:
    texts = {"note": note} if note else {}
    if address and learned and learned.address_digest != known.address_digest:
        texts["address"] = address
    return texts or None
