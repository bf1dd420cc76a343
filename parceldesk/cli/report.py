"""`report`, and the filters that it shares with `export`."""

import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options

if TYPE_CHECKING:
    from ledger.queries.scope import Scope


class Format(StrEnum):
    TABLE = "table"
    HTML = "html"
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


FromOption = Annotated[datetime | None, options.day_option("--from", "The first day, in the policy's zone.")]
ToOption = Annotated[datetime | None, options.day_option("--to", "The last day, which is included.")]
MerchantOption = Annotated[str | None, typer.Option(metavar="ID", help="Only this merchant's parcels.")]
DepotOption = Annotated[str | None, typer.Option(metavar="ID", help="Only this depot's.")]
CarrierOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this carrier's, in any letter case.")]
ReasonOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only exceptions for this reason.")]


def scope_from(first: datetime | None, last: datetime | None, *filters: str | None) -> "Scope":
    from ledger.queries.scope import Scope

    # An unset shell variable must not turn one merchant's report into everyone's.
    if any(value is not None and not value.strip() for value in filters):
        raise ParceldeskError("A filter is empty. Give it a value, or leave it out.")
    scope = Scope(first.date() if first else None, last.date() if last else None, *filters)
    if scope.is_backwards:
        raise ParceldeskError("--from is after --to.")
    return scope


def report(
    first: FromOption = None,
    last: ToOption = None,
    merchant: MerchantOption = None,
    depot: DepotOption = None,
    carrier: CarrierOption = None,
    reason: ReasonOption = None,
    claims: Annotated[bool, typer.Option("--claims", help="Only the list of lost and damaged parcels.")] = False,
    output: Annotated[
        Format | None, typer.Option("--format", help="By default that of --output, else a table.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--output", "-o", help="Write here and not to stdout.")] = None,
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
) -> None:
    """Show the dashboard's figures, or the claims list, for any days, merchant, depot, carrier or reason."""
    from inbox.reports.page import FileKind
    from parceldesk.console.figures import show_claims, show_figures
    from parceldesk.console.unknown_names import warn_of_unknown_names
    from parceldesk.report_files import report_file
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    scope = scope_from(first, last, merchant, depot, carrier, reason)
    output = _format_for(output, file)
    with open_runtime(load_settings(db=db, playbook=playbook), create=False) as runtime:
        warn_of_unknown_names(runtime.ledger, scope)
        if output is Format.TABLE:
            show = show_claims if claims else show_figures
            show(runtime.ledger, scope)
            return
        content = report_file(runtime.ledger, scope, FileKind(output), claims)
    if file is None:
        typer.echo(content, nl=False)
        return
    try:
        file.write_bytes(content)
    except OSError as error:
        raise ParceldeskError(f"Cannot write {file}: {error.strerror}.") from None


def _format_for(asked: Format | None, file: Path | None) -> Format:
    if file is None:
        if asked is Format.XLSX and sys.stdout.isatty():
            raise ParceldeskError("A workbook cannot be shown here. Give --output FILE.")
        return asked or Format.TABLE
    chosen = asked or file.suffix.lower().removeprefix(".")
    if chosen not in set(Format) - {Format.TABLE}:
        raise ParceldeskError("A report's file is html, csv, xlsx or json. Give it that ending, or give --format.")
    return Format(chosen)
