"""The row of a work order, whatever it is about."""

from ledger.core.bulk import Row
from rules.work_orders.state import WorkOrder

_OF_A_SHIPMENT = dict.fromkeys(
    ("customer_id", "tier", "zip_code", "carrier", "reason", "merchant_id", "depot_id", "parcel_order_id")
)


def order_row(stream_id: str, version: int, revision: int, order: WorkOrder) -> Row:
    triggers = dict.fromkeys(referral.trigger for referral in order.referrals)
    row = order._asdict()
    del row["referrals"], row["overdue"], row["acknowledged"], row["closed_in"]
    return {
        **row,
        **_OF_A_SHIPMENT,
        "shipment_id": stream_id,
        "version": order.closed_in or version,
        "revision": revision,
        "blocking": order.blocking,
        "triggers": f" {' '.join(triggers)} ",
        "seconds_open": _seconds_open(order),
    }


def _seconds_open(order: WorkOrder) -> float | None:
    if order.closed_at is None:
        return None
    return max(0, (order.closed_at - order.opened_at).total_seconds())
