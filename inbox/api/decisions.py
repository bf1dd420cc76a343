"""Decisions, as the record that `run` and `export` give."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, HTTPException, Query
from pydantic import AwareDatetime, BaseModel, Field

from inbox.api.access import TheLedger, needs
from inbox.api.filters import OfExceptions
from inbox.api.paging import DEFAULT_LIMIT, UNKNOWN_AFTER, After, Id, Limit, Page, page_of
from inbox.api.problems import problems
from ledger.core.store import Ledger
from ledger.queries.decisions import StoredDecision, decisions_by_id, each_decision
from ledger.queries.records import decision_record
from playbook.vocabulary import Channel, Priority, Resolution, Status, Step, Tone
from rules.advice import DecidedBy
from rules.normalise.limits import YEARS
from rules.policy.plan import LockerVerdict

router = APIRouter(tags=["read"], dependencies=[needs("read")], responses=problems(403, 422))

_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC) for year in (YEARS.start - 1, YEARS.stop + 1))


class Decision(BaseModel):
    decision_id: str
    occurred_at: datetime
    shipment_id: str
    case_id: str
    priority: Priority
    resolution: Resolution = Field(description="Under a blocking work order, the recommendation.")
    steps: list[Step]
    locker_id: str | None
    lockers: list[LockerVerdict]
    credit: float
    escalated: bool
    triggers: list[str]
    work_order: Literal["blocking", "notice"] | None
    channel: Channel | None
    tone: Tone | None
    message: str | None = Field(description="Null if none was drafted, or it has been erased.")
    facts: dict[str, Any]
    clauses: list[str]
    decided_by: DecidedBy
    warnings: list[str]
    at: datetime = Field(description="Of the scan behind it, if there is one, and otherwise of the decision.")
    status: Status | None = Field(description="Of the scan behind it, if there is one.")
    reason: str = Field(description="An open set: a policy may add reasons.")
    by: date | None = Field(description="The next delivery, the pickup deadline or the day that the parcel goes back.")
    carrier: str | None
    customer_id: str | None
    merchant_id: str | None
    order_id: str | None
    depot_id: str | None

    @classmethod
    def of(cls, stored: StoredDecision) -> Self:
        own = {"decision_id": stored.decision.decision_id, "occurred_at": stored.decision.at}
        return cls.model_validate(decision_record(None, stored) | own)


@router.get("/decisions")
def list_decisions(
    ledger: TheLedger,
    scope: OfExceptions,
    since: Annotated[AwareDatetime | None, Query(description="Only those that occurred then or later.")] = None,
    after: After = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[Decision]:
    """Oldest first, by the time of the scan or ruling behind each."""
    if after and not find_decisions(ledger, [after]):
        raise HTTPException(422, UNKNOWN_AFTER)
    since = since and min(max(since, _EARLIEST), _LATEST)  # the calendar's first and last days overflow in UTC
    with ledger.reading() as connection:
        stored = each_decision(connection, since, after, limit + 1, scope, ledger.policy.calendar.timezone)
        found = list(map(Decision.of, stored))
    return page_of(found, limit, lambda decision: decision.decision_id)


@router.get("/decisions/{decision_id}", responses=problems(404))
def get_decision(decision_id: Id, ledger: TheLedger) -> Decision:
    for decision in find_decisions(ledger, [decision_id]):
        return decision
    raise HTTPException(404, "There is no such decision, or it has not been made yet.")


def find_decisions(ledger: Ledger, ids: list[str]) -> list[Decision]:
    """Those that exist, in the order asked for."""
    with ledger.reading() as connection:
        found = decisions_by_id(connection, ids)
    return [Decision.of(found[each]) for each in ids if each in found]
