from datetime import UTC, datetime

import pytest

from playbook.loader import default_policy, policy_with
from playbook.vocabulary import Capacity, Channel, Package, Size, Tier, Tone
from rules.inputs import Customer, Locker, ShipmentDetails
from rules.normalise import Normaliser, Parsed, UnreadableError
from rules.normalise.limits import MAX_NUMBER, MAX_SERVED_ZIPS

NORMALISER = Normaliser(default_policy())
LOCKER = {
    "locker_id": "L1",
    "address": "5 Market Square",
    "zip_code": "2134",
    "capacity_status": "limited",
    "operating_hours": "6AM-10PM",
    "max_package_size": "Large",
}


def customer(**fields):
    return NORMALISER.customer({"customer_id": "C1", **fields})


def test_a_customer_as_a_spreadsheet_holds_one():
    parsed = customer(
        Name=" Ann  Null ",
        Tier="vip",
        preferred_channel="E-mail",
        exceptions_last_90d=3.0,
        active_credit="$5.00",
        phone="(312) 555-0100",
        email="Ann <Ann@Example.com>",
        timezone="america/new york",
        tone_preference="casual",
        sms_consent="Yes",
        as_of="2026-03-04",
    )
    assert parsed == Parsed(
        Customer(
            customer_id="C1",
            name="Ann Null",
            tier=Tier.VIP,
            preferred_channel=Channel.EMAIL,
            exceptions_last_90d=3,
            active_credit=5,
            phone="+13125550100",
            email="ann@example.com",
            timezone="America/New_York",
            tone_preference=Tone.CASUAL,
            sms_consent=True,
            as_of=datetime(2026, 3, 4, 6, tzinfo=UTC),
        )
    )


def test_a_blank_cell_resets_its_field_and_an_absent_column_leaves_it_unset():
    value = customer(tier="", phone=None).value
    assert value.model_dump(exclude_unset=True) == {"customer_id": "C1", "tier": Tier.STANDARD, "phone": None}


def test_an_unknown_tier_is_not_taken_for_another():
    with pytest.raises(UnreadableError, match='tier "Gold" is not known; use STANDARD, PREMIUM or VIP'):
        customer(tier="Gold")


@pytest.mark.parametrize("written", ["5,00", "5", "USD 5.00", "5,00 €", "$ 5", 5.004])
def test_small_amounts(written):
    assert customer(active_credit=written).value.active_credit == 5


@pytest.mark.parametrize("written", ["1,250.00", "1.250,00", "1 250,00", "$1,250", 1250])
def test_amounts_with_thousands(written):
    assert customer(active_credit=written).value.active_credit == 1250


@pytest.mark.parametrize("written", ["1,250", "1.250", "-5", "(5.00)", "5 or 10", "1,2,3", "inf", MAX_NUMBER + 1])
def test_an_amount_that_is_ambiguous_or_no_credit_is_rejected(written):
    with pytest.raises(UnreadableError, match=r"^active_credit"):
        customer(active_credit=written)


@pytest.mark.parametrize("written", ["555-555-0100", "1 (555) 555 0100", 5555550100.0, "'+15555550100"])
def test_a_possible_phone_number_is_kept(written):
    assert customer(phone=written).value.phone == "+15555550100"


def test_a_national_number_is_in_the_policys_region():
    british = Normaliser(policy_with({"phone_region": "GB"}))
    assert british.customer({"customer_id": "C1", "phone": "07700 900123"}).value.phone == "+447700900123"


@pytest.mark.parametrize(
    ("column", "written"),
    [
        ("phone", "555-0100"),
        ("phone", "1.31256E+10"),
        ("phone", "ask at desk"),
        ("email", "ann@example"),
        ("email", "ann@example.com, bo@example.com"),
        ("email", "ann@example.com\nBcc: bo@example.com"),
    ],
)
def test_an_unusable_contact_is_dropped_with_a_warning_that_does_not_quote_it(column, written):
    parsed = customer(**{column: written})
    (warning,) = parsed.warnings
    assert getattr(parsed.value, column) is None
    assert warning.startswith(column)
    assert written not in warning


@pytest.mark.parametrize(("written", "zone"), [("EST", "America/New_York"), ("Mars", None), ("../../etc", None)])
def test_time_zones(written, zone):
    parsed = customer(timezone=written)
    assert (parsed.value.timezone, bool(parsed.warnings)) == (zone, zone is None)


def test_consent_that_cannot_be_read_is_no_even_where_a_blank_would_be_yes():
    parsed = customer(sms_consent="opted out")
    assert parsed.value.sms_consent is False
    assert "taken as no" in parsed.warnings[0]


@pytest.mark.parametrize("zips", ["2135; 60606-1234", "02135, 60606", "02135 60606", [2135, "60606", 2135]])
def test_a_locker_and_the_zips_that_it_serves(zips):
    assert NORMALISER.locker(LOCKER | {"serves_zips": zips, "free_slots": "0", "refrigerated": "y"}).value == Locker(
        locker_id="L1",
        address="5 Market Square",
        zip_code="02134",
        capacity_status=Capacity.LIMITED,
        operating_hours="6AM-10PM",
        max_package_size=Size.LARGE,
        serves_zips=("02135", "60606"),
        free_slots=0,
        refrigerated=True,
    )


@pytest.mark.parametrize("column", LOCKER)
def test_a_locker_needs_each_of_its_required_values(column):
    with pytest.raises(UnreadableError, match=f"^{column} is missing"):
        NORMALISER.locker(LOCKER | {column: ""})


@pytest.mark.parametrize(
    ("column", "written", "cause"),
    [
        ("max_package_size", "XL", "is not known"),
        ("zip_code", "12", "is not a zip code"),
        ("serves_zips", "60601-60610", "is not a zip code"),
        ("serves_zips", list(range(60000, 60001 + MAX_SERVED_ZIPS)), "more than the limit"),
    ],
)
def test_a_locker_is_rejected_rather_than_half_read(column, written, cause):
    with pytest.raises(UnreadableError, match=f"^{column}.*{cause}"):
        NORMALISER.locker(LOCKER | {column: written})


def test_a_shipment_uses_the_columns_of_a_scan():
    row = {"shipment_id": "S1", "delivery_address": "1 Elm St, IL 60601", "package_type": "perishable"}
    value = NORMALISER.shipment(row).value
    assert value == ShipmentDetails(
        shipment_id="S1", address="1 Elm St, IL 60601", zip_code="60601", package=Package.PERISHABLE
    )
    assert value.model_fields_set == {"shipment_id", "address", "zip_code", "package"}


def test_a_carriers_own_tiers_and_kinds_of_parcel_can_be_mapped():
    theirs = Normaliser(policy_with({"tier_codes": {"Gold": "VIP"}, "package_codes": {"cold chain": "PERISHABLE"}}))

    assert theirs.customer({"customer_id": "C1", "tier": "GOLD"}).value.tier == "VIP"
    assert theirs.shipment({"shipment_id": "S1", "package_type": "Cold-Chain"}).value.package == "PERISHABLE"
    with pytest.raises(UnreadableError, match="map it under tier_codes"):
        customer(tier="Gold")


def test_a_list_dated_far_ahead_is_rejected_since_no_update_could_follow_it():
    with pytest.raises(UnreadableError, match=r"as_of 2062-03-01 .* ahead"):
        NORMALISER.reference(
            "customers", {"customer_id": "C1", "as_of": "2062-03-01"}, datetime(2026, 3, 1, tzinfo=UTC)
        )
