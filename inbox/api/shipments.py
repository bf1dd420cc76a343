"""Where shipments stand, and how each got there."""

from datetime import datetime

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from inbox.api.access import TheLedger, needs
from inbox.api.decisions import Decision, find_decisions
from inbox.api.filters import OfParcels
from inbox.api.paging import DEFAULT_LIMIT, After, Id, Limit, Page, page_of
from inbox.api.problems import problems
from ledger.core.log import Entry
from ledger.queries.listings import shipment_rows
from playbook.vocabulary import Package, Size, Status
from rules.cases.evolve import replay
from rules.cases.state import Case as CaseState
from rules.events import Decided
from rules.terms import Ending
from rules.timeline import tell

router = APIRouter(tags=["read"], dependencies=[needs("read")], responses=problems(403, 422))


class Shipment(BaseModel):
    shipment_id: str
    customer_id: str | None
    status: Status | None = Field(description="Null until its first scan.")
    attempts: int
    last_scan_at: datetime | None
    carrier: str | None
    merchant_id: str | None
    depot_id: str | None = Field(description="As a scan or the shipments list gave it.")


class Case(BaseModel):
    case_id: str
    opened_at: datetime
    closed_at: datetime | None
    ending: Ending | None
    reason: str | None = Field(description="Of its latest decision. An open set.")


class Happening(BaseModel):
    event: str
    occurred_at: datetime
    recorded_at: datetime
    summary: str = Field(description="For people: the wording may change.")
    text: str | None = Field(description="The note, message, reply or comment, unless it has been erased.")


class ShipmentInFull(Shipment):
    zip_code: str | None
    package_type: Package | None
    package_size: Size | None
    merchant_order_id: str | None = Field(description="The `order_id` of its scans.")
    revision: int = Field(description="Quote it with an instruction, to be refused if the parcel has moved on.")
    case: Case | None = Field(description="The latest.")
    order_id: str | None = Field(description="The open work order.")
    decisions: list[Decision]
    timeline: list[Happening]


@router.get("/shipments")
def list_shipments(
    ledger: TheLedger, scope: OfParcels, after: After = None, limit: Limit = DEFAULT_LIMIT
) -> Page[Shipment]:
    """In the order of their ids."""
    with ledger.reading() as connection:
        found = list(map(Shipment.model_validate, shipment_rows(connection, scope, after, limit + 1)))
    return page_of(found, limit, lambda shipment: shipment.shipment_id)


@router.get("/shipments/{shipment_id:path}", responses=problems(404))
def get_shipment(shipment_id: Id, ledger: TheLedger) -> ShipmentInFull:
    history = ledger.history(shipment_id)
    if not history:
        raise HTTPException(404, "There is no such shipment.")
    events = [entry.event for entry in history]
    state = replay(shipment_id, events)  # a notice about the desk has a work order, and nothing else
    parcel, scans, progress = state.parcel, state.tracking.scans, state.tracking.progress
    return ShipmentInFull(
        shipment_id=shipment_id,
        customer_id=parcel.customer_id,
        status=progress.status,
        attempts=state.attempts,
        last_scan_at=scans[-1].at if scans else None,
        zip_code=parcel.zip_code,
        package_type=parcel.package,
        package_size=parcel.size,
        carrier=parcel.carrier,
        merchant_id=parcel.merchant_id,
        depot_id=parcel.depot_id,
        merchant_order_id=parcel.order_id,
        revision=state.revision,
        case=_case(state.case) if state.case else None,
        order_id=state.open_order.order_id if state.open_order else None,
        decisions=find_decisions(ledger, [event.decision_id for event in events if isinstance(event, Decided)]),
        timeline=list(map(_happening, history)),
    )


def _case(case: CaseState) -> Case:
    reason = case.decision.plan.reason if case.decision else None
    return Case.model_validate({**case._asdict(), "reason": reason})


def _happening(entry: Entry) -> Happening:
    event, (summary, text) = entry.event, tell(entry.event)
    return Happening(event=event.name, occurred_at=event.at, recorded_at=entry.recorded_at, summary=summary, text=text)
