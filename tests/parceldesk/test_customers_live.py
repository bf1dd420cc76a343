"""Customers and staff instruct a real `serve`, between a loopback Twilio and dispatch."""

import json
import re
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4
from zoneinfo import ZoneInfo

import httpx
import pytest
import requests
from babel.dates import format_date

from ledger.access.accounts import Role
from ledger.core.metadata import Mode
from parceldesk.settings import load_settings
from parceldesk.wiring import open_runtime
from playbook.wording.phrasebook import Phrasebook
from rules.messages.sms import segments, to_gsm
from tests.api import bearer, eventually, serving
from tests.depot import Depot
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.twilio import FakeTwilio
from tests.inbox.staff import Visitor, login_link

WORDS = {
    "en": "can you bring it {day}? just leave it on the porch",
    "es": "Mejor el {day}, déjenlo en el porche",
    "fr": "Plutôt {day} svp, laissez-le sous le porche",
    "de": "Bitte am {day}, einfach in die Garage legen",
}


class Live:
    def __init__(self, depot, twilio, dispatch, address):
        self.depot, self.twilio, self.dispatch, self.address = depot, twilio, dispatch, address
        self.today = depot.clock().astimezone(depot.ledger.policy.calendar.timezone).date()
        self._phones = {}

    def report(self, name, status, note, shipment_ids=None, language="en", **fields):
        """For a customer of that name. Gives the text that they get."""
        self._phones[name] = f"+1312555{100 + len(self._phones):04}"
        self.depot.customer(name, phone=self._phones[name], language=language)
        rows = [self.depot.row(status, note, each, customer_id=name, **fields) for each in shipment_ids or [name]]
        self.depot.take(*rows)
        return eventually(lambda: self.texts_to(name))[0] if status != "DELIVERED" else None

    def texts_to(self, name):
        return [message["body"] for message in self.twilio.messages if message["to"] == self._phones[name]]

    def reply(self, name, text):
        request = self.twilio.text_from(self._phones[name], text).request
        return self._answer(name, request["url"], data=request["data"], headers=request["headers"])

    def choose(self, name, **answer):
        return self._answer(name, re.search(r"/choose/\w+", self.texts_to(name)[0])[0], data=answer)

    def asked(self, shipment_id):
        return [post["data"] for post in self.dispatch.posts if post["data"]["shipment_id"] == shipment_id][-1]

    def by_api(self, name, **body):
        path = f"/api/v1/shipments/{name}/instructions"
        return self._answer(name, path, json=body, headers=bearer(self.depot, f"app {uuid4().hex}"))

    def by_staff(self, name, option, **typed):
        staff = Visitor(self.depot)
        with httpx.Client(base_url=self.address, follow_redirects=True, timeout=60, trust_env=False) as staff.client:
            staff.get(login_link(self.depot, f"clerk-{uuid4().hex[:8]}", Role.OPERATOR))
            before = len(self.texts_to(name))
            assert "Done for" in staff.instruct(option, name, **typed).text
        return self._next_text(name, before)

    def _answer(self, name, path, **request):
        before = len(self.texts_to(name))
        requests.post(self.address + path, timeout=60, **request).raise_for_status()
        return self._next_text(name, before)

    def _next_text(self, name, before):
        return eventually(lambda: self.texts_to(name)[before:])[0]


@pytest.fixture
def live(tmp_path, monkeypatch):
    now = datetime.now(UTC)
    zone = ZoneInfo(f"Etc/GMT{now.hour - 12:+}")  # where it is midday, so that texts go and the date holds
    every_day = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    calendar = {"timezone": zone.key, "holidays": None, "working_days": every_day}
    (tmp_path / "policy.yaml").write_text(json.dumps({"calendar": calendar, "messages": {"order_wait_seconds": 3}}))
    with FakeTwilio() as twilio, FakeDispatch() as dispatch:
        for name, value in {**twilio.environment, **dispatch.environment, "PARCELDESK_PLAYBOOK": "policy.yaml"}.items():
            monkeypatch.setenv(name, value)
        with (
            open_runtime(load_settings(db="desk.db"), Mode.LIVE) as runtime,
            serving("desk.db", tmp_path / "serve.log") as server,
        ):
            yield Live(Depot(runtime, runtime.ledger.clock), twilio, dispatch, server.url.removesuffix("/api/v1"))


