"""What scans and the shipments list add to what is known of a parcel."""

from operator import attrgetter
from typing import Any

from rules.commands import Digest
from rules.inputs import Scan, ShipmentDetails
from rules.terms import Parcel

_FROM_BOTH = (
    "customer_id",
    "zip_code",
    "package",
    "size",
    "carrier",
    "merchant_id",
    "order_id",
    "depot_id",
    "driver_id",
)
_FROM_SCANS = (*_FROM_BOTH, "pickup_by")
_FROM_THE_LIST = (*_FROM_BOTH, "value", "signature_required", "amount_due", "promised_by", "replaces")
_of_scans = attrgetter(*_FROM_SCANS)


def learned_from_scan(known: Parcel, scan: Scan, digest: Digest, is_late: bool) -> Parcel | None:
    """The parcel with these details added, or None if they add nothing. A late scan only fills blanks."""
    repeats_it_all = _of_scans(scan) == _of_scans(known)
    news = _news(known, scan, () if repeats_it_all else _FROM_SCANS, digest)
    if scan.pickup_point and (pickup_digest := digest(scan.pickup_point)) != known.pickup_digest:
        news["pickup_digest"] = pickup_digest
    if is_late and news:
        news = {name: value for name, value in news.items() if getattr(known, name) is None}
    return known.but(**news) if news else None


def learned_from_list(known: Parcel, details: ShipmentDetails, digest: Digest) -> Parcel | None:
    news = _news(known, details, _FROM_THE_LIST, digest)
    return known.but(**news) if news else None


def texts_about(
    note: str, address: str | None, pickup_point: str | None, known: Parcel, learned: Parcel | None
) -> dict[str, str] | None:
    """An address or a pickup point is written once, and not with every scan that repeats it."""
    texts = {"note": note} if note else {}
    if learned and address and learned.address_digest != known.address_digest:
        texts["address"] = address
    if learned and pickup_point and learned.pickup_digest != known.pickup_digest:
        texts["pickup_point"] = pickup_point
    return texts or None


def _news(known: Parcel, told: Scan | ShipmentDetails, fields: tuple[str, ...], digest: Digest) -> dict[str, Any]:
    on_file = vars(known)
    news = {}
    for name in fields:
        value = getattr(told, name)
        if value is not None and value != on_file[name]:
            news[name] = value
    if told.address and (address_digest := digest(told.address)) != known.address_digest:
        news["address_digest"] = address_digest
    return news
