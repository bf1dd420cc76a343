"""Apply a file: its rows in time order, each exception decided before its shipment's next row."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from ledger.core import jobs
from ledger.core.database import StoreError
from ledger.core.intake import ReferenceKind, Taken
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from ledger.core.store import Ledger
from ledger.incidents.watching import watch
from ledger.queries.cases import shipments_in_a_case
from ledger.queries.decisions import StoredDecision, decisions_by_id
from ledger.queries.records import Record, decision_record, record_of
from parceldesk.backlog import loading
from parceldesk.file_batches import MOST_EXCEPTIONS, batches_of, in_their_order, stretches_of
from parceldesk.jobs.lanes import LEASE, Done, Result, attempt, settle
from parceldesk.leases import renewing
from parceldesk.wiring import Runtime
from rules.cases.react import JobKind
from rules.inputs import Rejection, Scan, ShipmentDetails
from streams.feeds.reader import Feed
from streams.files import read_reference, sorted_scans

BATCH_ROWS = 5_000
REHEARSED_ROWS = 8_000  # no live work waits for a rehearsal's lock, and a larger batch writes fewer pages
NOTE_CHARS = 400
RENEW_EVERY = LEASE / 3

Progress = Callable[[int, int | None], None]  # rows done, of a total that is unknown while the file is being read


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
    notes: tuple[str, ...] = ()


def import_file(runtime: Runtime, kind: ReferenceKind, path: Path) -> Imported:
    normaliser = runtime.intake.normaliser
    headings: dict[str, None] = {}
    rows = read_reference(path, kind, normaliser, runtime.ledger.clock(), headings)
    count, changed = 0, 0
    rejected: list[str] = []
    warnings: list[str] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        for line, row in batch:
            notes, causes = (rejected, [row.cause]) if isinstance(row, Rejection) else (warnings, row.warnings)
            notes += [f"{path.name} line {line}: {cause}" for cause in causes]
        values = [(_origin(path, line), row if isinstance(row, Rejection) else row.value) for line, row in batch]
        count, changed = count + len(batch), changed + runtime.intake.take_reference(kind, values)
    unread = [heading for heading in headings if not normaliser.reads(kind, heading)]
    return Imported(count, changed, tuple(rejected), tuple(warnings), _note_of_unread(path, unread))


def _note_of_unread(path: Path, headings: Sequence[str]) -> tuple[str, ...]:
    if not headings:
        return ()
    listed = shorten(", ".join(headings), NOTE_CHARS, placeholder=" ...")
    return (f"{path.name} has columns that are not read: {listed}.",)


def import_beside(
    runtime: Runtime,
    customers: Path | None,
    lockers: Path | None,
    depots: Path | None = None,
    shipments: Path | None = None,
) -> list[Imported]:
    given: dict[ReferenceKind, Path | None] = {
        "customers": customers,
        "lockers": lockers,
        "depots": depots,
        "shipments": shipments,
    }
    return [import_file(runtime, kind, path) for kind, path in given.items() if path]


def run_file(
    runtime: Runtime,
    path: Path,
    progress: Progress = lambda *_: None,
    feed: Feed | None = None,
    notes: Counter[str] | None = None,
) -> Iterator[list[Finished]]:
    """Yields rows in time order, once they are committed and decided. `notes` gains what was assumed or left out."""
    done, began_at = 0, None
    is_live = runtime.mode is Mode.LIVE
    feed = replace(feed or Feed(), takes_tests=not is_live)
    normaliser, now = runtime.intake.normaliser, runtime.ledger.clock()
    with (
        loading(runtime.ledger, path) if is_live else nullcontext(),
        sorted_scans(path, normaliser, now, lambda read: progress(read, None), feed) as rows,
    ):
        if notes is not None:
            notes.update(rows.notes)
        _decide(runtime, None)  # whatever a run that was killed left undecided
        _take_details(runtime, path, rows.details())
        with runtime.ledger.reading() as connection:
            in_a_case = shipments_in_a_case(connection)
        for stretch in stretches_of(rows, BATCH_ROWS if is_live else REHEARSED_ROWS):
            began_at = began_at or next((row.at for _, row in stretch if isinstance(row, Scan)), None)
            for batch in in_their_order(_take_stretch(runtime, path, stretch, in_a_case)):
                done += len(batch)
                progress(done, rows.total)
                yield batch
        if began_at:
            watch(runtime.ledger, began_at)


def _take_details(runtime: Runtime, path: Path, details: Iterator[tuple[int, ShipmentDetails]]) -> None:
    while batch := list(islice(details, BATCH_ROWS)):
        runtime.intake.take_reference("shipments", [(_origin(path, line), each) for line, each in batch])


def _origin(path: Path, line: int) -> Origin:
    return Origin(path.name, f"line {line}")


def _take_stretch(
    runtime: Runtime, path: Path, stretch: Sequence[tuple[int, Scan | Rejection]], in_a_case: set[str]
) -> Iterator[dict[int, Finished]]:
    """Yields each batch once it is committed and decided, by its rows' places in the stretch."""
    lines, source = [line for line, _ in stretch], path.name
    rows = [runtime.intake.prepare(scan) for _, scan in stretch]
    for places in batches_of(rows, in_a_case):
        taken = runtime.intake.take_scans([(Origin(source, f"line {lines[place]}"), rows[place]) for place in places])
        decided = _decisions_for(runtime, [each for each in taken if each.decision_id])
        yield {
            place: Finished(lines[place], each, decided.get(each.decision_id or ""))
            for place, each in zip(places, taken, strict=True)
        }


def _decisions_for(runtime: Runtime, exceptions: Sequence[Taken]) -> dict[str, StoredDecision]:
    if not exceptions:
        return {}
    _decide(runtime, [each.shipment_id for each in exceptions if each.shipment_id])
    with runtime.ledger.reading() as connection:
        return decisions_by_id(connection, [each.decision_id for each in exceptions if each.decision_id])


def _decide(runtime: Runtime, shipment_ids: Collection[str] | None) -> None:
    """The agents work in priority order. Their advice is applied in scan order, so the earlier scan gets the slot."""
    lane = runtime.advising
    with runtime.ledger.transaction() as transaction:
        until = transaction.now + LEASE
        claims = jobs.take_over(transaction.connection, JobKind.ADVISE, shipment_ids, MOST_EXCEPTIONS, until)
    if not claims:
        return
    shares = [claims[start : start + lane.batch] for start in range(0, len(claims), lane.batch)]
    with _holding(runtime.ledger, claims), ThreadPoolExecutor(lane.concurrency) as pool:
        work = pool.map if lane.concurrency > 1 else map
        results = [result for share in work(partial(attempt, lane), shares) for result in share]
    results.sort(key=lambda result: result.claim.job_id)
    settle(runtime.ledger, lane, [_now_or_never(runtime, result) for result in results])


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


def _now_or_never(runtime: Runtime, result: Result) -> Done:
    return result if isinstance(result, Done) else Done(result.claim, runtime.advising.give_up(result.claim))