def test_what_customers_ask_for_reaches_dispatch_and_they_are_told_the_same(live):
    live.depot.locker()
    day, later = live.today + timedelta(days=3), live.today + timedelta(days=5)
    for language, words in WORDS.items():
        first = live.report(language, "ATTEMPTED", "Nobody home", language=language)
        assert ("/choose/" in first, segments(first) <= 2) == (True, True)
        told = live.reply(language, words.format(day=format_date(day, "EEEE", language)))
        place = words.split()[-1]
        assert (live.asked(language)["by"], place in live.asked(language)["details"]) == (str(day), True)
        assert to_gsm(Phrasebook(live.depot.ledger.policy, language).date(day)) in told
        assert place in told

    told = live.choose("en", choice=f"day:{later}", neighbour="Ray at 41")
    assert (live.asked("en")["by"], live.asked("en")["details"]) == (str(later), "Leave with neighbour: Ray at 41")
    assert f"{later:%a %b} {later.day}" in told
    assert "5 Market Square" in live.choose("es", choice="locker:L1")
    assert (live.asked("es")["action"], live.asked("es")["locker_id"]) == ("reroute", "L1")
    assert "Depot" in live.reply("de", "Ich hole es lieber selbst ab")
    assert live.asked("de")["action"] == "hold"
    assert "expéditeur" in live.choose("fr", choice="confirmed_return")
    assert live.asked("fr")["action"] == "return"

    live.report("roundabout", "ATTEMPTED", "Nobody home")
    told = live.reply("roundabout", f"{day:%A} would suit me down to the ground")  # which only the trained reader knows
    assert (live.asked("roundabout")["by"], f"{day:%a %b} {day.day}" in told) == (str(day), True)

    live.report("order", "ADDRESS_ISSUE", "Address not found", ["O-1", "O-2"], order_id="O")
    for text in ("Apt 4B", "sorry, 4D not 4B"):
        live.reply("order", text)
    eventually(lambda: [live.asked(each)["details"] for each in ("O-1", "O-2")] == ["Apt 4D"] * 2)

    live.report("doubter", "DELIVERED", "Front porch")
    assert "not received" in live.reply("doubter", "It says delivered but I don't have it")
    assert live.depot.state("doubter").open_order.priority == "P2"


def test_each_instruction_from_each_source_reaches_dispatch_and_the_customer(live):
    live.depot.locker()
    tomorrow, day = live.today + timedelta(days=1), live.today + timedelta(days=3)
    # What is typed by text, on the page, in the API and by staff, where that source may ask for it.
    ways = {
        "day": (f"{day:%A} please", {"choice": f"day:{day}"}, {"day": str(day)}, "deliver"),
        "details": ("gate code 4471", {"details": "gate code 4471"}, {"details": "gate code 4471"}, "deliver"),
        "place": ("leave it in the shed", {"safe_place": "the shed"}, {"safe_place": "the shed"}, "deliver"),
        "neighbour": ("give it to Ray next door", {"neighbour": "Ray"}, {"neighbour": "Ray"}, "deliver"),
        "locker": ("put it in a locker", {"choice": "locker:L1"}, {"locker_id": "L1"}, "locker"),
        "collect": ("I'll collect it", {"choice": "collect"}, {"collect": True}, "collect"),
        "return": (None, {"choice": "confirmed_return"}, {"send_back": True}, "send_back"),
        "address": (None, None, {"address": "9 Elm Road"}, "deliver"),
        "hold": (None, None, {"hold": True}, "hold"),
        "replace": (None, None, {"replace": True}, "replacement"),
        "credit": (None, None, {"credit": 5.0}, "credit"),
    }
    # The action, what it holds, and what the customer's text does.
    outcomes = {
        "day": ("redeliver", str(day), f"{day:%a %b} {day.day}"),
        "details": ("redeliver", "4471", f"{tomorrow:%a %b} {tomorrow.day}"),  # a code is not texted back
        "place": ("redeliver", "the shed", "the shed"),
        "neighbour": ("redeliver", "Ray", "Ray"),
        "locker": ("reroute", "L1", "5 Market Square"),
        "collect": ("hold", "hold", "depot"),
        "return": ("return", "return", "sender"),
        "address": ("redeliver", "9 Elm Road", "9 Elm Road"),
        "hold": ("hold", "hold", "hold"),
        "replace": ("replace", "replace", "replacement"),
        "credit": ("credit", "5.0", "$5"),
    }
    for kind, (text, tapped, fields, option) in ways.items():
        typed = {name: value for name, value in fields.items() if value is not True}
        sources = {
            "text": text and partial(live.reply, text=text),
            "page": tapped and partial(live.choose, **tapped),
            "api": partial(live.by_api, **fields),
            "staff": partial(live.by_staff, option=option, **typed),
        }
        action, carried, said = outcomes[kind]
        for source, give in sources.items():
            if give:
                name = f"P{len(live.twilio.messages)}"
                live.report(name, "ATTEMPTED", "Nobody home")
                told, asked = give(name), live.asked(name)
                assert (asked["action"], carried in json.dumps(asked)) == (action, True), (kind, source)
                assert said in told, (kind, source)
