"""Cases in which a parcel was lost or damaged."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from ledger.queries.scope import Scope
from ledger.tables.projections import cases, decisions
from playbook.reasons import NOT_RECEIVED, Handling
from playbook.schema import Policy
from rules.terms import Ending

_CLAIMABLE = frozenset(
    {
        *(Handling.LOST, Handling.MISDELIVERED),
        *(Handling.MINOR_DAMAGE, Handling.MODERATE_DAMAGE, Handling.SEVERE_DAMAGE, Handling.UNKNOWN_DAMAGE),
    }
)
_ALSO_CLAIMABLE = (NOT_RECEIVED, "cooling_failed")


class ClaimedCase(NamedTuple):
    case_id: str
    shipment_id: str
    merchant_id: str | None
    depot_id: str | None
    carrier: str | None
    driver_id: str | None
    credited: float
    opened_at: datetime
    closed_at: datetime | None
    ending: str | None
    reason: str | None  # the latest loss or damage, whatever else went wrong


def claimed_cases(
    connection: Connection, scope: Scope, policy: Policy, limit: int | None, offset: int
) -> list[ClaimedCase]:
    query = _claims(scope, policy).order_by(cases.c.opened_at.desc(), cases.c.case_id).limit(limit).offset(offset)
    return [ClaimedCase(*row) for row in connection.execute(query)]


def count_claims(connection: Connection, scope: Scope, policy: Policy) -> int:
    return connection.scalar(select(func.count()).select_from(_claims(scope, policy).subquery())) or 0


def _claims(scope: Scope, policy: Policy) -> Select[*tuple[Any, ...]]:
    reasons = [name for name, reason in policy.reasons.items() if reason.handling in _CLAIMABLE]
    its_decisions = select(decisions.c.reason).where(
        decisions.c.case_id == cases.c.case_id, decisions.c.reason.in_([*reasons, *_ALSO_CLAIMABLE])
    )
    reason = its_decisions.order_by(decisions.c.version.desc()).limit(1).scalar_subquery()
    return select(*(cases.c[field] for field in ClaimedCase._fields[:-1]), reason).where(
        scope.on_its_days(cases.c.opened_on),
        *scope._replace(reason=None).rows_of(cases),
        cases.c.ending.is_distinct_from(Ending.DISMISSED) | cases.c.write_off.is_not(None),
        reason == scope.reason if scope.reason else reason.is_not(None),
    )
