"""A merchant's own senders and webhooks carry its parcels, and never another's."""

import json
from base64 import b64encode
from datetime import UTC, datetime

import httpx
import pytest

from parceldesk import ParceldeskError
from parceldesk.doctor import check_up
from parceldesk.providers import Providers
from parceldesk.sending_control import sending_status
from tests.api import bearer, eventually, serving
from tests.fakes.dispatch import SECRET, FakeDispatch
from tests.fakes.twilio import OUR_NUMBER, TOKEN
from tests.loop import PHONE

ACME_NUMBER, BIRCH_NUMBER = "+15005550007", "+15005550008"
BIRCH_ACCOUNT, BIRCH_TOKEN = "AC" + "b" * 32, "birch's own token"
OWNERS = {"A1": "acme", "B1": "birch", "D1": None, "U1": "ACME"}


@pytest.fixture
def hooks(monkeypatch, twilio):
    """Acme borrows the desk's accounts and has its own dispatch. Birch has its own account and is notified."""
    keys = ["whsec_" + b64encode(name * 8).decode() for name in (b"acme", b"birch")]
    twilio.numbers |= {ACME_NUMBER, BIRCH_NUMBER}
    twilio.tokens[BIRCH_ACCOUNT] = BIRCH_TOKEN
    with FakeDispatch(keys[0]) as acme, FakeDispatch(keys[1]) as birch:
        merchants = {
            "acme": {"TWILIO_FROM": ACME_NUMBER, "PARCELDESK_EMAIL_FROM": "help@acme.example", **acme.environment},
            "birch": {
                "TWILIO_ACCOUNT_SID": BIRCH_ACCOUNT,
                "TWILIO_AUTH_TOKEN": BIRCH_TOKEN,
                "TWILIO_FROM": BIRCH_NUMBER,
                "PARCELDESK_NOTIFY_URL": birch.url,
                "PARCELDESK_NOTIFY_SECRET": birch.secret,
            },
        }
        monkeypatch.setenv("PARCELDESK_MERCHANTS", json.dumps(merchants))
        yield acme, birch


def parcels(webhook):
    return sorted(post["data"]["shipment_id"] for post in webhook.posts)


def one_each(loop, names=("A1", "B1", "D1")):
    for name in names:
        loop.no_address(name, merchant_id=OWNERS[name])


def test_each_parcel_goes_through_its_own_merchants_providers(loop, hooks, twilio, smtp, dispatch):
    one_each(loop, OWNERS)
    assert [message["from"] for message in twilio.messages] == [ACME_NUMBER, BIRCH_NUMBER, OUR_NUMBER]
    assert [parcels(each) for each in (*hooks, dispatch)] == [["A1"], ["B1"], ["B1", "D1", "U1"]]
    loop.missed(shipment_id="A2", merchant_id="acme")  # past the daily limit, as the last was
    assert [email["From"] for email in smtp.emails] == ["Parcels <parcels@example.com>", "help@acme.example"]


def test_a_live_serve_does_the_same(depot, hooks, smtp, dispatch, tmp_path):
    depot.customer(sms_consent=False)  # email has no quiet hours
    now = datetime.now(UTC).isoformat()
    rows = [depot.row("ADDRESS_ISSUE", "", name, merchant_id=owner, timestamp=now) for name, owner in OWNERS.items()]
    headers = bearer(depot)
    with serving(tmp_path / "desk.db", tmp_path / "log") as server:
        assert httpx.post(f"{server.url}/scans", json=rows, headers=headers, timeout=60).is_success
        eventually(lambda: len(smtp.emails) == len(rows) and hooks[1].posts)
    assert [parcels(each) for each in (*hooks, dispatch)] == [["A1"], ["B1"], ["B1", "D1", "U1"]]
    assert [email["Subject"][-2:] for email in smtp.emails if "acme" in email["From"]] == ["A1"]


def test_a_notification_says_what_was_decided_and_names_no_one(loop, hooks):
    loop.missed(shipment_id="B1", merchant_id="birch", order_id="O1")
    (post,) = hooks[1].posts
    assert (post["type"], hooks[1].keys) == ("decision.made", [post["data"].pop("decision_id")])
    assert post["data"].pop("sequence") > 0
    assert post["data"] == {
        "shipment_id": "B1",
        "merchant_id": "birch",
        "order_id": "O1",
        "case_id": loop.state("B1").case.case_id,
        "situation": "first_attempt",
        "reason": "nobody_home",
        "priority": "P4",
        "resolution": "RESCHEDULE",
        "steps": [],
        "locker_id": None,
        "by": "2026-03-04",
        "credit": 0,
        "awaits_a_person": False,
    }


