"""A report as one HTML page that needs no other file."""

from collections.abc import Callable
from enum import StrEnum

from inbox.rendering import STATIC, templates_for
from inbox.reports.claims import Claim
from inbox.reports.report import Report
from ledger.core.store import Ledger
from ledger.queries.scope import Scope

_STYLES = ("base", "parts", "dashboard")


class FileKind(StrEnum):
    HTML = "html"
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


# Takes the scope, the kind, and whether only the claims are wanted.
FileWriter = Callable[[Scope, FileKind, bool], bytes]


def report_page(ledger: Ledger, report: Report, claims: list[Claim], claims_only: bool) -> str:
    styles = "\n".join((STATIC / f"{name}.css").read_text(encoding="utf-8") for name in _STYLES)
    template = templates_for(ledger).get_template("report/file.html")
    return template.render(report=report, claims=claims, claims_only=claims_only, styles=styles)
