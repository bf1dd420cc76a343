from datetime import date

import pytest

from playbook.loader import default_policy
from rules.inputs import Depot, Recipient, ShipmentDetails
from rules.normalise import Normaliser, Parsed, UnreadableError

NORMALISER = Normaliser(default_policy())
DEPOT = {"depot_id": "D1", "address": "1 Dock Road, IL 60601", "operating_hours": "8-18"}
CLOSED = (date(2026, 7, 3), date(2026, 12, 24))


def test_a_depot():
    row = DEPOT | {"Timezone": "Eastern", "Holidays": "us_ny", "Serves Zips": "2134; 60601"}
    expected = Depot(**DEPOT, timezone="America/New_York", holidays="US-NY", serves_zips=("02134", "60601"))
    assert NORMALISER.depot(row) == Parsed(expected)


@pytest.mark.parametrize(
    "holidays",
    [
        "2026-12-24; 2026-07-03",
        "2026-07-03,2026-12-24",
        "2026-07-03 2026-12-24",
        "July 3, 2026, 24 Dec 2026",
        '["2026-07-03", "2026-12-24"]',
        list(CLOSED),
    ],
)
def test_a_depots_holidays_may_be_dates(holidays):
    depot = NORMALISER.depot(DEPOT | {"holidays": holidays}).value
    assert (depot.holidays, depot.closed_dates) == (None, CLOSED)


@pytest.mark.parametrize("column", ["holidays", "timezone", "closed_dates", "serves_zips"])
def test_a_depot_with_a_value_that_cannot_be_read_is_rejected(column):
    with pytest.raises(UnreadableError, match=column):
        NORMALISER.depot(DEPOT | {column: "Atlantis"})


def test_a_shipment_with_its_own_facts_and_its_recipient():
    row = {"shipment_id": "S2", "Merchant ID": "M1", "Order Number": 1001.0, "depot_id": "D1", "driver_id": "V1"}
    row |= {"Value": "$1,250.00", "signature_required": "Y", "amount_due": "12,50", "promised_by": "5 Mar 2026"}
    row |= {"replaces": "S1", "Name": "#1001", "Recipient Name": "Ana Ruiz", "Phone": "312-555-0100"}
    row |= {"recipient_email": "Ana@example.com", "language": "Español", "SMS consent": "yes"}
    recipient = Recipient(
        name="Ana Ruiz", phone="+13125550100", email="ana@example.com", language="es", sms_consent=True
    )
    ids = {"merchant_id": "M1", "order_id": "1001", "depot_id": "D1", "driver_id": "V1", "replaces": "S1"}
    facts = {"value": 1250, "signature_required": True, "amount_due": 12.5, "promised_by": date(2026, 3, 5)}
    assert NORMALISER.shipment(row) == Parsed(ShipmentDetails(shipment_id="S2", **ids, **facts, recipient=recipient))


@pytest.mark.parametrize(
    "extra", [{"value": "high"}, {"order_id": "9.4E+21"}, {"phone": "none given"}, {"value": "1", "Value": "2"}]
)
def test_a_column_that_used_to_be_ignored_only_warns(extra):
    parsed = NORMALISER.shipment({"shipment_id": "S1"} | extra)
    assert parsed.value.model_dump(exclude_none=True) == {"shipment_id": "S1"}
    assert len(parsed.warnings) == 1


def test_doubt_asks_for_a_signature_and_withholds_consent():
    details = NORMALISER.shipment({"shipment_id": "S1", "signature_required": "adult", "sms_consent": "?"}).value
    assert (details.signature_required, details.recipient.sms_consent) == (True, False)


@pytest.mark.parametrize(
    ("written", "code"),
    [("FR", "fr"), ("fr_CA", "fr"), ("ger", "de"), ("Deutsch", "de"), ("English (UK)", "en"), ("?", None)],
)
def test_a_customers_language(written, code):
    assert NORMALISER.customer({"customer_id": "C1", "language": written}).value.language == code
