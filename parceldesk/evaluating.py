"""Rehearse a file of scans, and hand what became of each row to the judges and the labels."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from evaluation.handled import Handled, Message
from evaluation.judges.panel import judge
from evaluation.scoring.labels import REQUIRED, Label, LabelError, by_scan_line, read_labels
from evaluation.scoring.scorecard import LabelFile, Scorecard, Terms, score
from ledger.core.metadata import Mode
from ledger.core.store import Dossier, wall_clock
from ledger.queries.rulings import first_scanned
from parceldesk import ParceldeskError
from parceldesk.console.progress import progress_bar
from parceldesk.console.running import show_problems
from parceldesk.console.terminal import printable
from parceldesk.file_run import Finished, Imported, import_beside, run_file
from parceldesk.models import critic_asker
from parceldesk.settings import DEFAULT_DB, Settings
from parceldesk.wiring import Runtime, open_runtime
from rules.inputs import Rejection
from rules.normalise import Normaliser
from streams.files import sorted_scans
from streams.files.rows import read_rows


class Files(NamedTuple):
    events: Path
    labels: Path
    customers: Path | None = None
    lockers: Path | None = None


class Rehearsal(NamedTuple):
    rows: list[Handled]
    labels: dict[int, Label]  # by the line of the scan
    source: LabelFile


def evaluate(files: Files, settings: Settings, db: str | None, workload: float) -> Scorecard:
    ask = critic_asker(settings)
    rows, labels, source = rehearse(files, settings, db)
    terms = Terms(source, settings.policy, settings.doubt_threshold, workload)
    return score(rows, labels, judge(rows, settings.policy, ask), terms)


def rehearse(files: Files, settings: Settings, db: str | None) -> Rehearsal:
    """`settings.db` is passed over: scans run for a score must never land in a real database by accident."""
    with TemporaryDirectory(prefix="parceldesk-") as name:
        scratch = Path(name)
        events, path = _rereadable(files.events, scratch / "events"), _rereadable(files.labels, scratch / "labels")
        # Everything that can refuse the files comes before any model is paid.
        with _naming(files.labels):
            labels = read_labels(read_rows(path, REQUIRED, "labels"), settings.policy)
            scans = _shipments_by_line(events, settings)
            by_line = by_scan_line(labels.rows, scans.items())
        settings = settings.model_copy(update={"db": db or str(scratch / DEFAULT_DB)})
        with open_runtime(settings, Mode.REHEARSAL) as runtime:
            _refuse_repeats(runtime, labels.rows)
            for imported in import_beside(runtime, files.customers, files.lockers):
                show_problems(imported)
            rows = rehearsed(runtime, events)
        source = LabelFile(name=path.name, sha256=_sha256(path), proceed_counts_as_reschedule=not labels.knows_proceed)
    return Rehearsal(rows, by_line, source)


def rehearsed(runtime: Runtime, events: Path) -> list[Handled]:
    """What became of each row, in file order."""
    rows: list[Handled] = []
    with progress_bar("Deciding", before_that="Reading") as progress:
        for batch in run_file(runtime, events, progress):
            dossiers = runtime.ledger.dossiers([each.decision.shipment_id for each in batch if each.decision])
            rows += (_handled(each, dossiers) for each in batch)
    return sorted(rows, key=lambda row: row.line)


def _rereadable(path: Path, folder: Path) -> Path:
    if not path.is_fifo():
        return path
    folder.mkdir()
    with path.open("rb") as pipe, (folder / path.name).open("wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return folder / path.name


@contextmanager
def _naming(labels: Path) -> Iterator[None]:
    try:
        yield
    except LabelError as error:
        raise ParceldeskError(printable(f"{labels} {error}")) from None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _shipments_by_line(events: Path, settings: Settings) -> dict[int, str | None]:
    shipments, rejected = {}, []
    with sorted_scans(events, Normaliser(settings.policy, settings.date_order), wall_clock()) as scans:
        for line, scan in scans:
            shipments[line] = scan.shipment_id
            if isinstance(scan, Rejection):
                rejected.append(f"{events.name} line {line}: {scan.cause}")
    show_problems(Imported(rejected=tuple(rejected)))
    if len(rejected) == len(shipments):
        raise ParceldeskError(f"{events} has no scan that can be read.")
    return shipments


def _refuse_repeats(runtime: Runtime, labels: Sequence[Label]) -> None:
    with runtime.ledger.reading() as connection:
        known = first_scanned(connection, {label.shipment_id for label in labels})
    if known:
        raise ParceldeskError(
            f"{runtime.ledger.database} already has scans of shipment {known}, so these would be scored as duplicates. "
            "Name a new database, or leave out --db."
        )


def _handled(finished: Finished, dossiers: dict[str, Dossier]) -> Handled:
    line, taken, stored = finished
    if stored is None or stored.decision.exception is None:
        return Handled(line, taken.shipment_id, taken.outcome)
    dossier, drafted = dossiers[stored.shipment_id], stored.message
    return Handled(
        *(line, taken.shipment_id, taken.outcome, stored.decision),
        message=Message(drafted.channel, drafted.tone, drafted.text or "") if drafted else None,
        seconds=stored.seconds_taken,
        note=dossier.note_of(stored.decision.exception.scan_version),
        customer=dossier.context.customer,
        private=dossier.private,
    )
