from datetime import UTC, datetime

import pytest

from playbook.carriers.built_in import code_table, phrases
from playbook.carriers.names import built_in_names, bundled
from playbook.loader import PolicyError, default_policy, load_policy, policy_with
from rules.normalise import Normaliser, UnreadableError

NOW = datetime(2026, 3, 20, tzinfo=UTC)
ROW = {"shipment_id": "S1", "timestamp": "2026-03-04T10:00:00"}
NORMALISER = Normaliser(default_policy())


def scan(carrier, code, text="", normaliser=NORMALISER, **more):
    return normaliser.scan(ROW | {"carrier": carrier, "status_code": code, "status_description": text} | more, NOW)


def reading(*args, **more):
    read = scan(*args, **more)
    return f"{read.status} {read.reason or ''}".strip()


@pytest.mark.parametrize("name", built_in_names())
def test_a_table_gives_only_known_reasons_and_each_code_once(name):
    assert {entry.meaning.reason for entry in code_table(name).entries.values()} <= {None, *default_policy().reasons}
    content = bundled("tables", f"{name.lower().replace(' ', '_')}.yaml")
    for group in (content, *content.get("details", ())):
        codes = [code for kind in ("codes", "vague") for row in group.get(kind, {}).values() for code in row.split()]
        assert len(codes) == len(set(codes))


def test_phrases_give_only_known_reasons():
    assert {each.meaning.reason for section in phrases().values() for each in section} <= {
        None,
        *default_policy().reasons,
    }


@pytest.mark.parametrize(
    ("carrier", "code", "detail", "expected"),
    [
        ("USPS", "OF", None, "OUT_FOR_DELIVERY"),
        ("FDX", "OF", None, "IN_TRANSIT"),
        ("FedEx Ground", "DD", None, "DELAYED"),
        ("dhl_express", "DD", None, "DELIVERED unknown_damage"),
        ("fedex", "DE", "07", "REFUSED"),
        ("fedex", "DE", "007", "ATTEMPTED nobody_home"),
        ("fedex", "AR", "08", "IN_TRANSIT"),
        ("UPS", "X", ["G3", "022"], "ATTEMPTED business_closed"),
        ("UPS", "X", ["??", "061"], "ATTEMPTED signature_needed"),
        ("UPS", "D", ["2Q", "011"], "READY_FOR_PICKUP"),
        ("UPS", "X/48", None, "ATTEMPTED nobody_home"),
        ("UPS", "KX", None, "ATTEMPTED nobody_home"),
        ("UPS", "OT", None, "OUT_FOR_DELIVERY"),
        ("Postes Canada", 174, None, "OUT_FOR_DELIVERY"),
        ("usps", "44", None, "RETURNING returning"),
        ("usps", "11", None, "LOST lost"),
    ],
)
def test_a_code_means_what_its_own_carrier_means_by_it(carrier, code, detail, expected):
    assert reading(carrier, code, status_detail=detail) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("D", "Left with Dana", "DELIVERED"),
        ("D", "Delivered next door as the recipient was not home", "DELIVERED"),
        ("D", "Loaded on delivery van", "OUT_FOR_DELIVERY"),
        ("D", "Delivered to the sender", "RETURNED"),
        ("D", "Delivered to a UPS Access Point™", "READY_FOR_PICKUP"),
        ("I", "Out for delivery", "OUT_FOR_DELIVERY"),
        ("I", "Cleared import customs", "IN_TRANSIT"),
        ("X", "No delivery attempt today", "DELAYED not_attempted"),
        ("X", "It will be returned to the sender", "RETURNING returning"),
        ("X", "It will be returned to the sender if not collected by Friday", "EXCEPTION"),
        ("X", "It will be available for pickup tomorrow", "EXCEPTION awaiting_pickup"),
        ("X", "Not ready for pickup at the seller", "EXCEPTION pickup_failed"),
        ("X", "Not accepted at the hub", "EXCEPTION"),
        ("X", "Arrived at hub", "IN_TRANSIT"),
        ("X", "Arrived at the hub, but the police kept it", "EXCEPTION"),
    ],
)
def test_a_vague_code_is_placed_by_its_text_with_no_warning(code, text, expected):
    assert reading("UPS", code, text) == expected
    assert scan("UPS", code, text).warnings == ()


def test_a_type_and_a_code_in_two_columns_are_read_together():
    assert reading("UPS", "OD", status_type="X") == "DELAYED delay"
    assert reading("UPS", "OD", status_type="I") == "OUT_FOR_DELIVERY"


def test_the_carriers_own_code_outranks_an_aggregators_unless_it_is_vague():
    easypost = {"status_source": "EasyPost", "status_detail": "delivery_exception"}
    assert reading("USPS", "in_transit", carrier_code="55", **easypost) == "ATTEMPTED no_safe_place"
    aftership = {"status_source": "AfterShip", "status_detail": "Exception_002"}
    assert reading("FedEx", "Exception", carrier_code="DE", **aftership) == "ADDRESS_ISSUE moved"


def test_an_unknown_code_of_a_built_in_carrier_is_placed_by_its_text_with_a_warning():
    read = scan("USPS", "Q9", "Departed the regional plant")
    assert (read.status, read.code) == ("IN_TRANSIT", "Q9")
    assert read.warnings == ('status_code "Q9" is not in the table for USPS; it was placed by its text.',)
    assert reading("USPS", "Q9", "Something else altogether") == "EXCEPTION"


@pytest.mark.parametrize(("carrier", "text"), [(None, "Delivered"), ("Acme", "Delivered"), ("USPS", "")])
def test_any_other_unknown_code_is_rejected_by_name(carrier, text):
    with pytest.raises(UnreadableError, match='"Q9" is not known'):
        scan(carrier, "Q9", text)


def test_a_reason_column_outranks_the_code():
    assert reading("USPS", "55", reason="weather") == "ATTEMPTED weather"


def test_a_carrier_has_one_name_and_a_retry_reads_the_same_scan():
    read = scan("fdx", "DE", status_detail="08")
    assert (read.carrier, read.code, read.as_written) == ("FedEx", "DE/08", (None, "fdx"))
    assert NORMALISER.scan(read.as_fields(), NOW) == read


def test_a_policy_keeps_the_spelling_of_unquoted_codes_and_outranks_the_tables(tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text(
        "status_codes: {010: LOST}\n"
        "carriers:\n"
        "  Acme Post: {codes: {01: DELIVERED, 0174: {status: ATTEMPTED, reason: no_access}, NO: weather}}\n"
        "  fdx: {codes: {DE/08: ATTEMPTED business_closed}, takes: [hold]}\n"
    )
    policy = load_policy(path)
    theirs = {"normaliser": Normaliser(policy)}
    assert reading("acme-post", "01", **theirs) == "DELIVERED"
    assert reading("ACME POST", "0174", **theirs) == "ATTEMPTED no_access"
    assert reading("Acme Post", "NO", **theirs) == "EXCEPTION weather"
    assert reading(None, "010", **theirs) == "LOST"
    assert reading("FedEx", "DE", status_detail="08", **theirs) == "ATTEMPTED business_closed"
    assert policy.carrier("Federal Express").takes == policy.carrier("FedEx Ground").takes == ("hold",)
    with pytest.raises(UnreadableError):
        scan("Acme Post", "1", **theirs)


def test_a_code_mapped_to_no_known_reason_is_refused():
    with pytest.raises(PolicyError, match=r"carriers\.UPS\.codes\.ZZ: wether"):
        policy_with({"carriers": {"UPS": {"codes": {"ZZ": "wether"}}}})
