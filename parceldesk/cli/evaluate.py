"""Commands that ask whether to trust the desk: `eval`, `labels` and `what-if`."""

import sys
from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options
from parceldesk.cli.options import ReportFormat
from parceldesk.console.reports import show_report, write_text

T = TypeVar("T")

LabelsOption = Annotated[Path, typer.Option(metavar="FILE", help="What should become of each scan.")]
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
    events: options.EventsArgument,
    labels: LabelsOption,
    customers: options.CustomersOption = None,
    lockers: options.LockersOption = None,
    playbook: options.PlaybookOption = None,
    db: KeepOption = None,
    output: options.ReportFormatOption = ReportFormat.TABLE,
    date_order: options.DateOrderOption = None,
    workload: WorkloadOption = "10%",
    at_least: MinOption = None,
    at_most: MaxOption = None,
) -> None:
    """Rehearse a file of scans, and score it against labels and the playbook.

    Exits 1 if a --min or --max is not met, and 2 if the files cannot be used.
    """
    from evaluation.scoring.limits import failed_limits, read_limit, read_share
    from evaluation.scoring.reporting import scorecard_report
    from parceldesk.evaluating import Files, evaluate
    from parceldesk.observability.logs import keep_logs_private
    from parceldesk.settings import load_settings

    keep_logs_private()
    limits = [_read("--min", read_limit, "min", text) for text in at_least or ()]
    limits += [_read("--max", read_limit, "max", text) for text in at_most or ()]
    settings = load_settings(playbook=playbook, date_order=date_order and date_order.value)
    card = evaluate(Files(events, labels, customers, lockers), settings, db, _read("--workload", read_share, workload))
    card = card.but(failed_limits=failed_limits(card.figures, limits))
    show_report(scorecard_report(card), card, output)
    if card.failed_limits:
        typer.echo("\n".join(card.failed_limits), err=True)
        raise typer.Exit(1)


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
