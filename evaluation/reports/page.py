"""A report as one HTML page that needs no other file, script or font."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluation.reports.report import Badge, Notes, Report, Section, Table, cell_text
from evaluation.reports.scales import scale

_HALF_A_PAGE = 72  # characters


def html_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("evaluation.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"text": cell_text, "styled": format, "kind": lambda section: type(section).__name__}
    environment.tests |= {"badge": lambda cell: isinstance(cell, Badge), "narrow": _is_narrow}
    page = environment.get_template("report.html").render(report=report, scale=scale)
    # Character references survive whatever encoding a shell's redirection picks.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _is_narrow(section: Section) -> bool:
    """Two narrow sections sit side by side."""
    return section.width <= _HALF_A_PAGE if isinstance(section, Table) else not isinstance(section, Notes)
