"""Find any shipment, whether or not it has a work order."""

from typing import Annotated

from fastapi import Query, Response

from inbox.pages.queue import MAX_SEARCH_CHARS, PAGE_SIZE
from inbox.pages.routing import page_router
from inbox.visits import Operator, Text
from ledger.queries.search import find_shipments, latest_exceptions

router = page_router()


@router.get("/shipments")
def shipments(visit: Operator, q: Annotated[Text, Query(max_length=MAX_SEARCH_CHARS)] = "") -> Response:
    text = q.strip()
    with visit.site.ledger.reading() as connection:
        found = find_shipments(connection, text, PAGE_SIZE) if text else latest_exceptions(connection, PAGE_SIZE)
    return visit.page("shipments.html", q=text, found=found, most=PAGE_SIZE)
