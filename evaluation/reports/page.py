"""A report as one HTML page that needs no other file, script or font."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluation.reports.report import Badge, Report, cell_text
from evaluation.reports.scales import scale


def html_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("evaluation.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"text": cell_text, "styled": format, "kind": lambda section: type(section).__name__}
    environment.tests["badge"] = lambda cell: isinstance(cell, Badge)
    page = environment.get_template("report.html").render(report=report, scale=scale)
    # Character references survive whatever encoding a shell's redirection picks.
    return page.encode("ascii", "xmlcharrefreplace").decode()
