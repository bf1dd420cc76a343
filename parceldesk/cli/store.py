"""Commands that work on what is stored: `explain`, `export` and `rebuild`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options, report
from parceldesk.cli.options import RecordFormat


def explain(shipment: str, db: options.DbOption = None, playbook: options.PlaybookOption = None) -> None:
    """Show a shipment's timeline, with the reasons for each decision."""
    from parceldesk.console.explain import show_history
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db, playbook=playbook), create=False) as runtime:
        history = runtime.ledger.history(shipment)
        if not history:
            raise ParceldeskError(f"There is no shipment {shipment!r} in {runtime.ledger.database}.")
        show_history(runtime.ledger.shipment(shipment), history, runtime.policy)


def export(
    db: options.DbOption = None,
    output: options.RecordFormatOption = RecordFormat.JSONL,
    file: Annotated[Path | None, typer.Option("--output", "-o", help="Write here and not to stdout.")] = None,
    first: report.FromOption = None,
    last: report.ToOption = None,
    merchant: report.MerchantOption = None,
    depot: report.DepotOption = None,
    carrier: report.CarrierOption = None,
    reason: report.ReasonOption = None,
    playbook: options.PlaybookOption = None,
) -> None:
    """Write out the stored decisions, oldest first."""
    from contextlib import closing, nullcontext

    from ledger.queries.decisions import each_decision
    from ledger.queries.records import decision_record
    from parceldesk.console.records import write_records
    from parceldesk.console.unknown_names import warn_of_unknown_names
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    scope = report.scope_from(first, last, merchant, depot, carrier, reason)
    settings = load_settings(db=db, playbook=playbook)
    with open_runtime(settings, create=False) as runtime, runtime.ledger.reading() as connection:
        warn_of_unknown_names(runtime.ledger, scope)
        decisions = each_decision(connection, scope=scope, zone=runtime.policy.calendar.timezone)
        try:
            target = file.open("w", encoding="utf-8", newline="") if file else nullcontext(sys.stdout)
        except OSError as error:
            raise ParceldeskError(f"Cannot write {file}: {error.strerror}.") from None
        with target as out, closing(decisions):  # before the database, if the reader stops early
            write_records((decision_record(None, stored) for stored in decisions), output, out)


def rebuild(db: options.DbOption = None, playbook: options.PlaybookOption = None) -> None:
    """Refill every projection from the log. No model is called and nothing is sent."""
    from ledger.projections.rebuild import rebuild as refill
    from parceldesk.console.progress import progress_bar
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with (
        open_runtime(load_settings(db=db, playbook=playbook), create=False) as runtime,
        progress_bar("Replaying") as progress,
        runtime.ledger.transaction() as transaction,
    ):
        replayed = refill(transaction.connection, runtime.policy.calendar.timezone, lambda done: progress(done, None))
    typer.echo(f"Rebuilt the projections from {replayed:,} events.")
