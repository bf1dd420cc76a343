"""The record of one row, as `run`, `export` and the API give it. Its fields are public."""

from typing import Any

from ledger.core.intake import Taken
from ledger.queries.decisions import StoredDecision
from playbook.vocabulary import Outcome, Resolution
from rules.advice import DecidedBy
from rules.inputs import Scan
from rules.terms import Parcel

Record = dict[str, Any]

_HAVE_FIELDS_OF_THEIR_OWN = {"reasons", "day", "from_a_carrier"}
_OF_NO_SCAN = dict.fromkeys(
    ("at", "status", "reason", "by", "carrier", "customer_id", "merchant_id", "order_id", "depot_id")
)


def record_of(line: int | None, taken: Taken) -> Record:
    """For a row that led to no decision."""
    return {
        "line": line,
        "shipment_id": taken.shipment_id,
        "case_id": taken.case_id,
        "outcome": taken.outcome,
        "priority": None,
        "resolution": Resolution.NOT_APPLICABLE,
        "steps": [],
        "locker_id": None,
        "lockers": [],
        "credit": 0,
        "escalated": False,
        "triggers": [],
        "work_order": None,
        "channel": None,
        "tone": None,
        "message": None,
        "facts": {},
        "clauses": [],
        "decided_by": DecidedBy.RULES,
        "warnings": list(taken.warnings),
        "error": taken.error,
        **(_of_its_scan(taken.scan, taken.parcel) if taken.scan else _OF_NO_SCAN),
    }


def _of_its_scan(scan: Scan, parcel: Parcel) -> Record:
    return {
        "at": scan.at.isoformat(),
        "status": scan.status,
        "reason": scan.reason,
        "by": None,
        "carrier": scan.carrier or parcel.carrier,
        "customer_id": scan.customer_id or parcel.customer_id,
        "merchant_id": scan.merchant_id or parcel.merchant_id,
        "order_id": scan.order_id or parcel.order_id,
        "depot_id": scan.depot_id or parcel.depot_id,
    }


COLUMNS = tuple(record_of(None, Taken(Outcome.ROUTINE, None)))


def decision_record(line: int | None, stored: StoredDecision) -> Record:
    shipment_id, decision, message, _, ids, status = stored
    plan, parcel = decision.plan, decision.snapshot
    warnings = decision.exception.warnings if decision.exception else ()
    counts = {"attempts": parcel.attempts, "history": parcel.history, "doubt": decision.opinion.doubt}
    return record_of(line, Taken(Outcome.EXCEPTION, shipment_id, decision.case_id, warnings=warnings)) | {
        "priority": plan.priority,
        "resolution": plan.resolution,
        "steps": list(plan.steps),
        "locker_id": plan.locker_id,
        "lockers": [verdict.model_dump() for verdict in plan.lockers],
        "credit": plan.credit,
        "escalated": plan.escalated,
        "triggers": list(plan.triggers),
        "work_order": plan.work_order,
        "channel": message and message.channel,
        "tone": message and message.tone,
        "message": message and message.text,
        "facts": {
            "situation": plan.situation,
            **decision.facts.model_dump(exclude=_HAVE_FIELDS_OF_THEIR_OWN),
            **counts,
        },
        "clauses": list(plan.clauses),
        "decided_by": decision.decided_by,
        "at": (decision.exception or decision).at.isoformat(),
        "status": status,
        "reason": plan.reason,
        "by": plan.by.isoformat() if plan.by else None,
        **ids._asdict(),
    }
