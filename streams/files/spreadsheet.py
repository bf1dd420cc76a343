"""Tables as an xlsx workbook, in which users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from io import BytesIO
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.chart import LineChart, Reference
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

_WIDEST_COLUMN = 60
_CHART_ROWS = 17


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Iterable[Mapping[str, object]]
    plotted: Sequence[str] = ()  # each of these columns gets a chart, against the first


def workbook_of(sheets: Iterable[Sheet]) -> bytes:
    workbook = Workbook()
    del workbook["Sheet"]
    for sheet in sheets:
        _fill(workbook.create_sheet(sheet.title), sheet)
    saved = BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def _fill(page: Worksheet, sheet: Sheet) -> None:
    page.append(list(sheet.columns))
    for row in sheet.rows:
        page.append([_cell(page, row.get(column)) for column in sheet.columns])
    page.freeze_panes = "B2"
    for number, cells in enumerate(page.columns, start=1):
        cells[0].font = Font(bold=True)
        longest = max(len(str(cell.value or "")) for cell in cells)
        page.column_dimensions[get_column_letter(number)].width = min(longest + 2, _WIDEST_COLUMN)
    for place, column in enumerate(sheet.plotted):
        corner = f"{get_column_letter(len(sheet.columns) + 2)}{2 + place * _CHART_ROWS}"
        page.add_chart(_chart(page, column, sheet.columns.index(column) + 1), corner)


def _cell(page: Worksheet, value: object) -> Cell:
    cell = Cell(page, row=1, column=1)  # `append` moves it to its place
    if value is None or isinstance(value, int | float | date):
        cell.value = value
        return cell
    text = "; ".join(value) if isinstance(value, list) else str(value)
    cell.value = ILLEGAL_CHARACTERS_RE.sub("", text)
    cell.data_type = "s"  # or text that starts with "=" would be a formula
    return cell


def _chart(page: Worksheet, title: str, column: int) -> LineChart:
    chart = LineChart()
    chart.title, chart.legend = title, None
    chart.add_data(Reference(page, min_col=column, min_row=2, max_row=page.max_row))
    chart.set_categories(Reference(page, min_col=1, min_row=2, max_row=page.max_row))
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.series[0].smooth = False
    return chart
