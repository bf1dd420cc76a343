"""Read incidents."""

from datetime import date

from sqlalchemy import Connection, select

from ledger.tables.projections import incidents
from rules.incidents.scope import Scope
from rules.policy.plan import Closure

_incident = incidents.c


def standing_incidents(connection: Connection, today: date) -> list[tuple[Scope, Closure]]:
    """Those that last longest come first."""
    query = select(incidents).where(_incident.stage == "declared", _incident.until >= today.isoformat())
    return [
        (Scope.model_validate_json(row.scope), Closure(incident_id=row.incident_id, reason=row.reason, until=row.until))
        for row in connection.execute(query.order_by(_incident.until.desc(), _incident.incident_id))
    ]
