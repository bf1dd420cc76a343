"""A report on stdout, in the format asked for."""

import sys
from io import TextIOWrapper
from typing import TYPE_CHECKING

import typer

from parceldesk.cli.options import ReportFormat

if TYPE_CHECKING:
    from pydantic import BaseModel

    from evaluation.reports.report import Report


def show_report(report: "Report", data: "BaseModel", output: ReportFormat) -> None:
    if output is ReportFormat.JSON:
        write_text(data.model_dump_json(indent=2) + "\n")
    elif output is ReportFormat.HTML:
        from evaluation.reports.page import html_page

        write_text(html_page(report) + "\n")
    else:
        from parceldesk.console.report_tables import print_report

        if isinstance(sys.stdout, TextIOWrapper):  # its encoding may have no bars or arrows
            sys.stdout.reconfigure(errors="replace")
        print_report(report)


def write_text(text: str) -> None:
    """As UTF-8 whatever the locale, since this is redirected to files that are read back."""
    typer.echo(text.encode(), nl=False)
