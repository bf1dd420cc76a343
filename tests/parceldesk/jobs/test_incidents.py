from datetime import UTC, date, datetime, timedelta

import pytest

from ledger.incidents import managing
from ledger.queries.incidents import list_incidents
from ledger.tables.projections import work_orders
from parceldesk.jobs.incidents import incident_lanes
from parceldesk.jobs.lanes import attempt, claim_due
from rules.commands import RefusedError, RuleOnWorkOrder
from rules.events import MessageDrafted
from rules.incidents.commands import EndIncident, SetLastDay
from rules.incidents.scope import Scope, scope_of
from rules.incidents.state import stream_of
from rules.terms import Verdict
from tests.api import client_for
from tests.depot import parceldesk
from tests.inbox.staff import at_the_desk

THURSDAY = date(2026, 3, 5)
WORDINGS = ("Snow", "Roads closed by ice", "Blizzard, 3 hour delay", "")
HERE = Scope(zips=("60601",))


def storm(loop, count, prefix="W", **fields):
    ids = [f"{prefix}{number}" for number in range(count)]
    rows = [loop.row("WEATHER_DELAY", WORDINGS[n % 4], each, customer_id=each, **fields) for n, each in enumerate(ids)]
    loop.take(*rows)
    loop.work()
    loop.work()
    return ids


def open_orders(loop):
    return [row.shipment_id for row in loop.rows(work_orders) if row.closed_at is None]


def incidents(loop):
    with loop.ledger.reading() as connection:
        return list_incidents(connection)


def days_at_dispatch(dispatch):
    return {post["data"]["shipment_id"]: post["data"]["by"] for post in dispatch.posts}


def declare(loop, until=THURSDAY, scope=HERE):
    listed = managing.declare(loop.ledger, "weather", scope, until, "maya")
    loop.work()
    loop.work()
    return listed


def test_a_storm_is_one_work_order_and_once_declared_every_day_promised_is_past_it(any_loop, dispatch):
    loop = any_loop
    storm(loop, 19)
    assert open_orders(loop) == []
    ids = storm(loop, 30) + storm(loop, 5, "LATER")
    (proposed,) = incidents(loop)
    assert open_orders(loop) == [stream_of(proposed.incident_id)]

    declare(loop)
    ids += storm(loop, 3, "DURING")
    loop.clock.advance(hours=1)
    storm(loop, 30)  # the same parcels again

    assert (open_orders(loop), set(days_at_dispatch(dispatch).values())) == ([], {"2026-03-06"})
    assert max(len(loop.events(MessageDrafted, each)) for each in ids) == 2


def test_approving_the_proposal_declares_it(loop, dispatch):
    storm(loop, 20)
    (stream,) = open_orders(loop)
    loop.ledger.execute(RuleOnWorkOrder(stream, "maya", loop.state(stream).revision, Verdict.APPROVED))
    loop.work()
    assert set(days_at_dispatch(dispatch).values()) == {"2026-03-05"}


def test_a_proposal_that_was_turned_down_is_not_made_again_that_day(loop):
    storm(loop, 20)
    loop.ledger.execute(EndIncident(incidents(loop)[0].incident_id, "maya"))
    storm(loop, 20, "MORE")
    assert open_orders(loop) == []


def test_moving_the_last_day_or_ending_it_updates_every_parcel(loop, dispatch, twilio):
    loop.missed()
    loop.missed(shipment_id="AWAY", zip_code="10001")
    listed = declare(loop)
    assert days_at_dispatch(dispatch) == {"S1": "2026-03-06", "AWAY": "2026-03-04"}

    loop.ledger.execute(SetLastDay(listed.incident_id, date(2026, 3, 6), "maya"))
    loop.wait(minutes=2)
    assert days_at_dispatch(dispatch)["S1"] == "2026-03-09"
    loop.ledger.execute(EndIncident(listed.incident_id, "maya"))
    loop.wait(minutes=2)
    assert days_at_dispatch(dispatch)["S1"] == "2026-03-04"


def test_perishables_wait_for_one_decision_and_danger_and_damage_keep_their_own(loop, dispatch):
    perishables = storm(loop, 2, package_type="PERISHABLE")
    loop.tell("WEATHER_DELAY", "", "DOG", reason="safety")
    listed = declare(loop)
    perishables += storm(loop, 2, "DURING", package_type="PERISHABLE")
    loop.tell("DAMAGED", "", "WET", reason="unknown_damage")
    assert sorted(open_orders(loop)) == ["DOG", "WET", stream_of(listed.incident_id)]

    assert managing.decide_perishables(loop.ledger, listed, replace=True, by="maya") == (4, [])
    loop.work()
    assert [loop.state(each).case.ending for each in perishables] == ["replaced"] * 4
    assert sorted(open_orders(loop)) == ["DOG", "WET"]


