"""Twilio's webhooks are open to the internet, so only a signature lets anything in."""

from datetime import UTC, datetime

import httpx
import pytest
from twilio.request_validator import RequestValidator

from ledger.tables.log import events
from ledger.tables.messaging import inbound_texts
from ledger.tables.operations import jobs
from tests.api import eventually, serving
from tests.fakes.twilio import TOKEN, Webhook
from tests.loop import PHONE


def signed_with(token, url, form):
    return {"X-Twilio-Signature": RequestValidator(token).compute_signature(url, form)}


def forgeries(webhook):
    url, form = webhook
    changes = [
        {"headers": {}},
        {"headers": {"X-Twilio-Signature": ""}},
        {"headers": {"X-Twilio-Signature": "é".encode()}},
        {"headers": signed_with("another token", url, form)},
        {"headers": signed_with("", url, form)},
        {"headers": signed_with(TOKEN, url.replace("https://parcels.example.com", "http://testserver"), form)},
        {"data": form | {"To": "+13125550100"}},
        {"data": form | {"Extra": ""}},
        {"data": form | {f"Field{number}": "" for number in range(300)}},
        {"data": None, "json": form},
        {"url": webhook.request["url"].partition("?")[0] + "?attempt=msg_other.1"},
        {"url": webhook.request["url"].partition("?")[0] + "?bodySHA256=00"},
    ]
    return [webhook.request | change for change in changes]


def stored(loop):
    return [loop.rows(table) for table in (events, inbound_texts, jobs)]


def test_a_bad_signature_gets_403_and_changes_nothing(loop, twilio):
    loop.missed()
    before = stored(loop)
    requests = [*forgeries(twilio.text_from(PHONE, "STOP")), *forgeries(twilio.receipt("failed", 30002))]
    assert [loop.web.post(**request).status_code for request in requests] == [403] * len(requests)
    assert stored(loop) == before


def test_until_twilio_is_configured_everything_is_refused(loop, twilio, monkeypatch):
    for name in twilio.environment:
        monkeypatch.delenv(name)
    text = twilio.text_from(PHONE, "STOP")
    assert loop.web.post(**text.request | {"headers": signed_with("", *text)}).status_code == 403


def test_a_text_is_stored_before_it_is_answered_and_the_answer_says_nothing(loop, twilio):
    response = loop.post(twilio.text_from(PHONE, " Zoë & co = 2+2 ", SomethingNew="1"))
    assert (response.headers["Content-Type"], response.text[-11:]) == ("text/xml; charset=utf-8", "<Response/>")
    assert [row.text for row in loop.rows(inbound_texts)] == ["Zoë & co = 2+2"]


def test_a_public_url_may_have_a_path_that_the_proxy_strips(loop, twilio, monkeypatch):
    twilio.public_url = "https://example.com/parcels"
    monkeypatch.setenv("PARCELDESK_PUBLIC_URL", "https://example.com/parcels/")
    request = twilio.text_from(PHONE, "hello").request | {"url": "/webhooks/twilio/inbound"}
    assert loop.web.post(**request).status_code == 200


@pytest.mark.parametrize("route", ["inbound", "status"])
def test_a_signed_form_that_names_no_message_gets_400(loop, twilio, route):
    response = loop.web.post(**Webhook(f"{twilio.public_url}/webhooks/twilio/{route}", {"Body": "2"}).request)
    assert (response.status_code, response.json()["detail"]) == (400, "MessageSid is missing or unreadable.")


def test_through_the_real_server_a_signed_reply_reroutes_a_parcel_and_a_forged_one_does_not(
    loop, twilio, dispatch, tmp_path
):
    loop.clock.now = datetime.now(UTC)
    hours_past_noon = (loop.clock.now.hour - 12) % 24
    loop.customer(timezone=f"Etc/GMT{hours_past_noon if hours_past_noon < 12 else hours_past_noon - 24:+}")
    loop.locker()
    loop.scan("ATTEMPTED", "Nobody home", attempt_number=2)
    log = tmp_path / "serve.log"
    with (
        serving(tmp_path / "desk.db", log) as server,
        httpx.Client(base_url=server[0].removesuffix("/api/v1"), trust_env=False, timeout=60) as client,
    ):
        eventually(lambda: twilio.messages)
        assert client.post(**twilio.receipt("delivered").request).status_code == 204
        assert loop.message().status == "delivered"
        reply = twilio.text_from(PHONE, "2").request
        assert client.post(**reply | {"data": reply["data"] | {"Body": "1"}}).status_code == 403
        assert client.post(**reply).status_code == 200
        eventually(lambda: len(twilio.messages) == 2)
    assert dispatch.actions == ["redeliver", "reroute"]
    assert "5 Market Square" in twilio.bodies[1]
    assert PHONE[2:] not in log.read_text()
