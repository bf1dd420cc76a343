"""Routes are found in the application itself, so a new one is tested without being listed here."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from inbox.guards import MAX_FORM_BYTES
from ledger.access.accounts import Role
from tests.inbox.staff import Visitor, at_the_desk

OPEN_TO_ALL = {"/login", "/healthz", "/static", "/choose/page.css"}
ADMINS_ONLY = "/rejected"


def routes_of(app, prefix=""):
    for route in iter_route_contexts(app.routes):
        if not isinstance(route.original_route, Mount):
            yield from ((method, prefix + re.sub(r"{\w+}", "x", route.path)) for method in route.methods)
        elif hasattr(route.app, "routes"):
            yield from routes_of(route.app, route.path)
        else:
            yield "GET", route.path


def pages_of(visitor):
    elsewhere = ("/api/", "/webhooks/", "/choose/", "/static", "/healthz", "/metrics")
    return [(method, path) for method, path in routes_of(visitor.client.app) if not path.startswith(elsewhere)]


def test_nothing_but_login_health_and_static_files_answers_a_stranger(twilio, depot):
    depot.scan("LOST")
    stranger = Visitor(depot, follow_redirects=False)
    fields = stranger.get("/login").form("/login") | {"id": "S1", "text": "hello"}
    routes = list(routes_of(stranger.client.app))
    assert {"/", "/api/v1/scans", "/webhooks/twilio/inbound", "/choose/x/", *OPEN_TO_ALL} <= {
        path for _, path in routes
    }
    before = depot.state().version
    for method, path in (route for route in routes if route[1] not in OPEN_TO_ALL):
        answer = stranger.client.request(method, path, params={"id": "S1"}, data=fields)
        if answer.is_redirect:
            assert answer.headers["Location"].startswith("/login"), path
        else:
            unsigned = {"webhooks": 403, "choose": 404}.get(path.split("/")[1])
            is_unknown_feed = path.startswith("/webhooks/feeds/")
            assert answer.status_code == (404 if is_unknown_feed else unsigned or 401), path
    assert depot.state().version == before


def test_a_session_is_no_key_to_the_api(maya):
    assert maya.get("/api/v1/work-orders").status == 401


def test_every_form_needs_its_own_sessions_token_and_our_own_origin(depot, tom):
    admin = at_the_desk(depot, "ada", Role.ADMIN)
    own, toms = (each.get("/").form("/logout") for each in (admin, tom))
    attempts = [({}, {}), (toms, {}), ({"csrf": "é"}, {}), (own, {"Sec-Fetch-Site": "same-site"})]
    for path in (path for method, path in pages_of(admin) if method == "POST"):
        for fields, headers in attempts:
            assert admin.client.post(path, data=fields, headers=headers).status_code == 403, path


def test_only_an_admin_sees_or_touches_rejected_input(maya):
    fields = maya.get("/").form("/logout") | {"id": "x"}
    routes = [route for route in pages_of(maya) if route[1].startswith(ADMINS_ONLY)]
    assert [maya.client.request(*route, data=fields).status_code for route in routes] == [403] * 4
    assert "Rejected" not in maya.get("/").text


@pytest.mark.parametrize("value", ["", "9" * 1500, "\0%_\\'\"<é"], ids=["empty", "huge", "odd"])
def test_no_value_in_any_field_breaks_a_page(any_depot, value):
    any_depot.scan("LOST")
    admin = at_the_desk(any_depot, "ada", Role.ADMIN)
    names = "q reason tier zip carrier page days queue chosen revision minutes assignee text content message seen token"
    names += " day address details credit locker_id also shown phone email from to merchant depot by kind"
    names += " until zips depot_id shipment phrase"
    sound = admin.case().form("/shipment/rule") | {"option": "replace", "seen": "0", "minutes": "15"}
    for method, path in (route for route in pages_of(admin) if route[1] != "/logout"):
        for spoiled in (names.split(), ["id", "q", "zip", "carrier", "text", "assignee", "chosen", "name", "next"]):
            fields = sound | dict.fromkeys(spoiled, value)
            answer = admin.client.request(method, path, **{"params" if method == "GET" else "data": fields})
            assert answer.status_code < 500, path


def test_pages_allow_only_our_own_scripts_and_are_never_cached(maya):
    for address in ("/", "/login", "/nowhere"):
        headers = maya.get(address).response.headers
        assert "default-src 'none'; script-src 'self'; style-src 'self';" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"


def test_a_form_past_the_limit_is_refused(maya):
    assert maya.submit(maya.get("/"), "/logout", padding="x" * MAX_FORM_BYTES).status == 413
