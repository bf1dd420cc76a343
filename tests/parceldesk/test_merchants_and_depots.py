"""A parcel is decided by its merchant's policy, on its depot's calendar."""

import json

import pytest

from ledger.tables.log import events
from playbook.loader import PolicyError, policy_with
from rules.events import MessageDrafted
from tests.depot import ORIGIN, parceldesk

POLICY = """
merchants:
  acme: {company: Acme, triage: {max_attempts: 2}}
  quiet: {messages: {enabled: false}}
reasons:
  strike: {means: The drivers are on strike, handling: delay, wording: strike}
wording:
  en: {happened: {strike: "Parcel {parcel} is held up by a strike."}}
"""


@pytest.fixture
def depot(open_depot, tmp_path):
    (tmp_path / "policy.yaml").write_text(POLICY)
    depot = open_depot(playbook=tmp_path / "policy.yaml")
    depot.customer()
    return depot


def sms(depot, shipment_id="S1"):
    return depot.events(MessageDrafted, shipment_id)[-1].texts["sms"]


def plan(depot, shipment_id="S1"):
    return depot.state(shipment_id).case.decision.plan


def test_a_merchant_has_its_own_name_and_limits_and_an_unknown_one_the_default(depot):
    depot.describe("S1", merchant_id="acme")
    depot.scan("ATTEMPTED", attempt_number=2)
    depot.scan("ATTEMPTED", "", "S2", attempt_number=2, merchant_id="nobody")
    assert [plan(depot, each).situation for each in ("S1", "S2")] == ["last_attempt_no_locker", "second_attempt"]
    assert [sms(depot, each).partition(":")[0] for each in ("S1", "S2")] == ["Acme", "Parceldesk"]


def test_a_merchant_may_have_no_messages_sent(depot):
    depot.scan("ATTEMPTED", merchant_id="quiet")
    assert (depot.state().last_move.kind, depot.events(MessageDrafted)) == ("redeliver", [])


def test_a_fault_in_a_merchants_keys_names_the_merchant():
    with pytest.raises(PolicyError, match=r"merchants\.acme\.triage\.max_attemps: no such key"):
        policy_with({"merchants": {"acme": {"triage": {"max_attemps": 2}}}})


@pytest.mark.parametrize("source", ["scan", "list", "zip"])
def test_a_depot_sets_the_days_and_is_named_with_its_address(depot, source):
    depot.depot(timezone="Asia/Tokyo", holidays="JP", serves_zips="60601" if source == "zip" else "")
    if source == "list":
        depot.describe(depot_id="D1")
    depot.clock.set("2026-03-12 10:00")  # Friday in Tokyo, whose next Friday is a holiday
    depot.scan("ATTEMPTED", attempt_number=3, **{"depot_id": "D1"} if source == "scan" else {})
    assert plan(depot).by.isoformat() == "2026-03-23"
    assert "2 Canal Road" in sms(depot)


def test_a_valuable_parcel_is_replaced_only_by_a_person(depot):
    depot.describe(value="$501.00")
    depot.scan("DAMAGED", reason="severe_damage")
    assert (plan(depot).triggers, depot.state().replacement) == (("costly_replacement",), None)


def test_a_parcel_that_needs_a_signature_goes_to_no_locker(depot):
    depot.locker()
    depot.describe(signature_required="yes")
    depot.scan("ATTEMPTED", attempt_number=3)
    assert [verdict.reason for verdict in plan(depot).lockers] == ["cannot take a signature or a payment"]


@pytest.mark.parametrize(("consent", "channel"), [("yes", "SMS"), ("", "EMAIL")])
def test_a_recipient_who_is_only_in_the_list_is_texted_only_with_consent(depot, consent, channel):
    depot.describe(name="Lu Chen", phone="312-555-0188", email="lu@example.com", sms_consent=consent)
    depot.scan("ATTEMPTED", customer_id=None)
    (message,) = depot.events(MessageDrafted)
    assert (message.channel, "Hi Lu" in message.texts["email"]) == (channel, True)


def test_a_recipient_does_not_overwrite_the_customer_list(depot):
    depot.describe(customer_id="C1", name="Someone Else", phone="312-555-0188", language="es")
    customer = depot.ledger.dossiers(["S1"])["S1"].context.customer
    assert (customer.name, customer.phone, customer.language) == ("Ada Okafor", "+13125550142", "es")


def test_a_reason_is_added_by_a_policy_file_alone(tmp_path):
    (tmp_path / "policy.yaml").write_text(POLICY)
    (tmp_path / "scans.csv").write_text(
        "shipment_id,timestamp,status_code,reason\nS1,2026-03-03 10:00,EXCEPTION,Strike\n"
    )
    record = json.loads(parceldesk("run", "scans.csv", "--playbook", "policy.yaml", "--format", "jsonl").stdout)
    assert (record["reason"], record["resolution"], record["work_order"]) == ("strike", "RESCHEDULE", None)
    assert "held up by a strike" in record["message"]


def test_a_decision_among_a_thousand_lockers_stores_only_a_few(depot):
    usual = {"address": "5 Market Square", "zip_code": "60601", "operating_hours": "24/7", "max_package_size": "LARGE"}
    rows = [json.dumps({"locker_id": f"L{number:04}", "capacity_status": "FULL", **usual}) for number in range(999)]
    intake = depot.runtime.intake
    intake.take_reference("lockers", [(ORIGIN, intake.read("lockers", row)) for row in rows])
    depot.locker("L9999")
    depot.scan("ATTEMPTED", attempt_number=3)
    (stored,) = [row.data for row in depot.rows(events) if row.name == "decided"]
    assert (plan(depot).locker_id, len(stored) < 5_000) == ("L9999", True)


def test_a_shipments_list_cannot_name_one_of_the_desks_own_ids(depot):
    rejected = depot.runtime.intake.read("shipments", '{"shipment_id": "desk:feed", "customer_id": "C1"}')
    assert "cannot start with desk:" in rejected.cause
