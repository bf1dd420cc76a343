"""Work orders, and rulings on them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from inbox.api.access import TheLedger, needs
from inbox.api.bodies import Body, read_model, takes
from inbox.api.decisions import Decision, find_decisions
from inbox.api.filters import OfExceptions
from inbox.api.paging import DEFAULT_LIMIT, UNKNOWN_AFTER, After, Id, Limit, Page, page_of
from inbox.api.problems import Problem, problems
from inbox.api.rulings import Ruling
from inbox.casefile import request_in
from ledger.access.tokens import Token
from ledger.core.bulk import Row
from ledger.core.store import Ledger
from ledger.queries.listings import order_row, order_rows
from playbook.vocabulary import Priority, Resolution, Situation
from rules.commands import RefusedError, RuleOnWorkOrder, StaleError
from rules.instructions import Instruction
from rules.terms import Verdict

router = APIRouter(prefix="/work-orders", tags=["work orders"], responses=problems(403, 422))

Kind = Literal["blocking", "notice"]


class WorkOrder(BaseModel):
    order_id: str
    revision: int = Field(description="Quote it when deciding.")
    status: Literal["open", "closed"]
    kind: Kind
    priority: Priority
    shipment_id: str
    case_id: str | None
    customer_id: str | None
    triggers: list[str]
    situation: Situation | None
    recommended: Resolution | None
    opened_at: datetime
    due_at: datetime
    overdue: bool
    assignee: str | None
    snoozed_until: datetime | None
    verdict: Verdict | None
    ruled: Resolution | None
    closed_by: str | None
    closed_at: datetime | None
    reason: str | None = Field(description="Of its case. An open set: a policy may add reasons.")
    carrier: str | None
    merchant_id: str | None
    depot_id: str | None
    merchant_order_id: str | None = Field(description="The `order_id` of the parcel's scans.")


class WorkOrderInFull(WorkOrder):
    decision: Decision | None = Field(description="The case's latest: the recommendation, or what was then decided.")
    requested: Instruction | None = Field(description="What the customer asked for, where that waits for a person.")


class Conflict(Problem):
    work_order: WorkOrderInFull = Field(description="As it stands now.")


_CONFLICT: dict[int | str, dict[str, Any]] = {
    409: {"model": Conflict, "description": "The case has changed since that revision, or someone else decided it."}
}


@router.get("", dependencies=[needs("read")])
def list_work_orders(
    ledger: TheLedger,
    scope: OfExceptions,
    status: Literal["open", "closed"] = "open",
    kind: Kind | None = None,
    after: After = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[WorkOrder]:
    """Open ones by priority and then deadline; closed ones in the order that they were closed."""
    closed = status == "closed"
    with ledger.reading() as connection:
        last = order_row(connection, after) if after else None
        if after and (last is None or (closed and last["closed_at"] is None)):
            raise HTTPException(422, UNKNOWN_AFTER)
        blocking = kind == "blocking" if kind else None
        rows = order_rows(connection, scope, ledger.policy.calendar.timezone, closed, blocking, last, limit + 1)
    now = ledger.clock()
    return page_of([WorkOrder(**_fields(row, now)) for row in rows], limit, lambda order: order.order_id)


@router.get("/{order_id}", dependencies=[needs("read")], responses=problems(404))
def get_work_order(order_id: Id, ledger: TheLedger) -> WorkOrderInFull:
    row = _row(ledger, order_id)
    dossier = ledger.dossiers([row["shipment_id"]])[row["shipment_id"]]
    case = dossier.state.case
    latest = [case.decision.decision_id] if case and case.decision and case.case_id == row["case_id"] else []
    decision = next(iter(find_decisions(ledger, latest)), None)
    requested = None if row["closed_at"] else request_in(dossier)
    return WorkOrderInFull(**_fields(row, ledger.clock()), decision=decision, requested=requested)


@router.post(
    "/{order_id}/decision",
    response_model=WorkOrderInFull,
    responses=problems(400, 404, 413) | _CONFLICT,
    openapi_extra=takes(Ruling),
)
def decide_work_order(
    token: Annotated[Token, needs("decide")], order_id: Id, body: Body, ledger: TheLedger
) -> WorkOrderInFull | JSONResponse:
    """The ruling is logged under the token's name, and releases the action and the message."""
    ruling, row = read_model(Ruling, body), _row(ledger, order_id)
    recommended = row["recommended"] if row["blocking"] else None
    try:
        _rule(ledger, row, ruling.as_command(row["shipment_id"], token.name, recommended))
    except StaleError as error:
        conflict = Conflict(detail=str(error), work_order=get_work_order(order_id, ledger))
        return JSONResponse(conflict.model_dump(mode="json"), 409)
    except RefusedError as error:
        raise HTTPException(422, str(error)) from None
    return get_work_order(order_id, ledger)


def _rule(ledger: Ledger, row: Row, command: RuleOnWorkOrder) -> None:
    # A ruling goes to whichever order its shipment has open. The revision ties it to this one, since any
    # later order has a higher revision, and the rules check that again under the lock.
    if row["closed_at"]:
        raise StaleError(f"This work order has already been {row['verdict']}.")
    if command.revision != row["revision"]:
        raise StaleError("The case has changed since that revision. Look at it again.")
    ledger.execute(command)


def _row(ledger: Ledger, order_id: str) -> Row:
    with ledger.reading() as connection:
        if row := order_row(connection, order_id):
            return row
    raise HTTPException(404, "There is no such work order.")


def _fields(row: Row, now: datetime) -> Row:
    return row | {
        "status": "closed" if row["closed_at"] else "open",
        "kind": "blocking" if row["blocking"] else "notice",
        "merchant_order_id": row["parcel_order_id"],
        "triggers": row["triggers"].split(),
        "overdue": row["closed_at"] is None and row["due_at"] <= now,
    }
