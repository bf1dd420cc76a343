import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.events import ActionRequested, MessageDrafted, WorkOrderClosed


def lost(api, depot):
    depot.customer()
    depot.scan("LOST")
    (order,) = api.get("/work-orders").json()["items"]
    return order


def decide(api, order, verdict="approved", **fields):
    body = json.dumps({"revision": order["revision"], "verdict": verdict, **fields})
    return api.post(f"/work-orders/{order['order_id']}/decision", content=body)


def test_an_approval_is_logged_under_the_tokens_name_and_releases_the_action(any_api, any_depot):
    order = lost(any_api, any_depot)
    assert (order["kind"], order["recommended"], order["triggers"]) == ("blocking", "REPLACE", ["lost"])
    closed = decide(any_api, order).json()
    assert (closed["status"], closed["decision"]["decided_by"]) == ("closed", "person")
    assert [event.by for event in any_depot.events(WorkOrderClosed)] == ["depot-app"]
    assert any_depot.events(ActionRequested)[-1].kind == "replace"
    assert any_api.get("/work-orders").json()["items"] == []
    assert [each["ruled"] for each in any_api.get("/work-orders?status=closed").json()["items"]] == ["REPLACE"]


def test_an_override_sets_its_own_course_and_words(api, depot):
    ruling = {"resolution": "RESCHEDULE", "hold": True, "reason": "Found in bay 4", "message": "We have it safe."}
    decision = decide(api, lost(api, depot), "overridden", **ruling).json()["decision"]
    assert (decision["resolution"], decision["steps"]) == ("RESCHEDULE", ["HOLD_AT_DEPOT"])
    assert depot.events(MessageDrafted)[-1].texts["email"] == "We have it safe."


def test_a_dismissal_closes_the_case(api, depot):
    assert decide(api, lost(api, depot), "dismissed").json()["verdict"] == "dismissed"
    assert api.get("/shipments/S1").json()["case"]["ending"] == "dismissed"


def test_a_stale_revision_gets_409_and_the_facts_needed_to_try_again(api, depot):
    order = lost(api, depot)
    depot.clock.advance(hours=1)
    depot.scan("DAMAGED", "Leaking and soaked through")
    answer = decide(api, order)
    current = answer.json()["work_order"]
    assert (answer.status_code, current["overdue"], current["decision"]["facts"]["damage"]) == (409, True, "severe")
    assert decide(api, current).status_code == 200


def test_a_ruling_on_a_closed_order_never_lands_on_the_shipments_next_one(api, depot):
    first = lost(api, depot)
    decide(api, first, "dismissed")
    depot.clock.advance(hours=1)
    depot.scan("LOST", "Missing again")
    (second,) = api.get("/work-orders").json()["items"]
    answer = decide(api, first | {"revision": second["revision"]})
    assert (answer.status_code, answer.json()["work_order"]["closed_by"]) == (409, "depot-app")
    assert depot.state().open_order.order_id == second["order_id"]


def test_of_several_rulings_at_once_one_wins(any_api, any_depot):
    order = lost(any_api, any_depot)
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda _: decide(any_api, order).status_code, range(4))
    assert sorted(statuses) == [200, 409, 409, 409]


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"revision": None}, 422, "revision"),
        ({"revision": 10**40}, 409, "changed"),
        ({"verdict": "overtaken"}, 422, "verdict"),
        ({"verdict": "acknowledged"}, 422, "needs a decision"),
        ({"verdict": "overridden", "resolution": "PROCEED"}, 422, "needs a reason"),
        ({"verdict": "overridden", "resolution": "REROUTE_TO_LOCKER", "reason": "Asked"}, 422, "no one may override"),
        ({"verdict": "overridden", "resolution": "REPLACE", "reason": "x", "locker_id": "L1"}, 422, "locker_id goes"),
        ({"verdict": "overridden", "resolution": "REPLACE", "reason": "x", "hold": True}, 422, "hold goes"),
        ({"resolution": "RETURN_TO_SENDER"}, 422, "resolution goes"),
        ({"verdict": "dismissed", "message": "Hello"}, 422, "no message"),
        ({"by": "someone else"}, 422, "by: Extra"),
        ({"reason": "a\x00b"}, 422, "reason"),
        ({"reason": "\ud800"}, 400, "JSON"),
    ],
)
def test_a_ruling_that_is_not_allowed_says_why_and_changes_nothing(api, depot, fields, status, cause):
    order, before = lost(api, depot), depot.state()
    answer = decide(api, order, **fields)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert depot.state() == before
