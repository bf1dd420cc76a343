"""Commands that ask whether to trust the desk: `eval`, `labels` and `what-if`."""

import sys
from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options
from parceldesk.cli.options import ReportFormat
from parceldesk.console.reports import show_report, write_text

if TYPE_CHECKING:
    from parceldesk.evaluating import Files
    from parceldesk.settings import Settings

T = TypeVar("T")

EXAM_NOTES = 100

EventsArgument = Annotated[Path | None, typer.Argument(help="Scans, as for `run`.", show_default=False)]
LabelsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="What should become of each scan.")]
ExamOption = Annotated[
    bool, typer.Option("--exam", help="Compare the models with the readers, on bundled notes or on your own labels.")
]
NotesOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help=f"The most notes in an exam. By default {EXAM_NOTES}.")
]
ShadowOption = Annotated[
    bool, typer.Option("--shadow", help="Score the model in shadow against people's rulings in the database.")
]
KeepOption = Annotated[
    str | None, typer.Option("--db", metavar="URL", help="Keep the rehearsal here. Otherwise it is thrown away.")
]
WorkloadOption = Annotated[
    str, typer.Option(metavar="SHARE", help="Recommend a threshold that defers at most this share of rows.")
]
MinOption = Annotated[
    list[str] | None, typer.Option("--min", metavar="FIGURE=SHARE", help="Exit 1 below it, as in task_completion=95%.")
]
MaxOption = Annotated[
    list[str] | None, typer.Option("--max", metavar="FIGURE=SHARE", help="Exit 1 above it, as in silent_errors=2%.")
]


def eval_(
    events: EventsArgument = None,
    labels: LabelsOption = None,
    customers: options.CustomersOption = None,
    lockers: options.LockersOption = None,
    playbook: options.PlaybookOption = None,
    db: KeepOption = None,
    output: options.ReportFormatOption = ReportFormat.TABLE,
    date_order: options.DateOrderOption = None,
    workload: WorkloadOption = "10%",
    at_least: MinOption = None,
    at_most: MaxOption = None,
    exam: ExamOption = False,
    notes: NotesOption = None,
    shadow: ShadowOption = False,
) -> None:
    """Rehearse a file of scans, and score it against labels and the playbook.

    Exits 1 if a --min or --max is not met, and 2 if the files cannot be used.
    """
    from evaluation.exam.questions import BUNDLED_NOTES
    from evaluation.scoring.limits import failed_limits, read_limit, read_share
    from evaluation.scoring.reporting import scorecard_report
    from parceldesk.evaluating import Files, evaluate
    from parceldesk.observability.logs import keep_logs_private
    from parceldesk.settings import load_settings

    keep_logs_private()
    if shadow:
        given = {"scans": events, "--labels": labels, "--exam": exam, "--notes": notes}
        _refuse_beside("--shadow", given | {"--min": at_least, "--max": at_most})
        _score_shadow(db, output)
        return
    if exam and events is None and labels is None:
        events = labels = BUNDLED_NOTES
    if events is None or labels is None:
        raise ParceldeskError("Give a file of scans and --labels FILE, or --exam alone for the bundled notes.")
    files = Files(events, labels, customers, lockers)
    settings = load_settings(playbook=playbook, date_order=date_order and date_order.value)
    if exam:
        _refuse_beside("--exam", {"--db": db, "--min": at_least, "--max": at_most})
        _examine(files, settings, notes or EXAM_NOTES, output)
        return
    if notes:
        raise ParceldeskError("--notes goes with --exam.")

    limits = [_read("--min", read_limit, "min", text) for text in at_least or ()]
    limits += [_read("--max", read_limit, "max", text) for text in at_most or ()]
    card = evaluate(files, settings, db, _read("--workload", read_share, workload))
    card = card.but(failed_limits=failed_limits(card.figures, limits))
    show_report(scorecard_report(card), card, output)
    if card.failed_limits:
        typer.echo("\n".join(card.failed_limits), err=True)
        raise typer.Exit(1)


def _examine(files: "Files", settings: "Settings", notes: int, output: ReportFormat) -> None:
    from evaluation.exam.reporting import exam_report
    from parceldesk.examining import examine

    results = examine(files, settings, notes)
    show_report(exam_report(results), results, output)


def _score_shadow(db: str | None, output: ReportFormat) -> None:
    from evaluation.exam.reporting import shadow_report
    from evaluation.exam.shadow import shadow_score
    from ledger.core.readonly import read_only
    from ledger.queries.decisions import each_decision
    from ledger.queries.rulings import ruled_histories
    from parceldesk.settings import DEFAULT_DB, load_settings

    with read_only(load_settings(db=db).db or DEFAULT_DB) as connection:
        decisions = (stored.decision for stored in each_decision(connection, None))
        score = shadow_score(decisions, (history for _, history in ruled_histories(connection)))
    if not score.fell_back.of:
        raise ParceldeskError("No model has run in shadow on this database. Set PARCELDESK_MODEL_ROLE=shadow first.")
    show_report(shadow_report(score), score, output)


def _refuse_beside(flag: str, others: dict[str, object]) -> None:
    if given := [name for name, value in others.items() if value]:
        raise ParceldeskError(f"{flag} takes no {' or '.join(given)}.")


def labels(db: options.DbOption = None) -> None:
    """Write people's rulings as CSV: one file that `eval` takes as both scans and labels."""
    from io import StringIO

    from evaluation.scoring.rulings import COLUMNS, labelled_scans
    from ledger.core.readonly import read_only
    from ledger.queries.rulings import ruled_histories
    from parceldesk.settings import DEFAULT_DB, load_settings
    from streams.files.export import write_csv

    with read_only(load_settings(db=db).db or DEFAULT_DB) as connection:
        rows = [row for history in ruled_histories(connection) for row in labelled_scans(*history)]
    write_csv(rows, COLUMNS, table := StringIO())
    write_text(table.getvalue())
    print(f"Scans: {len(rows):,}. With a ruling: {sum('ruling' in row for row in rows):,}.", file=sys.stderr)


def what_if(
    playbook: Annotated[Path, typer.Option(metavar="FILE", help="The policy to try, as YAML over the default one.")],
    since: Annotated[str | None, typer.Option(metavar="DATE", help="From this day on, as YYYY-MM-DD.")] = None,
    db: options.DbOption = None,
    output: options.ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Decide stored history again under another policy. Nothing is written or sent, and no model is called."""
    from evaluation.what_if import replay
    from evaluation.what_if.reporting import what_if_report
    from ledger.core.readonly import read_only
    from ledger.queries.decisions import each_decision
    from parceldesk.settings import DEFAULT_DB, load_settings

    settings, day = load_settings(db=db, playbook=playbook), _read("--since", _day, since) if since else None
    start = datetime.combine(day, time.min, settings.policy.calendar.timezone) if day else None
    with read_only(settings.db or DEFAULT_DB) as connection:
        history = ((stored.shipment_id, stored.decision) for stored in each_decision(connection, start))
        result = replay.what_if(history, settings.policy, settings.doubt_threshold, day)
    show_report(what_if_report(result, settings.policy), result, output)


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not 1970 <= day.year < 9999:
        raise ValueError(f"{text!r} is not a date; write it as 2026-03-31.")
    return day


def _read(flag: str, reader: Callable[..., T], *arguments: str) -> T:
    try:
        return reader(*arguments)
    except ValueError as error:
        raise ParceldeskError(f"{flag}: {error}") from None