def test_a_worker_killed_while_applying_it_tells_nobody_twice(loop, open_depot):
    ids = storm(loop, 10)
    managing.declare(loop.ledger, "weather", HERE, THURSDAY, "maya")
    finding, following = incident_lanes(loop.ledger)
    attempt(finding, claim_due(loop.ledger, finding, 1))  # its jobs are queued, and it is never marked as done
    attempt(following, claim_due(loop.ledger, following, 4))
    loop.work()
    loop.wait(minutes=5)
    assert [len(loop.events(MessageDrafted, each)) for each in ids] == [2] * 10


@pytest.mark.parametrize("scope", [Scope(depot_id="D1"), Scope(carrier="fdx"), scope_of(["606"], None, None)])
def test_a_scope_is_zips_a_depot_or_a_carrier(loop, dispatch, scope):
    loop.depot(serves_zips="60601")
    loop.missed(carrier="FedEx")
    loop.missed(shipment_id="AWAY", zip_code="10001", carrier="UPS")
    declare(loop, scope=scope)
    assert days_at_dispatch(dispatch) == {"S1": "2026-03-06", "AWAY": "2026-03-04"}


@pytest.mark.parametrize(
    ("reason", "scope", "until", "cause"),
    [
        ("lost", HERE, THURSDAY, "kind of delay"),
        ("weather", Scope(), THURSDAY, "needs zips"),
        ("weather", HERE, date(2026, 3, 2), "in the past"),
    ],
)
def test_an_incident_that_makes_no_sense_is_refused(loop, reason, scope, until, cause):
    with pytest.raises(RefusedError, match=cause):
        managing.declare(loop.ledger, reason, scope, until, "maya")


def test_the_api_previews_declares_moves_and_ends(loop):
    storm(loop, 3)
    api, body = client_for(loop), {"reason": "weather", "until": "2026-03-05", "zips": ["60601"]}
    assert api.post("/incidents/preview", json=body).json() == {
        "parcels": 3,
        "promises": 1,
        "texts": 3,
        "perishables": 0,
    }
    assert client_for(loop, "reader", ["read"]).post("/incidents", json=body).status_code == 403
    assert api.post("/incidents", json=body | {"until": "2026-03-01"}).status_code == 422

    declared = api.post("/incidents", json=body)
    address = f"/incidents/{declared.json()['incident_id']}"
    assert (declared.status_code, api.post("/incidents", json=body).json()) == (201, declared.json())
    assert api.patch(address, json={"until": "2026-03-09"}).json()["until"] == "2026-03-09"
    assert api.delete(address).json()["stage"] == "ended"
    assert api.patch(address, json={"until": "2026-03-09"}).status_code == 409
    assert len(api.get("/incidents").json()["items"]) == 1


def test_the_page_shows_what_it_touches_before_it_is_declared(loop):
    storm(loop, 3)
    maya, fields = at_the_desk(loop), {"reason": "weather", "until": "2026-03-05", "zips": "60601, 60602"}
    shown = maya.submit(maya.get("/incidents"), "/incidents/declare", **fields)
    assert ("It touches 3 parcels" in shown.text, incidents(loop)) == (True, [])
    assert "The incident stands" in maya.submit(shown, "/incidents/declare", **fields).text


def test_the_command_declares_and_applies_it_with_no_worker_running(tmp_path):
    now = datetime.now(UTC)
    rows = "".join(f"W{number},{now.isoformat()},WEATHER_DELAY,60601\n" for number in range(25))
    (tmp_path / "scans.csv").write_text(f"shipment_id,timestamp,status_code,zip_code\n{rows}")
    parceldesk("run", "scans.csv", "--db", "desk.db")
    assert "proposed" in parceldesk("incident", "list", "--db", "desk.db").stdout

    until = (now + timedelta(days=3)).date().isoformat()
    declared = parceldesk("incident", "declare", "--until", until, "--zip", "606", "--db", "desk.db")
    assert ("Parcels: 25" in declared.stdout, "declared" in declared.stdout) == (True, True), declared.stderr
    assert parceldesk("export", "--db", "desk.db").stdout.count('"N1"') == 25
    refused = parceldesk("incident", "declare", "--until", until, "--db", "desk.db")
    assert (refused.returncode, refused.stderr) == (2, "An incident needs zips, a depot or a carrier.\n")


@pytest.mark.parametrize("status", ["READY_FOR_PICKUP", "RETURNING"])
def test_a_parcel_that_needs_no_trip_is_left_alone_whatever_the_list_promised(loop, dispatch, twilio, status):
    loop.describe(promised_by="2026-03-04")
    loop.tell(status)
    declare(loop)
    assert (dispatch.actions, twilio.bodies) == ([], [])


def test_a_proposal_that_waited_past_its_day_is_confirmed_as_it_is_shown(loop):
    storm(loop, 20)
    loop.clock.advance(days=7)
    maya = at_the_desk(loop)
    maya.submit(maya.get("/incident", id=incidents(loop)[0].incident_id), "/incident/last-day")
    assert (incidents(loop)[0].stage, incidents(loop)[0].until) == ("declared", date(2026, 3, 10))
