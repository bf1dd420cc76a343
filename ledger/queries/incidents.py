"""Read incidents, and the parcels that they touch."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from ledger.tables.projections import cases, depot_zips, incidents, shipments
from playbook.vocabulary import AT_THE_DOOR, DELAYS, Situation
from rules.cases.phases import MOVING, Phase
from rules.incidents.scope import Scope
from rules.normalise.postcodes import areas_of
from rules.policy.plan import Closure
from rules.terms import Stage

_incident = incidents.c
_NEEDS_NO_TRIP = ("DELIVERED", "READY_FOR_PICKUP", "COLLECTED", "RETURNING", "RETURNED")


class Listed(NamedTuple):
    incident_id: str
    stage: Stage
    reason: str
    scope: Scope
    until: date
    by: str | None  # who last changed it
    opened_at: datetime
    changed_at: datetime

    def stands_on(self, today: date) -> bool:
        return self.stage is Stage.DECLARED and self.until >= today


class Touched(NamedTuple):
    shipment_id: str
    customer_id: str | None
    zip_code: str | None
    day: str | None  # that was promised
    perishable: bool = False
    held: bool = False
    incident_id: str | None = None  # that it has been brought into line with
    opened_at: datetime | None = None  # of its case


class Impact(NamedTuple):
    parcels: int
    promises: int  # of a day inside the incident
    texts: int
    perishables: int


def standing_incidents(connection: Connection, today: date) -> list[tuple[Scope, Closure]]:
    """Those that last longest come first."""
    query = select(incidents).where(_incident.stage == Stage.DECLARED, _incident.until >= today.isoformat())
    found = map(_listed, connection.execute(query.order_by(_incident.until.desc(), _incident.incident_id)))
    return [(each.scope, Closure(incident_id=each.incident_id, reason=each.reason, until=each.until)) for each in found]


def list_incidents(connection: Connection, limit: int = 200) -> list[Listed]:
    """The latest first."""
    query = select(incidents).where(_incident.version > 0).order_by(_incident.opened_at.desc(), _incident.incident_id)
    return list(map(_listed, connection.execute(query.limit(limit))))


def find_incident(connection: Connection, incident_id: str) -> Listed | None:
    row = connection.execute(select(incidents).where(_incident.incident_id == incident_id)).first()
    return _listed(row) if row else None


def parcels_in(connection: Connection, scope: Scope, until: date, today: date, incident_id: str = "") -> list[Touched]:
    """Those that wait for a day inside it, and those already moved past it. Perishables come first."""
    found = {each.shipment_id: each for each in _promised_by_the_list(connection, scope, until, today)}
    for each in _with_a_case(connection, scope):
        found.pop(each.shipment_id, None)
        is_inside = each.day is None or each.day <= until.isoformat()
        if each.incident_id == incident_id or (is_inside and not each.held):
            found[each.shipment_id] = each
    return sorted(found.values(), key=lambda each: (not each.perishable, each.shipment_id))


def impact_of(parcels: list[Touched]) -> Impact:
    """A customer with several parcels is told once."""
    return Impact(
        parcels=len(parcels),
        promises=sum(each.day is not None for each in parcels),
        texts=len({each.customer_id for each in parcels if each.customer_id}),
        perishables=sum(each.perishable for each in parcels),
    )


def _with_a_case(connection: Connection, scope: Scope) -> Iterator[Touched]:
    case = cases.c
    is_waiting_for_a_day = case.phase.in_(sorted(MOVING)) & case.resolution.in_(("RESCHEDULE", "REPLACE"))
    is_about_the_trip = case.situation.in_(sorted(DELAYS | AT_THE_DOOR)) | case.due_day.is_not(None)
    # A scuff leaves standing whatever day was promised before it.
    is_scuffed = case.phase.in_(sorted(MOVING)) & (case.situation == Situation.MINOR_DAMAGE)
    may_be_touched = (is_waiting_for_a_day & is_about_the_trip) | is_scuffed | case.incident_id.is_not(None)
    query = select(cases).where(case.closed_at.is_(None), may_be_touched)
    depots = _depots_by_area(connection)
    for row in connection.execute(query):
        if _is_inside(scope, row, depots):
            day = row.due_day if row.resolution == "RESCHEDULE" else None
            is_held = row.phase == Phase.HELD
            whose = (row.shipment_id, row.customer_id, row.zip_code)
            yield Touched(*whose, day, bool(row.perishable), is_held, row.incident_id, row.opened_at)


def _promised_by_the_list(connection: Connection, scope: Scope, until: date, today: date) -> Iterator[Touched]:
    shipment = shipments.c
    is_under_way = shipment.status.is_(None) | shipment.status.not_in(_NEEDS_NO_TRIP)
    query = select(shipments).where(shipment.promised_by.between(today.isoformat(), until.isoformat()), is_under_way)
    depots = _depots_by_area(connection)
    for row in connection.execute(query):
        if _is_inside(scope, row, depots):
            yield Touched(row.shipment_id, row.customer_id, row.zip_code, row.promised_by)


def _depots_by_area(connection: Connection) -> dict[str, str]:
    query = select(depot_zips.c.zip_code, depot_zips.c.depot_id).order_by(depot_zips.c.depot_id.desc())
    return dict(connection.execute(query).all())


def _is_inside(scope: Scope, row: Row[*tuple[Any, ...]], depots: dict[str, str]) -> bool:
    by_zip = (depots[area] for area in areas_of(row.zip_code) if area in depots)
    return scope.covers(row.zip_code, row.depot_id or next(by_zip, None), row.carrier)


def _listed(row: Row[*tuple[Any, ...]]) -> Listed:
    scope, until = Scope.model_validate_json(row.scope), date.fromisoformat(row.until)
    return Listed(
        row.incident_id, Stage(row.stage), row.reason, scope, until, row.declared_by, row.opened_at, row.changed_at
    )
