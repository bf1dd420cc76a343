import base64
import copy
import json
from datetime import date

import pytest

from playbook.loader import default_policy, policy_with
from rules.inputs import Recipient
from rules.normalise import Normaliser, parse_object
from rules.normalise.limits import MAX_PAYLOAD_BYTES, MAX_PAYLOAD_NESTING, MAX_PAYLOAD_SCANS
from streams.feeds.reader import Feed, FeedReader
from streams.files import FileError
from tests.streams.feeds import payloads
from tests.streams.feeds.conftest import NOW
from tests.streams.feeds.payloads import EVERY_FEED, NUMBER, TIMES, WITH_HISTORY, as_bytes

STORY = list(zip(TIMES, ["PICKED_UP", "OUT_FOR_DELIVERY", "ATTEMPTED"], [None, None, "business_closed"], strict=True))
READER = FeedReader(Normaliser(default_policy()), Feed())
JSON_FEEDS = [name for name in EVERY_FEED if name != "x12-214"]


def story(found):
    assert not found.rejected
    return [(scan.at.isoformat(), scan.status, scan.reason) for scan in found.scans]


@pytest.mark.parametrize("name", WITH_HISTORY)
def test_every_feed_tells_the_same_story_and_the_destination(read, name):
    found = read(WITH_HISTORY[name]())
    assert story(found) == STORY
    assert {(scan.shipment_id, scan.zip_code, scan.warnings) for scan in found.scans} == {(NUMBER, None, ())}
    assert [each.zip_code for each in found.details] == ["60614"]


def test_a_push_of_one_scan_and_a_plain_array(read):
    assert story(read(payloads.ups_track_alert())) == STORY[-1:]
    assert story(read(payloads.json_rows())) == STORY


@pytest.mark.parametrize(
    "reply",
    [
        payloads.easypost()["result"],
        {"trackers": [payloads.easypost()["result"]]},
        payloads.shippo()["data"],
        {"meta": {"code": 200}, "data": {"tracking": payloads.aftership()["msg"]}},
        {"meta": {"code": 200}, "data": {"trackings": [payloads.aftership()["msg"]]}},
        {"meta": {"code": 200}, "data": payloads.aftership()["msg"]},
        payloads.karrio()["data"],
        {"type": "tracker.updated", "data": payloads.karrio()["data"]},
        [payloads.usps()],
        {"timestamp": "2026-03-02T23:00:00Z", "payload": json.dumps(payloads.usps())},
    ],
    ids=lambda _: "",
)
def test_an_api_reply_or_another_version_reads_the_same(read, reply):
    assert story(read(reply)) == STORY


@pytest.mark.parametrize(
    "saved",
    [
        lambda payload: json.dumps(payload, indent=2).replace("\n", "\r\n").encode("utf-16"),
        lambda payload: json.dumps([payload], indent=1).encode("utf-8-sig"),
        lambda payload: f"```json\n{json.dumps(payload, indent=4)}\n```\n",
        lambda payload: {"specversion": "1.0", "type": "t", "data": payload},
        lambda payload: {
            "specversion": "1.0",
            "type": "t",
            "data_base64": base64.b64encode(as_bytes(payload)).decode(),
        },
        lambda payload: {"schema": {"type": "string"}, "payload": json.dumps(payload)},
        lambda payload: payload | {"photo": "A" * 1_000_000},
    ],
)
def test_a_payload_reads_the_same_however_it_was_saved_or_wrapped(read, saved):
    assert story(read(saved(payloads.ups()))) == STORY


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("~\n", "\r\n"),
        lambda text: text.replace("\n", "").replace("*", "|"),
        lambda text: "\n".join(text.replace("\n", "")[at : at + 80] for at in range(0, len(text), 80)),
        lambda text: "\n" + text.replace("  ", ""),
    ],
)
def test_x12_reads_the_same_with_any_separators(read, saved):
    assert story(read(saved(payloads.x12_214()))) == STORY


def test_a_carriers_own_code_outranks_the_x12_status_that_it_bends(read):
    start = payloads.x12_214().partition("ST*214")[0]
    [scan] = read(start + "ST*214*1~B10*7**CPCC~L11*0405*86~LX*1~AT7*AP*AG***20260302*0815*MT~SE*6*1~").scans
    assert (scan.carrier, scan.status) == ("Canada Post", "IN_TRANSIT")


def test_a_log_of_several_feeds_loses_only_its_broken_line(read):
    found = read(b"\n".join([as_bytes(payloads.ups()), b'{"trackResponse": {', as_bytes(payloads.dhl())]))
    assert (len(found.scans), len(found.rejected)) == (6, 1)


def test_a_payload_gives_its_recipient_order_and_address(read):
    [details] = read(payloads.aftership()).details
    assert (details.order_id, details.recipient) == (
        "88",
        Recipient(name="Ines Vogt", phone="+13125550188", language="de"),
    )
    assert "address" not in details.model_fields_set
    assert read(payloads.x12_214()).details[0].address == "4 ELM ST, CHICAGO, IL 60614"
    assert read(payloads.shippo()).details[0].order_id == read(payloads.dhl()).details[0].order_id == "88"


@pytest.mark.parametrize("name", ["ups", "x12-214"])
def test_the_estimate_goes_on_the_latest_scan_alone(read, name):
    assert [scan.estimated_delivery for scan in read(EVERY_FEED[name]()).scans] == [None, None, date(2026, 3, 5)]


