"""A report or a claims list as a file, for `parceldesk report` and the dashboard's downloads."""

from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import groupby
from operator import itemgetter
from typing import assert_never

from pydantic_core import to_json

from inbox.reports.charts import PLOTTED
from inbox.reports.claims import Claim, claims_in
from inbox.reports.document import Figures
from inbox.reports.page import FileKind, report_page
from inbox.reports.report import Report, gather
from inbox.reports.sheets import CLAIM_COLUMNS, FIGURE_COLUMNS, figure_rows, figures_of
from ledger.core.store import Ledger
from ledger.queries.scope import Scope
from streams.files.export import write_csv
from streams.files.spreadsheet import Sheet, workbook_of


def report_file(ledger: Ledger, scope: Scope, kind: FileKind, claims_only: bool) -> bytes:
    report = gather(ledger, scope)
    match kind:
        case FileKind.HTML:
            return report_page(ledger, report, claims_in(ledger, report.scope), claims_only).encode()
        case FileKind.XLSX:
            claims = Sheet("Claims", CLAIM_COLUMNS, _claim_rows(ledger, report))
            return workbook_of([claims] if claims_only else [*_figure_sheets(report), claims])
        case FileKind.CSV if claims_only:
            return _csv(_claim_rows(ledger, report), CLAIM_COLUMNS)
        case FileKind.CSV:
            return _csv(figure_rows(report), FIGURE_COLUMNS)
        case FileKind.JSON:
            return to_json(_claim_rows(ledger, report) if claims_only else Figures.of(report), indent=2) + b"\n"
        case _:
            assert_never(kind)


def _claim_rows(ledger: Ledger, report: Report) -> list[dict[str, object]]:
    return list(map(Claim._asdict, claims_in(ledger, report.scope)))


def _figure_sheets(report: Report) -> list[Sheet]:
    summary: dict[str, object] = {**report.scope._asdict(), **figures_of(report.total)}
    sheets = [Sheet("Summary", ("name", "value"), [{"name": name, "value": value} for name, value in summary.items()])]
    _, *rows = figure_rows(report)
    for by, group in groupby(rows, key=itemgetter("by")):
        plotted = [measure.name for measure in PLOTTED] if by == report.interval else []
        named = [row | {str(by): row["name"]} for row in group]
        sheets.append(Sheet(f"By {by}", (str(by), *FIGURE_COLUMNS[2:]), named, plotted))
    return sheets


def _csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> bytes:
    out = StringIO(newline="")
    write_csv(rows, columns, out)
    return out.getvalue().encode()
