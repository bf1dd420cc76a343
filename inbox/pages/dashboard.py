"""The figures for any filter, the claims list, and either as a file."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Response
from pydantic import BaseModel, Field, ValidationError

from inbox.pages.queue import MAX_SEARCH_CHARS, PAGE_SIZE, filter_choices
from inbox.pages.routing import page_router
from inbox.reports.claims import claims_in
from inbox.reports.desk import desk_figures
from inbox.reports.page import FileKind
from inbox.reports.report import BREAKDOWNS, gather, latest_day
from inbox.reports.sheets import period_of
from inbox.suggestions import suggestions_to_show
from inbox.visits import Operator, PageError, Text, Visit
from ledger.queries.claims import count_claims
from ledger.queries.counts import Split, values_on_file
from ledger.queries.scope import FIRST_DAY, LAST_DAY, Scope

PERIODS = {1: "Day", 7: "7 days", 30: "30 days", 90: "90 days"}

_MEDIA_TYPES = {
    FileKind.HTML: "text/html",
    FileKind.CSV: "text/csv",
    FileKind.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    FileKind.JSON: "application/json",
}

router = page_router()


class View(BaseModel, str_strip_whitespace=True, str_max_length=MAX_SEARCH_CHARS):
    """What the address asks for."""

    days: int = Field(default=7, ge=1, le=max(PERIODS))  # counted back from the last day
    first: date | None = Field(default=None, alias="from", ge=FIRST_DAY, le=LAST_DAY)
    last: date | None = Field(default=None, alias="to", ge=FIRST_DAY, le=LAST_DAY)
    merchant: Text = ""
    depot: Text = ""
    carrier: Text = ""
    reason: Text = ""
    by: Split = Split.CARRIER
    page: int = Field(default=1, ge=1, le=1_000_000)
    kind: FileKind = FileKind.HTML

    @property
    def has_own_days(self) -> bool:
        return bool(self.first or self.last)

    @property
    def skipped(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    def address(self, path: str, **changes: Any) -> str:
        fields = self.model_copy(update=changes).model_dump(exclude_defaults=True, by_alias=True, warnings=False)
        return f"{path}?{urlencode(fields)}".removesuffix("?")


def _view(visit: Operator) -> View:
    given = {name: value for name, value in visit.request.query_params.items() if value}
    try:
        return View.model_validate(given)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise PageError(HTTPStatus.BAD_REQUEST, f"The filter “{field}” is out of range or not understood.") from None


TheView = Annotated[View, Depends(_view)]


@router.get("/dashboard")
def dashboard(visit: Operator, view: TheView) -> Response:
    ledger, scope = visit.site.ledger, _scope(visit, view)
    shows_the_desk = scope.is_whole_desk and (view.last is None or view.last >= latest_day(ledger))
    with ThreadPoolExecutor(1) as beside:  # each half is mostly the database's work, so they overlap
        counting = beside.submit(gather, ledger, scope, {Split.REASON, view.by})
        desk = desk_figures(ledger, scope) if shows_the_desk else None
        suggestions = suggestions_to_show(ledger) if shows_the_desk else []
    report = counting.result()
    rows = list(report.breakdowns[view.by].items())[view.skipped :][:PAGE_SIZE]
    shown = {"report": report, "rows": rows, "desk": desk, "suggestions": suggestions}
    return _page(visit, "report/dashboard.html", view, scope, splits=BREAKDOWNS, **shown)


@router.get("/claims")
def claims(visit: Operator, view: TheView) -> Response:
    ledger, scope = visit.site.ledger, _scope(visit, view)
    with ledger.reading() as connection:
        total = count_claims(connection, scope, ledger.policy)
    listed = claims_in(ledger, scope, PAGE_SIZE, view.skipped)
    return _page(visit, "report/claims.html", view, scope, claims=listed, total=total)


@router.get("/dashboard/download")
def download_report(visit: Operator, view: TheView) -> Response:
    return _file(visit, view, "report", claims_only=False)


@router.get("/claims/download")
def download_claims(visit: Operator, view: TheView) -> Response:
    return _file(visit, view, "claims", claims_only=True)


def _scope(visit: Visit, view: View) -> Scope:
    last = view.last or max(latest_day(visit.site.ledger), view.first or FIRST_DAY)
    first = view.first or last - timedelta(days=view.days - 1)
    if first > last:
        raise PageError(HTTPStatus.BAD_REQUEST, "The first day is after the last.")
    return Scope(first, last, view.merchant, view.depot, view.carrier, view.reason)


def _page(visit: Visit, template: str, view: View, scope: Scope, **context: Any) -> Response:
    ledger = visit.site.ledger
    with ledger.reading() as connection:
        values = values_on_file(connection, scope) | {"reason": set(ledger.policy.reasons)}
    assert scope.first_day
    assert scope.last_day
    period: dict[str, Any] = {
        "period": period_of(scope.first_day, scope.last_day),
        "periods": PERIODS,
        "skipped": view.skipped,
    }
    return visit.page(template, view=view, scope=scope, choices=filter_choices(values, dict(view)), **period, **context)


def _file(visit: Visit, view: View, name: str, claims_only: bool) -> Response:
    scope = _scope(visit, view)
    content = visit.site.write_report(scope, view.kind, claims_only)
    attachment = f'attachment; filename="{name}-{scope.first_day}-to-{scope.last_day}.{view.kind}"'
    return Response(content, media_type=_MEDIA_TYPES[view.kind], headers={"Content-Disposition": attachment})
