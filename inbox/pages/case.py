"""One shipment: its case and history, and what a person does about it."""

from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Form, Response

from inbox.acting import Acting
from inbox.casefile import CaseFile
from inbox.pages.queue import Place
from inbox.pages.routing import page_router
from inbox.record import comments_in, timeline_of
from inbox.rendering import shipment_url, url
from inbox.visits import Field, Operator, PageError, Text, Visit
from rules import events as e
from rules.commands import Assign, Command, Comment, RefusedError, Snooze, StaleError
from rules.incidents.state import STREAM_PREFIX, is_incident_id
from rules.notices.state import is_notice_id
from rules.timeline import tell

SNOOZES = {15: "15 minutes", 60: "1 hour", 240: "4 hours", 1440: "1 day"}
NEWS_SHOWN = 3

# What someone looking at a case should hear of at once.
_NEWS = (
    *(e.ExceptionRaised, e.Decided, e.CaseClosed, e.HoldLifted, e.ReplyReceived, e.InstructionGiven),
    *(e.WorkOrderRaised, e.WorkOrderAssigned, e.WorkOrderSnoozed, e.WorkOrderClosed, e.Commented),
)

router = page_router()


@router.get("/shipment")
def shipment(visit: Operator, id: Text, queue: Text = "") -> Response:
    if is_incident_id(id):
        return visit.go_to(url("/incident", id=id.removeprefix(STREAM_PREFIX)))
    return show(visit, id, queue)


@router.get("/shipment/changed")
def changed(visit: Operator, id: Text, seen: int, queue: Text = "") -> Response:
    """Polled, so that nobody writes a careful ruling on a case that has moved on since version `seen`."""
    ledger = visit.site.ledger
    state = ledger.notice(id) if is_notice_id(id) else ledger.shipment(id)
    if state.version == seen:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    since = [entry.event for entry in ledger.history(id) if entry.version > seen]
    news = [tell(event).headline for event in since if isinstance(event, _NEWS)]
    if not news:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    return visit.fragment("case/changed.html", happened=news[-NEWS_SHOWN:], shipment_id=id, queue=queue)


@router.post("/shipment/claim")
def claim(visit: Operator, id: Field, queue: Field = "") -> Response:
    return _do(visit, Assign(id, visit.name, visit.name, only_if_free=True), queue)


@router.post("/shipment/assign")
def assign(visit: Operator, id: Field, assignee: Field = "", queue: Field = "") -> Response:
    colleague = visit.site.logins.find(assignee)
    if assignee and colleague is None:
        return refused(visit, id, queue, RefusedError(f"There is no user called {assignee}."))
    return _do(visit, Assign(id, visit.name, colleague.name if colleague else None), queue)


@router.post("/shipment/snooze")
def snooze(
    visit: Operator,
    id: Field,
    revision: Annotated[int, Form()],
    minutes: Annotated[int, Form(ge=0, le=max(SNOOZES))],
    queue: Field = "",
) -> Response:
    until = visit.site.ledger.clock() + timedelta(minutes=minutes) if minutes else None
    return _do(visit, Snooze(id, visit.name, revision, until), queue)


@router.post("/shipment/comment")
def comment(visit: Operator, id: Field, text: Field = "", queue: Field = "") -> Response:
    return _do(visit, Comment(id, visit.name, text), queue, "Your comment was added.", "#comments", comment=text)


def _do(
    visit: Visit, command: Command, queue: str, news: str | None = None, anchor: str = "", **typed: str
) -> Response:
    try:
        visit.site.ledger.execute(command)
    except RefusedError as error:
        return refused(visit, command.shipment_id, queue, error, **typed)
    return visit.go_to(shipment_url(command.shipment_id, queue) + anchor, news)


def refused(visit: Visit, shipment_id: str, queue: str, error: RefusedError, **typed: Any) -> Response:
    """The page as it stands now, with whatever was typed still in its form."""
    status = HTTPStatus.CONFLICT if isinstance(error, StaleError) else HTTPStatus.UNPROCESSABLE_ENTITY
    return show(visit, shipment_id, queue, status, problem=f"{error} Nothing was changed.", **typed)


def show(visit: Visit, shipment_id: str, queue: str, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    context = {
        "id": shipment_id,
        "queue": queue,
        "back": Place.read(queue).address(),
        "address": shipment_url(shipment_id, queue),
        "colleagues": visit.site.logins.users(),
        "snoozes": SNOOZES,
        "typed": None,
        "unconfirmed": False,
        "comment": "",
        "contact": None,
        **notes,
    }
    if is_notice_id(shipment_id):
        return visit.page("case/notice.html", status, **_notice(visit, shipment_id), **context)
    file = case_file(visit, shipment_id)
    record = {"timeline": file.timeline, "comments": file.comments}
    return visit.page("case/page.html", status, file=file, acting=Acting(file), state=file.state, **record, **context)


def case_file(visit: Visit, shipment_id: str) -> CaseFile:
    dossier = visit.site.ledger.dossiers([shipment_id])[shipment_id]
    if not dossier.state.version:
        raise PageError(HTTPStatus.NOT_FOUND, f"There is no shipment “{shipment_id}”.")
    return CaseFile(visit.site.ledger, dossier)


def _notice(visit: Visit, notice_id: str) -> dict[str, Any]:
    ledger = visit.site.ledger
    notice = ledger.notice(notice_id)
    if not notice.version:
        raise PageError(HTTPStatus.NOT_FOUND, f"There is no notice “{notice_id}”.")
    history = ledger.history(notice_id)[: notice.version]
    timeline = timeline_of(history, ledger.policy.calendar.timezone)
    return {"state": notice, "timeline": timeline, "comments": comments_in(history)}
