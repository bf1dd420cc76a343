from urllib.parse import quote

from inbox.api.decisions import Decision
from ledger.queries.records import COLUMNS


def every_page(api, path, **params):
    page = api.get(path, params=params | {"limit": 2}).json()
    yield from page["items"]
    if page["next"]:
        yield from every_page(api, path, **params | {"after": page["next"]})


def test_paging_gives_everything_once_and_in_order(any_api, any_depot):
    for shipment_id in ("S5", "S1", "S4", "S2"):
        any_depot.scan("LOST", shipment_id=shipment_id)
        any_depot.clock.advance(minutes=1)
    since = any_depot.clock().isoformat()
    any_depot.scan("LOST", shipment_id="S3", package_type="PERISHABLE")

    def ids(path, **params):
        return "".join(item["shipment_id"][1] for item in every_page(any_api, path, **params))

    assert ids("/shipments") == "12345"
    assert ids("/decisions") == "51423"
    assert ids("/decisions", since=since) == "3"
    assert ids("/decisions", since="0001-01-01T00:00:00+14:00") == "51423"
    assert ids("/decisions", since="9999-12-31T23:59:59-14:00") == ""
    assert ids("/work-orders") == "35142"
    assert ids("/work-orders", kind="notice") == ids("/work-orders", status="closed") == ""


def test_a_cursor_from_nowhere_is_refused_and_not_taken_for_the_end(api):
    assert [api.get(path, params={"after": "x"}).status_code for path in ("/decisions", "/work-orders")] == [422, 422]


def test_a_shipment_comes_with_its_case_decisions_and_timeline(api, depot):
    depot.customer()
    taken = depot.scan("ATTEMPTED", "Nobody home")
    shipment = api.get("/shipments/S1").json()
    assert (shipment["status"], shipment["attempts"], shipment["case"]["case_id"]) == ("ATTEMPTED", 1, taken.case_id)
    assert shipment["decisions"] == [api.get(f"/decisions/{taken.decision_id}").json()]
    assert "Ada" in shipment["decisions"][0]["message"]
    assert shipment["timeline"][0]["text"] == "Nobody home"


def test_any_id_that_was_taken_can_be_read_back(any_api, any_depot):
    for shipment_id in ("a/b/", "50% ?#", "貨物", "x' OR '1'='1"):
        any_depot.scan("IN_TRANSIT", shipment_id=shipment_id)
        assert any_api.get(f"/shipments/{quote(shipment_id, safe='')}").json()["shipment_id"] == shipment_id


def test_an_odd_id_is_a_plain_refusal(any_api):
    for path in ("/shipments", "/decisions", "/work-orders"):
        for odd in ("%00", "%ED%A0%80", "%FF", "x" * 5_000, "%0A"):
            assert any_api.get(f"{path}/{odd}").status_code in (404, 422)
            assert any_api.get(f"{path}?after={odd}").status_code in (200, 422)
        assert any_api.get(path, params={"limit": 10**30}).status_code == 422


def test_a_decision_has_every_field_of_the_record_that_is_not_about_a_row():
    assert set(COLUMNS) - set(Decision.model_fields) == {"line", "outcome", "error"}
