"""Input that could not be read. It is kept as it came, so only an admin sees it."""

from http import HTTPStatus
from math import ceil
from typing import Annotated, Any

from fastapi import Form, Query, Response

from inbox.pages.routing import page_router
from inbox.rendering import url
from inbox.visits import Admin, Field, Visit
from ledger.core import retrying
from ledger.core.rejections import forget_rejections, rejection_ids, stored_rejections
from ledger.core.retrying import Fate
from ledger.lessons.teaching import unread_row
from ledger.queries.vitals import rejections_kept

PAGE_SIZE = 25

_GONE = "That row has already been taken or discarded."

PageField = Annotated[int, Form(ge=1)]

router = page_router()


@router.get("/rejected")
def rejected(visit: Admin, page: Annotated[int, Query(ge=1, le=1_000_000)] = 1) -> Response:
    return _show(visit, page)


@router.post("/rejected/retry")
def retry(visit: Admin, id: Field, page: PageField = 1, content: Field = "") -> Response:
    """One row, as the admin has corrected it."""
    if not content.strip():
        problem = "The row is empty. Correct it, or discard it."
        return _show(visit, page, HTTPStatus.UNPROCESSABLE_ENTITY, problem=problem, typed={id: content})
    result = retrying.retry(visit.site.intake, [id], content.strip()).get(id)
    if result is None:
        return _show(visit, page, HTTPStatus.CONFLICT, problem=_GONE)
    if result.fate is Fate.REJECTED:
        problem = f"Still rejected. {result.cause}"
        return _show(visit, page, HTTPStatus.UNPROCESSABLE_ENTITY, problem=problem, typed={id: content})
    return visit.go_to(_address(page), f"The row was {result.fate}.")


@router.post("/rejected/retry-all")
def retry_all(visit: Admin) -> Response:
    with visit.site.ledger.reading() as connection:
        ids = rejection_ids(connection)
    return visit.go_to("/rejected", retrying.in_words(retrying.retry_in_batches(visit.site.intake, ids)))


@router.post("/rejected/discard")
def discard(visit: Admin, id: Field, page: PageField = 1) -> Response:
    with visit.site.ledger.transaction() as transaction:
        was_kept = bool(stored_rejections(transaction.connection, [id]))
        forget_rejections(transaction.connection, [id])
    if not was_kept:
        return _show(visit, page, HTTPStatus.CONFLICT, problem=_GONE)
    return visit.go_to(_address(page), "The row was discarded.")


def _address(page: int) -> str:
    return url("/rejected", page=page > 1 and page)


def _show(visit: Visit, page: int, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    typed = notes.pop("typed", {})
    with visit.site.ledger.reading() as connection:
        total = rejections_kept(connection)
        last_page = max(1, ceil(total / PAGE_SIZE))
        page = min(page, last_page)
        skipped = (page - 1) * PAGE_SIZE
        being_mended = stored_rejections(connection, typed)
        rows = [row for row in stored_rejections(connection, None, PAGE_SIZE, skipped) if row.rejection_id not in typed]
    paging = {"page": page, "skipped": skipped, "total": total, "more": page < last_page, "address": _address(page)}
    rows = being_mended + rows
    teachable = {row.rejection_id for row in rows if unread_row(visit.site.intake, row)}
    return visit.page("rejected.html", status, rows=rows, typed=typed, teachable=teachable, **paging, **notes)