@pytest.mark.parametrize("eta", ["2026-03-01T20:00:00Z", "2036-12-31T20:00:00Z"])
def test_an_estimate_that_has_passed_or_is_years_away_is_dropped(read, eta):
    payload = payloads.shippo()
    payload["data"]["eta"] = eta
    assert read(payload).scans[-1].estimated_delivery is None


def test_a_pickup_point_is_taken_from_the_text_where_no_field_has_it(read):
    payload = payloads.fedex()
    latest = payload["output"]["completeTrackResults"][0]["trackResults"][0]["scanEvents"][0]
    latest |= {"eventType": "HP", "exceptionDescription": "Fetch it at: 9 Mill Lane"}
    assert [scan.pickup_point for scan in read(payload).scans] == [None, None, "9 Mill Lane"]


def test_of_two_parcels_with_one_number_only_the_later_is_read(read):
    payload = payloads.fedex()
    results = payload["output"]["completeTrackResults"][0]["trackResults"]
    results.insert(0, results[0] | {"scanEvents": [{"date": "2025-01-05T10:00:00Z", "eventType": "DL"}]})
    found = read(payload)
    assert (story(found), found.notes) == (STORY, ["An earlier parcel with the same tracking number was left out."])


def test_a_scan_keeps_its_identity_when_its_code_is_given_another_meaning():
    taught = Normaliser(policy_with({"carriers": {"UPS": {"codes": {"X/55": "DELAYED weather"}}}}))
    before, after = (reader.read(payloads.ups(), NOW).scans for reader in (READER, FeedReader(taught, Feed())))
    assert [scan.event_id for scan in before] == [scan.event_id for scan in after]
    assert (len({scan.event_id for scan in before}), after[-1].reason) == (3, "weather")


def test_one_odd_scan_is_rejected_alone_and_can_be_retried_with_its_carrier_and_code(read):
    payload = payloads.usps()
    payload["trackingEvents"][0] |= {"eventCode": "Q7", "eventType": None}
    payload["trackingEvents"].append(None)
    found = read(payload)
    assert (len(found.scans), [each.shipment_id for each in found.rejected]) == (2, [NUMBER])
    taught = Normaliser(policy_with({"carriers": {"usps": {"codes": {"Q7": "LOST"}}}}))
    assert taught.scan(parse_object(found.rejected[0].content), NOW).status == "LOST"


@pytest.mark.parametrize(
    "reply",
    [
        {"trackResponse": {"shipment": [{"inquiryNumber": NUMBER, "warnings": [{"message": "No such parcel"}]}]}},
        {"response": {"errors": [{"code": "1", "message": "No such parcel"}]}},
        {"output": {"completeTrackResults": [{"trackResults": [{"error": {"message": "No such parcel"}}]}]}},
        {"transactionId": "1", "errors": [{"message": "No such parcel"}]},
        {"apiVersion": "/tracking/v3", "error": {"code": "404", "message": "No such parcel"}},
        {"error": {"code": "NOT_FOUND", "message": "No such parcel"}},
        {"meta": {"code": 4004, "message": "No such parcel"}, "data": {}},
        {"title": "No such parcel", "status": 404},
        {"detail": "No such parcel"},
    ],
    ids=lambda _: "",
)
def test_a_not_found_reply_says_so(read, reply):
    [rejected] = read(reply).rejected
    assert "not found" in rejected.cause
    assert "No such parcel" in rejected.cause


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield *path, key
        yield from places(child, (*path, key))


@pytest.mark.parametrize("name", JSON_FEEDS)
def test_no_null_or_misshapen_part_makes_a_reader_fail_or_say_nothing(name):
    whole = EVERY_FEED[name]()
    for *parents, last in places(whole):
        for odd in (None, [], {"a": 1}, 7, True, ["x"]):
            payload = holder = copy.deepcopy(whole)
            for key in parents:
                holder = holder[key]
            holder[last] = odd
            received = READER.message(as_bytes(payload), NOW)
            assert received.scans or received.notes


@pytest.mark.parametrize(
    "payload",
    [
        payloads.easypost() | {"mode": "test"},
        payloads.easypost()["result"] | {"mode": "test"},
        payloads.shippo() | {"test": True},
        payloads.karrio()["data"] | {"test_mode": True},
        payloads.x12_214().replace("*P*>", "*T*>"),
    ],
    ids=lambda _: "",
)
def test_a_test_mode_payload_is_only_for_a_rehearsal(read, payload):
    assert story(read(payload)) == STORY
    with pytest.raises(FileError, match="test-mode"):
        read(payload, Feed(takes_tests=False))


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (as_bytes(payloads.ups() | {"photo": "A" * MAX_PAYLOAD_BYTES}), "limit of 8 MiB"),
        (as_bytes(payloads.ups() | {"more": nested(MAX_PAYLOAD_NESTING)}), "limit of 32 levels"),
        (as_bytes(payloads.usps() | {"trackingEvents": [{}] * (MAX_PAYLOAD_SCANS + 1)}), "limit of 10,000 scans"),
        (as_bytes([{}] * (MAX_PAYLOAD_SCANS + 2)), "limit of 10,000 scans"),
        (as_bytes(payloads.x12_214().replace("ST*214", "ST*997")), "no 214"),
        (as_bytes(payloads.x12_214())[:350], "ends in the middle"),
        (as_bytes({"specversion": "1.0", "type": "t"}), "CloudEvent has no data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_message_that_cannot_be_used_is_one_rejection_that_names_the_cause(raw, cause):
    [rejected] = READER.message(raw, NOW).scans
    assert cause in rejected.cause
