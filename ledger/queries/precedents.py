"""What bears on a case from outside it: the customer's other cases, and how people ruled on its like."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import Connection, select

from ledger.privacy.texts import written_at
from ledger.tables.projections import cases, work_orders
from rules.terms import Verdict

RULINGS_COUNTED = 100
RULINGS_QUOTED = 3
CASES_SHOWN = 6


class OtherCase(NamedTuple):
    shipment_id: str
    reason: str | None
    opened_at: datetime
    ending: str | None


class PastRuling(NamedTuple):
    shipment_id: str
    verdict: Verdict
    resolution: str | None
    holds: bool
    by: str
    at: datetime
    reason: str | None


class Precedents(NamedTuple):
    tally: Counter[tuple[Verdict, str | None, bool]]  # by verdict, resolution and whether it was a hold
    quoted: list[PastRuling]  # the latest, those with a reason first


def other_cases(connection: Connection, customer_id: str, but: str | None) -> list[OtherCase]:
    query = select(*(cases.c[field] for field in OtherCase._fields)).where(
        cases.c.customer_id == customer_id, cases.c.case_id.is_distinct_from(but)
    )
    return [OtherCase(*row) for row in connection.execute(query.order_by(cases.c.opened_at.desc()).limit(CASES_SHOWN))]


def precedents(connection: Connection, situation: str, blocking: bool, but: str) -> Precedents:
    """The latest rulings on other shipments in the same situation."""
    order = work_orders.c
    holds = order.ruled_hold | (order.recommends_hold & (order.verdict == Verdict.ACKNOWLEDGED))
    query = (
        select(order.shipment_id, order.verdict, order.ruled, holds, order.closed_by, order.closed_at)
        .add_columns(written_at(order.shipment_id, order.version))
        .where(order.situation == situation, order.blocking == blocking, order.closed_at.is_not(None))
        .where(order.closed_by.is_not(None), order.shipment_id != but)
        .order_by(order.closed_at.desc())
        .limit(RULINGS_COUNTED)
    )
    rulings = [
        PastRuling(shipment_id, Verdict(verdict), ruled, held, by, at, from_json(said).get("reason") if said else None)
        for shipment_id, verdict, ruled, held, by, at, said in connection.execute(query)
    ]
    tally = Counter((ruling.verdict, ruling.resolution, ruling.holds) for ruling in rulings)
    return Precedents(tally, sorted(rulings, key=lambda ruling: not ruling.reason)[:RULINGS_QUOTED])
