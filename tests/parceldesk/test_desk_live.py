"""Merchants, depots, orders and a storm, through the real commands and a real `serve`."""

import csv
import json
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import httpx
import pytest

from tests.api import bearer, eventually, serving
from tests.depot import parceldesk
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.twilio import FakeTwilio

MERCHANTS = {"acme": {"company": "Acme", "triage": {"max_attempts": 2}}, "birch": {"company": "Birch"}}
PARCEL = {"en": "parcel", "es": "paquete", "fr": "colis", "de": "Paket"}
STORM = ("Snow", "Roads closed by ice", "Delayed by the blizzard", "Severe weather has delayed delivery", "")


class Desk(NamedTuple):
    api: httpx.Client
    twilio: FakeTwilio
    dispatch: FakeDispatch

    def post(self, kind, rows):
        self.api.post(kind, json=rows).raise_for_status()

    def open_orders(self):
        return self.api.get("work-orders").raise_for_status().json()["items"]

    def days(self):
        return {post["data"]["shipment_id"]: post["data"]["by"] or "" for post in list(self.dispatch.posts)}


def zone_where_it_is(hour):
    """So that texts may go, and the date holds for the length of a test."""
    return f"Etc/GMT{(datetime.now(UTC).hour - hour + 12) % 24 - 12:+}"


def scan(shipment_id, status, note="", **fields):
    at = datetime.now(UTC).isoformat()
    return {"shipment_id": shipment_id, "timestamp": at, "status_code": status, "status_description": note, **fields}


def customer(number, **fields):
    return {"customer_id": f"C{number}", "phone": f"+1312555{100 + number:04}", "sms_consent": True, **fields}


@pytest.fixture
def desk(depot, tmp_path, monkeypatch):
    every_day = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    calendar = {"timezone": zone_where_it_is(12), "holidays": None, "working_days": every_day}
    policy = {"calendar": calendar, "merchants": MERCHANTS, "messages": {"order_wait_seconds": 5}}
    Path("policy.yaml").write_text(json.dumps(policy))
    with ExitStack() as stack:
        twilio, dispatch = stack.enter_context(FakeTwilio()), stack.enter_context(FakeDispatch())
        ours = {
            "PARCELDESK_PLAYBOOK": "policy.yaml",
            "PARCELDESK_DB": "desk.db",
            "PARCELDESK_SENDS_PER_MINUTE": "60000",
        }
        for name, value in (twilio.environment | dispatch.environment | ours).items():
            monkeypatch.setenv(name, value)
        server = stack.enter_context(serving("desk.db", tmp_path / "serve.log"))
        api = stack.enter_context(httpx.Client(base_url=server.url, headers=bearer(depot), timeout=60))
        yield Desk(api, twilio, dispatch)


