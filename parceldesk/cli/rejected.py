"""Commands for input that could not be used: `rejected list` and `rejected retry`."""

from enum import StrEnum
from typing import Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options

app = typer.Typer(help="See and retry input that could not be used.", no_args_is_help=True)


class ListFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


@app.command("list")
def list_(
    db: options.DbOption = None,
    output: Annotated[ListFormat, typer.Option("--format", help="Only jsonl has the content.")] = ListFormat.TABLE,
    limit: Annotated[int, typer.Option(min=1, help="How many of the newest to show.")] = 100,
) -> None:
    """Show rejected messages and rows, newest first."""
    from ledger.core.rejections import stored_rejections
    from ledger.queries.vitals import rejections_kept
    from parceldesk.console.rejections import show_rejections, write_rejections
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime, runtime.ledger.reading() as connection:
        stored, total = stored_rejections(connection, limit=limit), rejections_kept(connection)
    (show_rejections if output is ListFormat.TABLE else write_rejections)(stored)
    if total > len(stored):
        typer.echo(f"These are the newest {len(stored):,} of {total:,}. --limit shows more.", err=True)


@app.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument(help="By default, all of them.", show_default=False)] = None,
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    date_order: options.DateOrderOption = None,
) -> None:
    """Read rejected input again, after a fix such as a new status mapping.

    Exits 1 if some is still rejected.
    """
    from ledger.core.metadata import Mode
    from ledger.core.rejections import rejection_ids
    from ledger.core.retrying import retry_in_batches
    from parceldesk.console.rejections import show_retried
    from parceldesk.jobs.worker import Worker
    from parceldesk.observability.logs import keep_logs_private
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    keep_logs_private()
    settings = load_settings(db=db, playbook=playbook, date_order=date_order and date_order.value)
    with open_runtime(settings, create=False) as runtime:
        with runtime.ledger.reading() as connection:
            kept = rejection_ids(connection)
        if unknown := sorted(set(ids or ()) - set(kept)):
            raise ParceldeskError(f"There is no rejection {unknown[0]!r}. `parceldesk rejected list` gives the ids.")
        results = retry_in_batches(runtime.intake, ids or kept)
        if runtime.mode is Mode.REHEARSAL:  # which seldom has a worker running
            Worker(runtime.ledger, [runtime.advising]).drain()
    show_retried(results)
    raise typer.Exit(int(any(result.cause for result in results.values())))
