"""A payload repeats its whole history. What customers and dispatch hear is only what is still so."""

import json

import pytest

from parceldesk.file_run import run_file
from streams.feeds.catalogue import BUILT_IN
from tests.loop import PHONE

MISSED = ("2026-03-02T15:00:00", "AttemptFail_002")
NO_ADDRESS = ("2026-02-26T15:00:00", "Exception_007")
LATE = ("2026-02-25T15:00:00", "Exception_016")
OUT = ("2026-03-03T07:00:00", "OutForDelivery_001")
DELIVERED = ("2026-03-03T08:00:00", "Delivered_001")


def tracking(*scans, number="S1", **more):
    checkpoints = [{"checkpoint_time": at, "tag": subtag[:-4], "subtag": subtag} for at, subtag in scans]
    return {"msg": {"tracking_number": number, "slug": "ontrac", "checkpoints": checkpoints, **more}}


@pytest.fixture(params=["webhook", "file"])
def send(request, loop, monkeypatch, tmp_path):
    monkeypatch.setenv("PARCELDESK_FEED_SECRETS__KEYED", "key")
    monkeypatch.setenv("PARCELDESK_FEED_FOLDER", str(tmp_path))
    profile = (BUILT_IN / "aftership.yaml").read_text().partition("webhook:")[0]
    (tmp_path / "keyed.yaml").write_text(profile)
    loop._import("shipments", {"shipment_id": "S1", "customer_id": "C1", "delivery_address": "14 Alder Way, IL 60601"})

    def send(payload):
        if request.param == "webhook":
            assert loop.web.post("/webhooks/feeds/keyed?token=key", json=payload).is_success
        else:
            (tmp_path / "reply.json").write_text(json.dumps(payload))
            list(run_file(loop.runtime, tmp_path / "reply.json"))
        loop.work()

    return send


@pytest.mark.parametrize("ending", [[OUT], [OUT, DELIVERED]])
def test_a_first_sight_of_a_long_history_sends_nothing_about_what_is_over(send, loop, twilio, dispatch, ending):
    send(tracking(LATE, NO_ADDRESS, MISSED, *ending))
    assert (twilio.bodies, dispatch.actions, loop.triggers()) == ([], [], [])


def test_only_the_latest_trouble_is_told_and_only_once(send, twilio, dispatch):
    for _ in range(2):
        send(tracking(LATE, NO_ADDRESS, MISSED))
    assert ["missed you" in text for text in twilio.bodies] == [True]
    assert dispatch.actions == ["redeliver"]


def test_the_carriers_own_day_is_the_one_promised(send, twilio):
    send(tracking(MISSED, expected_delivery="2026-03-06"))
    assert ["Mar 6" in text for text in twilio.bodies] == [True]


def test_a_payload_adds_to_what_a_shipments_list_gave_and_clears_nothing(send, loop, twilio):
    loop._import("shipments", {"shipment_id": "S2", "phone": PHONE, "sms_consent": "yes", "zip_code": "60601"})
    send(tracking(MISSED, number="S2", customer_name="Ines Vogt"))
    assert ["Ines" in text for text in twilio.bodies] == [True]
    assert loop.state("S2").parcel.zip_code == "60601"


def test_a_parcel_that_the_rules_refuse_does_not_cost_the_others(send, loop):
    refused, sound = (tracking(OUT, number=number, order_id="1") for number in ("desk:1", "S3"))
    send([refused, sound])
    assert loop.state("S3").parcel.order_id == "1"
