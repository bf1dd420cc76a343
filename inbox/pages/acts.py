"""Rulings and instructions: their previews, and carrying them out."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated

from fastapi import Form, Response

from inbox.acting import Acting
from inbox.forms import Typed
from inbox.pages.case import case_file, refused, show
from inbox.pages.queue import Place
from inbox.pages.routing import page_router
from inbox.rendering import shipment_url
from inbox.visits import Operator, Visit
from inbox.wording import counted, subject
from rules import events as e
from rules.commands import Command, RefusedError, RuleOnWorkOrder
from rules.notices.state import is_notice_id
from rules.terms import Verdict
from rules.timeline import disposition_title, instruction_in_words

router = page_router()

Sent = Annotated[Typed, Form()]


@router.post("/shipment/preview")
def preview(visit: Operator, typed: Sent) -> Response:
    """Asked for as a form is filled in."""
    file = case_file(visit, typed.id)
    acting = Acting(file)
    form = acting.form(typed.option)
    if form is None:
        return Response(status_code=HTTPStatus.NO_CONTENT)
    shown = acting.preview(form, typed)
    return visit.fragment("case/preview.html", file=file, acting=acting, form=form, kept=typed, preview=shown)


@router.post("/shipment/rule")
@router.post("/shipment/instruct")
def act(visit: Operator, typed: Sent) -> Response:
    """A ruling leads back to the queue. An instruction stays on the parcel, as its caller may want more."""
    back = Place.read(typed.queue).address()
    try:
        if is_notice_id(typed.id):
            commands: Sequence[Command] = [_acknowledgement(visit, typed)]
        else:
            acting = Acting(case_file(visit, typed.id))
            form = acting.chosen(typed)
            if acting.is_unseen(form, typed):
                return show(visit, typed.id, typed.queue, typed=typed, unconfirmed=True)
            commands = acting.commands(form, typed, visit.name)
        events = _all_or_none(visit, commands)
    except RefusedError as error:
        return refused(visit, typed.id, typed.queue, error, typed=typed)

    news = _in_words(typed.id, events)
    if others := len(commands) - 1:
        news += f" The same goes for {counted(others, 'other parcel')} of its order."
    is_a_ruling = isinstance(commands[0], RuleOnWorkOrder)
    return visit.go_to(back if is_a_ruling else shipment_url(typed.id, typed.queue), news)


def _acknowledgement(visit: Visit, typed: Typed) -> RuleOnWorkOrder:
    return RuleOnWorkOrder(typed.id, visit.name, typed.revision, Verdict.ACKNOWLEDGED, reason=typed.reason)


def _all_or_none(visit: Visit, commands: Sequence[Command]) -> Sequence[e.Event]:
    """Gives the events of the first."""
    with visit.site.ledger.transaction() as transaction:
        first, *others = transaction.apply(commands)
        if first.error:
            raise first.error
        for other in others:
            if isinstance(other.error, RefusedError):
                raise RefusedError(f"For {other.stream_id}, of the same order: {other.error}")
            if other.error:
                raise other.error
    return first.events


def _in_words(shipment_id: str, events: Sequence[e.Event]) -> str:
    """The news is kept in a cookie, so it holds nothing that was typed."""
    for event in events:
        if isinstance(event, e.InstructionGiven):
            return f"Done for {shipment_id}: {instruction_in_words(event)}."
    verdict = next(event.verdict for event in events if isinstance(event, e.WorkOrderClosed))
    for event in events:
        if isinstance(event, e.Decided):
            return f"{subject(shipment_id)} was {verdict}: {disposition_title(event.plan)}."
    return f"{subject(shipment_id)} was {verdict}."
