"""Options that several commands share. Nothing heavy is imported here or at the top of any command."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class RecordFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    HTML = "html"


def day_option(flag: str, means: str) -> Any:
    return typer.Option(flag, help=means, metavar="YYYY-MM-DD", parser=_day)


def _day(typed: str) -> datetime:
    try:
        return datetime.strptime(typed, "%Y-%m-%d")  # noqa: DTZ007
    except ValueError:
        raise typer.BadParameter(f"write {typed!r} as year, month and day, as in 2026-03-06.") from None


DbOption = Annotated[
    str | None, typer.Option("--db", metavar="URL", help="A SQLite file's path or URL, or a postgresql:// URL.")
]
PlaybookOption = Annotated[
    Path | None, typer.Option("--playbook", metavar="FILE", help="YAML that overrides any part of the default policy.")
]
DateOrderOption = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")]
CustomersOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Customers to import first.")]
LockersOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Lockers to import first.")]
EventsArgument = Annotated[Path, typer.Argument(help="Scans, as CSV, xlsx, JSON or X12.", show_default=False)]
FeedOption = Annotated[
    str | None, typer.Option("--feed", metavar="NAME|FILE", help="A feed profile. By default the content tells.")
]
CarrierOption = Annotated[str | None, typer.Option("--carrier", metavar="NAME", help="For scans that name none.")]
RecordFormatOption = Annotated[RecordFormat, typer.Option("--format", help="A table for people, or records.")]
ReportFormatOption = Annotated[ReportFormat, typer.Option("--format", help="How to print the report.")]
AuthorOption = Annotated[str, typer.Option("--by", metavar="NAME", help="Who to record as having done it.")]
RehearsalOption = Annotated[bool, typer.Option("--rehearsal", help="Decide everything, and send or publish nothing.")]
