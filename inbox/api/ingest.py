"""Scans and reference data in, with a result for each row."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from inbox.api.access import TheIntake, needs
from inbox.api.bodies import MAX_ROWS, Body, rows_in
from inbox.api.problems import problems
from ledger.access.tokens import Token
from ledger.core.holds import hold, release
from ledger.core.intake import Intake, Kind, Reference, ReferenceKind
from ledger.core.rejections import Origin
from playbook.vocabulary import Outcome
from rules.inputs import SCAN_COLUMNS, Customer, Depot, Locker, Rejection
from rules.normalise import Parsed
from rules.normalise.columns import REQUIRED

router = APIRouter(tags=["ingest"], dependencies=[needs("ingest")], responses=problems(400, 403, 413, 422))

_SHIPMENT_COLUMNS = (
    *("shipment_id", "customer_id", "delivery_address", "zip_code", "package_type", "package_size", "carrier"),
)

CatchingUp = Annotated[
    bool | None,
    Query(
        description="`true` holds timers, messages and actions for 10 minutes, while a backlog is posted. "
        "`false` ends this token's hold once these rows are committed."
    ),
]


class ScanResult(BaseModel):
    outcome: Outcome
    shipment_id: str | None
    case_id: str | None
    decision_id: str | None = Field(description="For an exception: where its decision will be, once it is made.")
    warnings: list[str]
    error: str | None


class ScanResults(BaseModel):
    accepted: int
    rejected: int
    results: list[ScanResult] = Field(description="One for each row, in the order sent.")


class UpdateResult(BaseModel):
    outcome: Literal["accepted", "rejected"]
    warnings: list[str] = []
    error: str | None = None


class UpdateResults(BaseModel):
    accepted: int
    rejected: int
    changed: int = Field(description="Accepted rows that differed from what was on file.")
    results: list[UpdateResult] = Field(description="One for each row, in the order sent.")


def _takes(kind: Kind, columns: Iterable[str], **example: object) -> dict[str, Any]:
    row = {
        "type": "object",
        "required": list(REQUIRED[kind]),
        "properties": {column: {} if column == "serves_zips" else _CELL for column in columns},
    }
    rows = {"type": "array", "items": row, "maxItems": MAX_ROWS}
    wrapped = {"type": "object", "required": [kind], "properties": {kind: rows}}
    content = {"schema": {"anyOf": [row, rows, wrapped]}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


_CELL = {"type": ["string", "number", "boolean", "null"]}
_SCANS = _takes("scans", SCAN_COLUMNS, shipment_id="S1", timestamp="2026-03-03T09:00:00Z", status_code="ATTEMPTED")
_CUSTOMERS = _takes("customers", Customer.model_fields, customer_id="C1", tier="VIP")
_SHIPMENTS = _takes("shipments", _SHIPMENT_COLUMNS, shipment_id="S1", customer_id="C1")
_DEPOTS = _takes("depots", Depot.model_fields, depot_id="D1", address="2 Canal Road", operating_hours="8AM-6PM")
_LOCKERS = _takes(
    "lockers",
    Locker.model_fields,
    locker_id="L1",
    address="5 Market Square",
    zip_code="60601",
    capacity_status="AVAILABLE",
    operating_hours="6AM-10PM",
    max_package_size="LARGE",
)


@router.post("/scans", openapi_extra=_SCANS)
def post_scans(
    token: Annotated[Token, needs("ingest")], body: Body, intake: TheIntake, catching_up: CatchingUp = None
) -> ScanResults:
    """The answer comes once every row is committed. Sending the same rows again changes nothing."""
    rows = [intake.prepare(intake.read_scan(row)) for row in rows_in(body, "scans")]
    loader = f"token:{token.name}"
    if catching_up:
        hold(intake.ledger, loader)
    taken = intake.take_scans([(_origin(index), row) for index, row in enumerate(rows)])
    if catching_up is False:  # not when it is left out, since today's scans may be coming in under the same token
        release(intake.ledger, loader)
    rejected = sum(each.outcome is Outcome.REJECTED for each in taken)
    results = [ScanResult(**each._asdict()) for each in taken]
    return ScanResults(accepted=len(taken) - rejected, rejected=rejected, results=results)


@router.post("/customers", openapi_extra=_CUSTOMERS)
def update_customers(body: Body, intake: TheIntake) -> UpdateResults:
    """A field that is left out keeps its value, and null clears it."""
    return _update(intake, "customers", body)


@router.post("/lockers", openapi_extra=_LOCKERS)
def update_lockers(body: Body, intake: TheIntake) -> UpdateResults:
    """An optional field that is left out keeps its value."""
    return _update(intake, "lockers", body)


@router.post("/depots", openapi_extra=_DEPOTS)
def update_depots(body: Body, intake: TheIntake) -> UpdateResults:
    """An optional field that is left out keeps its value."""
    return _update(intake, "depots", body)


@router.post("/shipments", openapi_extra=_SHIPMENTS)
def update_shipments(body: Body, intake: TheIntake) -> UpdateResults:
    """Parcel details, for scans that leave them out."""
    return _update(intake, "shipments", body)


def _update(intake: Intake, kind: ReferenceKind, body: bytes) -> UpdateResults:
    rows = [intake.read_reference(kind, row) for row in rows_in(body, kind)]
    values = [row if isinstance(row, Rejection) else row.value for row in rows]
    changed = intake.take_reference(kind, [(_origin(index), value) for index, value in enumerate(values)])
    rejected = sum(isinstance(row, Rejection) for row in rows)
    results = list(map(_result, rows))
    return UpdateResults(accepted=len(rows) - rejected, rejected=rejected, changed=changed, results=results)


def _result(row: Parsed[Reference] | Rejection) -> UpdateResult:
    if isinstance(row, Rejection):
        return UpdateResult(outcome="rejected", error=row.cause)
    return UpdateResult(outcome="accepted", warnings=list(row.warnings))


def _origin(index: int) -> Origin:
    return Origin("api", f"row {index + 1}")
