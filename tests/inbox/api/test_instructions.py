import pytest

from rules.commands import GiveInstruction
from rules.instructions import Instruction, Source
from tests.api import client_for

FRIDAY = "2026-03-06"


def asked(dispatch):
    return [(post["data"]["action"], post["data"]["by"], post["data"]["details"]) for post in dispatch.posts]


def test_a_day_and_directions_reach_dispatch_and_the_customer_as_previewed(loop, twilio, dispatch):
    loop.tell("IN_TRANSIT", "", "a/b")
    api, body = client_for(loop), {"day": FRIDAY, "details": "Gate 4411"}
    preview = api.post("/shipments/a/b/instructions", params={"preview": True}, json=body).json()
    loop.work()
    assert dispatch.posts == []
    done = api.post("/shipments/a/b/instructions", json=body | {"revision": preview["revision"]}).json()
    loop.work()
    assert (done["actions"], done["message"]) == (preview["actions"], preview["message"])
    assert asked(dispatch) == [("redeliver", FRIDAY, "Gate 4411")]
    assert ["Fri Mar 6" in text for text in twilio.bodies] == [True]
    assert api.post("/shipments/a/b/instructions", json=body | {"revision": preview["revision"]}).status_code == 409


@pytest.mark.parametrize(
    ("shipment_id", "body", "status", "why"),
    [
        ("S1", {"day": "2026-03-02"}, 422, "in the past"),
        ("S1", {"day": "2026-03-08"}, 422, "not a working day"),
        ("S1", {"day": "Friday"}, 422, "day"),
        ("S1", {"address": " "}, 422, "The address is empty."),
        ("S1", {}, 422, "asks for nothing"),
        ("S1", {"hold": True, "send_back": True}, 422, "one thing"),
        ("S1", {"dya": FRIDAY}, 422, "dya"),
        ("DONE", {"day": FRIDAY}, 422, "already been delivered"),
        ("NONE", {"day": FRIDAY}, 404, "no such shipment"),
    ],
)
def test_bad_input_gets_a_plain_reason_and_changes_nothing(depot, shipment_id, body, status, why):
    depot.scan("IN_TRANSIT")
    depot.scan("DELIVERED", "", "DONE")
    before = depot.state(shipment_id).version
    answer = client_for(depot).post(f"/shipments/{shipment_id}/instructions", json=body)
    assert (answer.status_code, why in answer.json()["detail"]) == (status, True)
    assert depot.state(shipment_id).version == before


def test_it_takes_a_token_that_may_decide(depot):
    depot.scan("IN_TRANSIT")
    assert client_for(depot, scopes=["read", "ingest"]).post("/shipments/S1/instructions", json={}).status_code == 403


def test_a_ruling_confirms_the_address_that_a_customer_asked_for(loop, dispatch):
    loop.missed()
    loop.ledger.execute(GiveInstruction("S1", Source.PAGE, Instruction(address="9 Elm Road")))
    api = client_for(loop)
    order = api.get(f"/work-orders/{loop.state().order.order_id}").json()
    assert (order["reason"], order["requested"]["address"]) == ("nobody_home", "9 Elm Road")
    ruling = {"revision": order["revision"], "verdict": "approved", "address": "9 Elm Road", "day": FRIDAY}
    assert api.post(f"/work-orders/{order['order_id']}/decision", json=ruling).json()["status"] == "closed"
    loop.work()
    assert asked(dispatch)[-1] == ("redeliver", FRIDAY, "New address: 9 Elm Road")


def test_an_address_on_an_approved_replacement_is_where_the_replacement_goes(loop, dispatch):
    loop.tell("LOST")
    state = loop.state()
    ruling = {"revision": state.revision, "verdict": "approved", "address": "9 Elm Road"}
    client_for(loop).post(f"/work-orders/{state.order.order_id}/decision", json=ruling)
    loop.work()
    assert [(action, details) for action, _, details in asked(dispatch)] == [("replace", "New address: 9 Elm Road")]
