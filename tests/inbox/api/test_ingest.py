import json

import pytest

from inbox.api.bodies import MAX_ROWS
from inbox.guards import MAX_API_BYTES
from ledger.queries.reference import on_file
from ledger.tables.log import events
from ledger.tables.personal import rejections


def outcomes(answer):
    assert answer.status_code == 200, answer.text
    return [result["outcome"] for result in answer.json()["results"]]


@pytest.mark.parametrize("shape", ["{0}", "[{0}]", '\ufeff {{"a": [1, "]"] ,\n"scans" : [ {0} ], "b": {{}}}}\r\n'])
def test_a_scan_may_come_alone_in_an_array_or_in_an_envelope(api, depot, shape):
    body = shape.format(json.dumps(depot.row("ATTEMPTED", 'Sign says "closed", [back]: 5')))
    assert outcomes(api.post("/scans", content=body)) == ["exception"]
    assert api.get("/shipments/S1").json()["timeline"][0]["text"] == 'Sign says "closed", [back]: 5'


def test_results_keep_the_order_sent_though_scans_apply_in_time_order(any_api, any_depot):
    early = any_depot.row("OUT_FOR_DELIVERY")
    any_depot.clock.advance(hours=1)
    answer = any_api.post("/scans", json=[any_depot.row("ATTEMPTED"), any_depot.row("BEAMED_UP"), early, early])
    assert outcomes(answer) == ["exception", "rejected", "routine", "duplicate"]
    assert (answer.json()["accepted"], answer.json()["rejected"]) == (3, 1)
    (kept,) = any_depot.rows(rejections)
    assert (kept.source, kept.place, kept.cause) == ("api", "row 2", answer.json()["results"][1]["error"])


def test_sending_a_batch_again_changes_nothing(api, depot):
    batch = [depot.row("ATTEMPTED"), depot.row("BEAMED_UP")]
    api.post("/scans", json=batch)
    before = depot.rows(events), depot.rows(rejections)
    assert outcomes(api.post("/scans", json=batch)) == ["duplicate", "rejected"]
    assert (depot.rows(events), depot.rows(rejections)) == before


BAD_ROWS = [
    "null",
    '"text"',
    "[]",
    "{}",
    '{"shipment_id": "A", "shipment_id": "B"}',
    '{"shipment_id": "A", "attempt_number": ' + "9" * 5_000 + "}",
    '{"shipment_id": 1e999, "timestamp": NaN}',
    '{"shipment_id": "\\ud800", "customer_id": "\\ud800", "\\u0000": "\\u0000"}',
    '{"shipment_id": "A", "x": ' + "[" * 20 + "]" * 20 + "}",
    '{"shipment_id": "A", "x": "' + "x" * 70_000 + '"}',
]


def test_a_bad_row_of_any_kind_is_kept_as_rejected_and_the_rest_go_on(any_api, any_depot):
    body = f"[{', '.join(BAD_ROWS)}, {json.dumps(any_depot.row('IN_TRANSIT'))}]"
    assert outcomes(any_api.post("/scans", content=body)) == ["rejected"] * len(BAD_ROWS) + ["routine"]
    assert len(any_depot.rows(rejections)) == len(BAD_ROWS)
    for kind in ("customers", "lockers", "shipments"):
        assert outcomes(any_api.post(f"/{kind}", content=body))[:4] == ["rejected"] * 4


@pytest.mark.parametrize("kind", ["scans", "customers", "lockers", "shipments"])
def test_no_odd_value_in_any_field_is_a_server_error(any_api, any_depot, kind):
    locker = {"locker_id": "L1", "address": "5 Square", "zip_code": "60601", "capacity_status": "FULL"}
    good = any_depot.row("ATTEMPTED") | locker | {"operating_hours": "24h", "max_package_size": "L"}
    schema = any_api.get("/openapi.json").json()["paths"][f"/{kind}"]["post"]["requestBody"]
    odd = ["a\x00b", "\ud800", 10**400, -(2**63) - 1, 1e308, float("inf"), True, [], {"a": 1}, "0001-01-01T00:00+14:00"]
    columns = schema["content"]["application/json"]["schema"]["anyOf"][0]["properties"]
    rows = [good | {column: value} for column in columns for value in odd]
    answer = any_api.post(f"/{kind}", content=json.dumps(rows))
    assert len(outcomes(answer)) == len(rows)
    assert not [each["error"] for each in answer.json()["results"] if "failed" in (each["error"] or "")]
    any_depot.advise()
    assert any_api.get("/decisions").status_code == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b'{"shipment_id": "S1"', 400),
        (b"\xff\xfe{}", 400),
        (b"[" * 100_000, 400),
        (b"7", 422),
        (b'{"scans": {}}', 422),
        (b'{"scans": [], "scans": []}', 422),
        (json.dumps([{}] * (MAX_ROWS + 1)), 413),
        (b"[" + b" " * MAX_API_BYTES + b"]", 413),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_body_that_cannot_be_used_is_refused_whole(api, depot, body, status):
    assert api.post("/scans", content=body).status_code == status
    assert depot.rows(rejections) == []


def test_the_size_limit_holds_for_a_body_of_undeclared_length(api):
    assert api.post("/scans", content=iter([b" " * MAX_API_BYTES, b"[]"])).status_code == 413


def test_a_full_batch_and_an_empty_one_are_taken(api, depot):
    rows = [depot.row("IN_TRANSIT", shipment_id=f"S{number}") for number in range(MAX_ROWS)]
    assert outcomes(api.post("/scans", json=rows)) == ["routine"] * MAX_ROWS
    assert outcomes(api.post("/scans", json=[])) == []


def test_a_customer_update_keeps_what_it_leaves_out_and_warns_of_what_it_drops(any_api, any_depot):
    any_depot.customer()
    rows = [{"customer_id": "C1", "tier": "vip", "phone": "12"}, {"customer_id": "C2", "tier": "GOLD"}]
    answer = any_api.post("/customers", json={"customers": rows})
    assert outcomes(answer) == ["accepted", "rejected"]
    assert answer.json()["changed"] == 1
    assert "phone" in answer.json()["results"][0]["warnings"][0]
    with any_depot.ledger.reading() as connection:
        ((_, (customer, *_)),) = on_file(connection, ["C1", "C2"]).values()
    assert (customer.tier, customer.name) == ("VIP", "Ada Okafor")


def test_posted_lockers_and_shipments_are_used_for_a_bare_scan(api, depot):
    locker = {"locker_id": "L9", "address": "5 Square", "zip_code": "60601", "capacity_status": "AVAILABLE"}
    api.post("/lockers", json=locker | {"operating_hours": "24h", "max_package_size": "LARGE"})
    api.post("/shipments", json={"shipment_id": "S1", "zip_code": "60601", "package_size": "SMALL"})
    scan = {"shipment_id": "S1", "timestamp": depot.clock().isoformat(), "status_code": "ATTEMPTED"}
    (taken,) = api.post("/scans", json=scan | {"attempt_number": 3}).json()["results"]
    depot.advise()
    assert api.get(f"/decisions/{taken['decision_id']}").json()["locker_id"] == "L9"
