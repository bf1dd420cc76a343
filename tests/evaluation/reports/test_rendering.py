from io import StringIO

import pytest
from rich.console import Console

from evaluation.reports.page import html_page
from evaluation.reports.report import Badge, BarChart, Figure, LineChart, Notes, Report, Table
from evaluation.reports.scales import scale
from parceldesk.console.report_tables import print_report


def report_of(text):
    return Report(
        text,
        text,
        [Figure(text, text, text)],
        [
            Table(text, [text, "Count"], [[text, 1200], [Badge(text, "bad"), None]], note=text),
            Notes(text, [text]),
            BarChart(text, {text: 3, "down": -1}),
            LineChart(text, text, text, {text: [(0, 0.1), (1, 0)]}),
        ],
    )


def in_terminal(report):
    console = Console(file=StringIO(), width=200)
    print_report(report, console)
    return console.file.getvalue()


def test_text_stays_text_everywhere_on_the_page():
    page = html_page(report_of('"><script>{{ 7*7 }}'))
    assert "<script" not in page
    assert "&#34;&gt;&lt;script&gt;{{ 7*7 }}" in page


def test_the_page_needs_nothing_else():
    page = html_page(report_of("Café"))
    assert page.isascii()
    assert page.count("<svg") == 2
    assert not [outside for outside in ("http:", "https:", "src=", "href=", "url(", "@import") if outside in page]


def test_text_stays_text_in_the_terminal():
    printed = in_terminal(report_of("[/bold]\x1b[2J"))
    assert "[/bold]" in printed
    assert "\x1b" not in printed
    assert "1,200" in printed


def test_a_report_with_no_data_still_renders():
    empty = Report("Empty", sections=[Table("T", ["A"], [], when_empty="Nothing yet."), BarChart("B", {})])
    flat = Report("Flat", sections=[BarChart("B", {"a": 0}), LineChart("L", "x", "y", {"a": []})])
    assert "Nothing yet." in html_page(empty)
    assert "Nothing yet." in in_terminal(empty)
    assert "nan" not in html_page(flat) + in_terminal(flat)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([3, 9], [0, 2, 4, 6, 8, 10]),
        ([-4, 12], [-5, 0, 5, 10, 15]),
        ([0.3], [0, 0.1, 0.2, 0.3]),
        ([-2], [-2, -1.5, -1, -0.5, 0]),
    ],
)
def test_an_axis_takes_in_zero_and_has_round_ticks(values, ticks):
    axis = scale(values, 0, 100)
    assert axis.ticks == pytest.approx(ticks)
    assert (axis(ticks[0]), axis(ticks[-1])) == (0, 100)
