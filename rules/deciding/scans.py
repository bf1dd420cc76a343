"""Triage: store the scan, say what kind it is, and pass on what it means for the case."""

from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, Outcome, Status
from rules import events as e
from rules.commands import DescribeParcel, Digest, RecordScan, RefusedError, Surroundings
from rules.deciding.cases import close_on_scan, lift_hold, raise_exception
from rules.deciding.deadlines import restart_pickup
from rules.deciding.turn import Turn
from rules.facts import Facts, Reading
from rules.inputs import Scan, ShipmentDetails
from rules.normalise.errors import unquoted
from rules.state import Shipment
from rules.terms import DESK, Parcel
from rules.trail import MAX_SCANS_PER_SHIPMENT, Mark, is_duplicate, is_overtaken, progress_with


def record_scan(state: Shipment, command: RecordScan, around: Surroundings, policy: Policy) -> list[e.Event]:
    scan, trail = command.scan, state.trail
    mark = _mark(command, around.digest)
    place = trail.place_of(mark)
    if trail.holds(mark, place):
        return []
    _check_room(state)
    duplicate = is_duplicate(trail, mark, place, policy.triage)
    overtaken = is_overtaken(trail, place)
    outcome = Outcome.DUPLICATE if duplicate else _outcome(command, overtaken)
    progress = progress_with(trail, mark, place, duplicate, policy.triage)
    parcel = _learned(state.parcel, scan, around.digest, is_late=place < len(trail.marks))
    recorded = e.ScanRecorded(
        at=scan.at,
        status=scan.status,
        outcome=outcome,
        digest=mark.digest,
        note_digest=mark.note_digest,
        event_digest=mark.event_digest,
        flagged=mark.flagged,
        is_attempt=mark.is_attempt,
        attempt_number=mark.attempt_number,
        parcel=parcel,
        status_now=None if progress.status is scan.status else progress.status,
        own_attempts=progress.own_attempts,
        feed_attempts=progress.feed_attempts,
        last_attempt_at=progress.last_attempt_at,
        texts=_texts(scan.note, scan.address, state.parcel, parcel),
    )
    if outcome is not Outcome.EXCEPTION and state.case is None and state.order is None:
        return [recorded]  # nine scans in ten end here
    turn = Turn(state, around, policy, scan.at)
    turn.record(recorded)
    # A second delivery scan, such as a photo's upload, does not settle what was reported of the first.
    if scan.status in CLOSING_STATUSES and not duplicate and not trail.progress.ended:
        close_on_scan(turn, scan.status)
    _follow(turn, command, recorded, state.version + 1, overtaken)
    return turn.events


def describe_parcel(turn: Turn, command: DescribeParcel) -> None:
    if parcel := _learned(turn.state.parcel, command.details, turn.around.digest):
        texts = _texts("", command.details.address, turn.state.parcel, parcel)
        turn.record(e.ParcelDescribed(at=turn.at, parcel=parcel, texts=texts))


def _follow(turn: Turn, command: RecordScan, recorded: e.ScanRecorded, scan_version: int, overtaken: bool) -> None:
    facts = command.reading.facts
    if recorded.outcome is Outcome.EXCEPTION:
        reading = Reading(facts=_what_outlasts_delivery(facts)) if overtaken else command.reading
        raise_exception(turn, reading, recorded.status, scan_version, tuple(map(unquoted, command.scan.warnings)))
    elif recorded.outcome is Outcome.ROUTINE and recorded.status is Status.OUT_FOR_DELIVERY:
        lift_hold(turn)
    elif recorded.outcome is Outcome.ROUTINE and recorded.status is Status.READY_FOR_PICKUP:
        restart_pickup(turn)


def _check_room(state: Shipment) -> None:
    if len(state.trail.marks) >= MAX_SCANS_PER_SHIPMENT:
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


def _mark(command: RecordScan, digest: Digest) -> Mark:
    scan = command.scan
    is_attempt = command.reading.facts.counts_as_attempt
    return Mark(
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
    return (
        f"{scan.at.timestamp()}\x1f{scan.status!s}\x1f{scan.note}\x1f{scan.customer_id}\x1f{scan.address}\x1f"
        f"{scan.zip_code}\x1f{scan.package!s}\x1f{scan.size!s}\x1f{scan.attempt_number}\x1f"
        f"{scan.flagged_duplicate}\x1f{scan.event_id}\x1f{scan.carrier}"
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