def test_a_refused_notification_is_a_notice_and_stops_nothing(loop, hooks):
    hooks[1].usual = 422
    one_each(loop)
    assert (loop.triggers("desk:notifications"), loop.triggers("B1")) == (["provider_trouble"], [])
    assert loop.message("B1").status == "sent"


def test_one_merchants_trouble_holds_up_no_other(loop, hooks, twilio, dispatch):
    hooks[0].usual = 503
    twilio.tokens[BIRCH_ACCOUNT] = "changed"
    one_each(loop)
    for _ in range(6):
        loop.wait(minutes=1)
    assert (parcels(dispatch), [message["from"] for message in twilio.messages]) == (["B1", "D1"], [OUR_NUMBER])
    status = sending_status(loop.ledger, Providers())
    troubled = {label: words.partition(":")[0] for label, words in status.items() if ":" in words}
    assert troubled == {"Dispatch for acme": "down", "SMS for birch": "paused"}
    assert [each.part for each in check_up(None, None) if each.health == "FAULT"] == ["SMS for birch"]


@pytest.mark.parametrize(
    ("number", "token", "meant"),
    [
        (ACME_NUMBER, TOKEN, "A1"),
        (OUR_NUMBER, TOKEN, "D1"),
        (BIRCH_NUMBER, BIRCH_TOKEN, "B1"),
        (ACME_NUMBER, BIRCH_TOKEN, "B1"),
    ],
)
def test_a_reply_is_about_the_parcels_of_the_number_and_account_it_came_to(
    any_loop, hooks, twilio, number, token, meant
):
    one_each(any_loop)
    any_loop.clock.advance(minutes=1)
    assert any_loop.web.post(**twilio.text_from(PHONE, "Apt 4B", To=number).signed_with(token)).is_success
    any_loop.work()
    assert [name for name in ("A1", "B1", "D1") if any_loop.texts("reply", name)] == [meant]


def test_a_receipt_counts_only_from_the_account_that_sent_the_text(loop, hooks, twilio):
    one_each(loop, ["A1", "B1"])
    for message in twilio.messages:
        assert loop.web.post(**twilio.receipt("delivered", message=message).signed_with(BIRCH_TOKEN)).is_success
    assert [loop.message(name).status for name in ("A1", "B1")] == ["sent", "delivered"]


@pytest.mark.parametrize(
    ("own", "complaint"),
    [
        ({"PARCELDESK_DISPATCH_URL": "http://127.0.0.1/hunter2"}, "under acme: .* needs PARCELDESK_DISPATCH_SECRET"),
        ({"PARCELDESK_NOTIFY_SECRET": SECRET}, "needs PARCELDESK_NOTIFY_URL"),
        ({"TWILIO_ACCOUNT_SID": "AC1", "TWILIO_FROM": ACME_NUMBER}, "needs TWILIO_AUTH_TOKEN"),
        ({"PARCELDESK_SMTP_URL": "smtp://me:hunter2@127.0.0.1"}, "needs PARCELDESK_EMAIL_FROM"),
        ({"TWILO_FROM": "hunter2"}, "can set only .*TWILIO_FROM"),
        ({"PARCELDESK_PUBLIC_URL": "https://acme.example"}, "can set only"),
        ("hunter2", "PARCELDESK_MERCHANTS"),
    ],
)
def test_half_of_a_provider_is_refused_and_not_made_up_from_the_desks(
    twilio, smtp, dispatch, monkeypatch, own, complaint
):
    monkeypatch.setenv("PARCELDESK_MERCHANTS", json.dumps({"acme": own}))
    with pytest.raises(ParceldeskError, match=complaint) as refused:
        Providers()
    assert "hunter2" not in str(refused.value)


def test_merchants_settings_may_run_over_several_lines_of_the_env_file(smtp, tmp_path):
    merchants = json.dumps({"acme": {"PARCELDESK_EMAIL_FROM": "Acme <help@acme.example>"}}, indent=2)
    (tmp_path / ".env").write_text(f"PARCELDESK_MERCHANTS='{merchants}'\n")
    assert [each.label for each in Providers().channels] == ["Email", "Email for acme"]
