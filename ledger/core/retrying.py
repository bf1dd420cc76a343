"""Read rejected input again, after a correction or a change of policy."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, assert_never, cast

from sqlalchemy import Connection, func, select

from ledger.core.imports import Reference
from ledger.core.intake import Intake, Kind
from ledger.core.metadata import ModeError
from ledger.core.rejections import Origin, StoredRejection, forget_rejections, stored_rejections
from ledger.tables.log import Stream, events
from ledger.tables.personal import contacts
from playbook.vocabulary import Outcome
from rules.events import ParcelDescribed
from rules.inputs import Customer, Depot, Locker, Rejection, Scan, ShipmentDetails

_AT_ONCE = 500


class Fate(StrEnum):
    """All but a row that is still rejected are gone from the list."""

    TAKEN = "taken"
    DUPLICATE = "already there"
    SUPERSEDED = "left out for a newer import"
    REJECTED = "still rejected"


class Retried(NamedTuple):
    fate: Fate
    cause: str | None = None  # if it is still rejected


def retry(intake: Intake, rejection_ids: Collection[str], corrected: str | None = None) -> dict[str, Retried]:
    """An id that is no longer kept is left out of the result."""
    return _retry(intake, rejection_ids, corrected, set())


def retry_in_batches(intake: Intake, rejection_ids: Sequence[str]) -> dict[str, Retried]:
    """Give the oldest first. Scans keep flowing between the batches."""
    ours: set[tuple[Stream, str]] = set()
    results: dict[str, Retried] = {}
    for start in range(0, len(rejection_ids), _AT_ONCE):
        results |= _retry(intake, rejection_ids[start : start + _AT_ONCE], None, ours)
    return results


def in_words(results: Mapping[str, Retried]) -> str:
    counts = Counter(result.fate for result in results.values())
    others = [f"{counts[fate]:,} {fate}" for fate in (Fate.DUPLICATE, Fate.SUPERSEDED) if counts[fate]]
    fates = [f"{counts[Fate.TAKEN]:,} taken", *others, f"{counts[Fate.REJECTED]:,} still rejected"]
    return f"Retried {len(results):,}: {', '.join(fates)}."


def _retry(
    intake: Intake, rejection_ids: Collection[str], corrected: str | None, ours: set[tuple[Stream, str]]
) -> dict[str, Retried]:
    """`ours` gathers what this retry has itself imported, which makes no later row of it out of date."""
    with intake.ledger.reading() as connection:
        stored = stored_rejections(connection, rejection_ids)
    results: dict[str, Retried] = {}
    scans: dict[str, tuple[Origin, Scan]] = {}
    for row in sorted(stored, key=lambda row: row.recorded_at):
        value = intake.read(cast(Kind, row.kind), corrected or row.content)
        if isinstance(value, Rejection):
            results[row.rejection_id] = Retried(Fate.REJECTED, value.cause)
        elif isinstance(value, Scan):
            scans[row.rejection_id] = Origin(row.source, row.place), value
        else:
            results[row.rejection_id] = _import(intake, row, value, ours)
    results |= _take_scans(intake, scans)
    with intake.ledger.transaction() as transaction:
        settled = [key for key, result in results.items() if result.fate is not Fate.REJECTED]
        forget_rejections(transaction.connection, settled)
    return results


def _take_scans(intake: Intake, scans: dict[str, tuple[Origin, Scan]]) -> dict[str, Retried]:
    if not scans:
        return {}
    if intake.ledger.mode is None:
        raise ModeError("This database is neither live nor a rehearsal yet. Give it scans, then retry.")
    results = {}
    rows = [(origin, intake.prepare(scan)) for origin, scan in scans.values()]
    for key, taken in zip(scans, intake.take_scans(rows), strict=True):
        if taken.error:
            results[key] = Retried(Fate.REJECTED, taken.error)
        else:
            results[key] = Retried(Fate.DUPLICATE if taken.outcome is Outcome.DUPLICATE else Fate.TAKEN)
    return results


def _import(intake: Intake, row: StoredRejection, value: Reference, ours: set[tuple[Stream, str]]) -> Retried:
    stream = _stream_of(value)
    with intake.ledger.reading() as connection:
        imported_at = _last_imported_at(connection, *stream)
    if imported_at and imported_at > row.recorded_at and stream not in ours:
        return Retried(Fate.SUPERSEDED)
    ours.add(stream)
    changed = intake.take_reference(cast(Kind, row.kind), [(Origin(row.source, row.place), value)])
    return Retried(Fate.TAKEN if changed else Fate.DUPLICATE)


def _stream_of(value: Reference) -> tuple[Stream, str]:
    match value:
        case Customer():
            return Stream.CUSTOMER, value.customer_id
        case Locker():
            return Stream.LOCKER, value.locker_id
        case Depot():
            return Stream.DEPOT, value.depot_id
        case ShipmentDetails():
            return Stream.SHIPMENT, value.shipment_id
        case _:
            assert_never(value)


def _last_imported_at(connection: Connection, kind: Stream, stream_id: str) -> datetime | None:
    query = select(func.max(events.c.recorded_at)).where(events.c.stream_kind == kind, events.c.stream_id == stream_id)
    if kind is Stream.SHIPMENT:
        query = query.where(events.c.name == ParcelDescribed.name)
    if kind is Stream.CUSTOMER:  # this also notes an import that changed nothing
        query = select(contacts.c.imported_at).where(contacts.c.customer_id == stream_id)
    imported_at: datetime | None = connection.scalar(query)
    return imported_at
