"""Many work orders at once. Each is still its own command, made for the revision that was shown."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, NamedTuple

from fastapi import Form, Response

from inbox.pages.queue import Place, show_queue
from inbox.pages.routing import page_router
from inbox.visits import Field, Operator, PageError, Text, Visit
from inbox.wording import counted
from ledger.queries import queue as orders
from ledger.queries.queue import Listed
from rules.commands import Assign, Command, RefusedError, RuleOnWorkOrder, Snooze, StaleError
from rules.terms import Verdict

MAX_AT_ONCE = 2_000
SNOOZE = timedelta(hours=1)
# Scans keep flowing between transactions.
_PER_TRANSACTION = 100

# Each is "order_id:revision", and one field may hold many between spaces.
Chosen = Annotated[list[Text], Form(default_factory=list)]

router = page_router()


class Miss(NamedTuple):
    shipment_id: str
    error: RefusedError


@router.post("/queue/review")
def review(visit: Operator, chosen: Chosen, queue: Field = "", everything: Field = "") -> Response:
    """What is about to be approved. Whatever joins the queue after this page is shown is no part of it."""
    place = Place.read(queue)
    listed = _matching(visit, place) if everything else _as_shown(visit, chosen)
    still_open = [order for order in listed if order.closed_at is None]
    free = [order for order in still_open if order.assignee in (None, visit.name)]
    groups = Counter((order.blocking, order.triggers, order.recommended) for order in free)
    left_out = {"closed": len(listed) - len(still_open), "claimed": len(still_open) - len(free)}
    left_out["capped"] = MAX_AT_ONCE if len(listed) == MAX_AT_ONCE else 0
    return visit.page("queue/review.html", place=place, orders=free, groups=groups.most_common(), **left_out)


@router.post("/queue/approve")
def approve(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    def ruling(order: Listed) -> RuleOnWorkOrder:
        verdict = Verdict.APPROVED if order.blocking else Verdict.ACKNOWLEDGED
        return RuleOnWorkOrder(order.shipment_id, visit.name, order.revision, verdict)

    listed = _as_shown(visit, chosen)
    done = "Approved" if any(order.blocking for order in listed) else "Acknowledged"
    return _for_each(visit, queue, listed, ruling, done)


@router.post("/queue/claim")
def claim(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    def claiming(order: Listed) -> Assign:
        return Assign(order.shipment_id, visit.name, visit.name, only_if_free=True)

    return _for_each(visit, queue, _as_shown(visit, chosen), claiming, "Claimed")


@router.post("/queue/snooze")
def snooze(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    until = visit.site.ledger.clock() + SNOOZE

    def snoozing(order: Listed) -> Snooze:
        return Snooze(order.shipment_id, visit.name, order.revision, until)

    return _for_each(visit, queue, _as_shown(visit, chosen), snoozing, "Snoozed")


def _matching(visit: Visit, place: Place) -> list[Listed]:
    ledger = visit.site.ledger
    with ledger.reading() as connection:
        return orders.in_tray(connection, place.tray, place.queue_filter(visit.name), ledger.clock(), MAX_AT_ONCE)


def _as_shown(visit: Visit, chosen: Sequence[str]) -> list[Listed]:
    revisions = dict(mark.rpartition(":")[::2] for field in chosen for mark in field.split())
    if not revisions:
        raise PageError(HTTPStatus.BAD_REQUEST, "No work order was chosen. Go back and tick at least one.")
    if len(revisions) > MAX_AT_ONCE or not all(each.isdecimal() and len(each) < 10 for each in revisions.values()):
        raise PageError(HTTPStatus.BAD_REQUEST, f"Choose up to {MAX_AT_ONCE:,} work orders from the queue.")
    with visit.site.ledger.reading() as connection:
        listed = orders.by_id(connection, list(revisions))
    return [order._replace(revision=int(revisions[order.order_id])) for order in listed]


def _for_each(
    visit: Visit, queue: str, listed: Sequence[Listed], command_for: Callable[[Listed], Command], done: str
) -> Response:
    place = Place.read(queue)
    # The shipment of a closed order may have a newer one, which nobody chose.
    misses = [Miss(order.shipment_id, _already_closed(order)) for order in listed if order.closed_at]
    commands = [command_for(order) for order in listed if order.closed_at is None]
    for start in range(0, len(commands), _PER_TRANSACTION):
        misses += _apply(visit, commands[start : start + _PER_TRANSACTION])
    succeeded = len(listed) - len(misses)
    news = f"{done} {counted(succeeded, 'work order')}."
    if not misses:
        return visit.go_to(place.address(), news)
    stale = any(isinstance(miss.error, StaleError) for miss in misses)
    status = HTTPStatus.CONFLICT if stale else HTTPStatus.UNPROCESSABLE_ENTITY
    return show_queue(visit, place, status, news=news if succeeded else None, misses=misses)


def _apply(visit: Visit, commands: Sequence[Command]) -> list[Miss]:
    misses = []
    for applied in visit.site.ledger.apply(commands):
        if isinstance(applied.error, RefusedError):
            misses.append(Miss(applied.shipment_id, applied.error))
        elif applied.error:
            raise applied.error
    return misses


def _already_closed(order: Listed) -> StaleError:
    return StaleError(f"{order.closed_by or 'A later scan'} has already closed this work order.")
