"""Incidents: declare one, see what it would touch, move its last day or end it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Annotated, Self

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from inbox.api.access import TheLedger, needs
from inbox.api.bodies import Body, read_model, takes
from inbox.api.paging import NO_NULS, Id
from inbox.api.problems import Problem, problems
from ledger.access.tokens import Token
from ledger.core.store import Ledger
from ledger.incidents import managing
from ledger.queries.incidents import Listed, impact_of, list_incidents
from rules.commands import RefusedError, StaleError
from rules.incidents.commands import EndIncident, SetLastDay
from rules.incidents.scope import MOST_ZIPS, Scope, scope_of
from rules.normalise.limits import MAX_ID_CHARS

router = APIRouter(prefix="/incidents", tags=["incidents"], responses=problems(403, 422))

Name = Annotated[str, Field(max_length=MAX_ID_CHARS, pattern=NO_NULS)]
Decider = Annotated[Token, needs("decide")]
_WRITES = problems(400, 404, 413) | {409: {"model": Problem, "description": "The incident has ended."}}


class LastDay(BaseModel):
    model_config = ConfigDict(extra="forbid")

    until: date = Field(description="The last day on which nothing is delivered.")


class Declaration(LastDay):
    reason: Name = Field(description="A reason that the policy handles as a delay, such as weather.")
    zips: list[Name] | None = Field(default=None, max_length=MOST_ZIPS, description="Or their first three digits.")
    depot_id: Name | None = None
    carrier: Name | None = None

    def scope(self) -> Scope:
        return scope_of(self.zips or (), self.depot_id, self.carrier)


class Impact(BaseModel):
    parcels: int
    promises: int
    texts: int
    perishables: int


class Incident(BaseModel):
    incident_id: str
    stage: str = Field(description="proposed, declared or ended. It is an open set.")
    reason: str
    until: date
    zips: list[str]
    depot_id: str | None
    carrier: str | None
    by: str | None
    opened_at: datetime

    @classmethod
    def of(cls, listed: Listed, **more: object) -> Self:
        return cls.model_validate({**listed._asdict(), **listed.scope.model_dump(), **more})


class IncidentInFull(Incident):
    impact: Impact


class Incidents(BaseModel):
    items: list[Incident]


@router.get("", dependencies=[needs("read")], name="list_incidents")
def list_(ledger: TheLedger) -> Incidents:
    """The latest 200, newest first."""
    with ledger.reading() as connection:
        return Incidents(items=list(map(Incident.of, list_incidents(connection))))


@router.post("", status_code=201, responses=problems(400, 413), openapi_extra=takes(Declaration))
def declare_incident(token: Decider, body: Body, ledger: TheLedger) -> IncidentInFull:
    """Its parcels are brought into line in the background. The same reason and scope again moves the last day."""
    asked = read_model(Declaration, body)
    with _refusals():
        listed = managing.declare(ledger, asked.reason, asked.scope(), asked.until, token.name)
    return _in_full(ledger, listed.incident_id)


@router.post("/preview", dependencies=[needs("decide")], responses=problems(400, 413), openapi_extra=takes(Declaration))
def preview_incident(body: Body, ledger: TheLedger) -> Impact:
    """What declaring it would touch. Nothing changes."""
    asked = read_model(Declaration, body)
    with _refusals():
        return Impact(**managing.preview(ledger, asked.reason, asked.scope(), asked.until)._asdict())


@router.get("/{incident_id}", dependencies=[needs("read")], responses=problems(404))
def get_incident(incident_id: Id, ledger: TheLedger) -> IncidentInFull:
    return _in_full(ledger, incident_id)


@router.patch("/{incident_id}", responses=_WRITES, openapi_extra=takes(LastDay))
def set_last_day(token: Decider, incident_id: Id, body: Body, ledger: TheLedger) -> IncidentInFull:
    """Confirms one that is proposed, or moves the last day of one that stands."""
    until = read_model(LastDay, body).until
    _find(ledger, incident_id)
    with _refusals():
        ledger.execute(SetLastDay(incident_id, until, token.name))
    return _in_full(ledger, incident_id)


@router.delete("/{incident_id}", responses=problems(404))
def end_incident(token: Decider, incident_id: Id, ledger: TheLedger) -> IncidentInFull:
    """Ends one that stands, or turns down one that is proposed. It stays on record."""
    _find(ledger, incident_id)
    ledger.execute(EndIncident(incident_id, token.name))
    return _in_full(ledger, incident_id)


def _find(ledger: Ledger, incident_id: str) -> Listed:
    if listed := managing.incident(ledger, incident_id):
        return listed
    raise HTTPException(404, "There is no such incident.")


def _in_full(ledger: Ledger, incident_id: str) -> IncidentInFull:
    listed = _find(ledger, incident_id)
    return IncidentInFull.of(listed, impact=impact_of(managing.parcels_of(ledger, listed))._asdict())


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise HTTPException(409 if isinstance(error, StaleError) else 422, str(error)) from None
