"""Incidents: the list, declaring one, and each one's own page."""

from datetime import date
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Form, Query, Response
from pydantic import BaseModel

from inbox.pages.routing import page_router
from inbox.rendering import url
from inbox.visits import Field, Operator, PageError, Text, Visit
from inbox.wording import counted
from ledger.incidents import managing
from ledger.queries.incidents import Listed, impact_of, list_incidents
from rules.commands import RefusedError, StaleError
from rules.incidents.commands import EndIncident, SetLastDay
from rules.incidents.decide import check_incident, delay_reasons
from rules.incidents.scope import Scope, scope_of
from rules.terms import Stage
from rules.timeline import day_in_words

PAGE_SIZE = 100

router = page_router()


class Declaration(BaseModel):
    reason: Text = "weather"
    until: Text = ""
    zips: Text = ""
    depot_id: Text = ""
    carrier: Text = ""
    previewed: Text = ""  # the fields whose impact was shown

    @property
    def fields(self) -> str:
        return "|".join((self.reason, self.until, self.zips, self.depot_id, self.carrier))

    def scope(self) -> Scope:
        return scope_of([self.zips], self.depot_id, self.carrier)


@router.get("/incidents")
def incidents(visit: Operator) -> Response:
    return _show_list(visit, Declaration())


@router.post("/incidents/declare")
def declare(visit: Operator, form: Annotated[Declaration, Form()]) -> Response:
    """The first time, and whenever a field has changed, it only shows what would be touched."""
    ledger = visit.site.ledger
    try:
        scope, until = form.scope(), _day(form.until)
        if form.previewed != form.fields:
            return _show_list(visit, form, impact=managing.preview(ledger, form.reason, scope, until))
        listed = managing.declare(ledger, form.reason, scope, until, visit.name)
    except RefusedError as error:
        return _show_list(visit, form, HTTPStatus.UNPROCESSABLE_ENTITY, problem=str(error))
    return visit.go_to(incident_url(listed.incident_id), "The incident stands. Its parcels are being updated.")


@router.get("/incident")
def incident(visit: Operator, id: Text, page: Annotated[int, Query(ge=1, le=1_000_000)] = 1) -> Response:
    return _show(visit, _find(visit, id), page=page)


@router.post("/incident/last-day")
def last_day(visit: Operator, id: Field, until: Field = "", previewed: Field = "") -> Response:
    ledger, listed = visit.site.ledger, _find(visit, id)
    try:
        day = _day(until)
        check_incident(listed.reason, listed.scope, day, ledger.clock(), ledger.policy)
        if previewed != until:
            return _show(visit, listed, until=day)
        ledger.execute(SetLastDay(id, day, visit.name))
    except RefusedError as error:
        status = HTTPStatus.CONFLICT if isinstance(error, StaleError) else HTTPStatus.UNPROCESSABLE_ENTITY
        return _show(visit, listed, status, problem=f"{error} Nothing was changed.")
    news = f"The incident stands until {day_in_words(day)}. Its parcels are being updated."
    return visit.go_to(incident_url(id), news)


@router.post("/incident/end")
def end(visit: Operator, id: Field) -> Response:
    was_proposed = _find(visit, id).stage is Stage.PROPOSED
    visit.site.ledger.execute(EndIncident(id, visit.name))
    return visit.go_to(incident_url(id), "The proposal was turned down." if was_proposed else "The incident has ended.")


@router.post("/incident/perishables")
def perishables(visit: Operator, id: Field, replace: Annotated[bool, Form()]) -> Response:
    listed = _find(visit, id)
    settled, left = managing.decide_perishables(visit.site.ledger, listed, replace, visit.name)
    news = f"{counted(settled, 'perishable')} will be {'replaced' if replace else 'delivered afterwards'}."
    if left:
        return _show(visit, listed, HTTPStatus.CONFLICT, problem=f"{news} These need a look: {' '.join(left[:20])}")
    return visit.go_to(incident_url(id), news)


def incident_url(incident_id: str, page: int = 1) -> str:
    return url("/incident", id=incident_id, page=page > 1 and page)


def _day(typed: str) -> date:
    try:
        return date.fromisoformat(typed.strip())
    except ValueError:
        raise RefusedError("Give the last day as a date, as in 2026-03-06.") from None


def _day_to_offer(listed: Listed, today: date) -> date:
    """A proposal may have waited past the day that it came with."""
    return max(listed.until, today) if listed.stage is Stage.PROPOSED else listed.until


def _find(visit: Visit, incident_id: str) -> Listed:
    if listed := managing.incident(visit.site.ledger, incident_id):
        return listed
    raise PageError(HTTPStatus.NOT_FOUND, f"There is no incident “{incident_id}”.")


def _show_list(visit: Visit, form: Declaration, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    ledger = visit.site.ledger
    with ledger.reading() as connection:
        listed = list_incidents(connection)
    given = {
        "incidents": listed,
        "form": form,
        "reasons": delay_reasons(ledger.policy),
        "today": managing.today(ledger),
    }
    return visit.page("incidents/list.html", status, address="/incidents", **given, **{"impact": None} | notes)


def _show(
    visit: Visit, listed: Listed, status: int = HTTPStatus.OK, page: int = 1, until: date | None = None, **notes: Any
) -> Response:
    """With `until`, as it would be with that last day."""
    ledger = visit.site.ledger
    parcels = managing.parcels_of(ledger, listed, until)
    skipped = (page - 1) * PAGE_SIZE
    return visit.page(
        "incidents/page.html",
        status,
        address=incident_url(listed.incident_id, page),
        incident=listed,
        until=until or _day_to_offer(listed, managing.today(ledger)),
        is_previewed=until is not None or listed.stage is Stage.PROPOSED,
        impact=impact_of(parcels),
        held=sum(each.held and each.perishable for each in parcels),
        parcels=parcels[skipped : skipped + PAGE_SIZE],
        skipped=skipped,
        earlier=page > 1 and incident_url(listed.incident_id, page - 1),
        later=skipped + PAGE_SIZE < len(parcels) and incident_url(listed.incident_id, page + 1),
        today=managing.today(ledger),
        **notes,
    )
