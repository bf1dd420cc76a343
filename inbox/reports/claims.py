"""The claims list: each lost or damaged parcel, with what a claim on its carrier has to state."""

from datetime import date, datetime, tzinfo
from typing import NamedTuple

from ledger.core.log import Entry
from ledger.core.store import Ledger
from ledger.queries.claims import ClaimedCase, claimed_cases
from ledger.queries.scope import Scope
from playbook.vocabulary import Outcome
from rules import events as e
from rules.cases.evolve import replay
from rules.labels import label


class Claim(NamedTuple):
    shipment_id: str
    case_id: str
    merchant_id: str | None
    order_id: str | None
    carrier: str | None
    depot_id: str | None
    driver_id: str | None
    reason: str | None
    value: float | None
    credited: float
    first_scanned_on: date | None
    reported_on: date
    last_scanned_on: date | None
    settled_on: date | None
    ending: str | None
    evidence: list[str]  # scans and replies, oldest first; without their words once those are erased


def claims_in(ledger: Ledger, scope: Scope, limit: int | None = None, offset: int = 0) -> list[Claim]:
    """The latest first."""
    with ledger.reading() as connection:
        found = claimed_cases(connection, scope, ledger.policy, limit, offset)
    zone = ledger.policy.calendar.timezone
    return [_claim(case, ledger.history(case.shipment_id), zone) for case in found]


def _claim(case: ClaimedCase, history: list[Entry], zone: tzinfo) -> Claim:
    def day_of(at: datetime) -> date:
        return at.astimezone(zone).date()

    events = [entry.event for entry in history]
    state = replay(case.shipment_id, events)
    scans = state.tracking.scans
    return Claim(
        shipment_id=case.shipment_id,
        case_id=case.case_id,
        merchant_id=case.merchant_id,
        order_id=state.parcel.order_id,
        carrier=case.carrier,
        depot_id=case.depot_id,
        driver_id=case.driver_id,
        reason=case.reason,
        value=state.parcel.value,
        credited=case.credited,
        first_scanned_on=day_of(scans[0].at) if scans else None,
        reported_on=day_of(case.opened_at),
        last_scanned_on=day_of(scans[-1].at) if scans else None,
        settled_on=day_of(case.closed_at) if case.closed_at else None,
        ending=case.ending,
        evidence=[_in_words(event, zone) for event in _evidence(case, events)],
    )


def _evidence(case: ClaimedCase, events: list[e.Event]) -> list[e.ScanRecorded | e.ReplyReceived]:
    """The last scan before the trouble, and then each report of it."""
    in_order = sorted(events, key=lambda event: event.at)
    scans = [
        event for event in in_order if isinstance(event, e.ScanRecorded) and event.outcome is not Outcome.DUPLICATE
    ]
    before = [scan for scan in scans if scan.at < case.opened_at]
    reports = [scan for scan in scans if scan.outcome is Outcome.EXCEPTION]
    replies = [event for event in in_order if isinstance(event, e.ReplyReceived)]
    said: list[e.ScanRecorded | e.ReplyReceived] = [*reports, *replies]
    during = [each for each in said if case.opened_at <= each.at <= (case.closed_at or each.at)]
    return [*before[-1:], *sorted(during, key=lambda event: event.at)]


def _in_words(event: e.ScanRecorded | e.ReplyReceived, zone: tzinfo) -> str:
    texts = event.texts or {}
    source = label(event.status) if isinstance(event, e.ScanRecorded) else "The customer"
    heading = f"{event.at.astimezone(zone):%Y-%m-%d %H:%M} {source}"
    words = texts.get("note") or texts.get("reply")
    return f"{heading}: {words}" if words else heading
