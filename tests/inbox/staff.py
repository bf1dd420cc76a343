"""People at the desk, without a browser: they read a page and send its forms back as they find them."""

import re
from html.parser import HTMLParser

from starlette.testclient import TestClient

from inbox.logins import Logins
from inbox.rendering import shipment_url
from ledger.access.accounts import Role
from parceldesk.web import app_for

PASSWORD = "correct horse battery"


def login_link(depot, name="maya", role=Role.OPERATOR):
    logins = Logins(depot.ledger)
    return f"/login?token={logins.link_for(logins.find(name) or logins.add(name, role, None))}"


def add_user(depot, name="maya"):
    Logins(depot.ledger).add(name, Role.OPERATOR, PASSWORD)


def without_link(text):
    """The link to the customer's page is added as a message is sent."""
    return re.sub(r" https://\S+", "", text)


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.response = response.status_code, response
        self.forms, self.listed, self.ticks, self._words, self._textarea = [], [], [], [], None
        self.feed(response.text)
        self.text = " ".join(" ".join(self._words).split())

    def form(self, action, **having):
        return next(fields for each, fields in self.forms if each == action and having.items() <= fields.items())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif tag == "textarea":
            self._textarea = given["name"]
        elif given.get("class") == "open":
            self.listed.append(given["href"].removeprefix("/shipment?id=").partition("&")[0])
        elif given.get("type") == "checkbox":
            self.ticks += [given["value"]] if given.get("name") in ("chosen", "also") else []
        elif tag == "input":
            self.forms[-1][1][given["name"]] = given.get("value", "")

    def handle_endtag(self, tag):
        self._textarea = None

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self.forms[-1][1][self._textarea] = data


class Visitor:
    def __init__(self, depot, **options):
        self.client = TestClient(app_for(depot.runtime), **options)

    def get(self, address, **query):
        return Page(self.client.get(address, params=query or None))

    def case(self, shipment_id="S1"):
        return self.get(shipment_url(shipment_id))

    def post(self, action, fields, **typed):
        return Page(self.client.post(action, data=fields | typed))

    def submit(self, page, action, **typed):
        return self.post(action, page.form(action), **typed)

    def rule(self, page, option, **typed):
        return self.post("/shipment/rule", page.form("/shipment/rule", option=option), **typed)

    def instruct(self, option, shipment_id="S1", **typed):
        """Without scripts, a form with fields is sent twice: to see what it would do, and to confirm that."""
        page = self.post(
            "/shipment/instruct", self.case(shipment_id).form("/shipment/instruct", option=option), **typed
        )
        if "Nothing has been done yet" in page.text:
            return self.post("/shipment/instruct", page.form("/shipment/instruct", option=option), **typed)
        return page

    def log_in(self, name="maya", password=PASSWORD, **query):
        return self.submit(self.get("/login", **query), "/login", name=name, password=password)


def at_the_desk(depot, name="maya", role=Role.OPERATOR):
    visitor = Visitor(depot)
    visitor.get(login_link(depot, name, role))
    return visitor


def snow_in(depot, count):
    """Perishables delayed for nobody knows how long: each waits for a person."""
    ids = [f"SNOW{number:03}" for number in range(count)]
    depot.take(*(depot.row("WEATHER_DELAY", "Snow", each, customer_id=each, package_type="PERISHABLE") for each in ids))
    depot.advise()
    return ids
