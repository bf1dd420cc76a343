"""Many work orders at once. Each is still its own command, made for the revision that was shown."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, NamedTuple

from fastapi import Form, Query, Response

from inbox.pages.queue import Place, show_queue
from inbox.pages.routing import page_router
from inbox.rendering import url
from inbox.visits import Field, Operator, PageError, Text, Visit
from inbox.wording import counted, course
from ledger.queries import queue as orders
from ledger.queries.queue import Listed
from rules.commands import Assign, Command, RefusedError, RuleOnWorkOrder, Snooze, StaleError
from rules.incidents.state import is_incident_id
from rules.policy.escalation import CUSTOMER_ASKED, NEW_ADDRESS
from rules.terms import Verdict

MAX_AT_ONCE = 2_000
SNOOZE = timedelta(hours=1)
# Scans keep flowing between transactions.
_PER_TRANSACTION = 100
# To approve one of these is to turn the customer down.
_REQUESTS = frozenset({NEW_ADDRESS.trigger, CUSTOMER_ASKED.trigger})

# Each is "order_id:revision", and one field may hold many between spaces.
Chosen = Annotated[list[Text], Form(default_factory=list)]

router = page_router()


class Miss(NamedTuple):
    order: Listed
    error: RefusedError


@router.post("/queue/review")
def ask_for_review(visit: Operator, chosen: Chosen, queue: Field = "", everything: Field = "") -> Response:
    """The review has an address of its own, so that Back and a reload find it."""
    if everything:
        return visit.go_to(url("/queue/review", queue=queue, everything=1))
    return visit.go_to(url("/queue/review", queue=queue, chosen=" ".join(chosen)))


@router.get("/queue/review")
def review(visit: Operator, chosen: Annotated[Text, Query()] = "", queue: Text = "", everything: Text = "") -> Response:
    """What is about to be approved. Whatever joins the queue after this page is shown is no part of it."""
    place = Place.read(queue)
    listed = _matching(visit, place) if everything else _as_shown(visit, [chosen])
    free, misses = _sort_out(visit, listed, approving=True)
    kinds = ((order.blocking, order.triggers, course(order.recommended, order.recommends_hold)) for order in free)
    groups = Counter(kinds).most_common()
    capped = len(listed) == MAX_AT_ONCE
    return visit.page("queue/review.html", place=place, orders=free, groups=groups, misses=misses, capped=capped)


@router.post("/queue/approve")
def approve(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    def ruling(order: Listed) -> RuleOnWorkOrder:
        verdict = Verdict.APPROVED if order.blocking else Verdict.ACKNOWLEDGED
        return RuleOnWorkOrder(order.shipment_id, visit.name, order.revision, verdict)

    listed = _as_shown(visit, chosen)
    misses = _apply_to_each(visit, listed, ruling, approving=True)
    # Counted from the database, so that a form sent twice gives the same true count both times.
    agreed = _agreed_to(visit, listed)
    verdicts = Counter(agreed.values())
    news = " ".join(_did(verdict.capitalize(), count) for verdict, count in verdicts.most_common())
    return _back_to_the_queue(visit, queue, news, [miss for miss in misses if miss.order.order_id not in agreed])


@router.post("/queue/claim")
def claim(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    def claiming(order: Listed) -> Assign:
        return Assign(order.shipment_id, visit.name, visit.name, only_if_free=True)

    return _for_each(visit, chosen, queue, claiming, "Claimed")


@router.post("/queue/snooze")
def snooze(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    until = visit.site.ledger.clock() + SNOOZE

    def snoozing(order: Listed) -> Snooze:
        return Snooze(order.shipment_id, visit.name, order.revision, until)

    return _for_each(visit, chosen, queue, snoozing, "Snoozed")


@router.post("/queue/wake")
def wake(visit: Operator, chosen: Chosen, queue: Field = "") -> Response:
    def waking(order: Listed) -> Snooze:
        return Snooze(order.shipment_id, visit.name, order.revision, until=None)

    return _for_each(visit, chosen, queue, waking, "Woke")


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
    return _at_revisions(listed, {order_id: int(revision) for order_id, revision in revisions.items()})


def _at_revisions(listed: Sequence[Listed], revisions: Mapping[str, int]) -> list[Listed]:
    return [order._replace(revision=revisions[order.order_id]) for order in listed]


def _sort_out(visit: Visit, listed: Sequence[Listed], approving: bool) -> tuple[list[Listed], list[Miss]]:
    """Those that this person may act on without opening them, and the rest."""
    free, misses = [], []
    for order in listed:
        if obstacle := _obstacle(visit, order):
            misses.append(Miss(order, StaleError(obstacle)))
        elif approving and (objection := _needs_a_look(order)):
            misses.append(Miss(order, RefusedError(objection)))
        else:
            free.append(order)
    return free, misses


def _obstacle(visit: Visit, order: Listed) -> str | None:
    if order.closed_at:  # its shipment may have a newer one, which nobody chose
        return f"{order.closed_by or 'A later scan'} has already closed this work order."
    if order.assignee not in (None, visit.name):
        return f"{order.assignee} has claimed this work order."
    is_asleep = order.snoozed_until and order.snoozed_until > visit.site.ledger.clock()
    if is_asleep and order.snoozed_by != visit.name:
        return f"{order.snoozed_by} has snoozed this work order."
    return None


def _needs_a_look(order: Listed) -> str | None:
    if not _REQUESTS.isdisjoint(order.triggers.split()):
        return "The customer has asked for something. Open it to answer them."
    if order.blocking and is_incident_id(order.shipment_id):
        return "An incident is decided on its own page."
    return None


def _for_each(
    visit: Visit, chosen: Sequence[str], queue: str, command_for: Callable[[Listed], Command], verb: str
) -> Response:
    listed = _as_shown(visit, chosen)
    misses = _apply_to_each(visit, listed, command_for)
    done = len(listed) - len(misses)
    return _back_to_the_queue(visit, queue, _did(verb, done) if done else "", misses)


def _apply_to_each(
    visit: Visit, listed: Sequence[Listed], command_for: Callable[[Listed], Command], approving: bool = False
) -> list[Miss]:
    misses = []
    for start in range(0, len(listed), _PER_TRANSACTION):
        revisions = {order.order_id: order.revision for order in listed[start : start + _PER_TRANSACTION]}
        with visit.site.ledger.transaction() as transaction:
            # Read again, since a colleague may claim one while the earlier batches are written.
            current = _at_revisions(orders.by_id(transaction.connection, revisions), revisions)
            batch, taken = _sort_out(visit, current, approving)
            results = transaction.apply([command_for(order) for order in batch])
        misses += taken
        for order, applied in zip(batch, results, strict=True):
            if isinstance(applied.error, RefusedError):
                misses.append(Miss(order, applied.error))
            elif applied.error:
                raise applied.error
    return misses


def _agreed_to(visit: Visit, listed: Sequence[Listed]) -> dict[str, str]:
    """The verdict on each of these that this person has approved or acknowledged, by its id."""
    with visit.site.ledger.reading() as connection:
        now = orders.by_id(connection, [order.order_id for order in listed])
    agreements = (Verdict.APPROVED, Verdict.ACKNOWLEDGED)
    return {each.order_id: each.verdict for each in now if each.closed_by == visit.name and each.verdict in agreements}


def _did(verb: str, count: int) -> str:
    return f"{verb} {counted(count, 'work order')}."


def _back_to_the_queue(visit: Visit, queue: str, news: str, misses: Sequence[Miss]) -> Response:
    place = Place.read(queue)
    if not misses:
        return visit.go_to(place.address(), news)
    stale = any(isinstance(miss.error, StaleError) for miss in misses)
    status = HTTPStatus.CONFLICT if stale else HTTPStatus.UNPROCESSABLE_ENTITY
    return show_queue(visit, place, status, news=news, misses=misses)
