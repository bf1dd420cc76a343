"""One parcel's history, as a payload repeats it, made into scans that are known again the next time."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from playbook.calendar import local_day
from playbook.reasons import AWAITING_PICKUP, INFORMATIONAL
from playbook.vocabulary import Status
from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import Normaliser, UnreadableError, rejection
from rules.normalise.columns import UNREAD
from rules.normalise.errors import unquoted
from rules.normalise.text import line
from streams.feeds.payloads import Parcel

_FURTHEST_ESTIMATE = timedelta(days=90)
_NAMES_THE_PARCEL = frozenset({"shipment_id", "carrier"})


@dataclass(frozen=True)
class History:
    parcel: Parcel
    details: ShipmentDetails | None
    scans: list[Scan | Rejection]  # rejections, then scans from oldest to newest
    notes: list[str]

    @property
    def shipment_id(self) -> str | None:
        return next((scan.shipment_id for scan in self.scans), None)

    @property
    def last_seen(self) -> float:
        return max((scan.at.timestamp() for scan in self.scans if isinstance(scan, Scan)), default=0)


def read_history(parcel: Parcel, normaliser: Normaliser, now: datetime) -> History:
    if parcel.error:
        named = {name: value for name, value in parcel.fields.items() if name in _NAMES_THE_PARCEL}
        return History(parcel, None, [rejection(parcel.error, named | {UNREAD: parcel.error})], [])
    rejected: list[Rejection] = []
    scans: list[Scan] = []
    for row in parcel.scans:
        try:
            scans.append(_with_identity(normaliser.scan(row, now)))
        except UnreadableError as error:
            rejected.append(rejection(error, row))
    scans.sort(key=lambda scan: (scan.at, scan.status.rank))
    notes = [] if parcel.scans else ["A parcel has no scans yet."]
    _add_latest_news(scans, parcel, normaliser)
    return History(parcel, _details(parcel, normaliser, notes), [*rejected, *scans], notes)


def _with_identity(scan: Scan) -> Scan:
    """From what the carrier said, so that the scan is still known if its code is later given another meaning."""
    if scan.event_id or not scan.code:
        return scan
    said = f"{scan.at.timestamp()}\x1f{scan.code}\x1f{scan.note}"
    return scan._replace(event_id=sha256(said.encode()).hexdigest()[:16])


def _details(parcel: Parcel, normaliser: Normaliser, notes: list[str]) -> ShipmentDetails | None:
    """The scans are worth having without them."""
    if "shipment_id" not in parcel.fields:
        return None
    try:
        parsed = normaliser.shipment(parcel.fields)
    except UnreadableError as error:
        notes.append(f"A parcel's details were left out: {unquoted(str(error))}")
        return None
    notes += map(unquoted, parsed.warnings)
    # A payload only adds: what it lacks or garbles must not clear what a shipments list gave.
    known = parsed.value.model_dump(exclude_none=True)
    return None if known.keys() <= _NAMES_THE_PARCEL else ShipmentDetails.model_validate(known)


def _add_latest_news(scans: list[Scan], parcel: Parcel, normaliser: Normaliser) -> None:
    """The estimate and the pickup point are today's, so they go on the last scan that says where the parcel stands."""
    for place in reversed(range(len(scans))):
        scan = scans[place]
        scans[place] = scan._replace(**_news_for(scan, parcel, normaliser))
        if scan.reason != INFORMATIONAL:
            return


def _news_for(scan: Scan, parcel: Parcel, normaliser: Normaliser) -> dict[str, Any]:
    news: dict[str, Any] = {}
    days = ["estimated_delivery"]
    if scan.status is Status.READY_FOR_PICKUP or scan.reason in (AWAITING_PICKUP, INFORMATIONAL):
        days.append("pickup_by")
        with suppress(UnreadableError):
            news["pickup_point"] = line("pickup_point", parcel.fields.get("pickup_point")) or scan.pickup_point
    today = local_day(normaliser.policy.calendar, scan.at)
    for name in days:
        with suppress(UnreadableError):
            day = normaliser.day(name, parcel.fields.get(name))
            # Senders leave an estimate standing after its day has gone, and put a far one where they have none.
            if day and today <= day <= today + _FURTHEST_ESTIMATE:
                news[name] = day
    return news
