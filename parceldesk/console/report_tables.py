"""A report in the terminal."""

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from evaluation.reports.report import Badge, BarChart, Cell, LineChart, Notes, Report, Section, Table, cell_text
from parceldesk.console.terminal import printable

_COLOURS = {"plain": "bold", "good": "bold green", "warn": "bold yellow", "bad": "bold red"}
_BAR_WIDTH = 30


def print_report(report: Report, console: Console | None = None) -> None:
    """Line charts are left to the HTML page, so give their points in a table too."""
    console = console or Console()
    console.print(_text(report.title, "bold"))
    if report.subtitle:
        console.print(_text(report.subtitle, "dim"))
    if report.figures:
        console.print("", _figures(report))
    for section in report.sections:
        if not isinstance(section, LineChart):
            console.print("", _text(section.title, "bold"), *_body(section), sep="\n")


def _body(section: Section) -> list[RenderableType]:
    match section:
        case Table():
            note = [_text(section.note, "dim")] if section.note else []
            return [_table(section) if section.rows else _text(section.when_empty), *note]
        case Notes():
            return [_notes(section)]
        case BarChart():
            return [_bars(section)]
    return []


def _figures(report: Report) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    for figure in report.figures:
        grid.add_row(_text(figure.label), _text(figure.value, _COLOURS[figure.mood]), _text(figure.detail, "dim"))
    return grid


def _table(table: Table) -> Grid:
    wordy = any(len(cell_text(cell)) > 60 for row in table.rows for cell in row)
    grid = Grid(box=box.HORIZONTALS, show_edge=False, show_lines=wordy, pad_edge=False, border_style="dim")
    for at, column in enumerate(table.columns):
        grid.add_column(_text(column), justify="right" if table.is_numeric(at) else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_cell, row))
    return grid


def _notes(notes: Notes) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for number, item in enumerate(notes.items, 1):
        grid.add_row(f"{number}." if notes.numbered else "-", _text(item))
    return grid


def _bars(chart: BarChart) -> Grid:
    longest = max(map(abs, chart.bars.values()), default=0) or 1
    grid = Grid.grid(padding=(0, 2))
    for label, value in chart.bars.items():
        bar = Text("█" * round(_BAR_WIDTH * abs(value) / longest), "red" if value < 0 else "cyan")
        grid.add_row(_text(label), Text(format(value, chart.style), justify="right"), bar)
    return grid


def _cell(cell: Cell) -> Text:
    return _text(cell_text(cell), _COLOURS[cell.mood] if isinstance(cell, Badge) else "")


def _text(text: str, style: str = "") -> Text:
    """Neither rich's markup nor the terminal's escape codes act on a user's text."""
    return Text(printable(text.replace("\t", " ")), style)
