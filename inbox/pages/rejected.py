"""Input that could not be read. It is kept as it came, so only an admin sees it."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Query, Response

from inbox.pages.routing import page_router
from inbox.visits import Admin, Field, Visit
from inbox.wording import counted
from ledger.core.rejections import forget_rejections, rejection_ids, stored_rejections
from ledger.queries.vitals import rejections_kept

PAGE_SIZE = 25

router = page_router()


@router.get("/rejected")
def rejected(visit: Admin, page: Annotated[int, Query(ge=1, le=1_000_000)] = 1) -> Response:
    return _show(visit, page)


@router.post("/rejected/retry")
def retry(visit: Admin, id: Field, content: Field = "") -> Response:
    """One row, as the admin has corrected it."""
    causes = visit.site.intake.retry([id], content.strip())
    if id not in causes:
        return _show(visit, 1, HTTPStatus.CONFLICT, problem="That row has already been taken or discarded.")
    if cause := causes[id]:
        return _show(visit, 1, HTTPStatus.UNPROCESSABLE_ENTITY, problem=f"Still rejected. {cause}", typed={id: content})
    return visit.go_to("/rejected", "The row was taken.")


@router.post("/rejected/retry-all")
def retry_all(visit: Admin) -> Response:
    with visit.site.ledger.reading() as connection:
        ids = rejection_ids(connection)
    taken = sum(cause is None for cause in visit.site.intake.retry_in_batches(ids).values())
    return visit.go_to("/rejected", f"{counted(taken, 'row')} taken, {len(ids) - taken:,} still rejected.")


@router.post("/rejected/discard")
def discard(visit: Admin, id: Field) -> Response:
    with visit.site.ledger.transaction() as transaction:
        forget_rejections(transaction.connection, [id])
    return visit.go_to("/rejected", "The row was discarded.")


def _show(visit: Visit, page: int, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    typed, skipped = notes.pop("typed", {}), (page - 1) * PAGE_SIZE
    with visit.site.ledger.reading() as connection:
        total = rejections_kept(connection)
        being_mended = stored_rejections(connection, typed)
        rows = [row for row in stored_rejections(connection, None, PAGE_SIZE, skipped) if row.rejection_id not in typed]
    paging = {"page": page, "skipped": skipped, "total": total, "more": skipped + PAGE_SIZE < total}
    return visit.page("rejected.html", status, rows=being_mended + rows, typed=typed, **paging, **notes)
