"""What people call the columns of their lists of customers, lockers, depots and shipments."""

from collections.abc import Mapping
from functools import lru_cache

from rules.normalise.columns import REQUIRED, column_key
from streams.files.table import Layout

_ZIP = "Zip, Postal Code, Postcode"
_PHONE = "Mobile, Mobile Number, Mobile Phone, Cell, Cell Phone, Phone Number, Phone No, Telephone, Tel"
_EMAIL = "Email Address"
_CONSENT = "SMS Opt In, Text Opt In, Text Consent"
_CUSTOMER = "Customer Number, Customer No, Customer Code"
_PLACE = {
    "address": "Street Address",
    "operating_hours": "Opening Hours, Opening Times, Business Hours, Hours",
    "serves_zips": "Zips Served, Zips, Zip Codes, Postal Codes, Postcodes",
}

# For each of our columns, its other headings from best to worst.
_HEADINGS = {
    "customers": {
        "customer_id": _CUSTOMER,
        "name": "Customer Name, Full Name, Contact Name",
        "phone": f"Customer Phone, {_PHONE}",
        "email": f"Customer Email, {_EMAIL}",
        "sms_consent": _CONSENT,
    },
    "lockers": {"locker_id": "Locker Number, Locker No, Locker Code, Locker", "zip_code": _ZIP, **_PLACE},
    "depots": {"depot_id": "Depot Code, Depot Number, Depot No, Depot", **_PLACE},
    "shipments": {
        "shipment_id": "Tracking Number, Tracking No, Tracking ID, Tracking Code, Tracking, Waybill Number, Waybill, "
        "AWB, Consignment Number, Parcel ID, Parcel Number, Package ID, Shipment Number",
        "customer_id": _CUSTOMER,
        "order_id": "Order Number, Order No, Order Reference, Order",
        "merchant_id": "Merchant",
        "depot_id": "Depot",
        "carrier": "Carrier Name, Shipping Carrier, Courier",
        "delivery_address": "Shipping Address, Ship To Address, Recipient Address, Destination Address, Address",
        "zip_code": f"Shipping Zip, Ship To Zip, Ship To Postal Code, Recipient Zip, Destination Zip, {_ZIP}",
        "recipient_name": "Shipping Name, Ship To Name, Consignee",
        "recipient_phone": "Shipping Phone, Ship To Phone",
        "name": "Full Name",
        "phone": _PHONE,
        "email": _EMAIL,
        "consent": _CONSENT,
        "promised_by": "Promised Date, Promised Delivery Date, Deliver By",
    },
}


def layout_of(kind: str) -> Layout:
    return Layout(REQUIRED[kind], {column: _keys(others) for column, others in _HEADINGS[kind].items()})


def in_our_words(kind: str, fields: Mapping[str, object]) -> dict[str, object]:
    columns = _columns_by_heading(kind, tuple(fields))
    return {columns.get(heading, heading): value for heading, value in fields.items()}


@lru_cache(maxsize=128)
def _columns_by_heading(kind: str, headings: tuple[str, ...]) -> dict[str, str]:
    """Only for the columns that the row does not have under our own name."""
    columns = {}
    for column, others in _HEADINGS[kind].items():
        if column_key(column) in map(column_key, headings):
            continue
        found = [heading for key in _keys(others) for heading in headings if column_key(heading) == key]
        if found:
            columns[found[0]] = column
    return columns


def _keys(headings: str) -> list[str]:
    return [column_key(heading) for heading in headings.split(",")]
