"""Commands that take files in: `demo`, `run` and `import`."""

import gc
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from parceldesk.cli import options
from parceldesk.cli.options import RecordFormat
from parceldesk.cli.serve import PORT, PortOption, serve_demo

SAMPLE = Path(__file__).parents[1] / "sample"


class Kind(StrEnum):
    CUSTOMERS = "customers"
    LOCKERS = "lockers"
    SHIPMENTS = "shipments"
    DEPOTS = "depots"


def demo(
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    output: options.RecordFormatOption = RecordFormat.TABLE,
    serve: Annotated[bool, typer.Option("--serve", help="Then open it in the inbox.")] = False,
    port: PortOption = PORT,
) -> None:
    """Run a bundled, synthetic day."""
    from parceldesk.console.running import new_database, run_and_show
    from parceldesk.settings import load_settings

    # PARCELDESK_DB is passed over, so that the sample never lands in a real database by accident.
    settings = load_settings(db=db or new_database(), playbook=playbook or SAMPLE / "policy.yaml")
    scans, customers, lockers, depots = (SAMPLE / f"{name}.csv" for name in ("scans", "customers", "lockers", "depots"))
    run_and_show(settings, scans, customers, lockers, output, depots=depots)
    if serve:
        serve_demo(settings, port)


def run(
    events: options.EventsArgument,
    customers: options.CustomersOption = None,
    lockers: options.LockersOption = None,
    depots: Annotated[Path | None, typer.Option(metavar="FILE", help="Depots to import first.")] = None,
    shipments: Annotated[Path | None, typer.Option(metavar="FILE", help="A shipments list to import first.")] = None,
    playbook: options.PlaybookOption = None,
    db: options.DbOption = None,
    output: options.RecordFormatOption = RecordFormat.TABLE,
    date_order: options.DateOrderOption = None,
    live: Annotated[bool, typer.Option("--live", help="Queue messages and actions for a worker to send.")] = False,
    feed: options.FeedOption = None,
    carrier: options.CarrierOption = None,
) -> None:
    """Decide a file of scans, in our columns or as a carrier sent it.

    Exits 1 if some rows were rejected, and 2 if nothing could be read.
    """
    from parceldesk.console.running import run_and_show
    from parceldesk.settings import load_settings
    from parceldesk.settings.feeds import FeedSettings

    settings = load_settings(db=db, playbook=playbook, date_order=date_order and date_order.value)
    source = FeedSettings.load().feed(feed, carrier)
    gc.set_threshold(1_000_000)  # more than a batch keeps alive, so that only real garbage starts a collection
    raise typer.Exit(run_and_show(settings, events, customers, lockers, output, live, source, depots, shipments))


def import_(
    kind: Kind,
    file: Path,
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    date_order: options.DateOrderOption = None,
) -> None:
    """Load or update customers, lockers, shipments or depots."""
    from parceldesk.console.running import show_problems
    from parceldesk.file_run import import_file
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db, playbook=playbook, date_order=date_order and date_order.value)) as runtime:
        imported = import_file(runtime, kind.value, file)
        show_problems(imported)
        counts = f"{imported.rows:,} read, {imported.changed:,} new or changed, {len(imported.rejected):,} rejected"
        typer.echo(f"{kind.capitalize()}: {counts}. Database: {runtime.ledger.database}")
    if imported.rejected:
        raise typer.Exit(2 if len(imported.rejected) == imported.rows else 1)
