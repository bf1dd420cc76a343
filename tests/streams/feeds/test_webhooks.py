"""Each signature is made here as its sender's documents describe it."""

import base64
import hmac
import json
import unicodedata

import pytest
from starlette.testclient import TestClient

from ledger.core.metadata import Mode
from ledger.core.rejections import stored_rejections
from ledger.queries.vitals import scans_by_outcome
from parceldesk import ParceldeskError
from parceldesk.web import app_for
from rules.normalise.limits import MAX_PAYLOAD_BYTES
from tests.streams.feeds import payloads
from tests.streams.feeds.payloads import EVERY_FEED, as_bytes

SECRET = "sécret-of-the-feed"


def signature(secret, *parts):
    return hmac.digest(secret.encode(), b"".join(parts), "sha256")


def signed(name, payload, secret=SECRET):
    body = as_bytes(payload)
    if name == "usps":
        envelope = {"timestamp": "2026-03-02T23:00:00Z", "payload": body.decode()}
        header = base64.b64encode(signature(secret, envelope["timestamp"].encode(), body))
        return {"content": as_bytes(envelope), "headers": {"X-HMAC": header}}
    decomposed = unicodedata.normalize("NFKD", secret)
    headers = {
        "easypost": {"X-Hmac-Signature": f"hmac-sha256-hex={signature(decomposed, body).hex()}"},
        "shippo": {"Shippo-Auth-Signature": f"t=1772490000,v1={signature(secret, b'1772490000.', body).hex()}"},
        "aftership": {"aftership-hmac-sha256": base64.b64encode(signature(secret, body))},
        "fedex": {"fdx-signature": base64.b64encode(signature(secret, body))},
        "karrio": {"X-Event-Id": secret.encode()},
        "ups": {"credential": secret.encode()},
        "ups-track-alert": {"credential": secret.encode()},
    }
    if name in headers:
        return {"content": body, "headers": headers[name]}
    return {"content": body, "params": {"token": secret}}


class Desk:
    def __init__(self, depot):
        self.depot = depot
        self.web = TestClient(app_for(depot.runtime))

    def post(self, name, payload=None, **request):
        return self.web.post(f"/webhooks/feeds/{name}", **(request or signed(name, payload)))

    def stored(self):
        with self.depot.ledger.reading() as connection:
            return sum(scans_by_outcome(connection).values()), len(stored_rejections(connection))


@pytest.fixture
def open_desk(open_depot, monkeypatch):
    for name in EVERY_FEED:
        monkeypatch.setenv(f"PARCELDESK_FEED_SECRETS__{name.upper().replace('-', '_')}", SECRET)
    return lambda mode=Mode.LIVE: Desk(open_depot(mode=mode))


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.mark.parametrize("name", EVERY_FEED)
def test_only_a_senders_own_proof_lets_its_payload_in_and_a_repeat_adds_nothing(desk, name):
    payload = EVERY_FEED[name]()
    good = signed(name, payload)
    for forged in (signed(name, payload, "another"), signed(name, payload, ""), {"content": good["content"]}):
        assert desk.post(name, **forged).status_code == 401
    assert desk.stored() == (0, 0)

    scans = 1 if name == "ups-track-alert" else 3
    first, again = (desk.post(name, payload).json() for _ in range(2))
    assert (first["accepted"], first["duplicates"], again["duplicates"]) == (scans, 0, scans)
    assert desk.stored() == (scans, 0)


@pytest.mark.parametrize("name", ["easypost", "shippo", "aftership", "fedex", "usps"])
def test_a_signature_covers_the_bytes_received(desk, name):
    request = signed(name, EVERY_FEED[name]())
    assert desk.post(name, **request | {"content": request["content"].replace(b"4471", b"4472")}).status_code == 401


def test_what_lies_beside_a_signed_string_is_not_read(desk):
    request = signed("usps", payloads.usps() | {"trackingEvents": []})
    beside = payloads.usps() | {"specversion": "1.0", "type": "t", "data": payloads.usps()}
    request["content"] = as_bytes(json.loads(request["content"]) | beside)
    assert desk.post("usps", **request).json()["accepted"] == 0


def test_the_other_schemes_that_senders_offer(desk):
    body, sent, path = as_bytes(payloads.easypost()), "Mon, 02 Mar 2026 23:00:00 -0000", "/webhooks/feeds/easypost"
    digest = signature(unicodedata.normalize("NFKD", SECRET), f"{sent}POST{path}".encode(), body).hex()
    second = {"x-hmac-signature-v2": f"hmac-sha256-hex={digest}", "x-timestamp": sent, "x-path": path}
    assert desk.post("easypost", content=body, headers=second).status_code == 200
    assert desk.post("easypost", content=body, auth=("anyone", SECRET)).status_code == 200
    assert desk.post("shippo", json=payloads.shippo(), params={"token": SECRET}).status_code == 200
    assert (
        desk.post("dhl", json=payloads.dhl(), headers={"Authorization": f"Bearer {SECRET}".encode()}).status_code == 200
    )


def test_a_feed_with_no_secret_is_not_there(open_desk, monkeypatch):
    monkeypatch.setenv("PARCELDESK_FEED_SECRETS__KARRIO", "")
    desk = open_desk()
    assert [desk.post(name, **signed("karrio", {}, "")).status_code for name in ("karrio", "nobody")] == [404, 404]


def test_a_secret_for_no_known_feed_is_refused_at_the_start(open_desk, monkeypatch):
    monkeypatch.setenv("PARCELDESK_FEED_SECRETS__EASYPSOT", SECRET)
    with pytest.raises(ParceldeskError, match="easypsot"):
        open_desk()


@pytest.mark.parametrize(("mode", "scans"), [(Mode.LIVE, 0), (Mode.REHEARSAL, 3)])
def test_a_test_mode_payload_is_answered_but_never_enters_a_live_database(open_desk, mode, scans):
    desk = open_desk(mode)
    assert desk.post("shippo", payloads.shippo() | {"test": True}).status_code == 200
    assert desk.stored() == (scans, 0)


def test_an_event_that_is_not_about_tracking_is_answered_and_left_out(desk):
    batch = {"object": "Event", "description": "batch.created", "result": {"object": "Batch"}}
    assert (desk.post("easypost", batch).status_code, desk.stored()) == (200, (0, 0))


def test_another_feeds_payload_is_kept_as_a_rejection_and_named(desk):
    answer = desk.post("karrio", payloads.dhl())
    assert (answer.status_code, desk.stored()) == (400, (0, 1))
    assert "looks like one of dhl" in answer.json()["notes"][0]


def test_a_photo_fits_and_a_body_past_the_limit_does_not(desk):
    for photo, status in ((2_000_000, 200), (MAX_PAYLOAD_BYTES, 413)):
        assert (
            desk.post("ups-track-alert", payloads.ups_track_alert() | {"deliveryPhoto": "A" * photo}).status_code
            == status
        )


def test_an_operators_own_profile_gets_a_webhook(open_desk, monkeypatch, tmp_path):
    (tmp_path / "vans.yaml").write_text("columns: {shipment_id: box}\nwebhook: [{header: X-Key}]")
    monkeypatch.setenv("PARCELDESK_FEED_FOLDER", str(tmp_path))
    monkeypatch.setenv("PARCELDESK_FEED_SECRETS__VANS", "key")
    row = {"box": "B1", "time": "2026-03-02 10:00", "status": "delivered"}
    assert open_desk().post("vans", json=row, headers={"X-Key": "key"}).json()["accepted"] == 1
