"""Scans and reference data once normalised. These hold personal data, and never enter the log as they are."""

from datetime import date, datetime
from typing import Any, NamedTuple

from playbook.vocabulary import Capacity, Channel, Package, Size, Status, Tier, Tone
from rules.frozen import Frozen

SCAN_COLUMNS = (
    *("shipment_id", "timestamp", "status_code", "status_description", "customer_id", "delivery_address", "zip_code"),
    *("package_type", "package_size", "attempt_number", "is_duplicate_scan", "event_id", "carrier"),
    *("reason", "merchant_id", "order_id", "depot_id", "driver_id", "estimated_delivery", "pickup_point", "pickup_by"),
    "carrier_code",
)


class Scan(NamedTuple):
    """A tuple, because millions are made and sorted on disk. None means that the scan does not say."""

    shipment_id: str
    at: datetime  # in UTC
    status: Status
    note: str = ""
    customer_id: str | None = None
    address: str | None = None
    zip_code: str | None = None
    package: Package | None = None
    size: Size | None = None
    attempt_number: int | None = None
    flagged_duplicate: bool = False
    event_id: str | None = None
    carrier: str | None = None
    reason: str | None = None  # from a column or the carrier's code, and so not doubted
    merchant_id: str | None = None
    order_id: str | None = None
    depot_id: str | None = None
    driver_id: str | None = None
    estimated_delivery: date | None = None
    pickup_point: str | None = None
    pickup_by: date | None = None  # the last day to collect it there
    code: str | None = None  # the carrier's own, as its table spells it
    as_written: tuple[str | None, str | None] | None = None  # the zip and the carrier, if either was since improved on
    warnings: tuple[str, ...] = ()  # assumptions made in normalising it

    def as_fields(self) -> dict[str, str | int | bool]:
        """The row that normalises to this scan."""
        zip_code, carrier = self.as_written or (self.zip_code, self.carrier)
        written = self._replace(zip_code=zip_code, carrier=carrier)[: len(SCAN_COLUMNS)]
        values: list[Any] = [value.isoformat() if isinstance(value, date) else value for value in written]
        return {column: value for column, value in zip(SCAN_COLUMNS, values, strict=True) if value not in (None, "")}


class Customer(Frozen):
    customer_id: str
    name: str | None = None
    tier: Tier = Tier.STANDARD
    preferred_channel: Channel | None = None
    exceptions_last_90d: int = 0
    active_credit: float = 0
    phone: str | None = None  # E.164
    email: str | None = None
    timezone: str | None = None
    tone_preference: Tone | None = None
    sms_consent: bool | None = None
    language: str | None = None  # ISO 639-1
    as_of: datetime | None = None


class Locker(Frozen):
    locker_id: str
    address: str
    zip_code: str
    capacity_status: Capacity
    operating_hours: str
    max_package_size: Size
    serves_zips: tuple[str, ...] = ()
    free_slots: int | None = None  # None where slots are not counted
    refrigerated: bool = False
    as_of: datetime | None = None


class Depot(Frozen):
    depot_id: str
    address: str
    operating_hours: str
    timezone: str | None = None
    holidays: str | None = None  # a region, as in the policy's calendar
    closed_dates: tuple[date, ...] = ()
    serves_zips: tuple[str, ...] = ()
    as_of: datetime | None = None


class Recipient(Frozen):
    """Who a parcel is for, where a shipments list or a carrier's payload says."""

    name: str | None = None
    phone: str | None = None  # E.164
    email: str | None = None
    language: str | None = None
    sms_consent: bool | None = None


class ShipmentDetails(Frozen):
    """What a shipments import knows, for scans that leave it out."""

    shipment_id: str
    customer_id: str | None = None
    address: str | None = None
    zip_code: str | None = None
    package: Package | None = None
    size: Size | None = None
    carrier: str | None = None
    merchant_id: str | None = None
    order_id: str | None = None
    depot_id: str | None = None
    driver_id: str | None = None
    value: float | None = None
    signature_required: bool | None = None
    amount_due: float | None = None
    promised_by: date | None = None
    replaces: str | None = None  # the shipment that this one is sent in place of
    recipient: Recipient | None = None


class Rejection(NamedTuple):
    """Input that could not be used, kept whole so that it can be retried after a fix."""

    cause: str  # may quote the offending value, never the note or contact details
    content: str  # a JSON object of the row's fields where it had any, else the text as it came
    shipment_id: str | None = None
    customer_id: str | None = None
