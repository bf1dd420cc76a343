"""Scans to rows and back. Nine events in ten are scans, so theirs is a row of small numbers and not a JSON document."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from ledger.core.bulk import Row, among
from ledger.tables.columns import from_microseconds, microseconds
from ledger.tables.log import scans
from playbook.vocabulary import Outcome, Status
from rules.events import DIGEST_LENGTH, NOTE_DIGEST_LENGTH, ScanRecorded
from rules.terms import Parcel
from rules.tracking.history import Progress

# Both sets are closed, so their places are safe to store.
_STATUSES = tuple(Status)
_OUTCOMES = tuple(Outcome)
_OUTCOME_PLACES = {outcome: place for place, outcome in enumerate(_OUTCOMES)}
_PLAIN_PROGRESS = tuple(map(Progress, _STATUSES))
_PROGRESS = TypeAdapter(Progress)
_SIGN = 1 << 63  # a database's integers are signed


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
        "parcel": parcel.model_dump_json(exclude_none=True) if parcel else None,
        "progress": None if progress == _PLAIN_PROGRESS[rank] else _PROGRESS.dump_json(progress).decode(),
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
        scan = ScanRecorded(
            at=from_microseconds(row.occurred),
            status=_STATUSES[row.status],
            outcome=_OUTCOMES[row.outcome],
            bearing=row.bearing,
            flagged=row.flagged,
            attempt_number=row.attempt_number,
            digest=f"{row.digest + _SIGN:0{DIGEST_LENGTH}x}",
            note_digest="" if row.note_digest is None else f"{row.note_digest:0{NOTE_DIGEST_LENGTH}x}",
            event_digest=None if row.event_digest is None else f"{row.event_digest + _SIGN:0{DIGEST_LENGTH}x}",
            parcel=Parcel.model_validate_json(row.parcel) if row.parcel else None,
            progress=_PROGRESS.validate_json(row.progress) if row.progress else _PLAIN_PROGRESS[row.status],
        )
        yield row.shipment_id, row.version, from_microseconds(row.recorded), scan
