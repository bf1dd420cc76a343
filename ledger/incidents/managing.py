"""Declare an incident, see what it would touch, and decide on its perishables."""

from datetime import date

from ledger.core.store import Ledger
from ledger.queries.incidents import Impact, Listed, Touched, find_incident, impact_of, list_incidents, parcels_in
from playbook.calendar import add_business_days, local_day
from rules.commands import CloseNotice, GiveInstruction, RefusedError
from rules.incidents.commands import DeclareIncident, EndIncident
from rules.incidents.decide import check_incident
from rules.incidents.scope import Scope
from rules.incidents.state import stream_of
from rules.instructions import Instruction, Source
from rules.terms import Stage

_BATCH = 100


def today(ledger: Ledger) -> date:
    return local_day(ledger.policy.calendar, ledger.clock())


def incident(ledger: Ledger, incident_id: str) -> Listed | None:
    with ledger.reading() as connection:
        return find_incident(connection, incident_id)


def parcels_of(ledger: Ledger, listed: Listed, until: date | None = None) -> list[Touched]:
    with ledger.reading() as connection:
        parcels = parcels_in(connection, listed.scope, until or listed.until, today(ledger), listed.incident_id)
    if listed.stage is Stage.ENDED:
        return [each for each in parcels if each.incident_id == listed.incident_id]
    return parcels


def preview(ledger: Ledger, reason: str, scope: Scope, until: date) -> Impact:
    """Raises RefusedError for an incident that could not be declared."""
    check_incident(reason, scope, until, ledger.clock(), ledger.policy)
    with ledger.reading() as connection:
        return impact_of(parcels_in(connection, scope, until, today(ledger)))


def declare(ledger: Ledger, reason: str, scope: Scope, until: date, by: str) -> Listed:
    """Declaring the same again moves its last day, so a repeated request does no harm."""
    with ledger.reading() as connection:
        known = list_incidents(connection)
    live = [each for each in known if each.stage is Stage.PROPOSED or each.stands_on(today(ledger))]
    alike = [each for each in live if each.reason == reason]
    same = next((each.incident_id for each in alike if each.scope == scope), None)
    incident_id = same or "inc_" + ledger.digest(f"{reason}|{scope}|{today(ledger)}|{len(known)}|{by}")[:12]
    ledger.execute(DeclareIncident(incident_id, reason, scope, until, by))

    answered = [each for each in alike if each.stage is Stage.PROPOSED and each.scope.overlaps(scope)]
    ledger.apply([EndIncident(each.incident_id, by) for each in answered if each.incident_id != incident_id])
    declared = incident(ledger, incident_id)
    assert declared
    return declared


def decide_perishables(ledger: Ledger, listed: Listed, replace: bool, by: str) -> tuple[int, list[str]]:
    """Returns how many were settled, and why each of the others was not."""
    held = [each.shipment_id for each in parcels_of(ledger, listed) if each.perishable and each.held]
    last_day = listed.until if listed.stands_on(today(ledger)) else today(ledger)
    day = add_business_days(ledger.policy.calendar, last_day, 1)
    instruction = Instruction(replace=True) if replace else Instruction(day=day)

    left = []
    for start in range(0, len(held), _BATCH):
        commands = [GiveInstruction(each, Source.STAFF, instruction, by) for each in held[start : start + _BATCH]]
        for applied in ledger.apply(commands):
            if isinstance(applied.error, RefusedError):
                left.append(f"{applied.stream_id}: {applied.error}")
            elif applied.error:
                raise applied.error
    if not left:
        ledger.execute(CloseNotice(stream_of(listed.incident_id)))
    return len(held) - len(left), left
