"""People's rulings as labels, each on the row of the scan that it is about."""

from collections.abc import Iterator, Mapping

from playbook.vocabulary import Resolution
from rules.events import Decided, Event, ParcelDescribed, ScanRecorded, ShipmentErased, WorkOrderClosed
from rules.terms import Parcel, Verdict

_SCAN_COLUMNS = (
    *("timestamp", "status_code", "status_description", "customer_id", "zip_code", "package_type", "package_size"),
    *("attempt_number", "is_duplicate_scan", "event_id"),
)
# An empty expected_person tells `eval` that these labels know PROCEED, whether or not anyone chose it.
_LABEL_COLUMNS = ("is_exception", "expected_resolution", "expected_tone", "should_escalate", "expected_person")
COLUMNS = ("shipment_id", *_SCAN_COLUMNS, *_LABEL_COLUMNS, "ruling")

History = Mapping[int, Event]  # one shipment's events by version, oldest first


def labelled_scans(shipment_id: str, history: History) -> Iterator[dict[str, object]]:
    """Every scan of the shipment, since the earlier ones set its attempts. Nothing if no ruling is about a scan."""
    rulings = {version: closed for version, _, closed in rulings_in(history)}
    if not rulings or any(map(_lost_its_texts, history.values())):
        return
    parcel = Parcel()
    for version, event in history.items():
        if isinstance(event, ScanRecorded | ParcelDescribed):
            parcel = event.parcel or parcel
        if isinstance(event, ScanRecorded):
            yield {"shipment_id": shipment_id} | _scan(event, parcel) | _label(rulings.get(version))


def rulings_in(history: History) -> Iterator[tuple[int, Decided, WorkOrderClosed]]:
    """With the scan's version and its decision. A work order raised later, by a deadline say, is not about the scan."""
    last: Decided | None = None
    for event in history.values():
        if isinstance(event, Decided):
            last = event
        elif isinstance(event, WorkOrderClosed):
            if last and last.exception and last.plan.referrals and event.by and event.resolution:
                yield last.exception.scan_version, last, event
            last = None


def _lost_its_texts(event: Event) -> bool:
    """To erasure or retention. Without the note, a ruling would be held against a scan that nobody saw."""
    if isinstance(event, ScanRecorded):
        return bool(event.note_digest) and "note" not in (event.texts or {})
    return isinstance(event, ShipmentErased)


def _scan(scan: ScanRecorded, parcel: Parcel) -> dict[str, object]:
    values = (
        *(scan.at, scan.status, (scan.texts or {}).get("note"), parcel.customer_id, parcel.zip_code),
        *(parcel.package, parcel.size, scan.attempt_number or None, scan.flagged, scan.event_digest),
    )
    return dict(zip(_SCAN_COLUMNS, values, strict=True))


def _label(ruling: WorkOrderClosed | None) -> dict[str, object]:
    if ruling is None:
        return {}
    return {
        "is_exception": "NO" if ruling.verdict is Verdict.DISMISSED else "YES",
        "expected_resolution": ruling.resolution or Resolution.NOT_APPLICABLE,
        # A ruling says what was right to do. It does not say whether a person had to be asked.
        "expected_tone": "N/A",
        "should_escalate": "N/A",
        "ruling": ruling.verdict,
    }
