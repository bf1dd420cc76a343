"""One shipment: its case and history, and what a person does about it."""

from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Form, Response
from pydantic import BaseModel

from inbox.casefile import CaseFile
from inbox.pages.queue import Place
from inbox.pages.routing import page_router
from inbox.rendering import shipment_url
from inbox.visits import Field, Operator, PageError, Text, Visit
from inbox.wording import subject
from rules import events as e
from rules.cases.preview import Option
from rules.commands import Assign, Command, Comment, RefusedError, RuleOnWorkOrder, Snooze, StaleError
from rules.notices.state import is_notice_id
from rules.terms import Verdict
from rules.timeline import disposition_title, tell

SNOOZES = {15: "15 minutes", 60: "1 hour", 240: "4 hours", 1440: "1 day"}
NEWS_SHOWN = 3

# What someone looking at a case should hear of at once.
_NEWS = (
    *(e.ExceptionRaised, e.Decided, e.CaseClosed, e.HoldLifted, e.ReplyReceived, e.Commented),
    *(e.WorkOrderRaised, e.WorkOrderAssigned, e.WorkOrderSnoozed, e.WorkOrderClosed),
)

router = page_router()


class RulingForm(BaseModel):
    id: Text
    revision: int
    option: Text
    reason: Text = ""
    message: Text = ""
    drafted: Text = ""  # the message as it was shown
    queue: Text = ""

    @property
    def own_words(self) -> str | None:
        """An untouched message stays the template's, which has a form for each channel."""
        return None if self.message.strip() == self.drafted.strip() else self.message.strip()


@router.get("/shipment")
def shipment(visit: Operator, id: Text, queue: Text = "") -> Response:
    return _show(visit, id, queue)


@router.get("/shipment/changed")
def changed(visit: Operator, id: Text, seen: int, queue: Text = "") -> Response:
    """Polled, so that nobody writes a careful ruling on a case that has moved on since version `seen`."""
    ledger = visit.site.ledger
    if ledger.shipment(id).version == seen:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    since = [entry.event for entry in ledger.history(id) if entry.version > seen]
    news = [tell(event).headline for event in since if isinstance(event, _NEWS)]
    if not news:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    return visit.fragment("case/changed.html", happened=news[-NEWS_SHOWN:], shipment_id=id, queue=queue)


@router.post("/shipment/preview")
def preview(visit: Operator, form: Annotated[RulingForm, Form()]) -> Response:
    """A person's own words, as they would be sent."""
    file = _case_file(visit, form.id)
    option = file.option(form.option)
    if option is None:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    return visit.fragment("case/as_sent.html", file=file, preview=file.preview(option, form.own_words))


@router.post("/shipment/rule")
def rule(visit: Operator, form: Annotated[RulingForm, Form()]) -> Response:
    place = Place.read(form.queue)
    try:
        option = _chosen(_case_file(visit, form.id), form)
        ruling = RuleOnWorkOrder(
            form.id, visit.name, form.revision, option.verdict, option.disposition, form.reason, form.own_words
        )
        applied = visit.site.ledger.execute(ruling)
    except RefusedError as error:
        return _refused(visit, form.id, form.queue, error, typed=form)
    verdict = next(event.verdict for event in applied.events if isinstance(event, e.WorkOrderClosed))
    if option.disposition and verdict is not Verdict.ACKNOWLEDGED:
        return visit.go_to(
            place.address(), f"{subject(form.id)} was {verdict}: {disposition_title(option.disposition)}."
        )
    return visit.go_to(place.address(), f"{subject(form.id)} was {verdict}.")


@router.post("/shipment/claim")
def claim(visit: Operator, id: Field, queue: Field = "") -> Response:
    return _do(visit, Assign(id, visit.name, visit.name, only_if_free=True), queue)


@router.post("/shipment/assign")
def assign(visit: Operator, id: Field, assignee: Field = "", queue: Field = "") -> Response:
    colleague = visit.site.logins.find(assignee)
    if assignee and colleague is None:
        return _refused(visit, id, queue, RefusedError(f"There is no user called {assignee}."))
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


def _chosen(file: CaseFile, form: RulingForm) -> Option:
    option = file.option(form.option)
    if option is None:
        order = file.state.order
        closer = order.closed_by if order else None
        raise StaleError(f"{closer} has already closed this work order." if closer else "That choice is not open now.")
    if form.own_words == "":
        raise RefusedError("The message is empty. Write one, or restore the draft.")
    if form.own_words and option.verdict is Verdict.DISMISSED:
        raise RefusedError("Closing as no exception sends no message.")
    return option


def _do(
    visit: Visit, command: Command, queue: str, news: str | None = None, anchor: str = "", **typed: str
) -> Response:
    try:
        visit.site.ledger.execute(command)
    except RefusedError as error:
        return _refused(visit, command.shipment_id, queue, error, **typed)
    return visit.go_to(shipment_url(command.shipment_id, queue) + anchor, news)


def _refused(visit: Visit, shipment_id: str, queue: str, error: RefusedError, **typed: Any) -> Response:
    """The case as it stands now, with whatever was typed still in its form."""
    status = HTTPStatus.CONFLICT if isinstance(error, StaleError) else HTTPStatus.UNPROCESSABLE_ENTITY
    return _show(visit, shipment_id, queue, status, problem=f"{error} Nothing was changed.", **typed)


def _show(visit: Visit, shipment_id: str, queue: str, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    file = _case_file(visit, shipment_id)
    blank = {"typed": None, "comment": ""}
    desk = {"colleagues": visit.site.logins.users(), "snoozes": SNOOZES, "back": Place.read(queue).address()}
    desk["address"] = shipment_url(shipment_id, queue)
    return visit.page("case/page.html", status, file=file, state=file.state, queue=queue, **desk, **blank | notes)


def _case_file(visit: Visit, shipment_id: str) -> CaseFile:
    dossier = visit.site.ledger.dossiers([shipment_id])[shipment_id]
    if is_notice_id(shipment_id):  # the page shows its work order and comments as it would a shipment's
        notice = visit.site.ledger.notice(shipment_id)
        state = dossier.state._replace(version=notice.version, revision=notice.revision, order=notice.order)
        dossier = dossier._replace(state=state)
    if not dossier.state.version:
        raise PageError(HTTPStatus.NOT_FOUND, f"There is no shipment “{shipment_id}”.")
    return CaseFile(visit.site.ledger, dossier)
