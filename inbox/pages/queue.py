"""The queue of work orders."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Response
from pydantic import BaseModel, Field, ValidationError

from inbox.pages.routing import page_router
from inbox.visits import Operator, PageError, Text, Visit
from ledger.queries import queue
from ledger.queries.queue import Listed, QueueFilter, Tray
from playbook.vocabulary import Tier
from rules.labels import label

PAGE_SIZE = 50
MAX_SEARCH_CHARS = 200

router = page_router()


class Place(BaseModel, str_strip_whitespace=True, str_max_length=MAX_SEARCH_CHARS):
    """Where someone is in the queue. Other pages carry it as one query string, to bring them back."""

    tray: Tray = Tray.DECISIONS
    mine: bool = False
    reason: Text = ""
    tier: Text = ""
    zip: Text = ""
    merchant: Text = ""
    depot: Text = ""
    carrier: Text = ""
    q: Text = ""
    page: int = Field(default=1, ge=1, le=1_000_000)

    @classmethod
    def read(cls, query: str) -> "Place":
        try:
            return cls.model_validate(dict(parse_qsl(query)))
        except ValidationError as error:
            field = error.errors()[0]["loc"][0]
            raise PageError(HTTPStatus.BAD_REQUEST, f"The filter “{field}” is too long or not understood.") from None

    def query(self, **changes: Any) -> str:
        return urlencode(self.model_validate(dict(self) | changes).model_dump(exclude_defaults=True))

    def address(self, **changes: Any) -> str:
        return f"/?{self.query(**changes)}".removesuffix("?")

    def queue_filter(self, name: str) -> QueueFilter:
        assignee = name if self.mine else ""
        return QueueFilter(assignee, self.reason, self.tier, self.zip, self.carrier, self.q, self.merchant, self.depot)

    @property
    def is_filtered(self) -> bool:
        return any(self.queue_filter("someone"))


@router.get("/")
def whole_queue(visit: Operator) -> Response:
    return show_queue(visit, Place.read(visit.request.url.query))


@router.get("/queue/rows")
def rows(visit: Operator) -> Response:
    """The part of the page that updates itself."""
    place = Place.read(visit.request.url.query)
    response = visit.fragment("queue/update.html", **_rows(visit, place))
    response.headers["HX-Replace-Url"] = place.address()
    return response


def show_queue(visit: Visit, place: Place, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    with visit.site.ledger.reading() as connection:
        values = queue.facets(connection, place.tray)
    choices = filter_choices(values | {"tier": set(Tier)}, dict(place))
    notes = {"misses": (), "address": place.address()} | notes
    return visit.page("queue/page.html", status, choices=choices, **_rows(visit, place), **notes)


def filter_choices(values: Mapping[str, set[str]], chosen: Mapping[str, str]) -> dict[str, list[tuple[str, str]]]:
    """Each filter's values, with what they are called. The one chosen is always among them."""
    choices = {}
    for name, found in values.items():
        spellings = [*sorted(filter(None, found), reverse=True), chosen[name]]
        if name == "carrier":  # feeds spell one carrier in several cases
            spellings = list({each.lower(): each for each in spellings}.values())
        called = label if name in ("reason", "tier") else str
        choices[name] = sorted({(each, called(each)) for each in spellings if each}, key=lambda pair: pair[1].lower())
    return choices


def _together(orders: list[Listed]) -> list[list[Listed]]:
    """An order's parcels are listed with the most urgent of them."""
    groups: dict[tuple[str | None, ...], list[Listed]] = {}
    for order in orders:
        groups.setdefault(order.group, []).append(order)
    return list(groups.values())


def _rows(visit: Visit, place: Place) -> dict[str, Any]:
    queue_filter, now = place.queue_filter(visit.name), visit.site.ledger.clock()
    with visit.site.ledger.reading() as connection:
        loads = queue.loads(connection, queue_filter, now)
        total = loads[place.tray].orders if place.tray in loads else None
        if total is not None:  # a page that has been worked empty gives way to the last one
            place = place.model_copy(update={"page": max(1, min(place.page, -(-total // PAGE_SIZE)))})
        skipped = (place.page - 1) * PAGE_SIZE
        orders = queue.in_tray(connection, place.tray, queue_filter, now, PAGE_SIZE + 1, skipped)
    paging = {"skipped": skipped, "total": total, "more": len(orders) > PAGE_SIZE}
    shown = orders[:PAGE_SIZE]
    return {"place": place, "loads": loads, "orders": shown, "groups": _together(shown), **paging}
