"""Apply a file: its rows in time order, each exception decided before its shipment's next row."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ledger import jobs
from ledger.database import StoreError
from ledger.decisions import StoredDecision, decisions_by_id
from ledger.desk import Mode
from ledger.intake import ReferenceKind, Taken, prepare
from ledger.records import Record, decision_record, record_of
from ledger.rejections import Origin
from ledger.store import Ledger
from parceldesk.backlog import loading
from parceldesk.jobs.lanes import LEASE, Done, Result, attempt, settle
from parceldesk.leases import renewing
from parceldesk.wiring import Desk
from rules.commands import RecordScan
from rules.inputs import Rejection, Scan
from rules.react import JobKind
from streams.files import read_reference, sorted_scans

BATCH_ROWS = 5_000
RENEW_EVERY = LEASE / 3

Progress = Callable[[int, int | None], None]  # rows done, of a total that is unknown while the file is being read
Line = tuple[int, RecordScan | Rejection]


class Finished(NamedTuple):
    line: int
    taken: Taken
    decision: StoredDecision | None

    @property
    def record(self) -> Record:
        return decision_record(self.line, self.decision) if self.decision else record_of(self.line, self.taken)


class Imported(NamedTuple):
    rows: int = 0
    changed: int = 0
    rejected: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def import_file(desk: Desk, kind: ReferenceKind, path: Path) -> Imported:
    rows, count, changed = read_reference(path, kind, desk.intake.normaliser, desk.ledger.clock()), 0, 0
    rejected: list[str] = []
    warnings: list[str] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        for line, row in batch:
            notes, causes = (rejected, [row.cause]) if isinstance(row, Rejection) else (warnings, row.warnings)
            notes += [f"{path.name} line {line}: {cause}" for cause in causes]
        values = [(_origin(path, line), row if isinstance(row, Rejection) else row.value) for line, row in batch]
        count, changed = count + len(batch), changed + desk.intake.take_reference(kind, values)
    return Imported(count, changed, tuple(rejected), tuple(warnings))


def import_beside(desk: Desk, customers: Path | None, lockers: Path | None) -> list[Imported]:
    given: dict[ReferenceKind, Path | None] = {"customers": customers, "lockers": lockers}
    return [import_file(desk, kind, path) for kind, path in given.items() if path]


def run_file(desk: Desk, path: Path, progress: Progress = lambda *_: None) -> Iterator[list[Finished]]:
    """Yields each batch once it is committed and decided."""
    done = 0
    with (
        loading(desk.ledger, path) if desk.mode is Mode.LIVE else nullcontext(),
        sorted_scans(path, desk.intake.normaliser, desk.ledger.clock(), lambda read: progress(read, None)) as rows,
    ):
        _decide(desk, None)  # whatever a run that was killed left undecided
        for batch in _batches(rows):
            taken = desk.intake.take_scans([(_origin(path, line), row) for line, row in batch])
            decided = _decisions_for(desk, [each for each in taken if each.decision_id])
            progress(done := done + len(batch), rows.total)
            yield [
                Finished(line, each, decided.get(each.decision_id or ""))
                for (line, _), each in zip(batch, taken, strict=True)
            ]


def _origin(path: Path, line: int) -> Origin:
    return Origin(path.name, f"line {line}")


def _batches(rows: Iterable[tuple[int, Scan | Rejection]]) -> Iterator[list[Line]]:
    """Where they end depends on the file alone, so a run that is killed and run again decides as an unbroken one."""
    batch: list[Line] = []
    waiting: set[str] = set()
    for line, scan in rows:
        row = prepare(scan)
        if len(batch) == BATCH_ROWS or row.shipment_id in waiting:
            yield batch
            batch, waiting = [], set()
        batch.append((line, row))
        if type(row) is RecordScan and row.reports_trouble:
            waiting.add(row.shipment_id)
    if batch:
        yield batch


def _decisions_for(desk: Desk, exceptions: Sequence[Taken]) -> dict[str, StoredDecision]:
    if not exceptions:
        return {}
    _decide(desk, [each.shipment_id for each in exceptions if each.shipment_id])
    with desk.ledger.reading() as connection:
        return decisions_by_id(connection, [each.decision_id for each in exceptions if each.decision_id])


def _decide(desk: Desk, shipment_ids: Collection[str] | None) -> None:
    """The agents work in priority order. Their advice is applied in scan order, so the earlier scan gets the slot."""
    lane = desk.advising
    with desk.ledger.transaction() as transaction:
        until = transaction.now + LEASE
        claims = jobs.take_over(transaction.connection, JobKind.ADVISE, shipment_ids, BATCH_ROWS, until)
    if not claims:
        return
    shares = [claims[start : start + lane.batch] for start in range(0, len(claims), lane.batch)]
    with _holding(desk.ledger, claims), ThreadPoolExecutor(lane.concurrency) as pool:
        work = pool.map if lane.concurrency > 1 else map
        results = [result for share in work(partial(attempt, lane), shares) for result in share]
    results.sort(key=lambda result: result.claim.job_id)
    settle(desk.ledger, lane, [_now_or_never(desk, result) for result in results])


@contextmanager
def _holding(ledger: Ledger, claims: Collection[jobs.Claim]) -> Iterator[None]:
    """A run that is interrupted hands its exceptions to the workers at once, and one that is killed within a lease."""

    def renew() -> None:
        with ledger.transaction() as transaction:
            jobs.renew(transaction.connection, claims, transaction.now + LEASE)

    try:
        with renewing(renew, RENEW_EVERY):
            yield
    except BaseException:
        with suppress(StoreError), ledger.transaction() as transaction:
            jobs.release(transaction.connection, claims)
        raise


def _now_or_never(desk: Desk, result: Result) -> Done:
    return result if isinstance(result, Done) else Done(result.claim, desk.advising.give_up(result.claim))