def test_each_customer_gets_one_text_for_an_order_in_their_language_from_their_merchant_and_depot(desk):
    Path("depots.csv").write_text(
        "Depot ID;Address;Operating Hours;Timezone\n"
        f"north;2 Canal Rd;8-18;{zone_where_it_is(11)}\nsouth;9 Quay St;9-17;{zone_where_it_is(14)}\n"
    )
    assert parceldesk("import", "depots", "depots.csv").returncode == 0
    orders = dict(enumerate(product(MERCHANTS, ("north", "south"), PARCEL)))
    desk.post("customers", [customer(number, language=language) for number, (*_, language) in orders.items()])
    ids = [
        {"shipment_id": f"{merchant}{number}{part}", "customer_id": f"C{number}", "order_id": f"O{number}"}
        | {"merchant_id": merchant, "depot_id": depot_id}
        for (number, (merchant, depot_id, _)), part in product(orders.items(), "ab")
    ]
    desk.post("shipments", ids)

    desk.post("scans", [scan(each["shipment_id"], "ATTEMPTED", "Nobody home", attempt_number=2) for each in ids])

    eventually(lambda: len(desk.twilio.messages) >= len(orders) and len(desk.dispatch.posts) == len(ids))
    texts = {message["to"]: message["body"] for message in desk.twilio.messages}
    assert len(desk.twilio.messages) == len(texts)
    for number, (merchant, depot_id, language) in orders.items():
        text = texts[customer(number)["phone"]]
        assert text.startswith(MERCHANTS[merchant]["company"])
        assert PARCEL[language] in text
        is_at_its_limit = merchant == "acme"
        assert ({"north": "2 Canal Rd", "south": "9 Quay St"}[depot_id] in text) == is_at_its_limit, text
    exported = csv.DictReader(parceldesk("export", "--merchant", "birch", "--format", "csv").stdout.splitlines())
    assert Counter(row["shipment_id"][:5] for row in exported) == {"birch": len(ids) // 2}


def test_a_storm_is_one_work_order_and_once_declared_every_day_promised_is_past_it(desk):
    count = 300
    desk.post("customers", [customer(number) for number in range(count)])
    rows = [
        scan(f"W{number}", "WEATHER_DELAY", STORM[number % len(STORM)], customer_id=f"C{number}", zip_code="60614")
        for number in range(count)
    ]
    desk.post("scans", rows)
    eventually(lambda: len(desk.days()) == count and desk.open_orders(), 180)
    assert [order["triggers"] for order in desk.open_orders()] == [["incident_proposed"]]

    until = datetime.now(ZoneInfo(zone_where_it_is(12))).date() + timedelta(days=3)
    declared = parceldesk("incident", "declare", "--zips", "60614", "--until", until)

    assert declared.returncode == 0, declared.stderr
    eventually(lambda: min(desk.days().values()) > until.isoformat(), 180)
    day = f"{until + timedelta(days=1):%a %b} {(until + timedelta(days=1)).day}"
    eventually(lambda: sum(day in message["body"] for message in list(desk.twilio.messages)) == count, 180)
    assert max(Counter(message["to"] for message in desk.twilio.messages).values()) <= 2
    assert desk.open_orders() == []


def test_each_of_staffs_instructions_reaches_dispatch_and_the_customer_is_told_the_same(desk):
    day = datetime.now(ZoneInfo(zone_where_it_is(12))).date() + timedelta(days=3)
    asked = [
        ({"day": day.isoformat()}, "redeliver", f"{day:%a %b} {day.day}"),
        ({"address": "7 New Street"}, "redeliver", "7 New Street"),
        ({"safe_place": "the porch"}, "redeliver", "the porch"),
        ({"neighbour": "number 16"}, "redeliver", "number 16"),
        ({"locker": True}, "reroute", "5 Market Square"),
        ({"collect": True}, "hold", "depot"),
        ({"send_back": True, "reason": "The sender asked"}, "return", "sender"),
        ({"replace": True, "reason": "Agreed by phone"}, "replace", "replacement"),
        ({"credit": 5}, "credit", "$5"),
    ]
    locker = {"locker_id": "L1", "address": "5 Market Square", "zip_code": "60601", "operating_hours": "24/7"}
    desk.post("lockers", [locker | {"capacity_status": "AVAILABLE", "max_package_size": "LARGE"}])
    for number, (instruction, _, _) in enumerate(asked):
        whose = {"customer_id": f"C{number}", "zip_code": "60601", "package_size": "SMALL"}
        desk.post("customers", [customer(number)])
        desk.post("scans", [scan(f"S{number}", "IN_TRANSIT", **whose)])
        desk.post(f"shipments/S{number}/instructions", instruction)

    eventually(lambda: len(desk.twilio.messages) == len(asked), 30)
    actions = {post["data"]["shipment_id"]: post["data"]["action"] for post in desk.dispatch.posts}
    texts = {message["to"]: message["body"] for message in desk.twilio.messages}
    for number, (_, action, words) in enumerate(asked):
        assert actions[f"S{number}"] == action
        assert words in texts[customer(number)["phone"]]
    assert desk.days()["S0"] == day.isoformat()
