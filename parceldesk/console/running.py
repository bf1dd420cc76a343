"""`run` as a person sees it: records on stdout; progress, problems and the summary on stderr."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from ledger.core.metadata import Mode
from ledger.queries.records import Record
from parceldesk.cli.options import RecordFormat
from parceldesk.console.progress import progress_bar
from parceldesk.console.records import write_records
from parceldesk.console.summary import Summary
from parceldesk.console.terminal import console_on, printable
from parceldesk.file_run import Imported, import_beside, run_file
from parceldesk.observability.logs import keep_logs_private
from parceldesk.settings import DEFAULT_DB, Settings
from parceldesk.wiring import Runtime, open_runtime
from playbook.loader import PolicyError
from playbook.vocabulary import Outcome
from streams.feeds.reader import Feed
from streams.files import FileError

REJECTIONS_SHOWN = 20


def new_database() -> str:
    """In a folder that only its owner can read, since it will hold customers' details."""
    return str(Path(mkdtemp(prefix="parceldesk-"), DEFAULT_DB))


def run_and_show(
    settings: Settings,
    events: Path,
    customers: Path | None,
    lockers: Path | None,
    output: RecordFormat,
    live: bool = False,
    feed: Feed | None = None,
    depots: Path | None = None,
    shipments: Path | None = None,
) -> int:
    """Returns the exit status."""
    keep_logs_private()
    summary = Summary()
    with _with_database(settings) as settings, open_runtime(settings, Mode.LIVE if live else Mode.REHEARSAL) as runtime:
        imports = import_beside(runtime, customers, lockers, depots, shipments)
        write_records(_records(runtime, events, feed, output, summary), output, sys.stdout)
        for imported in imports:
            show_problems(imported)
        _show_summary(runtime, summary)
    rejected = summary.outcomes[Outcome.REJECTED]
    if rejected and rejected == summary.outcomes.total():
        return 2
    return int(bool(rejected) or any(imported.rejected for imported in imports))


def show_problems(imported: Imported) -> None:
    _show_some("Note:", imported.notes, len(imported.notes))
    _show_some("Warning:", imported.warnings, len(imported.warnings))
    _show_some("Rejected", imported.rejected, len(imported.rejected))


@contextmanager
def _with_database(settings: Settings) -> Iterator[Settings]:
    if settings.db:
        yield settings
        return
    path = new_database()
    try:
        yield settings.model_copy(update={"db": path})
    except (FileError, PolicyError):  # no scan was taken, so there is nothing to keep
        rmtree(Path(path).parent)
        raise


def _records(
    runtime: Runtime, events: Path, feed: Feed | None, output: RecordFormat, summary: Summary
) -> Iterator[Record]:
    with progress_bar("Deciding", before_that="Reading") as progress:
        for batch in run_file(runtime, events, progress, feed, summary.notes):
            summary.add(batch)
            yield from (each.record for each in batch if each.decision or output is not RecordFormat.TABLE)


def _show_some(what: str, problems: Sequence[str], total: int) -> None:
    for problem in problems[:REJECTIONS_SHOWN]:
        print(what, printable(problem), file=sys.stderr)
    if total > REJECTIONS_SHOWN:
        print(f"... and {total - REJECTIONS_SHOWN:,} more.", file=sys.stderr)


def _show_summary(runtime: Runtime, summary: Summary) -> None:
    notes = [note if times == 1 else f"{note} ({times:,} times)" for note, times in summary.notes.items()]
    _show_some("Note:", notes, len(notes))
    for problem in (*summary.unknown_codes.told("Warning:"), *summary.rejections.told("Rejected")):
        print(printable(problem), file=sys.stderr)
    console_on(sys.stderr).print(summary.table())
    sending = (
        "Messages and actions are queued for a worker."
        if runtime.mode is Mode.LIVE
        else "A rehearsal: nothing is sent."
    )
    print(f"{sending}\nDatabase: {runtime.ledger.database}", file=sys.stderr)
