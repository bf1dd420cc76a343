"""Scans to rows and back. Nine events in ten are scans, so theirs is a row of small numbers and not a JSON document."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from operator import attrgetter

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, select

from ledger.core.bulk import Row, among
from ledger.tables.columns import from_microseconds, microseconds
from ledger.tables.log import scans
from playbook.vocabulary import Outcome, Status
from rules.events import DIGEST_LENGTH, NOTE_DIGEST_LENGTH, ScanRecorded
from rules.terms import Parcel
from rules.tracking.history import WITHOUT_ATTEMPTS, Bearing, Progress, TrackedScan

# These sets are closed, so their places are safe to store.
_STATUSES = tuple(Status)
_OUTCOMES = tuple(Outcome)
_BEARINGS = tuple(Bearing)
_OUTCOME_PLACES = {outcome: place for place, outcome in enumerate(_OUTCOMES)}
_PROGRESS = TypeAdapter(Progress)
_SIGN = 1 << 63  # a database's integers are signed

# A parcel is stored as a JSON array in this order, without the nulls at its end. Add a new field last.
PARCEL_FIELDS = (
    *("customer_id", "address_digest", "zip_code", "carrier", "package", "size", "merchant_id", "order_id"),
    *("depot_id", "driver_id", "promised_by", "value", "signature_required", "amount_due", "pickup_digest"),
    *("pickup_by", "replaces"),
)
_of_a_parcel = attrgetter(*PARCEL_FIELDS)


def scan_row(shipment_id: str, version: int, scan: ScanRecorded, recorded: int) -> Row:
    rank, parcel, progress = scan.status.rank, scan.parcel, scan.progress
    return {
        "shipment_id": shipment_id,
        "version": version,
        "occurred": microseconds(scan.at),
        "recorded": recorded,
        "status": rank,
        "outcome": _OUTCOME_PLACES[scan.outcome],
        "bearing": int(scan.bearing),
        "flagged": scan.flagged,
        "attempt_number": scan.attempt_number,
        "digest": int(scan.digest, 16) - _SIGN,
        "note_digest": int(scan.note_digest, 16) if scan.note_digest else None,
        "event_digest": int(scan.event_digest, 16) - _SIGN if scan.event_digest else None,
        "parcel": _packed(parcel) if parcel else None,
        "progress": None if progress == WITHOUT_ATTEMPTS[rank] else _PROGRESS.dump_json(progress).decode(),
    }


def scan_texts_row(shipment_id: str, version: int, written: Mapping[str, str], recorded: int) -> Row:
    return {
        "recorded": recorded,
        "shipment_id": shipment_id,
        "version": version,
        "note": written.get("note"),
        "address": written.get("address"),
        "pickup_point": written.get("pickup_point"),
    }


def stored_scans(connection: Connection, ids: Collection[str]) -> Iterator[tuple[str, int, datetime, ScanRecorded]]:
    for row in connection.execute(select(scans).where(among(connection, scans.c.shipment_id, ids))).all():
        shipment_id, version, occurred, recorded, digest, note_digest, event_digest, *numbers, parcel, progress = row
        rank, outcome, bearing, attempt_number, flagged = numbers
        tracked = TrackedScan(
            from_microseconds(occurred),
            rank,
            f"{digest + _SIGN:0{DIGEST_LENGTH}x}",
            _STATUSES[rank],
            "" if note_digest is None else f"{note_digest:0{NOTE_DIGEST_LENGTH}x}",
            None if event_digest is None else f"{event_digest + _SIGN:0{DIGEST_LENGTH}x}",
            flagged,
            _BEARINGS[bearing],
            attempt_number,
        )
        progress = _PROGRESS.validate_json(progress) if progress else WITHOUT_ATTEMPTS[rank]
        scan = ScanRecorded.of(tracked, _OUTCOMES[outcome], _unpacked(parcel) if parcel else None, progress)
        yield shipment_id, version, from_microseconds(recorded), scan


def start_of_parcel(customer_id: str) -> str:
    """How every stored parcel of this customer begins."""
    return f"[{to_json(customer_id).decode()}"


def _packed(parcel: Parcel) -> str:
    values = list(_of_a_parcel(parcel))
    while values and values[-1] is None:
        values.pop()
    return to_json(values).decode()


def _unpacked(text: str) -> Parcel:
    return Parcel.model_validate(dict(zip(PARCEL_FIELDS, from_json(text), strict=False)))
