"""The one way in for scans and reference data, whether from a file, a topic or the API."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from ledger.core import metadata
from ledger.core.imports import Reference, imports_of
from ledger.core.rejections import Origin, keep_rejections
from ledger.core.store import Ledger
from ledger.core.transaction import Applied, Transaction
from ledger.kinds.shipments import Summary
from ledger.lessons.standing import StandingLessons
from ledger.privacy.late_input import missed_by_erasure
from ledger.privacy.texts import forget_texts
from ledger.search.entries import index_again
from playbook.vocabulary import Outcome
from rules.commands import EraseShipment, RecordScan, RefusedError
from rules.events import ExceptionRaised, ScanRecorded
from rules.inputs import Rejection, Scan
from rules.normalise import Normaliser, Parsed, UnreadableError, parse_object, rejection
from rules.reading import read_scan
from rules.terms import Parcel

ReferenceKind = Literal["customers", "lockers", "shipments", "depots"]
Kind = Literal["scans", ReferenceKind]

# A loader that dies stops holding back timers and senders after this long.
CATCH_UP_LEASE = timedelta(minutes=10)

log = logging.getLogger(__name__)


class Taken(NamedTuple):
    """What became of one row."""

    outcome: Outcome
    shipment_id: str | None
    case_id: str | None = None
    decision_id: str | None = None  # of the decision that an exception awaits
    warnings: tuple[str, ...] = ()
    error: str | None = None
    scan: Scan | None = None
    parcel: Parcel = Parcel()  # as it is known with this scan


__all__ = ["Intake", "Kind", "Reference", "ReferenceKind", "Taken"]


class Intake:
    def __init__(self, ledger: Ledger, normaliser: Normaliser, mode: metadata.Mode) -> None:
        self.ledger, self.mode = ledger, mode
        self.lessons = StandingLessons(ledger)
        self.normaliser = Normaliser(normaliser.policy, normaliser.date_order, self.lessons.current)

    def read(self, kind: Kind, content: bytes | str) -> Scan | Reference | Rejection:
        """One JSON message."""
        try:
            if kind == "scans":
                return self.read_scan(content)
            parsed = self.read_reference(kind, content)
        except Exception as error:  # or one message would stop its partition for good
            log.exception("reading a message of %s failed", kind)
            return rejection(f"Reading this message failed ({type(error).__name__}).", content)
        return parsed if isinstance(parsed, Rejection) else parsed.value

    def read_scan(self, content: bytes | str) -> Scan | Rejection:
        try:
            return self.normaliser.scan(parse_object(content), self.ledger.clock())
        except UnreadableError as error:
            return rejection(error, content)

    def prepare(self, scan: Scan | Rejection) -> RecordScan | Rejection:
        """Read its reason and its note, before any lock is taken."""
        if isinstance(scan, Rejection):
            return scan
        try:
            return read_scan(scan, self.ledger.policy, self.lessons.current())
        except Exception as error:
            return _failed(scan, error)

    def read_reference(self, kind: ReferenceKind, content: bytes | str) -> Parsed[Reference] | Rejection:
        try:
            return self.normaliser.reference(kind, parse_object(content), self.ledger.clock())
        except UnreadableError as error:
            return rejection(error, content)

    def take_scans(
        self, rows: Sequence[tuple[Origin, RecordScan | Rejection]], catching_up: bool = False
    ) -> list[Taken]:
        """One transaction, and a result for each row in the order given. Scans are applied in time order."""
        scans = [(index, row) for index, (_, row) in enumerate(rows) if type(row) is RecordScan]
        scans.sort(key=lambda each: (each[1].scan.at, each[1].scan.status.rank))
        results: list[Taken | Rejection] = [row for _, row in rows]  # type: ignore[misc]
        if catching_up:  # every consumer writes this one row, so it is not held for the length of a batch
            with self.ledger.transaction() as transaction:
                until = transaction.now + CATCH_UP_LEASE
                metadata.note_time(transaction.connection, metadata.Noted.CATCHING_UP_UNTIL, until)
        with self.ledger.transaction() as transaction:
            self._stamp(transaction, has_scans=bool(rows))  # rejected ones too, or their retry would choose the mode
            for (index, command), applied in zip(scans, _record(transaction, [row for _, row in scans]), strict=True):
                results[index] = _failed(command.scan, applied.error) if applied.error else _taken(command, applied)
            rejected = [(row[0], each) for row, each in zip(rows, results, strict=True) if type(each) is Rejection]
            keep_rejections(transaction, "scans", rejected)
            if scans:
                metadata.note_scans(transaction.connection, self.ledger.writer, transaction.now)
        return [_rejected(each) if isinstance(each, Rejection) else each for each in results]

    def stamp(self) -> None:
        """Make the database live or a rehearsal now, without waiting for its first scans."""
        with self.ledger.transaction() as transaction:
            self._stamp(transaction, has_scans=True)

    def caught_up(self) -> None:
        with self.ledger.transaction() as transaction:
            metadata.note_time(transaction.connection, metadata.Noted.CATCHING_UP_UNTIL, transaction.now)

    def take_reference(self, kind: Kind, rows: Sequence[tuple[Origin, Reference | Rejection]]) -> int:
        """Returns how many rows changed anything."""
        rejected = [(origin, each) for origin, each in rows if isinstance(each, Rejection)]
        values = [value for _, value in rows if not isinstance(value, Rejection)]
        with self.ledger.transaction() as transaction:
            imports = imports_of(transaction, values)
            results = iter(transaction.apply([command for commands in imports for command in commands]))
            changed = 0
            for commands in imports:
                applied = [next(results) for _ in commands]
                if error := next((each.error for each in applied if each.error), None):
                    raise error
                changed += any(each.events for each in applied)
            keep_rejections(transaction, kind, rejected)
        return changed

    def _stamp(self, transaction: Transaction, has_scans: bool) -> None:
        stamped = metadata.mode_of(transaction.connection)
        if stamped is None and has_scans:
            stamped = metadata.Mode(metadata.settle(transaction.connection, "mode", self.mode))
        metadata.check_mode(stamped, self.mode)


def _record(transaction: Transaction, scans: list[RecordScan]) -> list[Applied]:
    missed = missed_by_erasure(transaction.connection, scans)
    applied = transaction.apply([*scans, *map(EraseShipment, missed)])
    forget_texts(transaction.connection, missed)
    index_again(transaction.connection, missed)
    return applied[: len(scans)]


def _taken(command: RecordScan, applied: Applied) -> Taken:
    events = applied.events
    assert isinstance(applied.summary, Summary)
    case, parcel = applied.summary
    scan = command.scan
    in_case = case and (case.ending is None or len(events) > 1)
    recorded = events[0] if events else None
    outcome = recorded.outcome if isinstance(recorded, ScanRecorded) else Outcome.DUPLICATE
    raised = events[-1] if len(events) > 1 else None
    # A routine scan of a parcel that was replaced is an exception too.
    if isinstance(raised, ExceptionRaised) and raised.status is scan.status and case:
        return Taken(
            Outcome.EXCEPTION,
            command.shipment_id,
            case.case_id,
            raised.decision_id,
            raised.warnings,
            None,
            scan,
            parcel,
        )
    return Taken(
        outcome,
        command.shipment_id,
        case.case_id if case and in_case else None,
        None,
        scan.warnings,
        None,
        scan,
        parcel,
    )


def _rejected(each: Rejection) -> Taken:
    return Taken(Outcome.REJECTED, each.shipment_id, error=each.cause)


def _failed(scan: Scan, error: Exception) -> Rejection:
    if isinstance(error, RefusedError):
        return rejection(error, scan.as_fields())
    log.error("the rules failed on a scan of %s", scan.shipment_id, exc_info=error)
    return rejection(f"The rules failed on this scan ({type(error).__name__}).", scan.as_fields())
